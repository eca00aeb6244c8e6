# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The compilers and folders for one system. The script that sources this sets $top and $target first.

# shellcheck disable=SC2034 # for those scripts
sources=${top:?}/build/package/src
folder=$top/build/package/${target:?}
prefix=$folder/prefix

case $target in
linux) # This GCC is recent, but links against glibc 2.28.
    triple=x86_64-conda-linux-gnu
    compiler=$folder/compiler suffix=
    PATH=$PATH:$compiler/bin
    export CC=$triple-gcc CXX=$triple-g++
    ;;
windows)
    triple=x86_64-w64-mingw32 suffix=.exe
    export CC=$triple-gcc-posix CXX=$triple-g++-posix
    ;;
*) usage ;;
esac
export AR="$triple-ar" RANLIB="$triple-ranlib" NM="$triple-nm"
export TARBALLS="${TARBALLS:-$top/build/package/tarballs}" PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig"
unset PKG_CONFIG_PATH

# configure.ac gives the reasons for the two flags for Windows.
library_flags='-O2 -fPIC'
[ "$target" != windows ] || library_flags='-O2 -Wa,-muse-unaligned-vector-move -D__CRT__NO_INLINE'

install_compiler() {
    if [ "$target" = windows ]; then
        PKG_CONFIG_LIBDIR='' "$top/scripts/install-packages" windows
    elif [ ! -d "$compiler" ]; then
        has micromamba || die "please install micromamba, which fetches a compiler for glibc 2.28"
        micromamba create --quiet --yes --prefix "$compiler" --channel conda-forge \
            gcc_impl_linux-64=14 gxx_impl_linux-64=14 sysroot_linux-64=2.28
        # It would make each program look for libraries in the compiler's folder.
        sed -i 's|%{!static:-rpath [^}]*}||' "$compiler"/lib/gcc/*/*/specs
    fi
}

# Threads get Linux's 8 MiB, in place of 2.
STACK=-Wl,--stack,8388608

# build_engine_for_target SOURCE BUILD CONFIGURE-OPTION...: links statically with what build-libraries has built.
build_engine_for_target() (
    engine_source=$1 engine_build=$2
    shift 2
    set -- --host="$triple" --prefix="$prefix" --libdir="$prefix/lib" --disable-shared \
        --with-models="$top/build/models" PKG_CONFIG='pkg-config --static' CFLAGS=-O2 "$@"
    if [ "$target" = windows ]; then
        # Without its shared library in sight, winpthreads is linked in.
        ln -sf "$($CC -print-file-name=libpthread.a)" "$prefix/lib/"
        set -- "$@" LDFLAGS="-L$prefix/lib $STACK" LIBS=-lmathematics
    else
        set -- "$@" LDFLAGS="-L$prefix/lib"
    fi
    mkdir -p "$engine_build"
    cd "$engine_build" || exit
    say "Building the engine for $target"
    if [ "$*" != "$(cat settings 2>/dev/null)" ]; then
        logged "$engine_build/configure.log" "$engine_source/configure" "$@"
        echo "$*" >settings
    fi
    logged "$engine_build/make.log" make -j"$(count_cores)"
)
