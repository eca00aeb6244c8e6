#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The vmaf command's flags, logs, console and statuses.

load helpers

# vmaf STATUS FLAG...: scores ref.y4m and dis.y4m into log.json.
vmaf() {
    rm -f log.json
    exits "$1" "$VMAF" -r ref.y4m -d dis.y4m --json -o log.json "${@:2}"
    [ "$1" = 0 ] || [ ! -e log.json ]
}

# on_terminal FLAG...: saves what the terminal shows in "said".
on_terminal() {
    script -qec "$VMAF -r ref.y4m -d dis.y4m $*" /dev/null >said
}

metrics() {
    jq -r '.frames[0].metrics | keys_unsorted | map(select(test("^(integer|VMAF)") | not)) | join(" ")' log.json
}

@test "it gives libvmaf's scores, and prints nothing" {
    ffmpeg -lavfi "$BLURRED" -map '[d]' dis.y4m -map '[r]' ref.y4m
    for flags in '' '--threads 1' '--thread=3 --cpumask -1'; do
        # shellcheck disable=SC2086 # a list
        vmaf 0 --feature psnr $flags
        has_scores_of_libvmaf log.json
        [ ! -s table ]
        [ ! -s said ]
    done
    holds log.json 'keys_unsorted == ["version", "fps", "frames", "pooled_metrics", "aggregate_metrics"]
        and (.version | startswith("3.2.0"))'
}

@test "each format is the one that the filter writes under libvmaf's name" {
    make_pair 64x48 5 yuv420p
    for format in xml csv sub; do
        exits 0 "$VMAF" -r ref.y4m -d dis.y4m --subs 2 --fe psnr=enable_apsnr=true --$format -o /dev/stdout
        ffmpeg -i dis.y4m -i ref.y4m -f null - -lavfi \
            "libvmaf=log_path=filter.$format:log_fmt=$format:n_subsample=2:feature=name=psnr\\\\:enable_apsnr=true"
        diff <(sed '/<VMAF\|<fyi/d' table) <(sed '/<VMAF\|<fyi/d; /<vmafx/,/<.vmafx/d' filter.$format)
    done
}

@test "the presets ask for their metrics, in order" {
    make_pair 400x226 2 yuv420p
    aom='psnr_y psnr_cb psnr_cr ciede2000 float_ssim float_ms_ssim psnr_hvs_y psnr_hvs_cb psnr_hvs_cr psnr_hvs'
    for version in 1 2 3 4 5 6 7; do
        vmaf 0 --aom_ctc v$version.0
        [ "$(metrics)" = "$aom $([ $version -lt 3 ] || echo 'cambi ')vmaf vmaf_neg" ]
        [ ! -s said ]
    done
    ffmpeg -i dis.y4m -i ref.y4m -f null - -lavfi "vmafx=log_path=filter.json:model='vmaf_v0.6.1|vmaf_v0.6.1neg\\:name=vmaf_neg':$(
        printf "feature='adm|adm\\\\:egl=1|psnr\\\\:reduced_hbd_peak=1\\\\:min_sse=0.5|ciede|psnr_hvs|cambi|%s|%s'" \
            'ssim\:enable_db=1\:clip_db=1\:scale=1' 'ms_ssim\:enable_db=1\:clip_db=1')"
    same_scores log.json filter.json
    holds log.json '.aggregate_metrics | keys == ["apsnr_cb", "apsnr_cr", "apsnr_y"]'

    vmaf 0 --nflx_ctc v1.0
    [ "$(metrics)" = 'psnr_y psnr_cb psnr_cr float_ssim cambi vmaf vmaf_neg' ]
}

@test "the first request for a feature wins, except against v7.0" {
    make_pair 400x226 1 yuv420p
    vmaf 0 --feature float_ssim --aom_ctc v6.0
    said 'float_ssim is requested twice with different values of enable_db'
    holds log.json '.frames[0].metrics.float_ssim < 1'
    vmaf 0 --feature float_ssim --aom_ctc v7.0
    holds log.json '.frames[0].metrics.float_ssim > 1'
}

@test "features that need tags are refused" {
    make_pair 64x48 3 yuv420p
    for feature in ssimulacra2 xpsnr; do
        vmaf 255 --feature $feature
        said "$feature depends on"
    done
}

@test "models take names, flags and overloads" {
    make_pair 64x48 3 yuv420p
    vmaf 0 -m version=vmaf_v0.6.1neg:name=neg -m version=vmaf_v0.6.1:enable_transform:name=phone \
        -m path=missing:version=vmaf_v0.6.1:vif.vif_enhn_gain_limit=1:adm.adm_enhn_gain_limit=1.0:float_vif.debug=true
    [ "$(metrics)" = 'neg phone vmaf' ]
    holds log.json 'all(.frames[].metrics; .vmaf == .neg and .phone > .vmaf)'
    [ ! -s said ]

    vmaf 0 -n -m version=vmaf_v0.6.1
    holds log.json '.frames[0].metrics | has("integer_adm2") and (has("vmaf") | not)'
    vmaf 0 -n
    holds log.json '.frames == []'
}

@test "a collection's members come after all models" {
    collection=$TOP/build/models/vmaf_b_v0.6.3.json
    [ -f "$collection" ] || skip "needs the model vmaf_b_v0.6.3"
    make_pair 64x48 2 yuv420p
    cp "$collection" b.json
    vmaf 0 -m path=b.json:name=b -m version=vmaf_v0.6.1
    [[ $(metrics) == 'b vmaf b_0001 '*' b_0020 b_bagging b_stddev b_ci_p95_lo b_ci_p95_hi' ]]
    [ ! -s said ]
    ffmpeg -i dis.y4m -i ref.y4m -lavfi "libvmaf=log_path=filter.json:log_fmt=json:model='path=b.json\\:name=b|version=vmaf_v0.6.1'" -f null -
    same_scores log.json filter.json
    on_terminal -q -m path=b.json
    grep -E '^b.json: [0-9.]+, ci.p95: \[[0-9.]+, [0-9.]+\], stddev: [0-9.]+' said
}

