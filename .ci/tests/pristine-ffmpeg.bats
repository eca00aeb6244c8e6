#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# PRISTINE is an unchanged ffmpeg that was configured with --enable-libvmaf against our library.

load ../../fate-tests/libvmaf/helpers

# pristine STATUS OPTION...
pristine() {
    exits "$1" env LD_LIBRARY_PATH="$LIBRARY" "$PRISTINE" -nostdin -hide_banner -nostats "${@:2}"
}

@test "it has FFmpeg's two filters, and not ours" {
    pristine 0 -filters
    has table ' libvmaf '
    has table ' libvmaf_cuda '
    lacks table vmafx
}

@test "FFmpeg's own filter gives libvmaf's scores" {
    ffmpeg -lavfi "$BLURRED" -map '[d]' dis.y4m -map '[r]' ref.y4m
    for threads in 0 1 4; do
        pristine 0 -i dis.y4m -i ref.y4m -f null - \
            -lavfi "libvmaf=n_threads=$threads:feature=name=psnr:log_fmt=json:log_path=$threads.json"
        said 'VMAF score: 57.291451'
        has_scores_of_libvmaf $threads.json
    done
}

@test "at 1080p and 10 bits, with overloads and subsampling, it gives the scores of our filter" {
    make_pair 1920x1080 13 yuv420p10
    options="n_subsample=3:log_fmt=json:model='version=vmaf_v1.0.16_hfr_3d0h\\:name=v1|version=vmaf_v0.6.1\\:vif.vif_enhn_gain_limit=1'"
    pristine 0 -i dis.y4m -i ref.y4m -lavfi "libvmaf=$options:log_path=theirs.json" -f null -
    ffmpeg -i dis.y4m -i ref.y4m -lavfi "libvmaf=$options:log_path=ours.json" -f null -
    same_scores theirs.json ours.json
    same_scores ours.json theirs.json
}

@test "what libvmaf passes over in silence gets a message" {
    make_pair 64x48 3 yuv420p
    pristine 0 -i dis.y4m -i ref.y4m -lavfi "libvmaf=model='version=vmaf_v0.6.1|version=vmaf_4k_v0.6.1'" -f null -
    said "two models are called 'vmaf'"
    pristine 234 -i dis.y4m -i ref.y4m -lavfi libvmaf=n_threads=2:feature=name=float_ms_ssim -f null -
    said '64x48 is too small'
}
