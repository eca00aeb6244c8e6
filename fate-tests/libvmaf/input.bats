#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# How the vmaf command reads Y4M and raw video.

load helpers

# score STATUS REFERENCE DISTORTED FLAG...: measures motion and PSNR into log.json.
score() {
    rm -f log.json
    exits "$1" "$VMAF" -r "$2" -d "$3" -n --feature motion --feature psnr --json -o log.json "${@:4}"
    [ "$1" = 0 ] || [ ! -e log.json ]
}

# equals_the_filter [CHAIN-FOR-REFERENCE [CHAIN-FOR-DISTORTED]]
equals_the_filter() {
    ffmpeg -i dis.y4m -i ref.y4m -f null - \
        -lavfi "[0]${2:-${1:-null}}[d];[1]${1:-null}[r];[d][r]vmafx=model=:feature=motion|psnr:log_path=filter.json:pair=index"
    same_scores log.json filter.json
}

# with_header TEXT: prints ref.y4m with another first line.
with_header() {
    printf '%s\n' "$1"
    tail -n +2 ref.y4m
}

@test "every kind of Y4M is read as FFmpeg reads it, at odd and even sizes" {
    for size in 65x49 64x48; do
        for format in yuv420p yuv422p yuv444p yuv420p9 yuv420p10 yuv422p12 yuv444p16; do
            make_pair $size 3 $format
            score 0 ref.y4m dis.y4m
            equals_the_filter
        done
    done
    make_pair 65x49 3 yuva444p
    score 0 ref.y4m dis.y4m
    equals_the_filter format=yuv444p
}

@test "mono is read as 4:2:0 without colour" {
    for format in gray gray10; do
        make_pair 65x49 3 $format
        score 0 ref.y4m dis.y4m
        holds log.json '.pooled_metrics | .psnr_cb.min >= 60 and .psnr_cr == .psnr_cb'
        score 0 ref.y4m dis.y4m --feature ciede
        holds log.json '.pooled_metrics.ciede2000.mean > 20'
        jq 'del(.frames[].metrics | .psnr_cb, .psnr_cr, .ciede2000)' log.json >luma && mv luma log.json
        equals_the_filter
    done
}

@test "raw video is read as FFmpeg reads it" {
    for kind in '420 8 yuv420p' '420 10 yuv420p10' '422 16 yuv422p16' '444 12 yuv444p12'; do
        read -r layout depth format <<<"$kind"
        make_pair 65x49 3 "$format" yuv
        score 0 ref.yuv dis.yuv -w 65 -h 49 -p "$layout" -b "$depth"
        ffmpeg -s 65x49 -pix_fmt "$format" -i dis.yuv -s 65x49 -pix_fmt "$format" -i ref.yuv \
            -lavfi 'vmafx=model=:feature=motion|psnr:log_path=filter.json' -f null -
        same_scores log.json filter.json
    done
}

@test "1080p comes through pipes that one program feeds" {
    make_pair 1920x1080 4 yuv420p
    mkfifo ref dis
    "$FFMPEG" -nostdin -v error -y -i ref.y4m -i dis.y4m -map 0 -f yuv4mpegpipe ref -map 1 -f yuv4mpegpipe dis 3>&- &
    score 0 ref dis
    equals_the_filter
    score 0 /dev/stdin <(cat dis.y4m) <ref.y4m
    equals_the_filter
}

@test "skipped frames are not seen by motion, and the shorter clip ends the run" {
    make_pair 64x48 7 yuv420p
    score 0 ref.y4m dis.y4m --frame_skip_ref 3 --frame_skip_dist 1
    printf '\n"ref.y4m" ended before "dis.y4m".\n' | diff - said
    equals_the_filter trim=start_frame=3 trim=start_frame=1:end_frame=5
    score 0 ref.y4m dis.y4m --frame_skip_ref 3 --frame_cnt 4
    [ ! -s said ]
}

