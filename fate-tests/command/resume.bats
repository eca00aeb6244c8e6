#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Interruptions, and what is kept for the next run.
# shellcheck disable=SC2016 # the wrapper's scripts

load helpers

four_parts() {
    score --reference source.mp4 high.mp4 --out qa --parts 4 --jobs 1 --log-precision 17 "$@"
}

# goes_on KEPT
goes_on() {
    has_parts "$1"
    [ ! -e qa/high.json ] || fail "there is a log of an unfinished title"
    wrap ''
    exits 0 four_parts
    ran $((4 - $1))
    said "keeping $1 of 4 parts"
    one_pass '' -i high.mp4 -i source.mp4
    same_bytes qa/high.json
}

@test "resume: after a signal" {
    ladder
    wrap '[ $run != 3 ] || { kill -TERM $PPID; exec sleep 60; }'
    exits 2 four_parts
    said interrupted
    no_temporary_files
    goes_on 2
}

@test "resume: after it was killed" {
    ladder
    wrap '[ $run != 2 ] || { kill -KILL $PPID; exec sleep 60; }'
    TMPDIR=$PWD exits 137 four_parts
    goes_on 1
}

@test "resume: after ffmpeg was killed" {
    ladder
    wrap '[ $run != 4 ] || kill -KILL $$'
    exits 2 four_parts
    said "part 4 of 4: ffmpeg was killed"
    goes_on 3
}

@test "resume: status 255 is an error in ffmpeg's own words" {
    ladder
    wrap '[ $run != 2 ] || { echo "[in#0 @ 0x1] Error opening input: Operation not permitted" >&2; exit 255; }'
    exits 2 four_parts
    said ": Error opening input: Operation not permitted"
    unsaid signal
    goes_on 1
}

@test "resume: after ffmpeg was told to stop" {
    ladder
    wrap 'has_started() { [ -n "$(find "$TMPDIR" -name "*.reply")" ]; }
        [ $run != 2 ] || { { until has_started; do sleep 0.1; done; kill $$; } & set -- -readrate 0.05 "$@"; }'
    exits 2 four_parts
    said "was told to stop"
    goes_on 1
}

@test "resume: AV_LOG_FORCE_COLOR changes no message" {
    ladder
    exits 2 four_parts --scale none --score-size 96x72
    mv said expected
    AV_LOG_FORCE_COLOR=1 AV_LOG_FORCE_256COLOR=1 exits 2 four_parts --scale none --score-size 96x72
    diff expected said
}

@test "resume: a whole draft does not outweigh the status" {
    ladder
    wrap '[ $run != 2 ] || { "$FFMPEG" "$@"; exit 255; }'
    exits 2 four_parts
    goes_on 1
}

# Puts -t before the output's name, so that ffmpeg succeeds too soon.
ENDS_EARLY='count=$#; for word; do count=$((count - 1)); shift
    [ $count != 0 ] || set -- "$@" -t 2; set -- "$@" "$word"; done'

@test "resume: a good status does not outweigh the length" {
    ladder
    wrap "$ENDS_EARLY"
    exits 2 four_parts
    said "ffmpeg exited"
    goes_on 1
    exits 0 four_parts
    wrap "$ENDS_EARLY"
    exits 2 score --reference source.mp4 high.mp4 --out whole --parts 1
    has_parts 0 whole
}

@test "resume: a graph that is rebuilt" {
    ladder
    splice 10 colormatrix=bt709 colormatrix=smpte170m
    wrap "$REBUILDS"
    exits 2 score --reference source.mp4 joined.ts --out qa --parts 1
    said "FFmpeg has rebuilt the graph"
    exits 2 score --reference source.mp4 joined.ts --out qa --parts 1 --offset -20
    said "FFmpeg has rebuilt the graph" # before the first pair
    has_parts 0
}

@test "resume: a damaged part is scored again" {
    ladder
    exits 0 four_parts
    mv qa/high.json one.json
    truncate -s 3000 qa/parts/high.002-of-004.json
    cp qa/parts/high.001-of-004.json qa/parts/high.003-of-004.json
    wrap ''
    exits 0 four_parts
    ran 2
    same_bytes qa/high.json
}

# runs COUNT FLAG...
runs() {
    wrap ''
    exits 0 four_parts "${@:2}"
    ran "$1"
}

@test "resume: only unchanged work is kept" {
    ladder
    runs 4
    runs 0 --backend cpu
    for change in --feature=psnr --n-subsample=2 --window=1 --scale=lanczos --pair=index --offset=1 \
        --model=vmaf_v0.6.1neg '--fail-if=mean(vmaf)<1'; do
        runs 4 "$change"
        has_parts 4
    done
    runs 2 '--fail-if=mean(vmaf)<1' --parts 2
    has_parts 2
}

