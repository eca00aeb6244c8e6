#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The installed engine. PREFIX holds the shared library, and build/ holds the static one.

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

@test "the example scores with the static library" {
    example_scores "$TOP/build"
}
