#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Each kind of stream that the command gives to NVDEC. The one pass always decodes in software, so with
# GPU=1 these also compare the two decoders.

load helpers

# both_ways FILE: as a rendition, and as the reference.
both_ways() {
    ladder
    in_parts 4 "$1" source.mp4 feature=psnr --feature psnr
    in_parts 3 low.mp4 "$1"
}

@test "codecs: interlaced h264" {
    encode fields.mp4 crf=25:keyint=24:tff=1
    both_ways fields.mp4
}

@test "codecs: full range h264" {
    encode full.mp4 crf=25:keyint=24 scale=out_range=full,format=yuvj420p
    both_ways full.mp4
}

@test "codecs: h264 that is cropped on every side" {
    encode cropped.mp4 crf=25:keyint=24:crop-rect=4,2,6,8
    both_ways cropped.mp4
}

@test "codecs: hevc with open gops" {
    take hevc-open-gop.mp4 hevc
    both_ways hevc-open-gop.mp4
    ffmpeg -i hevc-open-gop.mp4 -c copy stream.ts
    in_parts 4 stream.ts source.mp4
}

@test "codecs: hevc in ten bits" {
    take hevc-10-bits.mkv hevc
    both_ways hevc-10-bits.mkv
}

@test "codecs: vp8" {
    take vp8.webm vp8
    both_ways vp8.webm
}

# Unlike VP9's, each has a packet and a timestamp to itself.
@test "codecs: vp8 with hidden frames makes one pass" {
    take vp8-hidden-frames.webm vp8
    ladder
    uncut vp8-hidden-frames vp8-hidden-frames.webm
    unsaid "has decoded only"
    take vp8-hidden-frames-timed.webm vp8
    uncut "does not have the timestamp that its packet has" vp8-hidden-frames-timed.webm
    unsaid "has decoded only"
}

@test "codecs: vp9 with hidden frames" {
    take vp9-hidden-frames.webm vp9
    both_ways vp9-hidden-frames.webm
}

@test "codecs: vp9 in ten bits" {
    take vp9-10-bits.mp4 vp9
    both_ways vp9-10-bits.mp4
}

@test "codecs: av1 with film grain" {
    take av1-film-grain.mp4 libdav1d
    both_ways av1-film-grain.mp4
}
