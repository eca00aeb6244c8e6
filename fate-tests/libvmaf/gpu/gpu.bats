#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# libvmaf and the vmaf command on a GPU, for scripts/test-gpu.

load ../helpers

DEVICE=1 HOST=2 HOST_PINNED=3

setup_file() {
    compile "$BATS_TEST_DIRNAME/client.c" "$BATS_FILE_TMPDIR/client" -ldl
}

# equals_the_cpu METHOD WIDTH HEIGHT DEPTH FEATURE
equals_the_cpu() {
    exits 0 env VMAFX_BACKEND=cpu "$BATS_FILE_TMPDIR/client" 0 "${@:2}" cpu.json
    mv table cpu-mean
    exits 0 "$BATS_FILE_TMPDIR/client" "$@" gpu.json
    said 'scoring on CUDA'
    diff cpu-mean table
    # The rest of the log is that of Netflix's CUDA extractors.
    holds gpu.json '.frames[0].metrics | has("integer_motion") and (has("integer_aim") | not)'
    jq 'del(.frames[].metrics.integer_motion)' gpu.json >common.json
    same_scores common.json cpu.json
}

@test "device pictures give the CPU's scores" {
    equals_the_cpu $DEVICE 1920 1080 8 float_ssim
    equals_the_cpu $DEVICE 333 211 16 float_ms_ssim
}

@test "host pictures give the CPU's scores, with chroma that is rounded down" {
    equals_the_cpu $HOST 333 211 8 ciede
    equals_the_cpu $HOST_PINNED 333 211 10 psnr
}

@test "on device pictures, a feature that reads chroma is refused" {
    for feature in psnr psnr_hvs ciede speed_chroma; do
        exits 1 "$BATS_FILE_TMPDIR/client" $DEVICE 640 360 8 $feature log.json
        said "$feature reads chroma, but libvmaf_cuda copies only luma"
    done
}

@test "VMAFX_BACKEND=cpu downloads device pictures" {
    exits 0 "$BATS_FILE_TMPDIR/client" $DEVICE 333 211 8 null gpu.json
    mv table gpu-mean
    exits 0 env VMAFX_BACKEND=cpu "$BATS_FILE_TMPDIR/client" $DEVICE 333 211 8 null cpu.json
    said 'scoring on CPU'
    diff gpu-mean table
}

@test "a long clip moves to the GPU, and keeps its scores" {
    exits 0 env VMAFX_THREADS=1 "$BATS_FILE_TMPDIR/client" 0 1920 1080 8 ciede auto.json
    said 'scoring on CUDA'
    exits 0 env VMAFX_BACKEND=cpu "$BATS_FILE_TMPDIR/client" 0 1920 1080 8 ciede cpu.json
    unsaid CUDA
    same_scores auto.json cpu.json
}

@test "the command's presets give the CPU's log" {
    make_pair 399x227 9 yuv420p
    for backend in cpu cuda; do
        exits 0 env VMAFX_BACKEND=$backend "$VMAF" -r ref.y4m -d dis.y4m --aom_ctc v7.0 --subsample 2 --csv -o $backend
    done
    diff cpu cuda
}
