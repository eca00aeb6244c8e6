# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Helpers for the cases time-*. They define `run ENCODE-FILTERS REFERENCE-FILTERS [OPTIONS]`, which calls
# `score`, so that scripts/test-gpu finds them.

# at_rate RATE: prints filters that give the frames this rate, and keep them all.
at_rate() {
    echo "settb=1/($1),setpts=N,fps=$1"
}

# pair_graph SOURCE ENCODE-FILTERS REFERENCE-FILTERS: the encode is blurred, and then retimed.
pair_graph() {
    echo "$1,split[a][b];[a]avgblur=1,$2[d];[b]$3[r]"
}

# Prints the codes of what log.json says. Choices depend on how much the opening moves.
verdict() {
    query '.vmafx | "warnings \(.warning_codes), adjustments \(.adjustments | map(.code) | unique)"' log.json
}

# truth FILTERS: notes the scores of the frames that these filters keep, each against its own source.
truth() {
    run "$1" "$1" pair=index >table
    sed 1d table >truth
}

# try TITLE ENCODE-FILTERS REFERENCE-FILTERS [OPTIONS]: prints whether the scores are the true ones.
try() {
    rm -f log.json
    run "$2" "$3" "${4:-}" >table
    if sed 1d table | cmp -s - truth; then
        echo "  $1: true scores, $(verdict)"
    else
        echo "  $1: other scores, $(verdict)"
    fi
}

# Prints the option that the first warning of log.json names.
remedy() {
    query '.vmafx.warnings[0] | capture("set (?<option>[a-z_]+=[-a-z0-9]+)").option' log.json
}

# is_right TITLE ENCODE-FILTERS REFERENCE-FILTERS: for pairs that need no option.
is_right() {
    echo "$1:"
    try "by default" "$2" "$3"
    try align=auto "$2" "$3" align=auto
}

# is_remedied TITLE ENCODE-FILTERS REFERENCE-FILTERS: for pairs that draw a warning.
is_remedied() {
    echo "$1:"
    try "by default" "$2" "$3"
    query '"    " + .vmafx.warnings[]' log.json
    option=$(remedy)
    try "$option" "$2" "$3" "$option"
    [ "$option" = align=auto ] || try align=auto "$2" "$3" align=auto
}
