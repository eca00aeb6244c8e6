#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What --slurm asks of mocks of Slurm's programs, for what the one-node cluster in slurm/ cannot show:
# several clusters, which need a database, other versions, and programs that fail.
# shellcheck disable=SC2016 # the mocks' scripts

load helpers

# mock PROGRAM SCRIPT: each call adds a line to the file PROGRAM.calls.
mock() {
    printf '#!/bin/sh\nprintf "%%s\\n" "$*" >>"%s"\n%s\n' "$PWD/$1.calls" "$2" >"mocks/$1"
    chmod +x "mocks/$1"
}

# The jobs get the IDs 1, 2 and so on, and never run.
mock_slurm() {
    need_posix
    mkdir mocks
    PATH=$PWD/mocks:$PATH
    export SLURM_CONF=$PWD/none
    mock sbatch 'wc -l <sbatch.calls'
    mock squeue ''
    mock scancel ''
    ladder
}

submit() {
    score --slurm --reference source.mp4 high.mp4 --out qa --parts 2 "$@"
}

# called PROGRAM NUMBER PATTERN
called() {
    sed -n "$2p" "$1.calls" | grep -q -- "$3" || fail "call $2 of $1 does not match '$3': $(cat "$1.calls")"
}

@test "sbatch: every call goes to the cluster that has taken the array" {
    mock_slurm
    # As the real ones, these choose a cluster by flag or variable, and list only the cluster that is named.
    mock sbatch 'case "$* ${SBATCH_CLUSTERS:-}" in *near,far*) echo "$(wc -l <sbatch.calls);far" ;; *) exit 1 ;; esac'
    mock squeue '[ -z "${SLURM_CLUSTERS:-}" ] && [ $(wc -l <squeue.calls) -lt 3 ] &&
        case $* in *--clusters=far*) echo 2,PD ;; esac; exit 0'
    for way in "--sbatch=--clusters=near,far" "--time=5"; do
        rm -rf qa ./*.calls
        [ "$way" != --time=5 ] || export SLURM_CLUSTERS=near,far
        exits 2 submit --wait "$way"
        said "2 of 2 parts did not finish"
        called sbatch 2 "--dependency=afterany:1 --clusters=far /dev/stdin"
        called squeue 3 "--clusters=far"
    done
}

@test "sbatch: one job ID on two clusters" {
    mock_slurm
    mock sbatch 'case $* in *--out=qa/a/*) echo "5;near" ;; *) echo "5;far" ;; esac'
    mock squeue 'case $* in *=far*) [ $(wc -l <squeue.calls) -gt 2 ] || echo 5,R ;; esac'
    echo '[{"name": "a", "reference": "source.mp4", "renditions": ["high.mp4"]},
           {"name": "b", "reference": "source.mp4", "renditions": ["low.mp4"]}]' >titles.json
    exits 2 score --slurm --wait --manifest titles.json --out qa --sbatch=-Mnear,far
    [ "$(grep -o 'clusters=.*' squeue.calls | xargs)" = "clusters=near clusters=far clusters=far" ]
}

@test "sbatch: no backslash is in --output, where Slurm 25.11 would drop it" {
    mock_slurm
    exits 0 submit --out 'a\b%j'
    called sbatch 1 " --output=/dev/null "
    called sbatch 2 " --output=/dev/null "
}

@test "sbatch: flags that the jobs cannot work with" {
    mock_slurm
    for flag in --array=1-4 --arr=1-4%2 -a1-4 -Ha1; do
        exits 2 submit --sbatch=$flag
        said "how many run at once with --jobs"
    done
    for flag in --wait -W; do
        exits 2 submit --sbatch=$flag
        said "use --wait"
    done
    exits 2 submit --sbatch=--quiet
    said "would hide the IDs"
    [ ! -e sbatch.calls ]
    exits 0 submit --sbatch={--account=a,-Aarts,-pWide,--wait-all-nodes=1,--qos=Q,-H}
}

@test "sbatch: an array that cannot be cancelled is named, and not doubled" {
    mock_slurm
    mock sbatch 'case $* in *--stage=merge*) echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1 ;; esac; echo "7;far"'
    mock scancel 'echo "scancel: error: no controller" >&2; exit 1'
    exits 2 submit
    said "QOSMaxSubmitJobPerUserLimit"
    said "end it with 'scancel --clusters=far 7'"

    mock squeue 'echo 7,PD'
    exits 2 submit
    said "jobs of an earlier run are still writing to qa/"
    mock squeue 'exit 1'
    exits 2 submit
    said "cannot tell whether the jobs in qa/parts/jobs have ended"
    [ "$(wc -l <sbatch.calls)" = 2 ]

    mock squeue 'echo 7,CG; echo 70,R'
    mock sbatch 'echo 8'
    exits 0 submit
}

@test "sbatch: Ctrl-C between the two jobs leaves neither" {
    mock_slurm
    mock sbatch 'case $* in *--stage=merge*) kill -TERM $PPID $$ ;; esac; echo 7'
    mock scancel 'sleep 0.1; : >cancelled'
    exits 2 submit
    said interrupted
    called scancel 1 '^7$'
    [ -e cancelled ]
}
