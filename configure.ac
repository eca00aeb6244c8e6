AC_PREREQ([2.69])
AC_INIT([vmafx], [1.0.0])
AC_CONFIG_SRCDIR([host/vmafx_engine.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-g -O2}"
AC_PROG_CC
AC_SYS_LARGEFILE
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
LT_INIT([pic-only])

AS_CASE([$host_os], [mingw*], [system=windows], [darwin*], [system=macos], [system=elf])
AM_CONDITIONAL([WINDOWS], [test $system = windows])
AM_CONDITIONAL([MACOS], [test $system = macos])
AM_CONDITIONAL([ELF], [test $system = elf])

dnl Otherwise mingw-w64's header makes powf() of pow(), which changes the last digits of ADM.
AS_IF([test $system = windows], [CPPFLAGS="$CPPFLAGS -D__CRT__NO_INLINE"])

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.7])
PKG_CHECK_MODULES([LIBXML2], [libxml-2.0 >= 2.9])
PKG_CHECK_MODULES([LIBUV], [libuv >= 1.41])
PKG_CHECK_MODULES([CMOCKA], [cmocka >= 1.1], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AC_SEARCH_LIBS([exp], [m])
AS_IF([test $system != windows], [AC_SEARCH_LIBS([dlopen], [dl])])
AC_SEARCH_LIBS([pthread_create], [pthread])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes],
      [AC_SUBST([WERROR], [-Werror]) AC_SUBST([NVCC_WERROR], ["-Werror all-warnings"])])

dnl VMAFX_TRY_FLAGS(FLAGS, IF-THEY-WORK)
AC_DEFUN([VMAFX_TRY_FLAGS], [
    AC_MSG_CHECKING([whether $CC takes $1])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $1"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [AC_MSG_RESULT([yes]); $2], [AC_MSG_RESULT([no])])
    CFLAGS=$saved_CFLAGS
])

AC_ARG_ENABLE([simd], [AS_HELP_STRING([--disable-simd], [build only the plain C kernels])])
have_avx2=0 have_avx512=0 have_neon=0
AS_CASE([$enable_simd,$host_cpu],
        [no,*], [],
        [*,x86_64], [have_avx2=1
                     VMAFX_TRY_FLAGS([-mavx512vnni -mavxvnni], [have_avx512=1])],
        [*,aarch64|*,arm64], [have_neon=1])
AC_DEFINE_UNQUOTED([HAVE_AVX2], [$have_avx2], [Whether the AVX2 kernels are built.])
AC_DEFINE_UNQUOTED([HAVE_AVX512], [$have_avx512], [Likewise for AVX-512 and both kinds of VNNI.])
AC_DEFINE_UNQUOTED([HAVE_NEON], [$have_neon], [Likewise for NEON.])
AM_CONDITIONAL([HAVE_AVX2], [test $have_avx2 = 1])
AM_CONDITIONAL([HAVE_AVX512], [test $have_avx512 = 1])
AM_CONDITIONAL([HAVE_NEON], [test $have_neon = 1])

dnl At -O2, GCC keeps two-step loops over vectors, and their arrays in memory: half the speed.
VMAFX_TRY_FLAGS([-fpeel-loops], [AC_SUBST([PEEL_LOOPS], [-fpeel-loops])])

dnl GCC aligns the stack to 16 bytes on Windows, and would still spill AVX vectors with aligned moves.
AS_IF([test $system,$have_avx2 = windows,1], [
    VMAFX_TRY_FLAGS([-Wa,-muse-unaligned-vector-move],
                    [AC_SUBST([UNALIGNED_SPILLS], [-Wa,-muse-unaligned-vector-move])])
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [__clang__])], [], [test -n "$UNALIGNED_SPILLS" ||
        AC_MSG_ERROR([GCC needs binutils 2.38 or later for AVX on Windows; or use --disable-simd])])
])

AC_MSG_CHECKING([whether the linker can wrap functions, for the fault tests])
saved_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,--wrap=vmafx"
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <malloc.h>], [malloc_usable_size(0)])],
               [have_wrap=yes], [have_wrap=no])
LDFLAGS=$saved_LDFLAGS
AC_MSG_RESULT([$have_wrap])
AM_CONDITIONAL([HAVE_LINKER_WRAP], [test $have_wrap = yes])

m4_include([kernels/cuda/compiler.m4])
VMAFX_FIND_CUDA_COMPILER
AM_CONDITIONAL([HAVE_NVCC], [test -n "$NVCC"])
AM_CONDITIONAL([HAVE_CUDA_CLANG], [test -n "$CLANG"])

AC_ARG_WITH([models], [AS_HELP_STRING([--with-models=DIR],
    [take Netflix's model files from DIR and not from the network; --without-models builds none in])])
AS_CASE([$with_models],
        [yes|no|""], [],
        [MODEL_DIR=$(cd "$with_models" && pwd) || AC_MSG_ERROR([no folder $with_models])])
AC_SUBST([MODEL_DIR])
AM_CONDITIONAL([HAVE_MODELS], [test "$with_models" != no])

dnl FFmpeg asks pkg-config for the private libraries only in a wholly static build.
AS_IF([test "$enable_shared" = no], [AC_SUBST([STATIC_LIBS], ["$JANSSON_LIBS $LIBS"])])

dnl With -flto, GCC's partial link would give bytecode, in which objcopy cannot hide a symbol.
AS_IF([$CC -flinker-output=nolto-rel -E - </dev/null >/dev/null 2>&1],
      [AC_SUBST([LINKER_OUTPUT], [-flinker-output=nolto-rel])])

AC_SUBST([LIBVMAF_VERSION], [3.2.0])
AC_DEFINE_UNQUOTED([LIBVMAF_VERSION], ["$LIBVMAF_VERSION"], [The release of libvmaf that we stand in for.])
AC_ARG_ENABLE([replace-libvmaf], [AS_HELP_STRING([--enable-replace-libvmaf],
    [install libvmaf and its headers where Netflix's would be, and not in subfolders called vmafx])])
AS_IF([test "$enable_replace_libvmaf" != yes], [AC_SUBST([LIBVMAF_FOLDER], [/vmafx])])

AC_CONFIG_FILES([Makefile host/vmafx-engine.pc host/libvmaf/libvmaf.pc])
AC_OUTPUT
