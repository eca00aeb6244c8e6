#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# TREE is an FFmpeg source tree to which the filter has been added.

load ../../fate-tests/common

checksums() {
    find "$TREE" -type f -exec cksum {} + | sort
}

@test "running add-to-ffmpeg again changes nothing" {
    checksums >before
    "$TOP/scripts/add-to-ffmpeg" "$TREE"
    checksums | diff before -
}
