#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Usage: [FFMPEG=PROGRAM] [PYTHON=PROGRAM] bats fate-tests/manual.bats
# Runs the commands that the manual shows, and checks its sample log and its links. The programs are
# those that common.bash finds, by default in build/bin. PYTHON must have pandas, and is
# /usr/bin/python3 by default.
#
# The fenced code blocks of a page are taken in order:
#   ```sh                  is run, and each of its commands must succeed;
#   ```LANGUAGE file=NAME  is saved as NAME;
#   ```text                has lines that the last sh block must have printed, in that order.
# Indented blocks, such as those that need a GPU, are not run.

load common

# The manual calls its programs by their bare names.
setup_file() {
    local bin=$BATS_FILE_TMPDIR/bin

    mkdir "$bin"
    ln -s "$FFMPEG" "$bin/ffmpeg"
    ln -s "${FFMPEG%/*}/ffprobe" "$bin/ffprobe"
    ln -s "$VMAFX" "$bin/vmafx"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "${PYTHON:-/usr/bin/python3}" >"$bin/python3"
    chmod +x "$bin/python3"
    export PATH=$bin:$PATH
    export BATS_NO_PARALLELIZE_WITHIN_FILE=true # The tests share the tutorial's files.
}

# split_blocks PAGE HEADING FOLDER: writes the fenced blocks under "## HEADING", or with an empty
# HEADING all of them, to files in FOLDER. Prints each one's path and the words after its fence.
split_blocks() {
    awk -v heading="$2" -v folder="$3" '
        block && /^```$/ { close(block); block = ""; next }
        block { if (wanted) print >block; next }
        /^## / { section = substr($0, 4) }
        /^```/ {
            block = folder "/line-" NR
            wanted = heading == "" || heading == section
            if (wanted) print block, substr($0, 4)
        }' "$1"
}

# shows EXPECTED OUTPUT: whether OUTPUT has the lines of EXPECTED, in order. Spacing and ffmpeg's
# "[filter @ address]" do not count. Versions of x264 encode differently, so a number with decimals
# may be off by 1%, and the worst frame may have any time.
shows() {
    tr '\r' '\n' <"$2" | awk '
        function tidy(line) {
            sub(/^\[[^]]* @ [^]]*\]/, "", line)
            gsub(/[0-9][0-9]:[0-9][0-9]:[0-9][0-9]\.[0-9]+/, "TIME", line)
            gsub(/[0-9]+\.[0-9]+/, " & ", line)
            return line
        }
        function is_close(shown, got) {
            return shown ~ /^[0-9]+\.[0-9]+$/ && got ~ /^[0-9]+\.[0-9]+$/ &&
                   got >= shown * 0.99 && got <= shown * 1.01
        }
        function is_same(shown_line, got_line,    shown, got, count, i) {
            count = split(tidy(shown_line), shown)
            if (split(tidy(got_line), got) != count)
                return 0
            for (i = 1; i <= count; i++)
                if (shown[i] != got[i] && !is_close(shown[i], got[i]))
                    return 0
            return 1
        }
        NR == FNR { expected[++total] = $0; next }
        found < total && is_same(expected[found + 1], $0) { found++ }
        END {
            if (found == total)
                exit 0
            print "this line is missing: " expected[found + 1]
            exit 1
        }' "$1" -
}

# follow PAGE [HEADING]: does what the page, or one section of it, says in the current folder.
follow() {
    local blocks=$BATS_TEST_TMPDIR/blocks log=$BATS_TEST_TMPDIR/log block kind file count=0

    mkdir -p "$blocks"
    split_blocks "$TOP/$1" "${2:-}" "$blocks" >"$blocks/list"
    while read -r block kind file; do
        echo "$1, ${block##*/}"
        if [ -n "$file" ]; then
            cp "$block" "${file#file=}"
        elif [ "$kind" = sh ]; then
            count=$((count + 1))
            bash -e -o pipefail "$block" </dev/null >"$log" 2>&1 3>&- || fail "$(cat "$log")"
        else
            [ "$kind" = text ]
            shows "$block" "$log" || fail "$(cat "$log")"
        fi
    done <"$blocks/list"
    [ "$count" -gt 0 ]
}

# The tutorial makes the clips for the other pages. It runs once, in the first test that needs it.
follow_tutorial() {
    local folder=$BATS_FILE_TMPDIR/tutorial encoders

    encoders=$(ffmpeg -v error -encoders)
    [[ $encoders == *libx264* ]] || skip "this ffmpeg has no libx264"
    if [ -d "$folder" ]; then
        [ -d "$folder/qa" ] || fail "the tutorial has failed, so its files are missing"
        cp -R "$folder/." .
    else
        mkdir "$folder"
        follow doc/tutorial.md
        cp -R . "$folder"
    fi
}

recipe() {
    follow_tutorial
    follow doc/recipes.md "$1"
}

@test "the tutorial" {
    follow_tutorial
    [ -s qa/report.html ]
}

@test "recipe: just the score" {
    recipe "Get just the score"
}

@test "recipe: a CI gate" {
    recipe "Gate a CI job"
}

@test "recipe: pandas" {
    python3 -c 'import pandas' || skip "python3 has no pandas"
    recipe "Read logs with Python and pandas"
}

@test "recipe: the CRF for a target" {
    recipe "Find the CRF for a target score"
}

@test "recipe: the worst frame" {
    recipe "Look at the worst frame"
}

@test "recipe: crop and rotation" {
    recipe "Score a cropped or rotated encode"
}

@test "recipe: part of a video" {
    recipe "Score part of a video"
}

@test "recipe: raw YUV" {
    recipe "Score against raw YUV"
}

