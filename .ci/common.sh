# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Shared by .ci/run and its stages, which set $top first. Before any stage starts, .ci/run has built the
# checkout into build/ and unpacked the release tarball into $work/source.

. "${top:?}/scripts/common.sh"
cd "$top" || exit
work=$top/build/ci

# Sanitizers need only line numbers, and tracking variables through the kernels slows the compiler.
# shellcheck disable=SC2034 # for the stages
SANITIZER_CFLAGS='-g1 -O1'

# build_engine NAME CONFIGURE-OPTION...: builds in $work/NAME, and installs in $work/NAME/prefix.
build_engine() (
    say "Building the engine for the stage ${0##*/}"
    folder=$work/$1
    shift
    mkdir -p "$folder"
    cd "$folder" || exit
    logged "$folder/configure.log" "$work/source/configure" --prefix="$folder/prefix" --libdir="$folder/prefix/lib" \
        --enable-werror --disable-cuda --with-models="$top/build/models" "$@"
    logged "$folder/make.log" make -j"$(count_cores)" install fate-tests/unit/unit fate-tests/checker/checker \
        fate-tests/faults/faults
)

# build_ffmpeg SERIES ENGINE CONFIGURE-OPTION...: builds a minimal ffmpeg in $work/ffmpeg-SERIES.
build_ffmpeg() {
    series=$1 engine=$2
    shift 2
    scripts/fetch-source "$series" "build/src/ffmpeg-$series"
    PKG_CONFIG_PATH=$top/build/lib/pkgconfig COMPONENTS=tests "$work/source/scripts/build-ffmpeg" \
        "build/src/ffmpeg-$series" "$work/ffmpeg-$series" "$work/$engine/prefix" "$@"
}

# test_ffmpeg SERIES: tests what build_ffmpeg has built. That ffmpeg has no CUDA kernels, so any GPU is
# hidden from it, and no H.264 encoder, so the checkout's ffmpeg makes the command's clips.
test_ffmpeg() {
    suite "fate, FFmpeg $1" env CUDA_VISIBLE_DEVICES= fate-tests/run "$work/ffmpeg-$1/ffmpeg"
    suite "command, FFmpeg $1" env CUDA_VISIBLE_DEVICES= FFMPEG="$work/ffmpeg-$1/ffmpeg" VMAFX=build/bin/vmafx \
        ENCODER=build/bin/ffmpeg bats --filter-tags every-ffmpeg fate-tests/command
    test_ffmpeg_tree "$1"
}

# test_fate_target SERIES BUILD: other tests run all cases with that ffmpeg, so this takes only enough of them
# to use every file that scripts/add-to-ffmpeg has copied.
test_fate_target() {
    check "fate-filter-vmafx in FFmpeg $1" make -C "$2" -j"$(count_cores)" fate-filter-vmafx \
        VMAFX_CASES='drawn-blur time-options cuda-inputs'
}

test_ffmpeg_tree() {
    suite "FFmpeg $1" env TREE="$top/build/src/ffmpeg-$1" bats .ci/tests/ffmpeg-tree.bats
}

# unpack_archive SYSTEM: builds that archive, and prints the folder into which it is unpacked.
unpack_archive() (
    scripts/package "$1" >&2 || exit
    mkdir -p "$work/$1-archive" && cd "$work/$1-archive" && rm -rf ./* || exit
    if [ "$1" = windows ]; then
        unzip -q "$top"/build/dist/vmafx-*-windows-x86_64.zip && "$top/fate-tests/windows/wrap" ./*/bin/*.exe
    else
        tar -xf "$top"/build/dist/vmafx-*-linux-x86_64.tar.xz
    fi && echo "$PWD"/*
)

# Gives Wine a folder of its own. Its services start here, since they would hold a test's streams open.
start_wine() {
    export WINEPREFIX="$work/wine-${0##*/}" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    unset TMPDIR
    mkdir -p "$WINEPREFIX"
    LC_ALL=C.UTF-8 wineserver --persistent=120 </dev/null >/dev/null 2>&1
    logged "$WINEPREFIX.log" wineboot --init
}
