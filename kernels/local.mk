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
	kernels/cambi/cambi.c \
	kernels/cambi/cambi.h \
	kernels/cambi/cambi_c.c \
	kernels/cambi/cambi_cpu.c \
	kernels/cambi/cambi_cuda.c \
	kernels/cambi/cambi_pass.h \
	kernels/cambi/cambi_tables.c \
	kernels/ciede/ciede.c \
	kernels/ciede/ciede.h \
	kernels/ciede/ciede_c.c \
	kernels/ciede/ciede_math.h \
	kernels/ciede/ciede_pixel.h \
	kernels/common.h \
	kernels/convert/convert.c \
	kernels/convert/convert.h \
	kernels/convert/convert_c.c \
	kernels/convert/convert_weights.c \
	kernels/cpu.c \
	kernels/cpu.h \
	kernels/feature.c \
	kernels/feature.h \
	kernels/fingerprint/fingerprint.c \
	kernels/fingerprint/fingerprint.h \
	kernels/light/light.h \
	kernels/light/light_c.c \
	kernels/light/light_pixel.h \
	kernels/light/light_reader.c \
	kernels/light/light_reader.h \
	kernels/light/light_source.c \
	kernels/light/light_source.h \
	kernels/motion/motion.c \
	kernels/motion/motion.h \
	kernels/motion/motion_c.c \
	kernels/plane.h \
	kernels/psnr/psnr.c \
	kernels/psnr/psnr.h \
	kernels/psnr/psnr_c.c \
	kernels/psnr_hvs/psnr_hvs.c \
	kernels/psnr_hvs/psnr_hvs.h \
	kernels/psnr_hvs/psnr_hvs_block.h \
	kernels/psnr_hvs/psnr_hvs_c.c \
	kernels/scale/scale.c \
	kernels/scale/scale.h \
	kernels/scale/scale_c.c \
	kernels/scale/scale_taps.c \
	kernels/simd/scalar.h \
	kernels/speed/speed.c \
	kernels/speed/speed.h \
	kernels/speed/speed_c.c \
	kernels/speed/speed_entropy.h \
	kernels/speed/speed_filters.c \
	kernels/speed/speed_filters.h \
	kernels/ssim/ms_ssim.c \
	kernels/ssim/ssim.c \
	kernels/ssim/ssim.h \
	kernels/ssim/ssim_c.c \
	kernels/ssim/ssim_steps.c \
	kernels/ssim/ssim_steps.h \
	kernels/ssimulacra2/ssimulacra2.c \
	kernels/ssimulacra2/ssimulacra2.h \
	kernels/ssimulacra2/ssimulacra2_c.c \
	kernels/ssimulacra2/ssimulacra2_cpu.c \
	kernels/ssimulacra2/ssimulacra2_cuda.c \
	kernels/ssimulacra2/ssimulacra2_pass.h \
	kernels/ssimulacra2/ssimulacra2_pixel.h \
	kernels/strip.c \
	kernels/strip.h \
	kernels/total.c \
	kernels/total.h \
	kernels/video.c \
	kernels/video.h \
	kernels/vif/vif.c \
	kernels/vif/vif.h \
	kernels/vif/vif_c.c \
	kernels/vif/vif_cuda.c \
	kernels/vif/vif_cuda.h \
	kernels/xpsnr/xpsnr.c \
	kernels/xpsnr/xpsnr.h \
	kernels/xpsnr/xpsnr_c.c \
	kernels/xpsnr/xpsnr_cpu.c \
	kernels/xpsnr/xpsnr_pass.h \
	kernels/xpsnr/xpsnr_weights.c

# These are compiled once for each instruction set.
simd_sources = \
	kernels/adm/adm_simd.c \
	kernels/cambi/cambi_simd.c \
	kernels/ciede/ciede_simd.c \
	kernels/convert/convert_simd.c \
	kernels/light/light_simd.c \
	kernels/motion/motion_simd.c \
	kernels/psnr/psnr_simd.c \
	kernels/psnr_hvs/psnr_hvs_simd.c \
	kernels/scale/scale_simd.c \
	kernels/simd/avx2.h \
	kernels/simd/avx512.h \
	kernels/simd/neon.h \
	kernels/simd/vec.h \
	kernels/speed/speed_simd.c \
	kernels/ssim/ssim_simd.c \
	kernels/ssimulacra2/ssimulacra2_simd.c \
	kernels/strip_simd.c \
	kernels/vif/vif_information_simd.h \
	kernels/vif/vif_simd.c \
	kernels/xpsnr/xpsnr_simd.c
simd_flags = $(AM_CFLAGS) $(PEEL_LOOPS) $(UNALIGNED_SPILLS) -fwrapv