@test "recipe: two encoder settings" {
    recipe "Compare two encoder settings"
    [ -s comparison.html ]
}

@test "every recipe with commands has a test" {
    awk '/^## / { heading = substr($0, 4) } /^```sh$/ { print heading }' "$TOP/doc/recipes.md" |
        sort -u >headings
    sed -n 's/^    recipe "\(.*\)"$/\1/p' "$BATS_TEST_FILENAME" | sort | diff headings -
}

@test "the examples in filter.md" {
    follow_tutorial
    follow doc/filter.md
}

@test "the examples in alignment.md" {
    follow_tutorial
    follow doc/alignment.md
}

@test "the examples in ladders.md" {
    follow_tutorial
    follow doc/ladders.md
}

@test "the example in packages.md" {
    follow_tutorial
    follow doc/packages.md
}

@test "the examples in ci.md, and the files that its jobs name" {
    local job file

    follow_tutorial
    follow doc/ci.md
    for job in ladder.yml .gitlab-ci.yml Jenkinsfile; do
        has $job "sh check-ladder source.mov hls/master.m3u8"
        grep -o 'qa/summary\.[a-z]*' $job >named
        while read -r file; do
            [ -s "$file" ]
        done <named
    done
}

@test "the examples in compare.md, and its target in FFmpeg's own FATE" {
    follow_tutorial
    follow doc/compare.md
    [ -f "$TOP/build/ffmpeg-build" ] || skip "needs the folder in which ffmpeg was built"

    # MAKEFILES stands in for the line that the page adds to the tree, but is read before its configuration.
    set -- env MAKEFILES="$PWD/quality.mak" make -C "$(cat "$TOP/build/ffmpeg-build")" fate-quality QUALITY="$PWD" \
        CONFIG_LIBX264_ENCODER=yes
    exits 0 "$@" GEN=1
    [ -s baseline/crf22.json ]
    exits 0 "$@"
    PRESET=ultrafast exits 2 "$@" V=1
    has table "Regression in 4 of 4 renditions"
}

@test "the examples in summaries.md, and its lists of keys" {
    local key

    follow_tutorial
    follow doc/summaries.md
    jq -r 'keys[], (.titles[0], .renditions[0] | keys[])' summary.json >keys
    head -n 1 summary.csv | sed 's/,error,.*//' | tr , '\n' >>keys
    while read -r key; do
        grep -Eq "\`$key(\[\])?\`" "$TOP/doc/summaries.md" || fail "it lacks $key"
    done <keys
}

@test "the README's gate is strict" {
    grep -A1 'vmafx score --reference' "$TOP/README.md" >example
    has example --strict
}

@test "the examples in logs.md" {
    follow_tutorial
    follow doc/logs.md
}

@test "the examples in metrics.md" {
    follow doc/metrics.md
}

@test "the sample log is what the filter writes" {
    local varying='^  "(version|fps)": '

    follow doc/logs.md "A JSON log, field by field"
    diff <(grep -Ev "$varying" "$TOP/doc/sample-log.json") <(grep -Ev "$varying" sample-log.json)
}

@test "logs.md explains every key of the sample log" {
    local key

    jq -r '[del(.. | .metrics?, .pooled_metrics?), .pooled_metrics.vmaf | paths | last | strings] | unique[]' \
        "$TOP/doc/sample-log.json" >keys
    [ -s keys ]
    while read -r key; do
        grep -Eq "[\`.]$key(\[\])?\`" "$TOP/doc/logs.md" || fail "it lacks $key"
    done <keys
}

# prose PAGE: prints the page without its fenced blocks.
prose() {
    awk '/^```/ { fenced = !fenced; next } !fenced' "$1"
}

# anchors PAGE: prints the anchors that GitHub gives the page's headings.
anchors() {
    prose "$1" | sed -n 's/^##* //p' | tr '[:upper:]' '[:lower:]' | tr -cd 'a-z0-9_ \n-' | tr ' ' -
}

# relative_links PAGE: prints the targets of the page's links and images, but no URL.
relative_links() {
    prose "$1" | awk '{
        while (match($0, /(\]\(|src=")[^)" ]+/)) {
            link = substr($0, RSTART, RLENGTH)
            $0 = substr($0, RSTART + RLENGTH)
            sub(/^(\]\(|src=")/, "", link)
            if (link !~ /^[a-z]+:/)
                print link
        }
    }'
}

@test "every relative link leads to a file and a heading" {
    local page link file

    for page in "$TOP"/*.md "$TOP"/doc/*.md "$TOP"/doc/*/*.md; do
        relative_links "$page" | while read -r link; do
            echo "$link" >>checked
            file=${page%/*}/${link%%#*}
            [[ $link != '#'* ]] || file=$page
            if [ ! -e "$file" ]; then
                echo "$page: $link: no such file"
            elif [[ $link == *'#'* ]] && ! grep -Fqx -- "${link#*#}" <(anchors "$file"); then
                echo "$page: $link: no such heading"
            fi
        done
    done >broken
    [ -s checked ]
    [ ! -s broken ] || fail "$(cat broken)"
}

@test "warnings.md explains every warning code" {
    local code

    sed -n 's/^#define VX_CODE_[A-Z_]* *"\([a-z_]*\)".*/\1/p' "$TOP/host/results/warnings.h" >codes
    [ -s codes ]
    while read -r code; do
        has "$TOP/doc/warnings.md" "| \`$code\` |"
    done <codes
}

@test "the README lists every page" {
    local page

    cd "$TOP"
    for page in doc/*.md doc/*/README.md; do
        has README.md "]($page)"
    done
}
