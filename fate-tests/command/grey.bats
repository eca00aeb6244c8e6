#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# ProRes is decoded without its chroma wherever nothing reads that, and no log shows a difference.
# shellcheck disable=SC2016,SC2034 # the wrapper's variables; FRAMES and SIZE are for the helpers

load helpers

# Provides master.mov, and notes in wrapper/grey that a part has been told to leave out chroma.
master() {
    local encoders
    encoders=$(ffmpeg -encoders)
    [[ $encoders == *prores* ]] || skip "needs ProRes"
    ffmpeg -lavfi "$(drawing),setparams=colorspace=bt709" -c:v prores master.mov
    wrap 'case $* in *+gray* | *gray=1*) touch "${0%/*}/grey" ;; esac'
}

# was_grey true|false
was_grey() {
    local was=false
    [ ! -f wrapper/grey ] || was=true
    rm -f wrapper/grey
    [ $was = "$1" ] || fail "grey decoding is $was, not $1"
}

@test "grey: parts leave out the chroma of either input, and one pass does not" {
    master
    encode good.mp4 crf=25:keyint=24
    in_parts 3 good.mp4 master.mov
    was_grey true
    in_parts 3 master.mov good.mp4
    was_grey true
    in_parts 1 good.mp4 master.mov
    was_grey false
}

@test "grey: a feature or a filter that reads chroma gets it" {
    master
    encode good.mp4 crf=25:keyint=24
    in_parts 3 good.mp4 master.mov feature=psnr --feature psnr
    was_grey false
    exits 0 score --reference master.mov good.mp4 --out filtered --parts 3 --reference-filter colormatrix=bt709:bt601
    was_grey false
}

@test "grey: another matrix is still found, and corrected from the chroma" {
    master
    encode other.mp4 crf=20:keyint=24 colormatrix=bt709:bt601
    in_parts 3 other.mp4 master.mov
    holds qa/other.json '.vmafx.warning_codes | index("matrix") != null'
    in_parts 3 other.mp4 master.mov align=auto --align auto
    holds qa/other.json '.vmafx.adjustments[0].code == "matrix"'
    was_grey false
}

@test "grey: a sample has the frames of one pass" {
    local FRAMES=2500 SIZE=64x48
    master
    encode good.mp4 crf=25:keyint=25
    one_pass '' -i good.mp4 -i master.mov
    exits 0 score --reference master.mov good.mp4 --out qa --log-precision 17 --margin 5
    was_grey true
    holds qa/good.json '.vmafx.sample.share < 0.5 and (.frames | length > 0) and
        all(.frames[]; . == $whole[0].frames[.frameNum])' --slurpfile whole one.json
}
