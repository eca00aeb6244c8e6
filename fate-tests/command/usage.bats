#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The command line: what it writes and prints, and what it refuses.

load helpers

@test "usage: logs report and table" {
    ladder
    exits 0 score --reference source.mp4 low.mp4 high.mp4 --out new/qa/
    has new/qa/report.html high
    holds new/qa/low.json '.vmafx.distorted.file == "low.mp4"'
    # The packets are a little less than the file, over 4.8 seconds.
    bitrate=$(jq .vmafx.distorted.bitrate new/qa/low.json)
    share=$((bitrate * 60 / $(wc -c <low.mp4)))
    [ $((share > 80 && share <= 100)) = 1 ] || fail "the bitrate is $bitrate"

    "$FFMPEG" -nostdin -i low.mp4 -i high.mp4 -i source.mp4 -lavfi 'vmafx=renditions=low|high' -f null - 2>&1 |
        sed -n 's/\r$//; s/^\[Parsed_vmafx[^]]*\] //p' | grep -A2 'worst frame' | diff - table
    no_temporary_files
}

# Neither is on the path, and the command is reached through a link.
beside_its_ffmpeg() {
    ladder
    mkdir bin
    cp "$VMAFX" bin/vmafx
    ln -s "$FFMPEG" "${FFMPEG%/*}/ffprobe" bin
    ln -s bin/vmafx link
    exits 0 "$@" env PATH=/nowhere ./link score --reference source.mp4 high.mp4 --out qa
    holds qa/high.json '.frames | length > 0'
}

@test "usage: it finds the ffmpeg beside it" {
    need_posix
    beside_its_ffmpeg
}

@test "usage: it finds the ffmpeg beside it without /proc" {
    set -- unshare --map-root-user --mount sh -c 'mount -t tmpfs none /proc && exec "$@"' sh
    "$@" "$VMAFX" --version >/dev/null 2>&1 || skip "cannot run with /proc hidden"
    beside_its_ffmpeg "$@"
}

@test "usage: a failed gate" {
    ladder
    exits 1 score --reference source.mp4 low.mp4 high.mp4 --out qa --parts 2 \
        --fail-if 'low/mean(vmaf)<99' --fail-if 'min(vmaf)<1'
    said "low: failed the gate mean(vmaf)<99"
    unsaid "high: failed"
    holds qa/low.json 'any(.vmafx.gates[]; .passed == false)'
    [ -s qa/report.html ]
}

@test "usage: a mismatch in a later part is told" {
    ladder
    encode slips.mp4 crf=20:keyint=20 "select='lt(n,70)+gt(n,72)',setpts=N"
    exits 0 score --reference source.mp4 slips.mp4 --out qa --parts 2
    said "the encode loses 3 frames"
    holds qa/slips.json 'any(.vmafx.warnings[]; contains("the encode loses 3 frames"))'
}

# shellcheck disable=SC2016 # that is the point
@test "usage: names are only names" {
    need_posix
    ladder
    odd='it'\''s a [b],c;d:e=f\g $(touch hacked) "h" %d {rendition} é'
    mkdir "$odd"
    mv source.mp4 "$odd/pipe:0.mp4"
    cp high.mp4 "$odd.mp4"
    cp high.mp4 ./-i.mp4
    cp high.mp4 "$(printf 'a|b\n\377.mp4')"
    one_pass '' -i high.mp4 -i "file:$odd/pipe:0.mp4"
    TMPDIR="$PWD/a 'b':c,d[e]"
    mkdir "$TMPDIR"
    exits 0 score --reference "$odd/pipe:0.mp4" "$odd.mp4" a\|b* --out "$odd/qa" --parts 2 \
        --log-precision 17 -- -i.mp4
    for name in "$odd" -i a_b__; do same_bytes "$odd/qa/$name.json"; done
    [ ! -e hacked ]
}

# shellcheck disable=SC2016 # jq's variable
@test "usage: a model file with an odd name" {
    [ -f "$TOP/build/models/vmaf_v0.6.1.json" ] || skip "needs the file of a model"
    ladder
    cp "$TOP/build/models/vmaf_v0.6.1.json" "my model: it's=1,[2].json"
    exits 0 score --reference source.mp4 high.mp4 --out built-in
    mv table expected
    exits 0 score --reference source.mp4 high.mp4 --out qa --parts 2 --model "my model: it's=1,[2].json"
    [ "$(awk 'END { print $2, $5 }' table)" = "$(awk 'END { print $2, $5 }' expected)" ]
    holds qa/high.json '[.frames[].metrics[]] == [$other[0].frames[].metrics[]]' --slurpfile other built-in/high.json
}

@test "usage: renditions of one name" {
    ladder
    mkdir a b
    cp low.mp4 a/video.mp4
    cp high.mp4 b/video.mp4
    exits 0 score --reference source.mp4 a/video.mp4 b/video.mp4 --out qa
    holds qa/a-video.json '.vmafx.distorted.width == 128'
    holds qa/b-video.json '.vmafx.distorted.width == 192'
}

