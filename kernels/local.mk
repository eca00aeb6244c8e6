noinst_LTLIBRARIES += kernels/libkernels.la
kernels_libkernels_la_SOURCES = \
	kernels/adm/adm.c \
	kernels/adm/adm.h \
	kernels/adm/adm_c.c \
	kernels/adm/adm_csf.c \
	kernels/adm/adm_csf.h \
	kernels/adm/adm_pass.c \
	kernels/adm/adm_pass.h \
	kernels/arena.h \
	kernels/batch.h \
	kernels/common.h \
	kernels/cpu.c \
	kernels/cpu.h \
	kernels/feature.c \
	kernels/feature.h \
	kernels/motion/motion.c \
	kernels/motion/motion.h \
	kernels/motion/motion_c.c \
	kernels/plane.h \
	kernels/psnr/psnr.c \
	kernels/psnr/psnr.h \
	kernels/psnr/psnr_c.c \
	kernels/ssim/ssim.c \
	kernels/ssim/ssim.h \
	kernels/ssim/ssim_c.c \
	kernels/strip.c \
	kernels/strip.h \
	kernels/vif/vif.c \
	kernels/vif/vif.h \
	kernels/vif/vif_c.c \
	kernels/vif/vif_cuda.c \
	kernels/vif/vif_cuda.h

if HAVE_AVX2
noinst_LTLIBRARIES += kernels/libavx2.la
kernels_libkernels_la_LIBADD = kernels/libavx2.la
endif
kernels_libavx2_la_CFLAGS = $(AM_CFLAGS) $(PEEL_LOOPS) -fwrapv -mavx2 -mfma
kernels_libavx2_la_SOURCES = \
	kernels/adm/adm_avx2.c \
	kernels/adm/adm_simd.h \
	kernels/motion/motion_avx2.c \
	kernels/motion/motion_simd.h \
	kernels/psnr/psnr_avx2.c \
	kernels/psnr/psnr_simd.h \
	kernels/simd/avx2.h \
	kernels/simd/derived.h \
	kernels/ssim/ssim_avx2.c \
	kernels/ssim/ssim_simd.h \
	kernels/strip_avx2.c \
	kernels/strip_simd.h \
	kernels/vif/vif_avx2.c \
	kernels/vif/vif_simd.h

cuda_sources = \
	kernels/adm/adm.cu \
	kernels/motion/motion.cu \
	kernels/psnr/psnr.cu \
	kernels/ssim/ssim.cu \
	kernels/vif/vif.cu
EXTRA_DIST += $(cuda_sources) \
	kernels/adm/adm_restore.cuh \
	kernels/adm/adm_wavelet.cuh \
	kernels/cuda/ptx.cuh \
	kernels/cuda/reader.cuh \
	kernels/cuda/warp.cuh \
	kernels/vif/vif_filter.cuh \
	kernels/vif/vif_information.cuh \
	kernels/vif/vif_tile.cuh

if HAVE_NVCC
fatbins = $(cuda_sources:.cu=.fatbin)
-include $(fatbins:=.d)
endif
CLEANFILES += $(fatbins) $(fatbins:=.d) kernels/nvcc-command

nvcc_command = $(NVCC) -std=c++17 -fmad=false -I$(srcdir) $(GENCODE) $(NVCC_WERROR) $(NVCCFLAGS)

# nvcc is slow, so a new Makefile rebuilds the kernels only if it changes the command.
kernels/nvcc-command: Makefile
	@$(MKDIR_P) $(@D) && echo '$(nvcc_command)' | cmp -s - $@ || echo '$(nvcc_command)' >$@

%.fatbin: %.cu kernels/nvcc-command
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		$(nvcc_command) -Xfatbin -compress-all -MMD -MP -MF $@.d -fatbin -o $@ $<
