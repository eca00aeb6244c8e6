#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The user says what is compared: chains of filters, sizes, rates, durations and numbered pictures.

load helpers

# filtered PARTS RENDITION DISTORTED-CHAIN REFERENCE-CHAIN FLAG...: must give the log of that graph.
filtered() {
    rm -rf qa
    GRAPH="[0:V]$3[d];[1:V]$4[r];[d][r]" one_pass '' -i "$2" -i source.mp4
    exits 0 score --reference source.mp4 "$2" --out qa --parts 3 --log-precision 17 "${@:5}"
    has_parts "$1"
    same_bytes "qa/${2%.*}.json"
}

@test "filters: chains in parts" {
    ladder
    encode turned.mp4 crf=25:keyint=24 hflip,crop=160:128:16:8
    filtered 3 turned.mp4 null hflip,crop=160:128:16:8 --reference-filter hflip,crop=160:128:16:8
    holds qa/turned.json '.pooled_metrics.vmaf.mean > 80'
    holds qa/turned.json '[.vmafx | .distorted.filter, .reference.filter] == [null, "hflip,crop=160:128:16:8"]'
    filtered 3 high.mp4 "crop='min(iw,160)':128" crop=160:128 \
        --distorted-filter "crop='min(iw,160)':128" --reference-filter crop=160:128
    filtered 3 high.mp4 bwdif=0 yadif --distorted-filter bwdif=0 --reference-filter yadif
}

@test "filters: a chain that counts frames makes one pass" {
    ladder
    for chain in fade=out:100:10 "drawbox=t=fill:enable='gt(n,100)'" 'crop=160:128:n/10:0' bwdif; do
        filtered 1 high.mp4 null "$chain" --reference-filter "$chain"
        said "source.mp4 goes through the filter ${chain%%=*}, which may count or retime frames"
    done
    filtered 1 high.mp4 framestep=2 null --distorted-filter framestep=2
    unsaid "has decoded only"
}

@test "filters: each rendition has its own, also in a manifest" {
    ladder
    encode mirror.mp4 crf=25:keyint=24 hflip
    exits 0 score --reference source.mp4 --distorted-filter '' high.mp4 --distorted-filter hflip mirror.mp4 \
        --out qa --parts 2
    echo '[{"name": "a", "reference": "source.mp4",
        "renditions": [{"path": "high.mp4", "filter": ""}, "mirror.mp4"]}]' >titles.json
    exits 0 score --manifest titles.json --distorted-filter hflip --out qa
    for name in high mirror; do
        holds qa/$name.json '.pooled_metrics.vmaf.mean > 80'
        same_bytes qa/a/$name.json qa/$name.json
    done
}

@test "filters: mistakes" {
    ladder
    set -- score --ffmpeg "$FFMPEG" --reference source.mp4 high.mp4 --out qa
    refused "cannot filter source.mp4 with 'hflop'" "$@" --reference-filter hflop
    refused "cannot filter high.mp4 with 'crop=999:999'" "$@" --distorted-filter crop=999:999
    refused "the chain has a '['" "$@" --reference-filter 'split[a][b]'
    refused "the chain ends inside quotes" "$@" --distorted-filter "crop='1"
    refused "put commas between the filters" "$@" --reference-filter hflip --reference-filter vflip
    refused "'big' is neither reference nor model" "$@" --score-size big
    refused "nor a duration such as 10s" "$@" --offset 1.5
    refused "--film-grain" "$@" --film-grain maybe
}

@test "filters: parts are not kept across a change of what is compared" {
    ladder
    set -- score --reference source.mp4 high.mp4 --out qa --model none --feature psnr --parts 2
    for flag in --reference-filter=hflip --distorted-filter=hflip --align=auto --score-size=96x72 --offset=1s \
        --offset=2s --film-grain=off --score-rate=reference; do
        exits 0 "$@"
        exits 0 "$@" $flag
        unsaid "keeping"
        exits 0 "$@" $flag
        said "keeping"
    done
}

