#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What scripts/install has left. FFMPEG is the installed ffmpeg.

load ../../fate-tests/common

@test "nothing refers to a library in the checkout" {
    prefix=${FFMPEG%/bin/*}
    for program in ffmpeg vmafx vmaf; do
        ldd "$prefix/bin/$program"
    done >libraries
    sed "s|$prefix||" "$prefix/lib/vmafx/pkgconfig/libvmaf.pc" >>libraries
    lacks libraries "$TOP/"
}

@test "the man page is installed" {
    cmp "$TOP/doc/vmafx.1" "${FFMPEG%/bin/*}/share/man/man1/vmafx.1"
}

@test "another vmaf command is neither replaced nor uninstalled, and ours is" {
    mkdir -p theirs/bin
    echo Netflix | tee theirs/bin/vmaf >before
    for prefix in "$PWD/theirs" "$PWD/ours" "$PWD/ours"; do
        make -s -C "$TOP" install-libvmaf prefix="$prefix" libdir="$prefix/lib"
    done
    theirs/lib/vmafx/vmaf --version
    ours/bin/vmaf --version
    [ ! -e ours/lib/vmafx/vmaf ]
    for prefix in "$PWD/theirs" "$PWD/ours"; do
        make -s -C "$TOP" uninstall-local prefix="$prefix" libdir="$prefix/lib"
    done
    [ "$(find theirs ours ! -type d)" = theirs/bin/vmaf ]
    cmp before theirs/bin/vmaf
}
