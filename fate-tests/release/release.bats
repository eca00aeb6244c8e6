#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Usage: PREFIX=FOLDER bats fate-tests/release
# Checks that programs and files of release 1.0.0 work with the engine that is installed in PREFIX. That
# must have bin/vmafx, include/, and the shared library in lib/ with the models built in. It needs no ffmpeg.
#
# include/ holds that release's header, and written/ the logs and parts that it wrote (see `record`).
# Neither may ever change.

load ../common

RELEASE=$BATS_TEST_DIRNAME

setup_file() {
    PREFIX=$(realpath -e "${PREFIX:?names no installed engine}")
    export PREFIX CLIENT=$BATS_FILE_TMPDIR/client LD_LIBRARY_PATH=$PREFIX/lib
    cc -std=c11 -D_GNU_SOURCE -Wall -Werror -I"$RELEASE/include" "$RELEASE/client.c" \
        -L"$PREFIX/lib" -lvmafx-engine -lm -o "$CLIENT"
}

# declarations HEADER: prints each struct, enum and function of the engine on one line, without spaces.
declarations() {
    cc -E -P "$1" | tr -d ' \n' | grep -oE '(struct|enum)(Vmafx\w+)?\{[^}]*\}|[^;]*vmafx_\w+\([^;]*' |
        grep -i vmafx
}

@test "release: the stored header is the released one" {
    [ "$(sha256sum <"$RELEASE/include/vmafx_engine.h")" = "af45208036bf31ee54ab1a62ff0eb6b0352e2fa8279f3afad896c751a6f7f6e9  -" ]
}

@test "release: every struct, enum value and function is declared as it was" {
    declarations "$PREFIX/include/vmafx_engine.h" >today
    # An enum may gain values at its end.
    declarations "$RELEASE/include/vmafx_engine.h" | sed '/^enum/s/}$//' >released
    [ "$(wc -l <released)" = 56 ]
    while read -r declaration; do
        has today "$declaration"
    done <released
}

@test "release: the soname is unchanged, and the old program calls every released function" {
    readelf -d "$CLIENT" >needed
    has needed '[libvmafx-engine.so.0]'
    declarations "$RELEASE/include/vmafx_engine.h" | grep -oE 'vmafx_\w+\(' | tr -d '(' | sort >released
    nm -u "$CLIENT" | grep -oE 'vmafx_\w+' | sort | diff released -
}

@test "release: the old program gets libvmaf's scores, and its logs have what it gave them" {
    "$CLIENT"
    holds log.json '[.frames[] | [.frameNum, .refFrameNum, .time, .metrics.vmaf]] ==
        [[0, 10, 0, 97.42], [1, 11, 0.5, 21.206], [2, 12, 1, 45.561]]'
    holds log.json '.vmafx | .rendition == "top" and .pair == "index" and .offset == 10 and
        .frames == {scored: 3, repeated: 1, skipped: 2, unpaired: 3} and (.warnings | length) == 1 and
        .distorted == {width: 320, height: 180, depth: 8, pix_fmt: "nv12"} and
        [.gates[].passed] == [true, false] and [.windows[].frames] == [2, 1]'
    holds live.jsonl 'map(.type) == ["warning", "frame", "frame", "window", "frame", "window", "summary"]' --slurp
    holds part.json '(.[0] | .warnings == ["plain"] and .mismatch == "mismatch" and .doubt == "doubt" and
        .read == {distorted: 4, reference: 5}) and [.[1][][3]] == [1, 2]' --slurp
}

@test "release: vmafx merge makes the released logs of the released parts" {
    # The rendition "late" fails its gate.
    exits 1 "$PREFIX/bin/vmafx" merge "$RELEASE"/written/parts/*.json --out '{rendition}.json'
    for name in good late; do
        jq 'del(.version, .vmafx.warning_codes, .vmafx.adjustments, .vmafx.choices)' $name.json >merged
        jq 'del(.version)' "$RELEASE/written/$name.json" >released
        diff released merged
    done
    holds late.json '.vmafx | .warning_codes == ["unknown", "unknown"] and (.windows | length) == 2 and
        .adjustments == [] and .choices == []'
}

@test "release: vmafx report shows the released logs' scores, warnings and gates" {
    "$PREFIX/bin/vmafx" report "$RELEASE"/written/*.json --out report.html
    for name in good late; do
        jq -r '.pooled_metrics[].mean, .vmafx.warnings[], .vmafx.gates[].fail_if' "$RELEASE/written/$name.json" >facts
        sed 's/</\&#60;/g; s/>/\&#62;/g' facts | while read -r fact; do
            has report.html "$fact"
        done
        has report.html "$(jq -r '.frames | length' "$RELEASE/written/$name.json") frames"
    done
}

@test "release: vmafx compare takes the released logs as a baseline for their merged parts" {
    mkdir new
    "$PREFIX/bin/vmafx" merge "$RELEASE"/written/parts/*.json --out 'new/{rendition}.json' || [ $? = 1 ]
    exits 0 "$PREFIX/bin/vmafx" compare "$RELEASE/written" new
    has table "No regression in 2 renditions"
}