@test "filters: the size and rate that are scored" {
    ladder
    in_parts 3 low.mp4 source.mp4 score_size=160x120 --score-size 160x120
    holds qa/low.json '.vmafx.score_size.width == 160'
    encode half.mp4 crf=25:keyint=12 framestep=2
    one_pass score_rate=reference -i half.mp4 -i source.mp4
    exits 0 score --reference source.mp4 half.mp4 --out qa --parts 3 --log-precision 17 --score-rate reference
    said "--score-rate reference scores some of them more than once"
    holds qa/half.json '.frames | length == 120'
    same_bytes qa/half.json
}

@test "filters: an offset as a duration" {
    ladder
    encode late.mp4 crf=25:keyint=24 trim=start_frame=30,setpts=N
    in_parts 3 late.mp4 source.mp4 offset=1.2s --offset 1.2s
    holds qa/late.json '.vmafx.offset == 30'
    in_parts 3 source.mp4 late.mp4 offset=-1200ms --offset -1200ms
    holds qa/source.json '.vmafx.offset == -30'
}

@test "filters: numbered pictures" {
    mkdir '100%'
    RATE=30 encode thirty.mp4 crf=25:keyint=24
    ffmpeg -i thirty.mp4 -vf avgblur=1 -start_number 1001 '100%%/f.%04d.png'
    one_pass '' -i thirty.mp4 -framerate 30 -start_number 1001 -i '100%%/f.%04d.png'
    for parts in 1 3; do
        exits 0 score --reference '100%/f.%04d.png' thirty.mp4 --out qa --parts $parts --log-precision 17
        has_parts $parts
        same_bytes qa/thirty.json
    done
    holds qa/thirty.json '[.vmafx.reference.codec, .vmafx.distorted.codec] == ["png", "h264"]'

    touch '100%/f.1060.png'
    exits 0 score --reference '100%/f.%04d.png' thirty.mp4 --out qa --log-precision 17
    unsaid "keeping"
    rm '100%/f.1060.png'
    refused "has the numbers 1001 to 1120: cannot read 100%/f.1060.png" \
        score --reference '100%/f.%04d.png' thirty.mp4 --out qa
    refused "no file has a name like g%d.png" score --reference g%d.png thirty.mp4 --out qa
}

@test "filters: a cover picture is not the video" {
    ladder
    ffmpeg -i source.mp4 -vf scale=640:480 -frames:v 1 cover.png
    ffmpeg -i cover.png -i high.mp4 -map 0 -map 1 -c copy -disposition:v:0 attached_pic covered.mp4
    one_pass '' -i high.mp4 -i source.mp4
    exits 0 score --reference source.mp4 covered.mp4 --out qa --parts 3 --log-precision 17
    has_parts 3
    same_bytes qa/covered.json
}

@test "filters: without film grain" {
    ladder
    take av1-film-grain.mp4 libdav1d
    grainy h264-film-grain.mp4
    for name in av1-film-grain h264-film-grain; do
        one_pass '' -export_side_data film_grain -i $name.mp4 -i source.mp4
        exits 0 score --reference source.mp4 $name.mp4 --out qa --parts 3 --log-precision 17 --film-grain off
        same_bytes qa/$name.json
        holds qa/$name.json '.vmafx.distorted.film_grain == "off"'
        exits 0 score --reference source.mp4 $name.mp4 --out grainy
        [ "$(jq -s 'map(.pooled_metrics.vmaf.mean) | .[0] - .[1] | fabs > 0.01' {qa,grainy}/$name.json)" = true ]
    done
}

@test "filters: raw video at the wrong depth" {
    ladder
    for name in source high; do ffmpeg -i $name.mp4 $name.yuv; done
    exits 0 score --reference source.yuv high.yuv --size 192x144 --pix-fmt yuv420p10le --out qa --parts 2
    holds qa/high.json '.vmafx.warning_codes | index("depth") != null'
}
