# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Runs test programs with Automake's drivers, which leave a log and a result file for each. The first
# script that sources this file prints the totals when it exits; the scripts that it calls add to them.

# drive DRIVER NAME COMMAND...
drive() {
    driver=$(automake --print-libdir)/$1 title=$2
    shift 2
    stem=$(mktemp -u "$VMAFX_RESULTS/$(printf %s "$title" | tr -cs 'A-Za-z0-9.' -).XXXX")
    sh "$driver" --test-name "$title" --log-file "$stem.log" --trs-file "$stem.trs" -- "$@" </dev/null
}

# check NAME COMMAND...: one test, which passes if the command exits with 0, and is skipped with 77.
check() {
    drive test-driver "$@"
}

skipped() {
    check "$1" sh -c 'exit 77'
}

# suite NAME COMMAND...: a program that prints TAP. A crash or an incomplete run is a failure.
suite() {
    drive tap-driver.sh "$@"
    if grep -qx '1\.\.0' "$stem.log"; then
        check "$1 has a test" false
    fi
}

summarise() {
    status=$? failed=0
    for result in "$VMAFX_RESULTS"/*.trs; do
        grep -qs '^:test-result: \(FAIL\|ERROR\)' "$result" || continue
        # The driver adds an ERROR for a bad exit status, which counts only if no test has failed.
        count=$(grep -c '^:test-result: FAIL' "$result") || count=1
        failed=$((failed + count))
        echo "== From ${result%.trs}.log"
        grep -av '^\(ok\|PASS:\|SKIP:\) ' "${result%.trs}.log" | tail -n 200
    done
    if [ "$status" != 0 ]; then
        echo "FAIL: ${0##*/} stopped with exit status $status"
        failed=$((failed + 1))
    fi
    passed=$(count_results PASS)
    echo "$passed passed, $failed failed, $(count_results SKIP) skipped"
    [ "$failed" = 0 ] && [ "$passed" != 0 ] || exit 1
}

count_results() {
    find "$VMAFX_RESULTS" -name '*.trs' -exec grep -h "^:test-result: $1" {} + | wc -l
}

if [ -z "${VMAFX_RESULTS:-}" ]; then
    export VMAFX_RESULTS="${top:?}/build/results"
    rm -rf "$VMAFX_RESULTS"
    mkdir -p "$VMAFX_RESULTS"
    trap summarise EXIT
fi
