#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Fails each allocation that the filters make, in turn. Each run must either end with an error message,
# or write the right logs. FFMPEG_G may name an ffmpeg that has its symbols; the default is the one that
# scripts/build has left.

load ../common

# The graphs avoid the scale filter, whose code lies among ours and crashes on a failed allocation.
SOURCE='testsrc2=s=48x36:d=0.2'
PSNR="feature='name=psnr\\:enable_chroma=false':n_threads=2"

# Prints the address ranges of the filters' code, for preload.c. A range runs from the last foreign global
# function before ours to the first one after. The files that define the filters have no global function,
# and are found by the static take_pair().
filter_addresses() {
    nm -n "$FFMPEG_G" | awk '$2 == "T" || $3 == "take_pair" {
        ours = $3 ~ /^(ff_vmafx_|take_pair)/
        if (ours != inside) printf "%s%s", count++ ? " " : "", ours ? before : $1
        inside = ours; before = $1 }'
}

# Fails if there is no log.
scores() {
    grep -hv fps ./*.log
}

# fail_allocation NUMBER GRAPH: preload.c makes the file "struck" if the run gets that far.
fail_allocation() {
    local result=0
    rm -f ./*.log struck
    timeout 60 env FAIL_AT="$1" LD_PRELOAD="$PWD/preload.so" \
        "$FFMPEG_G" -nostdin -v error -lavfi "$2" -f null - 2>said || result=$?
    case $result in
    0) scores | cmp - expected || fail "allocation $1: ffmpeg succeeded with wrong logs" ;;
    124) fail "allocation $1: ffmpeg hangs" ;;
    13[0-9]) fail "allocation $1: ffmpeg was killed by signal $((result - 128))" ;;
    *) [ -s said ] || fail "allocation $1: ffmpeg failed without a message" ;;
    esac
}

# sweep GRAPH
sweep() {
    local call
    getconf GNU_LIBC_VERSION >/dev/null || skip "needs glibc"
    cc -D_GNU_SOURCE -shared -fPIC -O1 "$BATS_TEST_DIRNAME/preload.c" -o preload.so
    FFMPEG_G=${FFMPEG_G:-$(cat "$TOP/build/ffmpeg-build")/ffmpeg_g}
    FAIL_WITHIN=$(filter_addresses)
    export FAIL_WITHIN

    "$FFMPEG_G" -nostdin -v error -lavfi "$1" -f null -
    scores >expected
    for ((call = 1; ; call++)); do
        fail_allocation "$call" "$1"
        [ -f struck ] || break
    done
    [ "$call" -gt 100 ] || fail "only $call allocations were found, so the address ranges must be wrong"
}

@test "failed allocations in a ladder" {
    sweep "$SOURCE,format=yuv420p[a];$SOURCE:s=64x48:r=12.5,format=yuv420p[half];$SOURCE,format=rgb24[r];[a][half][r]vmafx=model=:feature=psnr|ssimulacra2|xpsnr:n_threads=2:renditions=a|b:offset=auto:window=0.1:fail_if=min(psnr_y)<1:log_path={rendition}.log"
}

@test "failed allocations in the libvmaf filter" {
    sweep "$SOURCE,format=yuv420p,split,libvmaf=$PSNR:pool=none:log_path=a.log"
}