@test "only the newer presets take two depths, and shift the shallower clip" {
    make_pair 400x226 2 yuv420p
    ffmpeg -i ref.y4m -vf format=yuv420p10,gblur=0.3 -strict -1 deep.y4m
    ffmpeg -i dis.y4m -vf format=yuv420p10 -strict -1 shifted.y4m
    exits 255 "$VMAF" -r deep.y4m -d dis.y4m --aom_ctc v5.0
    said 'bitdepths do not match: 10, 8'
    for name in dis shifted; do
        exits 0 "$VMAF" -r deep.y4m -d $name.y4m --aom_ctc v6.0 --csv -o $name.csv
    done
    cmp dis.csv shifted.csv
}

@test "clips that do not match are refused with their true sizes" {
    make_pair 62x48 1 yuv444p && mv dis.y4m other.y4m
    make_pair 64x48 1 yuv420p
    score 255 ref.y4m other.y4m
    said 'dimensions do not match: 64x48, 62x48'
    said 'pixel formats do not match: 420, 444'
    said 'videos are incompatible, 2 problems.'
}

@test "a clip that is cut anywhere within a frame is a failure" {
    make_pair 64x48 3 yuv420p
    frame=$((6 + 64 * 48 * 3 / 2)) size=$(wc -c <ref.y4m)
    for lost in 1 $((frame / 2)) $((frame - 6)) $((frame - 2)) $((frame + 1)); do
        head -c $((size - lost)) ref.y4m >cut.y4m
        for other in ref.y4m cut.y4m; do
            score 255 $other cut.y4m
            said 'it is cut short'
        done
    done
    # The other clip ends just before that frame.
    head -c $((size - frame)) ref.y4m >short.y4m
    head -c $((size - 1)) ref.y4m >cut.y4m
    score 255 short.y4m cut.y4m
    said 'cut.y4m: frame 2: it is cut short'

    make_pair 64x48 3 yuv420p yuv
    score 255 ref.yuv dis.yuv -w 64 -h 50 -p 420 -b 8
    said 'or -w, -h, -p or -b is wrong'
    score 255 . dis.yuv -w 64 -h 48 -p 420 -b 8
    said 'Is a directory'
}

@test "a faulty header is refused with its fault" {
    make_pair 64x48 2 yuv420p
    while IFS='|' read -r tags reason; do
        with_header "YUV4MPEG2 $tags" >bad.y4m
        score 255 bad.y4m bad.y4m
        said "$reason"
        said 'problem with reference file: bad.y4m'
    done <<END
W64 F25:1|lacks the tag H
W64 H48|lacks the tag F
W-64 H48 F25:1|'W-64' is malformed
W64 H48 F25|'F25' is malformed
W0 H48 F25:1|must be 1 to 32768
W4000000000 H4000000000 F25:1|must be 1 to 32768
W64 H48 F25:1 It|is interlaced
W64 H48 F25:1 C411|'C411' is not
W64 H48 F25:1 X$(printf %0255d 0)|at most 255 bytes
W64 H40 F25:1 Ip|frame 1: it does not begin with 'FRAME'
END
    : >empty
    score 255 ref.y4m empty
    said 'it is empty'
    score 255 ref.y4m dis.y4m -w 64 -h 48 -p 420 -b 8
    said 'the file is Y4M, not raw'
    make_pair 64x48 2 yuv420p yuv
    score 255 ref.yuv dis.yuv
    said 'raw input needs -w, -h, -p and -b'
}

@test "tags that change no sample are taken in any order" {
    make_pair 64x48 2 yuv420p
    with_header 'YUV4MPEG2 XCOLORRANGE=FULL  F1:1 H48 A0:0 C420paldv W64' | sed 's/FRAME$/FRAME Xa=b/' >odd.y4m
    score 0 odd.y4m dis.y4m
    said 'odd.y4m may be interlaced'
    equals_the_filter
}
