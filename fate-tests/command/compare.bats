#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# vmafx compare, on logs that were really scored. fate-tests/browser/test_compare.py has the rules.

load helpers

@test "compare: parts, containers, the filter and libvmaf's command all give one baseline" {
    FRAMES=30 encode source.mp4 crf=10:keyint=10
    FRAMES=30 encode high.mp4 crf=25:keyint=10
    exits 0 score --reference source.mp4 high.mp4 --out base
    ffmpeg -i high.mp4 -c copy high.mkv
    exits 0 score --reference source.mp4 high.mkv --out new --parts 2 --align auto
    exits 0 "$VMAFX" compare base new
    one_pass log_precision=6 -i high.mp4 -i source.mp4
    exits 0 "$VMAFX" compare base/high.json one.json

    for name in source high; do ffmpeg -i $name.mp4 $name.y4m; done
    "${VMAFX%/*}/vmaf" -q -r source.y4m -d high.y4m --json -o libvmaf.json
    exits 0 "$VMAFX" compare libvmaf.json base/high.json
    "${VMAFX%/*}/vmaf" -q -r source.y4m -d high.y4m --json -o neg.json -m version=vmaf_v0.6.1neg
    refused "differ in the model" compare libvmaf.json neg.json
}

@test "compare: a manifest's folders are compared title by title" {
    FRAMES=30 encode source.mp4 crf=10
    FRAMES=30 encode good.mp4 qp=20:keyint=10:bframes=0
    cp good.mp4 other.mp4
    echo '[{"name": "film", "reference": "source.mp4", "renditions": ["good.mp4"]},
           {"name": "parts", "reference": "source.mp4", "renditions": ["other.mp4"]}]' >titles.json
    exits 0 score --manifest titles.json --out qa --summary qa/summary.json
    exits 0 "$VMAFX" compare base qa --update
    [ "$(find base -type f | sort | xargs)" = "base/film/good.json base/parts/other.json" ]

    FRAMES=30 encode other.mp4 qp=20:keyint=10:bframes=0 "gblur=enable='between(n,10,19)'"
    exits 0 score --manifest titles.json --out qa
    exits 1 "$VMAFX" compare base qa --summary result.json
    has table "other: vmaf: frames 10-19, 00:00:00.400, down "
    holds result.json '.titles | map([.name, .passed]) == [["film", true], ["parts", false]]'
}

@test "compare: each option that changes what is measured is refused by name" {
    FRAMES=20 encode source.mp4 crf=10
    FRAMES=20 encode low.mp4 crf=30 scale=128:96
    exits 0 score --reference source.mp4 low.mp4 --out base
    while IFS='|' read -r flags reason; do
        # shellcheck disable=SC2086 # a list
        exits 0 score --reference source.mp4 low.mp4 --out new $flags
        refused "$reason" compare base new --tolerance vmaf=100
    done <<'END'
--model vmaf_v0.6.1neg|the model: vmaf_v0.6.1 against vmaf_v0.6.1neg
--score-size 128x96|the scoring size: 192x144 against 128x96
--scale lanczos|bicubic against lanczos
--n-subsample 2|subsampling: every frame against 1 frame in 2
--offset 1|alignment, by the offset: 0 against 1
--reference-filter hflip|the reference's filter: none against hflip
END

    FRAMES=20 encode source.mp4 crf=10 rotate=n/50
    exits 0 score --reference source.mp4 low.mp4 --out new
    refused "differ in the reference: its motion" compare base new --tolerance vmaf=100
}
