#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The report's pictures, for each way to reach a frame. The command shows a pair only if it gives the
# logged scores again. fate-tests/browser/test_pictures.py looks at the pictures themselves.

load helpers

export PICTURES=1
QUICK=(--model none --feature psnr)

# shown ARGUMENT...: scores into qa, and each moment must have its five images.
shown() {
    local encoders moments
    encoders=$("$FFMPEG" -v error -encoders)
    [[ $encoders == *mjpeg* ]] || skip "needs the encoder mjpeg"
    exits 0 score --out qa "${QUICK[@]}" "$@"
    lacks qa/report.html 'class="excuse"'
    moments=$(grep -c '<details class="moment"' qa/report.html)
    [ "$(grep -o 'data:image/jpeg' qa/report.html | wc -l)" = $((5 * moments)) ]
}

# extracts SIDE FILE [CHAIN]: the page's commands must give the frames of FILE that the page names.
extracts() {
    local number
    mkdir -p bin
    ln -sf "$FFMPEG" bin/ffmpeg
    sed -n "s/^<pre>\(.* $1-[0-9]*\.png\)<\/pre>$/\1 -nostdin -v error -y/p" qa/report.html >commands
    PATH=$PWD/bin:$PATH sh -e commands
    sed -n 's/^<p class="facts">Frame \([0-9]*\), against frame \([0-9]*\).*/encode \1\nreference \2/p' qa/report.html |
        sed -n "s/^$1 //p" >numbers
    [ -s numbers ]
    while read -r number; do
        ffmpeg -nostdin -i "$2" -vf "${3:-null},select=eq(n\,$number)" -frames:v 1 -update 1 expected.png
        cmp expected.png "$1-$number.png"
    done <numbers
}

@test "pictures: in parts, from a saved plan, and not at all" {
    need_posix
    ladder
    mv low.mp4 "./-it's \$low; x.mp4"
    set -- --reference source.mp4 --rendition "-it's \$low; x.mp4" --parts 3
    shown "$@"
    extracts encode "./-it's \$low; x.mp4"
    extracts reference source.mp4
    mv qa/report.html first.html
    shown "$@"
    said "keeping 3 of 3 parts"
    cmp first.html qa/report.html

    exits 0 score --out qa "${QUICK[@]}" "$@" --no-pictures
    said "keeping 3 of 3 parts"
    lacks qa/report.html data:image
    has qa/report.html " bytes</strong>"
    extracts encode "./-it's \$low; x.mp4"
    no_temporary_files
}

@test "pictures: after a crop, another range, an offset and lost frames" {
    ladder
    encode edited.mp4 crf=20:keyint=24 \
        "select='gte(n,4)*not(between(n,60,62))',setpts=N/25/TB,crop=192:112,scale=out_range=pc"
    shown --reference source.mp4 edited.mp4 --align auto --score-size 256x144
    holds qa/edited.json '[.vmafx.adjustments[].code] | contains(["crop", "range", "offset", "frames"])'
    has qa/report.html "scored at 256×144"
    has qa/report.html "lacks 3 frames of the reference before this"
    extracts reference source.mp4
}

@test "pictures: behind a deinterlacer by field, and behind inverse telecine" {
    interlaced fields.mp4 tff
    ffmpeg -i fields.mp4 -vf bwdif -c:v libx264 -preset veryfast -g 20 bobbed.mp4
    shown --reference fields.mp4 bobbed.mp4 --align auto
    has qa/bobbed.json send_field

    RATE=24 encode telecined.mp4 crf=5:keyint=10:tff=1 telecine,setfield=tff
    ffmpeg -i telecined.mp4 -vf fieldmatch,decimate -c:v libx264 -preset veryfast -g 20 film.mp4
    shown --reference telecined.mp4 film.mp4 --align auto
    has qa/film.json decimate
    has qa/report.html "trim=start_pts"
    extracts reference telecined.mp4 "$(grep -o 'fieldmatch=[^"]*decimate' qa/film.json)"
}

@test "pictures: of held frames, and behind a chain that counts frames" {
    ladder
    encode slow.mp4 crf=25:keyint=10 fps=10
    shown --reference source.mp4 slow.mp4 --score-rate reference
    shown --reference source.mp4 slow.mp4 --reference-filter fps=10
    extracts reference source.mp4 fps=10
}

@test "pictures: of a raw stream against raw YUV, and of packages" {
    ladder
    ffmpeg -i source.mp4 source.yuv
    ffmpeg -i high.mp4 -c copy high.h264
    shown --size 192x144 --reference source.yuv high.h264
    has qa/report.html " bytes</strong>"
    extracts encode high.mp4

    hls high.mp4 high.m3u8
    shown --reference source.mp4 high.m3u8 --parts 2
    extracts encode high.mp4
    ffmpeg -i high.mp4 -i low.mp4 -map 0 -map 1 -c copy -seg_duration 1 ladder.mpd
    shown --reference source.mp4 ladder.mpd
    sed -i '/^<pre>.*id:0 /d; /^<details class="moment".*>144p</,/^<p class="facts">/d' qa/report.html
    extracts encode low.mp4
}

@test "pictures: one that cannot be made is a note, and the run passes" {
    ladder
    # shellcheck disable=SC2016 # the wrapper expands them
    wrap 'case $* in *select=*) echo "no luck" >&2 && exit 1 ;; esac'
    exits 0 score --reference source.mp4 high.mp4 --out qa "${QUICK[@]}"
    has qa/report.html "There are no pictures of this frame: no luck."
    lacks qa/report.html data:image

    # Other pictures than those that were scored must not be shown.
    # shellcheck disable=SC2016
    wrap 'for word; do shift; [ "$word" != file:high.mp4 ] || word=file:source.mp4; set -- "$@" "$word"; done'
    exits 0 score --reference source.mp4 high.mp4 --out qa "${QUICK[@]}"
    has qa/report.html "it does not give the scores that were logged"
    lacks qa/report.html data:image
    no_temporary_files
}

@test "pictures: a frame that is far from its keyframe is not waited for" {
    FRAMES=3100 SIZE=32x32 encode source.mp4 crf=10:keyint=infinite
    FRAMES=3100 SIZE=32x32 encode late.mp4 crf=10 "drawbox=t=fill:enable='eq(n,3050)'"
    exits 0 score --reference source.mp4 late.mp4 --out qa "${QUICK[@]}"
    has qa/report.html "would have to decode 3050 frames to reach it"
}
