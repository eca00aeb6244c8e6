# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Makes the clips that the command's tests score. ENCODER may name another ffmpeg to make them.

FRAMES=120

ffmpeg() {
    "${ENCODER:-$FFMPEG}" -nostdin -v error -y "$@"
}

# Prints a source graph. Each frame differs from its neighbours by another amount, so that a wrong
# frame changes the scores.
drawing() {
    echo "testsrc2=s=${SIZE:-192x144}:r=${RATE:-25},format=yuv420p,select='not(eq(mod(n*n,7),2))',trim=end_frame=$FRAMES,setpts=N"
}

# encode FILE X264-PARAMETERS [FILTERS [OPTION...]]
encode() {
    local encoders
    encoders=$(ffmpeg -encoders)
    [[ $encoders == *libx264* ]] || skip "needs x264"
    ffmpeg -lavfi "$(drawing),${3:-null}" -fps_mode passthrough -c:v libx264 -preset veryfast \
        -x264-params "scenecut=0:b-adapt=0:$2" "${@:4}" "$1"
}

# splice FRAME X264-PARAMETERS X264-PARAMETERS: makes joined.ts, whose parameters change at that frame.
splice() {
    encode first.ts "keyint=10:bframes=0:$2" "trim=end_frame=$1"
    encode second.ts "keyint=10:bframes=0:$3" "trim=start_frame=$1"
    ffmpeg -i 'concat:first.ts|second.ts' -c copy joined.ts
}

# grainy FILE [FRAME]: H.264 with film grain from that frame on. x264 cannot write the SEI message, which
# here asks for grain of strength 100 in luma, so sed puts it before each slice.
grainy() {
    local sei='\x06\x13\x08\x00\xe0\x00\x10\xff\x01\x91\x80\x80'
    : >plain.h264
    [ $# = 1 ] || encode plain.h264 crf=25:keyint=20:bframes=0 "trim=end_frame=$2"
    encode rest.h264 crf=25:keyint=20:bframes=0 "trim=start_frame=${2:-0}"
    sed "s/\x00\x00\x01[\x41\x65]/\x00\x00\x01$sei&/g" rest.h264 >>plain.h264
    ffmpeg -r 25 -i plain.h264 -c copy "$1"
}

# interlaced FILE tff|bff: the top field comes first, whichever is flagged.
interlaced() {
    RATE=50 encode "$1" "crf=5:keyint=20:bframes=0:$2=1" \
        "setfield=tff,separatefields,select='eq(mod(n,4),0)+eq(mod(n,4),3)',weave,setfield=$2,fps=25"
}

# hls FILE PLAYLIST [OPTION...]
hls() {
    ffmpeg -i "$1" -c copy -hls_time 1 -hls_playlist_type vod "${@:3}" "$2"
}

# take CLIP DECODER: copies a clip that make-clips has made.
take() {
    local decoders
    decoders=$("$FFMPEG" -v error -decoders)
    [[ $decoders == *" $2 "* ]] || skip "needs the decoder $2"
    cp "$HERE/clips/$1" .
}

# Provides source.mp4, high.mp4 and low.mp4, which are encoded once for all tests.
ladder() {
    if [ ! -f "$BATS_SUITE_TMPDIR/low.mp4" ]; then
        encode "$BATS_SUITE_TMPDIR/source.mp4" crf=10:keyint=20:bframes=0
        encode "$BATS_SUITE_TMPDIR/high.mp4" crf=25:keyint=24:bframes=3
        encode "$BATS_SUITE_TMPDIR/low.mp4" crf=35:keyint=17:bframes=2 scale=128:96
    fi
    cp "$BATS_SUITE_TMPDIR"/*.mp4 .
}
