#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Trials, and the corrections of --align auto that only the command makes.

load helpers

# aligned PARTS RENDITION REFERENCE [FLAG...]
aligned() {
    rm -rf qa
    exits 0 score --reference "$3" "$2" --out qa --parts 3 --log-precision 17 --align auto "${@:4}"
    has_parts "$1"
}

# adjusted LOG CODE...: those are its adjustments, and it has no warning.
adjusted() {
    holds "$1" "[.vmafx.adjustments[].code] | join(\" \") == \"${*:2}\""
    holds "$1" '.vmafx.warnings == []'
}

# scores_as LOG RENDITION REFERENCE CHAIN [OPTIONS]: as if the reference had gone through the chain.
scores_as() {
    GRAPH="[1:V]$4[r];[0:V][r]" one_pass "${5:-}" -i "$2" -i "$3"
    holds one.json '.pooled_metrics.vmaf.mean > 70'
    diff <(jq '[.frames[].metrics]' one.json) <(jq '[.frames[].metrics]' "$1") | head >&2 || fail "$1 has other scores"
}

# reencode FILE SOURCE CHAIN
reencode() {
    ffmpeg -i "$2" -vf "$3" -fps_mode passthrough -c:v libx264 -preset veryfast -crf 20 -g 20 "$1"
}

# slated FILE SECONDS CRF [CHAIN]: colour bars, and then the drawing.
slated() {
    ffmpeg -lavfi "smptebars=s=192x144:r=25:d=$2[slate];$(drawing)[film];[slate][film]concat,${4:-null}" \
        -c:v libx264 -preset veryfast -crf "$3" -g 20 "$1"
}

@test "align: a clean pair keeps every digit" {
    ladder
    exits 0 score --reference source.mp4 low.mp4 high.mp4 --out plain --log-precision 17
    wrap ''
    exits 0 score --reference source.mp4 low.mp4 high.mp4 --out qa --parts 3 --log-precision 17 --align auto
    ran 4
    for name in low high; do
        adjusted qa/$name.json
        grep -v '^    "align"' qa/$name.json >aligned.json
        grep -v '^    "align"' plain/$name.json >plain.json
        same_bytes aligned.json plain.json
    done
}

@test "align: a trial runs only where the content has a say" {
    ladder
    wrap ''
    in_parts 3 high.mp4 source.mp4
    ran 3
    encode slow.mp4 crf=25:keyint=10 fps=10:round=down
    wrap ''
    in_parts 3 slow.mp4 source.mp4
    ran 4
}

@test "align: parts share the choices of one pass" {
    ladder
    ffmpeg -f lavfi -i sine=d=5 -itsoffset 0.023 -i source.mp4 -map 1:v -map 0:a -c:v copy -c:a pcm_s16le late.mkv
    ffmpeg -i late.mkv -an -fps_mode cfr -c:v libx264 -preset veryfast -g 20 filled.mp4
    in_parts 3 filled.mp4 late.mkv
    holds qa/filled.json '.pooled_metrics.vmaf.mean > 80'

    ffmpeg -i source.mp4 -vf format=rgb24 -c:v rawvideo rgb.nut
    for matrix in bt601 bt709; do
        reencode $matrix.mp4 rgb.nut scale=out_color_matrix=$matrix,format=yuv420p,setparams=colorspace=unknown
        in_parts 3 $matrix.mp4 rgb.nut
        holds qa/$matrix.json '.vmafx.choices[0].code == "matrix"'
    done
}

@test "align: parts share the adjustments of one pass" {
    ladder
    encode both.mp4 crf=20:keyint=24 trim=start_frame=7,setpts=N,crop=180:132:4:2
    in_parts 3 both.mp4 source.mp4 align=auto --align auto
    holds qa/both.json '[.vmafx.adjustments[].code] | sort == ["crop", "offset"]'
}

@test "align: frames that are lost later make one pass" {
    FRAMES=600 encode source.mp4 crf=10:keyint=20:bframes=0
    FRAMES=600 encode lossy.mp4 crf=25:keyint=24 "select='not(between(n,450,452))',setpts=N"
    one_pass align=auto -i lossy.mp4 -i source.mp4
    aligned 1 lossy.mp4 source.mp4
    said "scoring in one pass"
    holds qa/lossy.json '.frames[-1].refFrameNum == 599'
    same_bytes qa/lossy.json
}

@test "align: the console spells a remedy as a flag" {
    ladder
    encode late.mp4 crf=25 trim=start_frame=3,setpts=N
    exits 0 score --reference source.mp4 late.mp4 --out qa
    said "--offset 3"
    has qa/late.json "offset=3"
}

@test "align: every orientation" {
    ladder
    for chain in hflip vflip hflip,vflip transpose={clock,cclock,clock_flip,cclock_flip}; do
        encode turned.mp4 crf=25:keyint=24 "$chain"
        aligned 3 turned.mp4 source.mp4
        said "so the reference is filtered with $chain"
        adjusted qa/turned.json rotation
        scores_as qa/turned.json turned.mp4 source.mp4 "$chain"
    done
}