@test "resume: an input with the same size and date" {
    ladder
    ffmpeg -i source.mp4 source.y4m
    exits 0 score --reference source.y4m high.mp4 --out qa --parts 2
    cp qa/high.json before.json
    touch -r source.y4m date
    head -c 9000 /dev/zero | dd of=source.y4m bs=1 seek=1000 conv=notrunc 2>/dev/null
    touch -r date source.y4m
    exits 0 score --reference source.y4m high.mp4 --out qa --parts 2
    unsaid keeping
    holds qa/high.json '.frames != $before[0].frames' --slurpfile before before.json
}

# listed PLAYLIST
listed() {
    score --reference source.mp4 "$1" --out qa --parts 2 --jobs 1 --log-precision 17
}

@test "resume: a playlist goes on" {
    ladder
    hls high.mp4 list.m3u8
    wrap '[ $run != 2 ] || kill -KILL $$'
    exits 2 listed list.m3u8
    wrap ''
    exits 0 listed list.m3u8
    ran 1
    one_pass '' -i list.m3u8 -i source.mp4
    same_bytes qa/list.json
}

# Only pixels differ: the sizes and times of the packets do not.
@test "resume: a playlist whose pictures have changed" {
    ladder
    printf '%s\n' 'ffconcat version 1.0' 'file piece.y4m' >list.ffconcat
    ffmpeg -i high.mp4 piece.y4m
    exits 0 listed list.ffconcat
    cp qa/parts/list.001-of-002.json old.json
    ffmpeg -i high.mp4 -vf "drawbox=enable='eq(n,10)'" piece.y4m
    exits 0 listed list.ffconcat
    said "starting over, because a playlist's media files have changed"
    one_pass '' -i piece.y4m -i source.mp4
    same_bytes qa/list.json
    refused "it was scored from other inputs or with other options" merge old.json qa/parts/list.002-of-002.json --out mixed.json
}

@test "resume: a playlist whose header has changed" {
    ladder
    mkdir other
    hls high.mp4 list.m3u8 -hls_segment_type fmp4
    exits 0 listed list.m3u8
    encode tagged.mp4 crf=25:keyint=24:bframes=3:colormatrix=bt709
    hls tagged.mp4 other/list.m3u8 -hls_segment_type fmp4
    cp other/init.mp4 .
    exits 0 listed list.m3u8
    said "starting over"
}

@test "resume: a playlist that changes meanwhile" {
    ladder
    printf '%s\n' 'ffconcat version 1.0' 'file piece.y4m' >list.ffconcat
    ffmpeg -i high.mp4 piece.y4m -vf "drawbox=enable='eq(n,110)'" other.y4m
    wrap '[ $run != 2 ] || cp other.y4m piece.y4m'
    exits 2 listed list.ffconcat
    said "a playlist's media files changed during scoring"
    [ ! -e qa/list.json ]
    has_parts 0
}

@test "resume: an input that changes meanwhile" {
    ladder
    wrap '[ $run != 2 ] || cp low.mp4 source.mp4'
    exits 2 four_parts
    [ ! -e qa/high.json ]
    ladder
    wrap '[ $run != 2 ] || touch high.mp4'
    exits 2 four_parts
    said "an input or a model file changed during scoring"
}

@test "resume: a mistake costs no part" {
    ladder
    runs 4
    exits 2 four_parts --fail-if 'mean(nothing)<1'
    runs 0
}

@test "resume: two commands in one folder" {
    ladder
    wrap '[ $run != 1 ] || "$VMAFX" score --reference source.mp4 low.mp4 --out qa 2>second'
    exits 0 four_parts
    has second "another vmafx is writing to qa/"
}

@test "resume: a kill of the command ends its ffmpeg too" {
    ladder
    wrap 'echo $$ >child; kill -KILL $PPID; exec sleep 300'
    TMPDIR=$PWD exits 137 four_parts
    has_ended() { ! grep -qs '^State:.[RS]' "/proc/$(cat child)/status"; }
    await has_ended
}

@test "resume: under nohup, a hang-up of the terminal stops no part" {
    ladder
    wrap '[ $run != 2 ] || kill -HUP -$PPID'
    exits 0 setsid --wait nohup "$VMAFX" score --ffmpeg "$WRAPPER" --no-pictures --reference source.mp4 high.mp4 \
        --out qa --parts 4
    has_parts 4
}
