#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The installed libvmaf, as the builds of its callers see it.

load helpers

flags() {
    PKG_CONFIG_PATH=$LIBRARY/pkgconfig pkg-config "$@" libvmaf
}

# scores_first_frame PROGRAM: the program is per_picture.c. One frame has no motion, so its score is that of
# the first frame of drawn-blur.
scores_first_frame() {
    ffmpeg -lavfi "$BLURRED" -map '[d]' dis.yuv -map '[r]' ref.yuv
    exits 0 "$1" 640 360 dis.yuv ref.yuv 3
    has table "$(awk '$1 == "vmaf" { printf "%.6f ", $2 }' "$TOP/fate-tests/ref/drawn-blur")"
}

@test "both libraries export the 33 functions of the headers, and nothing else" {
    sed -n 's/^[a-z].*[ *]\(vmaf_[a-z_]*\)(.*/\1/p' "$PREFIX"/include/vmafx/libvmaf/*.h | sort >declared
    [ "$(wc -l <declared)" = 33 ]
    nm -D --defined-only "$LIBRARY/libvmaf.so" | awk '{ print $3 }' | sort | diff declared -
    nm -g --defined-only "$LIBRARY/libvmaf.a" | awk 'NF == 3 { print $3 }' | sort | diff declared -
}

@test "the files have the names and versions that callers look for" {
    [ "$(realpath "$LIBRARY/libvmaf.so")" = "$(realpath "$LIBRARY")/libvmaf.so.3.2.0" ]
    readelf -d "$LIBRARY/libvmaf.so.3" >dynamic
    has dynamic 'soname: [libvmaf.so.3]'
    has dynamic NODELETE
    lacks dynamic VERDEF
    [ "$(flags --modversion)" = 3.2.0 ]
    [ ! -e "$PREFIX/lib/libvmaf.so.3" ]
    [ ! -e "$PREFIX/lib/pkgconfig/libvmaf.pc" ]
}

@test "each header compiles by itself, under both of its names, as C and as C++" {
    for header in "$PREFIX"/include/vmafx/libvmaf/*.h; do
        printf '#include <%s>\n#include <libvmaf/%s>\nint x;\n' "${header##*/}" "${header##*/}" >test.c
        for language in 'c -std=c99' 'c++ -std=c++11'; do
            # shellcheck disable=SC2046,SC2086 # lists
            cc -x $language -pedantic -Wall -Wextra -Werror -fsyntax-only $(flags --cflags) test.c
        done
    done
}

@test "a caller of the shared library gets libvmaf's score" {
    compile "$BATS_TEST_DIRNAME/per_picture.c" caller
    scores_first_frame ./caller
}

@test "so does a caller of the static library" {
    # shellcheck disable=SC2046 # a list
    cc "$BATS_TEST_DIRNAME/per_picture.c" -o caller $(flags --static --cflags --libs | sed 's/-lvmaf/-l:libvmaf.a/')
    scores_first_frame ./caller
}
