# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Counts test results. A script that is called by another with $TALLY set adds to its count.

if [ -z "${TALLY:-}" ]; then
    TALLY=$(mktemp -d) owns_tally=1
    trap 'rm -rf "$TALLY"' EXIT
    : >"$TALLY/results"
    export TALLY
fi

record() {
    printf '%s\n' "$*" | tee -a "$TALLY/results"
}

# tap COMMAND...: runs a program that prints TAP. If it fails and does not say where, that counts.
tap() {
    { "$@" 2>&1 || echo "exit status $?"; } | sed -u 's/^not \(ok .*# SKIP\)/\1/' | tee "$TALLY/last"
    grep '^\(not \)\{0,1\}ok ' "$TALLY/last" >>"$TALLY/results" || record "not ok - $1 ran no test"
    if grep -q '^exit status' "$TALLY/last" && ! grep -q '^not ok' "$TALLY/last"; then
        record "not ok - $*"
    fi
}

# check NAME COMMAND...: one test, which passes if the command does. Returns 0 either way.
check() {
    name=$1
    shift
    if ("$@") >"$TALLY/last" 2>&1; then
        record "ok - $name"
    else
        record "not ok - $name"
        tail -n 60 "$TALLY/last" | sed 's/^/# /'
    fi
}

skipped() {
    record "ok - $1 # SKIP $2"
}

in_turn() {
    for group in $1; do
        ("$group") </dev/null || record "not ok - $group stopped"
    done
}

# side_by_side 'GROUP...' 'GROUP...': runs two lists of functions at once, and prints the second's output
# after the first's. The pipe carries nothing: unlike with &, both sides can be interrupted.
side_by_side() {
    aside=$TALLY/aside
    mkdir "$aside"
    (TALLY=$aside in_turn "$2") >"$aside/output" 2>&1 | in_turn "$1"
    cat "$aside/output"
    cat "$aside/results" >>"$TALLY/results"
}

summarise() {
    [ -n "${owns_tally:-}" ] || return 0
    awk '/^not ok/ { failed++; print; next }
        /# (SKIP|skip)/ { skipped++; next }
        { passed++ }
        END {
            printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
            exit failed || !passed
        }' "$TALLY/results"
}
