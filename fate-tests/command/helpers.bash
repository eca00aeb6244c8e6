# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Runs the command and compares its logs. With GPU=1, the parts must use NVDEC and CUDA.

HERE=${BASH_SOURCE[0]%/*}
load "$HERE/../common"
load "$HERE/clips"
[ -z "${ENCODER:-}" ] || ENCODER=$(realpath -ms "$ENCODER")

# The report's pictures would take longer than scoring these clips, so they need PICTURES=1.
score() {
    [ -n "${PICTURES:-}" ] || set -- --no-pictures "$@"
    "$VMAFX" score --ffmpeg "${WRAPPER:-$FFMPEG}" ${GPU:+--decoder=nvdec} "$@"
}

# refused TEXT ARGUMENT...
refused() {
    exits 2 "$VMAFX" "${@:2}"
    said "$1"
}

# need_model PATTERN: leaves the list of models in the file "models".
need_model() {
    "$VMAFX" score --model list >models
    grep -q "$1" models || skip "needs a model like $1"
}

no_temporary_files() {
    local left
    left=$(ls -A "$TMPDIR")
    [ -z "$left" ] || fail "temporary files are left: $left"
}

# one_pass OPTIONS ARGUMENT...: runs the filter by itself, which writes one.json. A gate may fail.
# GRAPH may hold the filters that come before it.
one_pass() {
    rm -f one.json
    "$FFMPEG" -nostdin -v error "${@:2}" \
        -lavfi "${GRAPH:-}vmafx=backend=cpu:log_precision=17:log_path=one.json${1:+:$1}" \
        -f null - 2>one.said || [ -f one.json ] || fail "the filter wrote no log: $(cat one.said)"
}

# Prints a log without its speed and the names of its rendition, backend and inputs. It works on lines,
# since jq would rewrite the digits that are to be compared.
essence() {
    grep -v '^  "fps"\|^    "\(rendition\|backend\|distorted\|reference\)"' "$1"
}

# same_bytes LOG [EXPECTED-LOG]
same_bytes() {
    local expected=${2:-one.json}
    [ ! "$1" -ef "$expected" ] || fail "$1 is compared with itself"
    holds "$expected" '.frames | length > 0'
    essence "$expected" >first
    essence "$1" >second
    diff first second | head -n 30 >&2 || fail "$1 differs from $expected"
}

count_parts() {
    find "${1:-qa}/parts" -name '*.json' | wc -l
}

# has_parts COUNT [FOLDER]
has_parts() {
    [ "$(count_parts "${2:-qa}")" = "$1" ] || fail "there are $(count_parts "${2:-qa}") parts, not $1"
}

# in_parts COUNT RENDITION REFERENCE [OPTIONS FLAG...]: that many parts must give the log of one pass.
# The OPTIONS go to the filter, and the FLAGS that mean the same go to the command.
in_parts() {
    local count=$1 rendition=$2 reference=$3 options=${4:-}
    rm -rf qa
    one_pass "$options" -i "$rendition" -i "$reference"
    exits 0 score --reference "$reference" "$rendition" --out qa --parts "$count" --log-precision 17 "${@:5}"
    has_parts "$count"
    same_bytes "qa/${rendition%.*}.json"
    [ -z "${GPU:-}" ] || holds "qa/${rendition%.*}.json" '.vmafx.backend == "cuda"'
}

# uncut REASON RENDITION [PARTS]: the command must fall back to one pass, and give the reason.
uncut() {
    one_pass '' -i "$2" -i source.mp4
    exits 0 score --reference source.mp4 "$2" --out qa --parts "${3:-4}" --log-precision 17
    said "scoring in one pass, because the video cannot be cut into parts safely"
    said "$1"
    has_parts 1
    grep -v 'an input may be damaged' "qa/${2%.*}.json" >uncut.json
    same_bytes uncut.json
}

# wrap SCRIPT: makes `score` run the script before each ffmpeg that scores. There, $run counts from 1.
wrap() {
    need_posix
    WRAPPER=$PWD/wrapper/ffmpeg
    mkdir -p wrapper
    rm -rf wrapper/run-*
    ln -sf "${FFMPEG%/*}/ffprobe" wrapper/
    # shellcheck disable=SC2016 # the wrapper expands them
    printf '%s\n' '#!/bin/sh' 'case $* in *vmafx=*) run=1 ;; *) exec "$FFMPEG" "$@" ;; esac' \
        'until mkdir "${0%/*}/run-$run" 2>/dev/null; do run=$((run + 1)); done' \
        "$1" 'exec "$FFMPEG" "$@"' >"$WRAPPER"
    chmod +x "$WRAPPER"
}

# A script for `wrap` that makes new stream parameters rebuild the graph, as they always do with NVDEC.
# shellcheck disable=SC2016,SC2034
REBUILDS='last=; for word; do shift; [ "$last" != -reinit_filter ] || word=1; set -- "$@" "$word"; last=$word; done'

# ran COUNT: how often the wrapper must have scored.
ran() {
    local runs
    runs=$(find wrapper -name 'run-*' | wc -l)
    [ "$runs" = "$1" ] || fail "ffmpeg has run $runs times, not $1"
}

# await COMMAND...: waits up to two minutes for the command to succeed.
await() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.1
    done
    fail "still false after two minutes: $*"
}
