#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The installed engine. PREFIX holds the shared library, and build/ holds the static one. The build in PREFIX
# is a packager's, with --enable-replace-libvmaf.

load ../../fate-tests/common

# example_scores PREFIX: the pair and libvmaf's mean for it are those of the FATE case drawn-blur.
example_scores() {
    "$FFMPEG" -nostdin -v error \
        -lavfi 'testsrc2=s=640x360:r=25,format=yuv420p,trim=end_frame=5,split[a][r];[a]avgblur=2[d]' \
        -map '[d]' dis.yuv -map '[r]' ref.yuv
    # shellcheck disable=SC2046 # a list
    cc -std=c11 -Wall -Wextra -Werror "$1/share/doc/vmafx/examples/score.c" -o score \
        $(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs vmafx-engine)
    exits 0 env LD_LIBRARY_PATH="$1/lib" ./score 640 360 dis.yuv ref.yuv
    echo 57.291451 | diff - table
}

@test "the shared library exports the functions of the installed headers, and nothing else" {
    nm -D --defined-only "$PREFIX/lib/libvmafx-engine.so" | awk '{ print $3 }' | sort >exported
    grep -rho 'vmafx_[a-z0-9_]*(' "$PREFIX/include" | tr -d '(' | sort -u | diff - exported
}

@test "the example scores with the shared library" {
    example_scores "$PREFIX"
}

@test "the example warns of an offset, and takes the filter's options" {
    example_scores "$PREFIX"
    "$FFMPEG" -nostdin -v error -lavfi 'testsrc2=s=160x90:r=25,format=yuv420p,trim=end_frame=60' -y ref.yuv
    tail -c +$((3 * 160 * 90 * 3 / 2 + 1)) ref.yuv >late.yuv
    export LD_LIBRARY_PATH="$PREFIX/lib"
    ./score 160 90 late.yuv ref.yuv 2>warnings
    grep 'set offset=3 ' warnings
    ./score 160 90 late.yuv ref.yuv offset auto log_path log.json
    jq -e '.vmafx | .offset == 3 and .frames.scored == 57 and .warning_codes == []' log.json
}

@test "the example scores with the static library" {
    example_scores "$TOP/build"
}

@test "a packager's libvmaf lies where Netflix's would" {
    flags=$(PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig pkg-config --cflags --libs libvmaf | xargs)
    [ "$flags" = "-I$PREFIX/include -I$PREFIX/include/libvmaf -L$PREFIX/lib -lvmaf" ]
    ls "$PREFIX/lib/libvmaf.so.3" "$PREFIX/include/libvmaf/libvmaf.h" "$PREFIX/bin/vmaf"
    [ ! -e "$PREFIX/lib/vmafx" ]
}
