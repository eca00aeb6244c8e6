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

# Only a GPU shows the effect, in the cases drawn-xpsnr and drawn-ssimulacra2.
@test "CUDA frames of odd height keep their last chroma row" {
    has "$TREE/libavutil/hwcontext_cuda.c" 'AV_CEIL_RSHIFT(src->height, '
    has "$TREE/libavutil/hwcontext_cuda.c" 'AV_CEIL_RSHIFT(ctx->height, 1)'
}
