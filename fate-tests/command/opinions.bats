#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# SSIMULACRA2 and XPSNR in parts, in the report and in vmafx compare.
# shellcheck disable=SC2034 # FRAMES and RATE are for the helpers

load helpers

BOTH=(--model none --feature ssimulacra2 --feature xpsnr)

# bats test_tags=every-ffmpeg
@test "opinions: parts give the frames, the windows and the clip values of one pass" {
    local gate='aggregate(xpsnr_y)<10'
    RATE=50 FRAMES=60 encode source.mp4 crf=10:keyint=10
    RATE=50 FRAMES=60 encode low.mp4 crf=30:keyint=12 scale=128:96
    for step in 1 4; do
        in_parts 3 low.mp4 source.mp4 "model=:feature=ssimulacra2|xpsnr:window=0.5:n_subsample=$step:fail_if=$gate" \
            "${BOTH[@]}" --window 0.5 --n-subsample $step --fail-if "$gate"
    done
    holds qa/low.json '.vmafx.gates[0].value == .aggregate_metrics.xpsnr_y and .vmafx.settings.ssimulacra2.transfer == "srgb"'
    exits 1 score --reference source.mp4 low.mp4 --out qa "${BOTH[@]}" --fail-if 'aggregate(xpsnr)<99' --summary all.csv
    has table "low: aggregate xpsnr_y: $(printf %.6f "$(jq .aggregate_metrics.xpsnr_y qa/low.json)"), "
    has all.csv xpsnr_y_mean
    has all.csv ,xpsnr_y,
}

@test "opinions: an RGB reference in parts, and the pictures of the report" {
    FRAMES=40 encode low.mp4 crf=30:keyint=10
    FRAMES=40 ffmpeg -lavfi "$(FRAMES=40 drawing),format=gbrp" -c:v ffv1 -g 1 source.mkv
    PICTURES=1 in_parts 2 low.mp4 source.mkv 'model=:feature=ssimulacra2|xpsnr' "${BOTH[@]}"
    holds qa/low.json '.vmafx.settings.ssimulacra2.reference_matrix == "rgb"'
    has qa/report.html data:image/jpeg
    lacks qa/report.html 'class="excuse"'
}

@test "opinions: HDR is refused with the remedy" {
    FRAMES=10 encode source.mp4 crf=10:transfer=smpte2084
    exits 2 score --reference source.mp4 source.mp4 --out qa "${BOTH[@]}"
    said "tone-map both inputs first"
}

@test "opinions: BD-rates, limits on the clip value, and runs with another transfer" {
    FRAMES=10 encode source.mp4 crf=5
    for crf in 22 28 34; do
        FRAMES=10 encode $crf.mp4 crf=$crf
        FRAMES=10 encode "worse-$crf.mp4" crf=$crf:cabac=0:partitions=none
    done
    exits 0 score --reference source.mp4 22.mp4 28.mp4 34.mp4 --out base "${BOTH[@]}"
    for crf in 22 28 34; do mv worse-$crf.mp4 $crf.mp4; done
    exits 0 score --reference source.mp4 22.mp4 28.mp4 34.mp4 --out new "${BOTH[@]}"

    exits 0 "$VMAFX" compare base base
    exits 1 "$VMAFX" compare base new --max-bd-rate xpsnr=0.5 --summary result.json
    holds result.json '.renditions[0].comparison.bd_rates | keys == ["ssimulacra2", "xpsnr_u", "xpsnr_v", "xpsnr_y"] and .ssimulacra2 > 0'
    exits 1 "$VMAFX" compare base/22.json new/34.json --tolerance 'aggregate(xpsnr_y)=1'
    exits 0 "$VMAFX" compare base/34.json new/22.json --tolerance 'aggregate(xpsnr_y)=0' --tolerance ssimulacra2=0

    exits 0 "$VMAFX" report base/*.json --metric xpsnr --out page.html
    has page.html "Whole clip"
    has page.html "class=\"lead\">$(printf %.3f "$(jq .aggregate_metrics.xpsnr_y base/22.json)")<"

    exits 0 score --reference source.mp4 22.mp4 --out other --model none --feature xpsnr --feature ssimulacra2:transfer=bt709
    refused "transfer: srgb against bt709" compare new/22.json other/22.json --tolerance xpsnr=9
}