@test "align: each rendition by itself, and again from the saved plan" {
    ladder
    encode turned.mp4 crf=25:keyint=24 transpose=clock
    slated slated.mp4 6 25
    set -- score --reference source.mp4 turned.mp4 high.mp4 slated.mp4 --out qa --parts 3 --log-precision 17 \
        --align auto --fail-if 'high/mean(vmaf)<50'
    exits 0 "$@"
    has_parts 9
    rm qa/parts/*.002-of-003.json
    wrap ''
    exits 0 "$@"
    ran 1
    adjusted qa/turned.json rotation
    adjusted qa/high.json
    adjusted qa/slated.json offset
    scores_as qa/turned.json turned.mp4 source.mp4 transpose=clock
    scores_as qa/high.json high.mp4 source.mp4 null
    scores_as qa/slated.json slated.mp4 source.mp4 null offset=-150
}

@test "align: deinterlacers" {
    interlaced fields.mp4 tff
    for run in '3 yadif=mode=send_frame' '3 bwdif=mode=send_frame' '1 yadif=mode=send_field' \
        '1 bwdif=mode=send_field'; do
        chain=${run#* }
        reencode whole.mp4 fields.mp4 "$chain"
        aligned "${run% *}" whole.mp4 fields.mp4
        said "filtered with $chain:parity=auto"
        adjusted qa/whole.json interlace
        scores_as qa/whole.json whole.mp4 fields.mp4 "$chain"
    done
}

@test "align: a field order that is flagged wrongly" {
    interlaced fields.mp4 bff
    reencode whole.mp4 fields.mp4 yadif=parity=tff,scale=160:120
    aligned 3 whole.mp4 fields.mp4
    scores_as qa/whole.json whole.mp4 fields.mp4 yadif=parity=tff
}

@test "align: a coarse encode is not flattered by the softer deinterlacer" {
    interlaced fields.mp4 tff
    ffmpeg -i fields.mp4 -vf bwdif=0,scale=96:72 -c:v libx264 -preset veryfast -crf 30 -g 20 coarse.mp4
    aligned 3 coarse.mp4 fields.mp4
    said "filtered with bwdif=mode=send_frame:parity=auto; the encode does not clearly tell"
}

@test "align: inverse telecine" {
    RATE=24 encode fields.mp4 crf=5:keyint=20:tff=1 telecine,setfield=tff
    reencode film.mp4 fields.mp4 fieldmatch,decimate
    aligned 1 film.mp4 fields.mp4
    said "the reference is telecined"
    adjusted qa/film.json interlace
    scores_as qa/film.json film.mp4 fields.mp4 fieldmatch,decimate
}

@test "align: an encode that keeps its fields is left alone" {
    interlaced fields.mp4 tff
    reencode blurred.mp4 fields.mp4 avgblur=1
    aligned 3 blurred.mp4 fields.mp4
    adjusted qa/blurred.json
}

@test "align: a slate before either input" {
    ladder
    slated long.mp4 119.4 10
    aligned 3 high.mp4 long.mp4
    said "the first 119.4 s of the reference are not in the encode"
    adjusted qa/high.json offset
    scores_as qa/high.json high.mp4 long.mp4 null offset=2985

    encode late.mp4 crf=25:keyint=24 trim=start_frame=10,setpts=N
    exits 0 score --reference long.mp4 high.mp4 low.mp4 late.mp4 --out qa --align auto
    unsaid "low: looking for a slate"
    holds qa/low.json '.vmafx.offset == 2985'
    holds qa/late.json '.vmafx.offset == 2995'

    slated short.mp4 3.12 25
    aligned 3 short.mp4 source.mp4
    adjusted qa/short.json offset
    scores_as qa/short.json short.mp4 source.mp4 null offset=-78
}

@test "align: the same bars before both inputs, for different times" {
    slated master.mp4 70 10
    slated shorter.mp4 45 25
    aligned 3 shorter.mp4 master.mp4
    holds qa/shorter.json '.vmafx | .offset == 625 and .warnings == [] and .adjustments[0].code == "offset"'
    slated same.mp4 70 25
    aligned 3 same.mp4 master.mp4
    adjusted qa/same.json
}

@test "align: deinterlaced and rotated" {
    interlaced fields.mp4 tff
    reencode phone.mp4 fields.mp4 bwdif=0,transpose=clock
    aligned 3 phone.mp4 fields.mp4
    adjusted qa/phone.json interlace rotation
    scores_as qa/phone.json phone.mp4 fields.mp4 bwdif=0,transpose=clock
}

@test "align: a slate, a rotation and a crop at once" {
    slated master.mp4 10 10
    encode phone.mp4 crf=20:keyint=24 crop=176:128:8:12,transpose=cclock
    aligned 3 phone.mp4 master.mp4
    adjusted qa/phone.json offset rotation crop
    scores_as qa/phone.json phone.mp4 master.mp4 crop=176:128:8:12,transpose=cclock offset=250
}

@test "align: another video is not aligned" {
    slated master.mp4 5 10
    encode other.mp4 crf=20:keyint=24 "geq='128+100*sin(X*Y/300+N*N/40)':128:128"
    exits 0 score --reference master.mp4 other.mp4 --out qa --align auto
    holds qa/other.json '.vmafx.adjustments == [] and .vmafx.offset == 0 and .vmafx.warnings != []'
}
