#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What the command may replace, its temporary files, and its standard streams.

load helpers

STORED=("$HERE"/stored/*-of-*.json)

# Provides source.mp4 and short.mp4, of twelve small frames.
short() {
    FRAMES=12 SIZE=64x48 encode source.mp4 crf=10:keyint=4:bframes=0
    FRAMES=12 SIZE=64x48 encode short.mp4 crf=30:keyint=4:bframes=0
}

@test "files: score replaces none of the user's files" {
    short
    mkdir -p qa/parts
    for file in qa/short.json qa/report.html qa/parts/plan qa/parts/short.001-of-001.json; do
        echo '{"mine": true}' >$file
        exits 2 score --reference source.mp4 short.mp4 --out qa
        said "would replace '$file', which is not an earlier"
        unsaid "from an earlier run"
        holds $file .mine
        [ "$(find qa -type f)" = $file ] || fail "something was written beside $file"
        rm $file
    done
}

@test "files: score replaces its own files and empty ones, and deletes only parts" {
    short
    mkdir -p qa/parts
    touch qa/short.json qa/report.html qa/parts/plan qa/parts/short.001-of-002.json
    echo '{"mine": true}' | tee qa/parts/episode.001-of-010.json >qa/parts/uncut
    exits 0 score --reference source.mp4 short.mp4 --out qa --parts 2
    exits 0 score --reference source.mp4 short.mp4 --out qa --parts 1 --feature psnr
    holds qa/short.json '.pooled_metrics | has("psnr_y")'
    holds qa/parts/episode.001-of-010.json .mine
    holds qa/parts/uncut .mine
    [ "$(cd qa/parts && echo short.*)" = short.001-of-001.json ]
}

@test "files: one kind of result does not replace another" {
    cp "${STORED[0]}" part
    exits 0 "$VMAFX" merge "${STORED[@]}" --out log
    exits 0 "$VMAFX" report log --out page
    sha256sum part log page >sums
    for out in part page; do refused "would replace '$out'" merge "${STORED[@]}" --out $out; done
    for out in part log; do refused "would replace '$out'" report log --out $out; done
    sha256sum --quiet --check sums
}

@test "files: a replaced file keeps its owner and permissions" {
    need_posix
    exits 0 "$VMAFX" merge "${STORED[@]}" --out log.json
    exits 0 "$VMAFX" report log.json
    chmod 640 log.json report.html
    chown 1234:5678 log.json report.html || skip "needs root"
    exits 0 "$VMAFX" merge "${STORED[@]}" --out log.json
    exits 0 "$VMAFX" report log.json --title Second
    has report.html Second
    [ "$(stat -c '%u:%g %a' log.json report.html | uniq)" = '1234:5678 640' ]

    # Without the right to give a file away, the command writes into the old one.
    set -- setpriv --bounding-set=-chown --inh-caps=-chown
    "$@" true || skip "cannot give up a capability"
    exits 0 "$@" "$VMAFX" report log.json --title Third
    has report.html Third
    [ "$(stat -c '%u:%g %a' report.html)" = '1234:5678 640' ]
    [ -z "$(find . -name '.vmafx-*')" ]
}

@test "files: the next run clears TMPDIR after a kill, but not while a run goes on" {
    short
    echo mine | tee "$TMPDIR/.vmafx-notes.tmp" >"$TMPDIR/notes"
    wrap 'touch started && exec sleep 100'
    "$VMAFX" score --ffmpeg "$WRAPPER" --reference source.mp4 short.mp4 --out qa 3>&- &
    await test -e started
    folder=$(find "$TMPDIR" -mindepth 1 -type d)
    [ -n "$folder" ] || fail "the run has no folder in TMPDIR"
    # No other temporary file is open anywhere else.
    find /proc/$!/fd -lname '*(deleted)' -not -lname "$TMPDIR/*" | diff /dev/null -
    WRAPPER='' exits 0 score --reference source.mp4 short.mp4 --out other
    [ -d "$folder" ] || fail "a running command's folder was removed"

    kill -KILL $!
    wait $! || true
    # A kill while the log is written leaves such a file.
    echo half >"qa/${folder##*/}"
    WRAPPER='' exits 0 score --reference source.mp4 short.mp4 --out qa
    [ ! -e "qa/${folder##*/}" ]
    rm "$TMPDIR/.vmafx-notes.tmp" "$TMPDIR/notes"
    no_temporary_files
}

