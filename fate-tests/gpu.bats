#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The kernel checker on a GPU, for scripts/test-gpu. CHECKER is the checker's absolute path.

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
