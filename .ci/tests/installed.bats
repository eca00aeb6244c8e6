#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What scripts/install has left. FFMPEG is the installed ffmpeg.

load ../../fate-tests/common

@test "the programs load no library from the checkout" {
    ldd "$FFMPEG" >libraries
    ldd "$VMAFX" >>libraries
    lacks libraries "$TOP/"
}

@test "the man page is installed" {
    cmp "$TOP/doc/vmafx.1" "${FFMPEG%/bin/*}/share/man/man1/vmafx.1"
}