@test "files: a temporary folder that fills up anywhere is an error" {
    need_posix
    # shellcheck disable=SC2016 # for that shell
    set -- unshare --map-root-user --mount sh -c 'mount -t tmpfs -o "size=$0" none "$TMPDIR" && exec "$@"'
    "$@" 4k true || skip "cannot mount a small file system"
    FRAMES=240 SIZE=64x48 encode long.ts crf=30:keyint=20
    exits 0 score --reference long.ts long.ts --out roomy --parts 1 --model none --feature psnr
    nb_errors=0
    for size in 4 8 12 16 24 32 48 64 96 128 256 512; do
        "$@" ${size}k "$VMAFX" score --ffmpeg "$FFMPEG" --reference long.ts long.ts --out qa --parts 1 \
            --model none --feature psnr >table 2>said && break
        said "No space left on device"
        said "$TMPDIR"
        nb_errors=$((nb_errors + 1))
    done
    [ "$nb_errors" -ge 3 ]
    [ "$(jq -c '[.frames, .vmafx.distorted]' qa/long.json)" = "$(jq -c '[.frames, .vmafx.distorted]' roomy/long.json)" ]
}

@test "files: errors give their true cause" {
    need_posix
    short
    exits 0 "$VMAFX" merge "${STORED[@]}" --out log.json
    TMPDIR=$PWD/none exits 2 score --reference source.mp4 short.mp4 --out qa
    said "temporary file in $PWD/none (set TMPDIR to use another place): No such file or directory"
    TMPDIR=$PWD/none refused "$PWD/none (see TMPDIR): No such file or directory" merge "${STORED[@]}" --out -
    refused "'log.json/a': Not a directory" merge "${STORED[@]}" --out log.json/a
    refused "'/dev/full': No space left on device" merge "${STORED[@]}" --out /dev/full
    refused "'/dev/full': No space left on device" report log.json --out /dev/full
    ln -s loop loop
    refused "'loop': Too many levels of symbolic links" report log.json --out loop
    exits 2 prlimit --fsize=4000 "$VMAFX" report log.json
    said "'report.html': File too large"
    # shellcheck disable=SC2016 # for that shell
    exits 2 sh -c '"$@" >/dev/full' sh "$VMAFX" merge "${STORED[@]}" --out log.json
    said "cannot write to stdout: No space left on device"
}

@test "files: closed streams do not end up in a result" {
    need_posix
    short
    exits 0 score --reference source.mp4 short.mp4 --out open --parts 2
    score --reference source.mp4 short.mp4 --out quiet --parts 2 <&- 2>&- >quiet.table
    cmp table quiet.table
    # The table is lost, which is an error, but the results are whole.
    score --reference source.mp4 short.mp4 --out closed --parts 2 <&- >&- 2>&- && fail "the status is 0"
    for folder in quiet closed; do
        same_bytes $folder/short.json open/short.json
        jq . $folder/parts/* >/dev/null
        lacks $folder/report.html "vmafx: the report is"
    done
    # shellcheck disable=SC2016 # for that shell
    exits 2 sh -c '"$@" >&-' sh "$VMAFX" merge "${STORED[@]}" --out -
    said "Bad file descriptor"
}

@test "files: control characters in names do not reach the terminal" {
    need_posix
    short
    odd=$(printf 'a\033]0;b\007\302\233\rc')
    printable() {
        has "$1" "$2"
        cat table said | tr -d '\n -~' | cmp /dev/null -
    }
    cp short.mp4 "$odd.mp4"
    exits 0 score --reference source.mp4 "$odd.mp4" --out "$odd" --model "vmaf_v0.6.1:name=$odd"
    printable table 'a?]0;b????c'
    exits 2 score --reference "$odd.none" short.mp4 --out qa
    printable said 'a?]0;b????c.none'
    echo text >"$odd.mov"
    exits 2 score --reference "$odd.mov" short.mp4 --out qa
    printable said .mov
    jq -n --arg name "$odd" '[{name: $name, reference: "source.mp4", renditions: ["short.mp4"]}]' >titles.json
    exits 0 score --manifest titles.json --out qa
    printable table 'a?]0;b????c'
    jq --arg name "$odd" '.vmafx_part |= (.rendition = $name | .warnings = [$name])' "$odd"/parts/*.json >part.json
    exits 0 "$VMAFX" merge part.json --out log.json
    printable said 'warning: a?]0;b????c'
    exits 2 "$VMAFX" report log.json --metric none
    printable said 'a?]0;b????c'
}