@test "flags may be shortened, joined and mixed with other words" {
    make_pair 64x48 6 yuv420p yuv
    exits 0 "$VMAF" --r ref.yuv --d dis.yuv --w 64 --h 48 --p 420 --b 8 --m version=vmaf_v0.6.1 --fe psnr --no \
        --o long --x --j --sub --cs --t 2 --subs 2 --frame_c 3 --frame_skip_r 1 --frame_skip_d 1 --cp 8 --g 1 --q
    [ ! -s said ]
    exits 0 env POSIXLY_CORRECT=1 "$VMAF" word -nq -rref.yuv -ddis.yuv -w0x40 -h 060 -p420 -b8 -c x -olong2 --csv \
        -mversion=vmaf_v0.6.1 --feature=psnr --subsample=2 --frame_cnt=3 --frame_skip_ref=1 --frame_skip_dist=1
    [ "$(cut -d, -f1 long | xargs)" = 'Frame 0 2' ]
    cmp long long2
}

@test "an unknown or ambiguous flag is ignored aloud" {
    make_pair 64x48 2 yuv420p
    vmaf 0 --frame_skip 1
    said 'that flag is ignored'
    holds log.json '.frames | length == 2'
}

@test "a mistake in the flags gives the reason, the usage and the status 1" {
    while IFS='|' read -r flags reason; do
        # shellcheck disable=SC2086 # a list
        vmaf 1 $flags
        said "$reason"
        said "Usage: $VMAF [options]"
    done <<'END'
-w 64 -h 48 -p 420|needs all of --width
-w 0 -h 48 -p 420 -b 8|needs all of --width
-b 9|must be 8, 10, 12 or 16
-p 411|must be 420, 422 or 444
--threads many|--threads is 'many'
--cpumask 1x|--cpumask is '1x'
--aom_ctc proposed|must be one of v1.0
--aom_ctc v1.0 -m version=vmaf_4k_v0.6.1|two models are called 'vmaf'
-m name=x|needs a version or a path
-m version=vmaf_v0.6.1:|'' has no value
-m version=vmaf_v0.6.1:phone=true|unknown model setting 'phone'
--feature name=psnr|psnr=enable_mse=true
END
    # shellcheck disable=SC2046 # a list
    vmaf 1 $(yes -- --feature=psnr | head -n 33)
    said 'at most 32 features'
    exits 1 "$VMAF" --help
    said '--frame_skip_ref N'
    exits 0 "$VMAF" --version
    grep '^3\.2\.0' said
}

@test "what cannot be measured gives the reason and the status 255" {
    make_pair 64x48 2 yuv420p
    sed s/VMAF_integer_feature/VMAF_feature/ "$TOP/build/models/vmaf_v0.6.1.json" | tee own.json >vmaf_float_v0.6.1.json
    while IFS='|' read -r flags reason last_words; do
        # shellcheck disable=SC2086 # a list
        vmaf 255 $flags
        said "$reason"
        [ "$(tail -n 1 said)" = "$last_words" ]
    done <<'END'
-r missing|No such file|could not open file: missing
-m version=vmaf_float_v0.6.1neg|use its integer twin, vmaf_v0.6.1neg|problem loading model: vmaf_float_v0.6.1neg
-m path=vmaf_float_v0.6.1.json|its integer twin, version=vmaf_v0.6.1|problem loading model: vmaf_float_v0.6.1.json
-m path=own.json|such as 'VMAF_integer_feature_adm2_score', in its feature_names|problem loading model: own.json
-m version=vmaf_v0.6.1:adm.adm_enhn_gain_limit=0|from 1 to 100|problem loading feature extractors from model: vmaf_v0.6.1
--feature float_motion|use motion|problem loading feature extractor: float_motion
--feature float_ms_ssim --threads 2|64x48 is too small|problem reading pictures
--frame_skip_ref 2 --frame_skip_dist 2|no pair|there is no pair of frames to score
END
    VMAFX_BACKEND=cuda CUDA_VISIBLE_DEVICES='' vmaf 255
    said 'cannot use CUDA'
}

@test "a log that cannot be written is a failure, and an input is never replaced" {
    make_pair 64x48 2 yuv420p
    vmaf 255 -o no/folder -r /dev/null # before anything is read
    said 'could not open file: no/folder'
    vmaf 255 -o .
    said 'could not open file: .'
    vmaf 255 -o /dev/full
    said 'No space left'
    cp dis.y4m before
    vmaf 255 -o ./dis.y4m
    cmp before dis.y4m

    echo 'any other file is replaced' >./-
    vmaf 0 -o -
    holds ./- '.frames | length == 2'
}

@test "a terminal gets the progress and the means" {
    make_pair 64x48 12 yuv420p
    on_terminal --json -o log.json
    mean=$(printf 'vmaf_v0.6.1: %.6f' "$(jq .pooled_metrics.vmaf.mean log.json)")
    said 'VMAF version 3.2.0'
    grep -E '12 frames . [0-9]+\.[0-9]{2} FPS' said
    said "$mean"
    on_terminal -q
    [ "$(tr -d '\r' <said)" = "$mean" ]
    on_terminal -q -o log.xml
    [ ! -s said ]
}
