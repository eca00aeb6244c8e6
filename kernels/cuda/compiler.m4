dnl SPDX-License-Identifier: LGPL-2.1-or-later

dnl Sets GENCODE for those of the wanted GPUs that nvcc knows. Newer GPUs run the oldest one's PTX.
AC_DEFUN([VMAFX_CHOOSE_GPUS], [
    AC_MSG_CHECKING([for the GPUs that nvcc compiles for])
    known=$("$NVCC" --list-gpu-code 2>&AS_MESSAGE_LOG_FD)
    archs= oldest_arch=
    for arch in ${CUDA_ARCHS:-75 80 90 100 120}; do
        echo "$known" | grep -qx "sm_$arch" || continue
        : "${oldest_arch:=$arch}" "${GENCODE:=-gencode arch=compute_$arch,code=compute_$arch}"
        GENCODE="$GENCODE -gencode arch=compute_$arch,code=sm_$arch"
        archs="${archs:+$archs }sm_$arch"
    done
    AC_MSG_RESULT([${archs:-none}])
    AC_SUBST([GENCODE])
])

dnl Sets nvcc_fault if nvcc cannot compile the kernels. Their __grid_constant__ came with CUDA 11.7.
AC_DEFUN([VMAFX_TRY_NVCC], [
    release=$("$NVCC" --version 2>&AS_MESSAGE_LOG_FD | sed -n 's/.*release \([[0-9.]]*\).*/\1/p')
    echo '__global__ void kernel(const __grid_constant__ int parameter) {}' >conftest.cu
    AS_IF([echo "$release" | grep -Eqx '([[0-9]]|10)\..*|11\.[[0-6]]'],
          [nvcc_fault="$NVCC is release $release, and they need 11.7 or later; set NVCC to use another"],
          [test -n "$release" && test -z "$archs"],
          [nvcc_fault="$NVCC compiles for none of the GPUs in CUDA_ARCHS"],
          [! "$NVCC" $NVCCFLAGS -std=c++17 -arch="compute_$oldest_arch" -ptx -o conftest.ptx \
               conftest.cu >&AS_MESSAGE_LOG_FD 2>&1],
          [nvcc_fault="$NVCC does not work; see config.log"])
])

dnl Leaves NVCC empty, and sets nvcc_fault, unless there is one that compiles the kernels.
AC_DEFUN([VMAFX_FIND_NVCC], [
    AC_PATH_PROG([NVCC], [nvcc], [], [$PATH$PATH_SEPARATOR${CUDA_HOME:-/usr/local/cuda}/bin])
    AS_IF([test -z "$NVCC"], [nvcc_fault="there is no nvcc"], [
        VMAFX_CHOOSE_GPUS
        VMAFX_TRY_NVCC
    ])
    AS_IF([test -n "$nvcc_fault"], [NVCC=])
])

dnl Likewise for CLANG and clang_fault. PTX 7.8 is the first with Hopper, and needs driver 520.
AC_DEFUN([VMAFX_FIND_CLANG], [
    AC_SUBST([CLANG_CUDA_FLAGS], ["-x cuda -std=c++17 --cuda-device-only --cuda-feature=+ptx78 \
-nocudainc -nocudalib -Wno-unknown-cuda-version"])
    AC_MSG_CHECKING([for a clang that compiles CUDA])
    printf '%s\n' '#include <type_traits>' 'static_assert(__clang_major__ >= 19);' >conftest.cu
    candidates=${CLANG:-clang-19 clang clang-20 clang-21 clang-22} CLANG=
    for candidate in $candidates; do
        $candidate $CLANG_CUDA_FLAGS --cuda-gpu-arch=sm_90 -S -o conftest.ptx conftest.cu \
            >&AS_MESSAGE_LOG_FD 2>&1 && CLANG=$candidate && break
    done
    AC_MSG_RESULT([${CLANG:-none}])
    AS_IF([test -z "$CLANG"], [clang_fault="no clang from release 19 on compiles for NVIDIA's GPUs"])
])

dnl Sets either NVCC or CLANG to a compiler for the kernels. Without one it says why.
AC_DEFUN([VMAFX_FIND_CUDA_COMPILER], [
    AC_ARG_ENABLE([cuda], [AS_HELP_STRING([--enable-cuda@<:@=nvcc|clang@:>@],
        [require the CUDA kernels; by default nvcc builds them, or else clang, if there is one])])
    AC_ARG_VAR([NVCC], [NVIDIA's CUDA compiler, release 11.7 or later])
    AC_ARG_VAR([NVCCFLAGS], [further flags for nvcc, such as -ccbin])
    AC_ARG_VAR([CUDA_ARCHS], [GPUs that nvcc compiles for, oldest first; default "75 80 90 100 120"])
    AC_ARG_VAR([CLANG], [the clang for the CUDA kernels, release 19 or later])
    nvcc_fault= clang_fault=
    AS_CASE([$enable_cuda],
            [yes|nvcc|""], [VMAFX_FIND_NVCC],
            [no|clang], [NVCC=],
            [AC_MSG_ERROR([--enable-cuda takes nvcc or clang, and not $enable_cuda])])
    AS_CASE([$enable_cuda,$NVCC], [yes,|clang,|,], [VMAFX_FIND_CLANG], [CLANG=])
    fault="$nvcc_fault${nvcc_fault:+${clang_fault:+, and }}$clang_fault"
    AS_IF([test -n "$NVCC$CLANG" || test "$enable_cuda" = no], [],
          [test -n "$enable_cuda"], [AC_MSG_ERROR([cannot build the CUDA kernels, because $fault])],
          [AC_MSG_WARN([building for the CPU only, without the CUDA kernels, because $fault])])
])