@test "usage: a manifest" {
    ladder
    ffmpeg -i source.mp4 source.yuv
    mkdir films
    mv ./*.mp4 source.yuv films
    printf '\357\273\277' >films/titles.json
    cat >>films/titles.json <<'END'
[{"name": "one", "reference": "source.mp4", "renditions": ["low.mp4", "high.mp4"]},
 {"name": "lost", "reference": "source.mp4", "renditions": ["nothing.mp4"]},
 {"name": "raw", "reference": {"path": "source.yuv", "size": "192x144"}, "renditions": ["high.mp4"]}]
END
    exits 2 score --manifest films/titles.json --out qa --parts 2
    said "lost: cannot read films/nothing.mp4"
    said "1 of 3 titles had an error"
    same_bytes qa/one/high.json qa/raw/high.json

    echo '[{"name": "../up", "reference": "a", "renditions": ["b"]}]' >bad.json
    refused "bad.json, title 1: the name '../up'" score --manifest bad.json --out qa
    echo '[{"name": "a", "reference": "a", "renditions": ["b"], "modle": "c"}]' >bad.json
    refused 'title 1: unknown key "modle"; the keys are name, reference, renditions' score --manifest bad.json --out qa
    echo '[{"name": "a", "renditions": ["b"]}]' >bad.json
    refused 'title 1: the key "reference" is missing' score --manifest bad.json --out qa
    echo '[{"name": "a", "reference": {"path": "a.yuv", "rate": true}, "renditions": ["b"]}]' >bad.json
    refused 'the value of "rate" must be a frame rate' score --manifest bad.json --out qa
    echo '[{"name": "a", "reference": {"size": "2x2"}, "renditions": ["b"]}]' >bad.json
    refused 'a video must be a path in quotes, or an object with a "path"' score --manifest bad.json --out qa
}

@test "usage: the progress bar" {
    command -v script >/dev/null || skip "needs script"
    ladder
    wrap 'sleep 0.5'
    TERM=xterm script -qec "'$VMAFX' score --ffmpeg '$WRAPPER' --reference source.mp4 high.mp4 --out qa \
        --parts 3 --jobs 1" /dev/null >screen
    grep -q '#\.*  *[0-9]*%  [0-9]* of 120 frames  [0-9]* fps  0:[0-9][0-9]:[0-9][0-9] left' screen
    exits 0 score --reference source.mp4 high.mp4 --out piped
    unsaid ' frames  '
}

@test "usage: help names only flags that the man page has" {
    sed 's/\\-/-/g' "$TOP/doc/vmafx.1" >man-page
    for command in score merge report compare; do
        exits 0 "$VMAFX" $command --help
        grep -o -- '--[a-z][a-z-]*' table >flags
        while read -r flag; do
            has man-page "$flag"
        done <flags
    done
    exits 0 "$VMAFX" --help
    has table "vmafx merge"
    exits 2 "$VMAFX"
}

@test "usage: mistakes" {
    ladder
    set -- score --ffmpeg "$FFMPEG" --reference source.mp4 --out qa
    refused "unknown command 'scor'" scor
    refused "name at least one rendition" "$@"
    refused "unknown flag --fast" "$@" high.mp4 --fast
    refused "--parts: '0' is not a whole number" "$@" high.mp4 --parts 0
    refused "need --slurm" "$@" high.mp4 --partition gpu
    refused "cannot read none.mp4" "$@" none.mp4
    refused "not a regular file" "$@" .
    refused vmaf_v9 "$@" high.mp4 --model vmaf_v9
    refused 720p "$@" high.mp4 --fail-if '720p/mean(vmaf)<1'
    [ ! -e qa ] || fail "a mistake has left a folder"
    refused "psnr_y" "$@" high.mp4 --fail-if 'mean(psnr_y)<1'
    refused "128x96" "$@" low.mp4 --scale none
    echo text >text.mp4
    refused "text.mp4: " "$@" text.mp4
    head -c 100000 /dev/zero >zero.yuv
    refused "needs --size" "$@" zero.yuv
    refused "not a whole number of 192x144 yuv420p frames" "$@" zero.yuv --size 192x144
    refused "--ffmpeg: cannot run ./none" "$@" high.mp4 --ffmpeg ./none
    refused "cannot make the folder" "$@" high.mp4 --out high.mp4/qa
    [ ! -e qa/high.json ]
    [ -z "${WINE:-}" ] || return 0 # Windows has no permission to execute, and no #!.
    refused "--ffmpeg: cannot run ./text.mp4" "$@" high.mp4 --ffmpeg ./text.mp4
    mkdir broken
    echo '#!/no/such/shell' | tee broken/ffmpeg >broken/ffprobe
    chmod +x broken/*
    refused "cannot run broken/ff" "$@" high.mp4 --ffmpeg broken/ffmpeg
    [ ! -e qa/high.json ]
}

@test "usage: a file that is cut short" {
    ladder
    for extension in mp4 mkv; do
        ffmpeg -i high.mp4 -c copy -movflags faststart whole.$extension
        head -c $(($(wc -c <whole.$extension) * 2 / 3)) whole.$extension >torn.$extension
        for count in 1 3; do
            exits 2 score --reference source.mp4 torn.$extension --out qa --parts $count
            said "torn.$extension: the file is truncated"
        done
    done
}

@test "usage: old results are named after an error" {
    ladder
    exits 0 score --reference source.mp4 high.mp4 --out qa
    echo spoilt >high.mp4
    exits 2 score --reference source.mp4 high.mp4 --out qa
    said "qa/report.html is from an earlier run"
}
