# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What the tests of the command are written with. Each runs in an empty folder, with set -eu.

FRAMES=120

skip() {
    echo "$*" >&2
    exit 77
}

fail() {
    echo "$*" >&2
    exit 1
}

ffmpeg() {
    "${ENCODER:-$FFMPEG}" -nostdin -v error -y "$@"
}

# exits STATUS COMMAND...: the table goes to the file "table", and the messages to "said".
exits() {
    wanted=$1 && shift
    "$@" >table 2>said && status=0 || status=$?
    [ "$status" = "$wanted" ] || fail "the status is $status, not $wanted: $*"
}

said() {
    grep -qF -- "$1" said || fail "it has not said: $1"
}

unsaid() {
    ! grep -qF -- "$1" said || fail "it has said: $1"
}

# has LOG TEXT
has() {
    grep -qF -- "$2" "$1" || fail "$1 lacks: $2"
}

score() {
    "$VMAFX" score --ffmpeg "${WRAPPER:-$FFMPEG}" ${GPU:+--decoder=nvdec} "$@"
}

# refused TEXT ARGUMENT...
refused() {
    text=$1 && shift
    exits 2 "$VMAFX" "$@"
    said "$text"
}

# Every frame differs from its neighbours, and by another amount, so a wrong one cannot hide.
drawing() {
    echo "testsrc2=s=${SIZE:-192x144}:r=${RATE:-25},format=yuv420p,select='not(eq(mod(n*n,7),2))',trim=end_frame=$FRAMES,setpts=N"
}

# encode FILE X264-PARAMETERS [FILTERS [OPTION...]]
encode() {
    ffmpeg -encoders | grep -q libx264 || skip "needs x264"
    file=$1 parameters=$2 filters=${3:-null}
    shift $(($# < 3 ? 2 : 3))
    ffmpeg -lavfi "$(drawing),$filters" -fps_mode passthrough -c:v libx264 -preset veryfast \
        -x264-params "scenecut=0:b-adapt=0:$parameters" "$@" "$file"
}

# splice FRAME X264-PARAMETERS X264-PARAMETERS: makes joined.ts, whose parameters change at that frame.
splice() {
    encode first.ts "keyint=10:bframes=0:$2" "trim=end_frame=$1"
    encode second.ts "keyint=10:bframes=0:$3" "trim=start_frame=$1"
    ffmpeg -i 'concat:first.ts|second.ts' -c copy joined.ts
}

# hls FILE PLAYLIST [OPTION...]
hls() {
    file=$1 playlist=$2
    shift 2
    ffmpeg -i "$file" -c copy -hls_time 1 -hls_playlist_type vod "$@" "$playlist"
}

# take CLIP DECODER: one of those that make-clips has made.
take() {
    "$FFMPEG" -v error -decoders | grep -q " $2 " || skip "needs the decoder $2"
    cp "$HERE/clips/$1" .
}

# Makes source.mp4, high.mp4 and low.mp4, which the tests share.
ladder() {
    if [ ! -f "$SHELF/low.mp4" ]; then
        encode "$SHELF/source.mp4" crf=10:keyint=20:bframes=0
        encode "$SHELF/high.mp4" crf=25:keyint=24:bframes=3
        encode "$SHELF/low.mp4" crf=35:keyint=17:bframes=2 scale=128:96
    fi
    cp "$SHELF"/*.mp4 .
}

# one_pass OPTIONS ARGUMENT...: the filter by itself, which writes one.json.
one_pass() {
    options=$1 && shift
    "$FFMPEG" -nostdin -v error "$@" -lavfi "vmafx=backend=cpu:log_precision=17:log_path=one.json${options:+:$options}" \
        -f null - 2>one.said || [ -f one.json ]
}

# All of a log but its speed, and the names of its rendition, backend and inputs.
essence() {
    grep -v '^  "fps"\|^    "\(rendition\|backend\|distorted\|reference\)"' "$1"
}

# same_bytes LOG [LOG]
same_bytes() {
    essence "${2:-one.json}" >first
    essence "$1" >second
    grep -q '"frameNum"' first || fail "${2:-one.json} has no frames"
    diff first second >&2 || fail "$1 differs from ${2:-one.json}"
}

count_parts() {
    find "${1:-qa}/parts" -name '*.json' | wc -l
}

has_parts() {
    [ "$(count_parts "${2:-qa}")" = "$1" ] || fail "there are $(count_parts "${2:-qa}") parts, not $1"
}

# in_parts COUNT RENDITION REFERENCE [OPTIONS FLAG...]: so many parts give the log of one pass.
in_parts() {
    count=$1 rendition=$2 reference=$3 options=${4:-}
    shift $(($# < 4 ? 3 : 4))
    rm -rf qa one.json
    one_pass "$options" -i "$rendition" -i "$reference"
    exits 0 score --reference "$reference" "$rendition" --out qa --parts "$count" --log-precision 17 "$@"
    has_parts "$count"
    same_bytes "qa/${rendition%.*}.json"
    [ -z "${GPU:-}" ] || has "qa/${rendition%.*}.json" '"backend": "cuda"'
}

# uncut REASON RENDITION [PARTS]
uncut() {
    one_pass '' -i "$2" -i source.mp4
    exits 0 score --reference source.mp4 "$2" --out qa --parts "${3:-4}" --log-precision 17
    said "making one pass, as the title cannot be cut safely"
    said "$1"
    has_parts 1
    grep -v 'an input may be damaged' "qa/${2%.*}.json" >uncut.json
    same_bytes uncut.json
}

# wrap SCRIPT: makes score run the script before each ffmpeg that scores. It has the count of its runs in $run.
wrap() {
    WRAPPER=$PWD/wrapper/ffmpeg
    mkdir -p wrapper && rm -rf wrapper/run-*
    ln -sf "${FFMPEG%/*}/ffprobe" wrapper/
    # shellcheck disable=SC2016 # for the wrapper
    printf '%s\n' '#!/bin/sh' 'case $* in *vmafx=*) run=1 ;; *) exec "$FFMPEG" "$@" ;; esac' \
        'until mkdir "${0%/*}/run-$run" 2>/dev/null; do run=$((run + 1)); done' \
        "$1" 'exec "$FFMPEG" "$@"' >"$WRAPPER"
    chmod +x "$WRAPPER"
}

# For wrap: new stream parameters rebuild the graph. With NVDEC they do so whatever ffmpeg is told.
# shellcheck disable=SC2016,SC2034
REBUILDS='last=; for word; do shift; [ "$last" != -reinit_filter ] || word=1; set -- "$@" "$word"; last=$word; done'

ran() {
    runs=$(find wrapper -name 'run-*' | wc -l)
    [ "$runs" = "$1" ] || fail "ffmpeg has run $runs times, not $1"
}

# await COMMAND...
await() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.1
    done
    fail "never came true: $*"
}
