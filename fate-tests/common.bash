# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Set-up and assertions for every bats file. The environment may name the programs to test:
#   FFMPEG   by default build/bin/ffmpeg; ffprobe must be beside it
#   VMAFX    by default the vmafx beside that ffmpeg
#
# `set -e` ignores the status of `! command`, so write `lacks` or `exits` instead.

bats_require_minimum_version 1.8.0

TOP=$(realpath "${BASH_SOURCE[0]%/*}/..")
FFMPEG=$(realpath -ms "${FFMPEG:-$TOP/build/bin/ffmpeg}")
VMAFX=$(realpath -ms "${VMAFX:-${FFMPEG%/*}/vmafx}")
export TOP FFMPEG VMAFX

# Each test starts in an empty folder, with an empty TMPDIR. A failure anywhere in a pipeline fails it.
setup() {
    set -u -o pipefail
    export TMPDIR=$BATS_TEST_TMPDIR/tmp LC_ALL=C
    mkdir "$TMPDIR" "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    exec </dev/null
}

# bats shows this output only if the test has failed.
teardown() {
    [ ! -f said ] || tail -n 15 said
}

# WINE=1 says that the programs are those for Windows.
need_posix() {
    [ -z "${WINE:-}" ] || skip "needs a POSIX system"
}

fail() {
    echo "$*" >&2
    exit 1
}

# exits STATUS COMMAND...: saves stdout in the file "table" and stderr in "said". Descriptor 3 is closed,
# because bats waits for every process that holds it.
exits() {
    local expected=$1 actual=0
    shift
    "$@" >table 2>said 3>&- || actual=$?
    [ "$actual" = "$expected" ] || fail "the exit status is $actual, not $expected: $*"
}

# has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || fail "$1 lacks: $2"
}

# lacks FILE TEXT: a file that cannot be read is a failure too.
lacks() {
    local result=0
    grep -F -- "$2" "$1" || result=$?
    [ "$result" = 1 ] || fail "$1 is unreadable or contains: $2"
}

said() {
    has said "$1"
}

unsaid() {
    lacks said "$1"
}

# holds FILE CONDITION [JQ-OPTION...]: the condition, in jq, must be true of the JSON file. `jq -e` would
# accept an empty file.
holds() {
    [ "$(jq "${@:3}" "$2" <"$1")" = true ] || fail "not true of $1: $2"
}