simd_libraries =
if HAVE_AVX2
simd_libraries += kernels/libavx2.la
endif
if HAVE_AVX512
simd_libraries += kernels/libavx2_vnni.la kernels/libavx512.la kernels/libavx512_vnni.la
endif
if HAVE_NEON
simd_libraries += kernels/libneon.la
endif
noinst_LTLIBRARIES += $(simd_libraries)
kernels_libkernels_la_LIBADD = $(simd_libraries)

kernels_libavx2_la_SOURCES = $(simd_sources)
kernels_libavx2_la_CFLAGS = $(simd_flags) -DVEC_SUFFIX=avx2 -mavx2 -mfma
kernels_libavx2_vnni_la_SOURCES = $(simd_sources)
kernels_libavx2_vnni_la_CFLAGS = $(simd_flags) -DVEC_SUFFIX=avx2_vnni -mavx2 -mfma -mavxvnni
kernels_libavx512_la_SOURCES = $(simd_sources)
kernels_libavx512_la_CFLAGS = $(simd_flags) -DVEC_SUFFIX=avx512 -mavx2 -mfma -mavx512bw -mavx512dq
kernels_libavx512_vnni_la_SOURCES = $(simd_sources)
kernels_libavx512_vnni_la_CFLAGS = $(simd_flags) -DVEC_SUFFIX=avx512_vnni -mavx2 -mfma -mavx512bw -mavx512dq -mavx512vnni
kernels_libneon_la_SOURCES = $(simd_sources)
kernels_libneon_la_CFLAGS = $(simd_flags) -DVEC_SUFFIX=neon

cuda_sources = \
	kernels/adm/adm.cu \
	kernels/cambi/cambi.cu \
	kernels/ciede/ciede.cu \
	kernels/convert/convert.cu \
	kernels/fingerprint/fingerprint.cu \
	kernels/motion/motion.cu \
	kernels/psnr/psnr.cu \
	kernels/psnr_hvs/psnr_hvs.cu \
	kernels/scale/scale.cu \
	kernels/speed/speed.cu \
	kernels/ssim/ssim.cu \
	kernels/ssimulacra2/ssimulacra2.cu \
	kernels/vif/vif.cu \
	kernels/xpsnr/xpsnr.cu
EXTRA_DIST += $(cuda_sources) \
	kernels/adm/adm_restore.cuh \
	kernels/adm/adm_sums.cuh \
	kernels/adm/adm_wavelet.cuh \
	kernels/cambi/cambi_rate.cuh \
	kernels/cuda/clang.cuh \
	kernels/cuda/ptx.cuh \
	kernels/cuda/reader.cuh \
	kernels/cuda/warp.cuh \
	kernels/light/light.cuh \
	kernels/vif/vif_filter.cuh \
	kernels/vif/vif_information.cuh \
	kernels/vif/vif_tile.cuh

if HAVE_NVCC
kernel_images = $(cuda_sources:.cu=.fatbin)
cuda_command = $(NVCC) -std=c++17 -fmad=false -I$(srcdir) $(GENCODE) $(NVCC_WERROR) $(NVCCFLAGS)
endif

# PTX for Turing serves every GPU. Only VIF has other code for later ones.
# LLVM would move VIF's instructions away from their operands, which then no longer fit the registers.
if HAVE_CUDA_CLANG
kernel_images = $(cuda_sources:.cu=.ptx) kernels/vif/vif.sm_80.ptx kernels/vif/vif.sm_90.ptx
cuda_command = $(CLANG) $(CLANG_CUDA_FLAGS) -O3 -fno-strict-aliasing -ffp-contract=off -fno-verbose-asm \
	-mllvm -disable-machine-sink -mllvm -instcombine-code-sinking=false -mllvm -disable-lsr \
	-Wall -Wno-unused-function -Wno-pass-failed $(WERROR) -I$(srcdir) -include kernels/cuda/clang.cuh
endif

-include $(kernel_images:=.d)
CLEANFILES += $(kernel_images) $(kernel_images:=.d) kernels/cuda-command

# The compilers are slow, so a new Makefile rebuilds the kernels only if it changes the command.
kernels/cuda-command: Makefile
	@$(MKDIR_P) $(@D) && echo '$(cuda_command)' | cmp -s - $@ || echo '$(cuda_command)' >$@

compile_cuda = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(cuda_command) -MMD -MP -MF $@.d -o $@ $<

%.fatbin: %.cu kernels/cuda-command
	$(compile_cuda) -Xfatbin -compress-all -fatbin

%.ptx: %.cu kernels/cuda-command
	$(compile_cuda) --cuda-gpu-arch=sm_75 -S

kernels/vif/vif.sm_%.ptx: kernels/vif/vif.cu kernels/cuda-command
	$(compile_cuda) --cuda-gpu-arch=sm_$* -S
