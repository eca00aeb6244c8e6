#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The kernel checker and the loading of kernels on a GPU, for scripts/test-gpu. CHECKER is the checker's absolute path.

load common

# sanitize TOOL
sanitize() {
    command -v compute-sanitizer >/dev/null || skip "needs compute-sanitizer"
    compute-sanitizer --tool "$1" --error-exitcode 1 "$CHECKER" --need=cuda --trials=14 --widths=0
}

@test "checker: the CUDA kernels equal plain C" {
    "$CHECKER" --need=cuda
}

# The PTX is that of the oldest GPU in the build, so this runs Turing's code on any card.
@test "checker: so do the kernels that the driver compiles from PTX" {
    CUDA_FORCE_PTX_JIT=1 "$CHECKER" --need=cuda --trials=14 --widths=0
}

@test "memcheck: no kernel accesses memory out of bounds" {
    sanitize memcheck
}

@test "racecheck: no kernel has a race in shared memory" {
    sanitize racecheck
}

# score_with PROGRAM FORMAT OPTIONS FRAMES
score_with() {
    "$1" -nostdin -nostats -lavfi "testsrc2=s=640x360:r=100,trim=end_frame=$4,format=$2,realtime,split[a][r];
        [a]avgblur[d];[d][r]vmafx=$3" -f null -
}

need_ptx() {
    grep -qaF '.entry vif_8bit(' "$FFMPEG" || skip "needs kernels from clang"
}

@test "checker: the self-test catches a conversion that rounds to nearest, at every depth" {
    need_ptx
    sed 's/cvt\.rz\.f32\.s32/cvt.rn.f32.s32/' "$FFMPEG" >spoiled
    chmod +x spoiled
    for format in yuv420p yuv420p{9,10,12,14,16}le; do
        exits 0 score_with "$FFMPEG" "$format" backend=cuda 2
        exits 234 score_with ./spoiled "$format" backend=cuda 2
        said "gets vif wrong in a self-test"
    done
}

@test "checker: short runs share the driver's compiling, and do not repeat it" {
    need_ptx
    export CUDA_CACHE_PATH=$PWD/cache
    for _ in $(seq 20); do
        exits 0 score_with "$FFMPEG" yuv420p backend=auto 200
        unsaid "staying on the CPU"
        if grep -q "scoring on CUDA" said; then break; fi
    done
    said "scoring on CUDA"
    # VMAF and the fingerprints launch nine of the three dozen kernels, and the cache has an index.
    [ "$(find cache -type f | wc -l)" -le 10 ]
}
