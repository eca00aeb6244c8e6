#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# --slurm, against a real Slurm of one node. Each test starts its own on loopback, and stops it.
# The file has its own folder so that `bats fate-tests/command` leaves it out; `.ci/run slurm` runs it.
# shellcheck disable=SC2016 # the wrapper's scripts

load ../helpers

is_idle() {
    [ "$(sinfo --noheader --partition=main --format=%t 2>/dev/null)" = idle ]
}

has_no_jobs() {
    local queue
    queue=$(squeue --noheader) && [ -z "$queue" ]
}

has_ended() {
    local queue
    queue=$(squeue --noheader --format=%A) && [[ " ${queue//$'\n'/ } " != *" $1 "* ]]
}

teardown() {
    tail -n 15 said slurm/*.log qa/parts/*.out || true
    [ -n "${daemons:-}" ] || return 0
    if scancel --user="$(id -un)" 2>/dev/null; then (await has_no_jobs) || true; fi
    # shellcheck disable=SC2086 # a list
    kill $daemons 2>/dev/null || true
    wait
}

both_ports() {
    printf '%04x\\|%04x' "$port" $((port + 1))
}

# Two that are next to each other, by the kernel's list of sockets.
find_ports() {
    port=$((20000 + $$ % 5000 * 2))
    while grep -qi ":\($(both_ports)\) " /proc/net/tcp; do
        port=$((port + 2))
    done
}

# The two "InAddrAny" options bind the daemons to the address of the host's name; see localhost.c.
write_configuration() {
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$PWD/slurm/munge,cred_expire=5
StateSaveLocation=$PWD/slurm/state
SlurmdSpoolDir=$PWD/slurm/spool
SlurmctldPidFile=$PWD/slurm/controller.pid
SlurmdPidFile=$PWD/slurm/node.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:2
PartitionName=main Nodes=localhost Default=YES
PartitionName=video Nodes=localhost
END
    # Slurm hands out these as GPUs, and never opens them.
    printf 'Name=gpu File=%s\n' /dev/null /dev/zero >slurm/gres.conf
}

start_slurm() {
    PATH=$PATH:/usr/sbin
    for program in munged slurmctld slurmd sbatch cc; do
        command -v $program >/dev/null || fail "$program is missing; run scripts/install-packages slurm"
    done
    export SLURM_CONF="$PWD/slurm/slurm.conf"
    mkdir -p slurm/state slurm/spool
    cc -shared -fPIC "$HERE/slurm/localhost.c" -o slurm/localhost.so
    find_ports
    write_configuration
    (umask 077 && head -c 128 /dev/urandom >slurm/key)

    munged --foreground --force --key-file=slurm/key --socket="$PWD/slurm/munge" \
        --pid-file=slurm/munge.pid --seed-file=slurm/seed >slurm/munge.log 2>&1 3>&- &
    daemons=$!
    await test -S slurm/munge
    LD_PRELOAD=$PWD/slurm/localhost.so slurmctld -D -c >slurm/controller.log 2>&1 3>&- &
    daemons="$daemons $!"
    LD_PRELOAD=$PWD/slurm/localhost.so slurmd -D -N localhost >slurm/node.log 2>&1 3>&- &
    daemons="$daemons $!"
    await is_idle
    [ "$(grep -ci " 0100007F:\($(both_ports)\) 0*:0000 0A " /proc/net/tcp)" = 2 ] || fail "not on loopback"
    ladder
    one_pass '' -i high.mp4 -i source.mp4
}

submit() {
    score --slurm --reference source.mp4 high.mp4 --out qa --parts 3 --log-precision 17 "$@"
}

@test "slurm: an array and its merge" {
    start_slurm
    wrap 'echo "$SLURM_JOB_PARTITION ${SLURM_GPUS_ON_NODE:-} $SLURM_ARRAY_TASK_ID" >>requests'
    exits 0 submit --partition video --gpus 1 --sbatch=--hold
    has table "job 1 scores 3 of 3 parts"
    squeue --noheader --format='%j %i %E' | sort >queue
    printf '%s\n' 'vmafx-merge 2 afterany:1_*(unfulfilled)' 'vmafx-part 1_[1-3] (null)' | diff - queue
    scontrol release 1,2
    await has_no_jobs
    [ "$(grep video requests | sort | xargs)" = 'video 1 1 video 1 2 video 1 3' ] || fail "$(cat requests)"
    same_bytes qa/high.json
    [ -s qa/report.html ]

    exits 2 submit --partition none
    said "partition"
    exits 2 submit --out other --fail-if 'mean(nothing)<1'
    exits 2 submit --out other --parts 1 --score-size 96x72 --scale none
    said "scaling is off"
    has_no_jobs
}

@test "slurm: the merge job makes the pictures, and --wait does not make them again" {
    start_slurm
    wrap 'case $* in *select=*) echo "${SLURM_JOB_NAME:-here}" >>pictures ;; *) sleep 1 ;; esac'
    PICTURES=1 exits 0 submit --wait
    [ "$(sort -u pictures)" = vmafx-merge ]
    has qa/report.html data:image/jpeg
}

@test "slurm: the user's dependency and variables, --jobs, and a second run" {
    start_slurm
    sbatch --hold --job-name=encode --output=/dev/null --wrap=true
    set -- --jobs 2 --sbatch=--dependency=afterok:1 --fail-if 'mean(vmaf)<100'
    export SBATCH_WAIT=1 SBATCH_ARRAY_INX=1-2
    exits 0 timeout 60 "$VMAFX" score --slurm --reference source.mp4 high.mp4 --out qa --parts 3 --log-precision 17 "$@"
    printf '%s\n' 'encode 1 (null)' 'vmafx-merge 3 afterany:2_*(unfulfilled)' \
        'vmafx-part 2_[1-3%2] afterok:1(unfulfilled)' >expected
    squeue --noheader --format='%j %i %E' | sort | diff expected -

    exits 0 submit "$@"
    has table "job 3 of an earlier run merges the parts; to submit anew, first run 'scancel 2 3'"
    exits 2 submit "$@" --feature psnr
    said "a run with other inputs or options"
    squeue --noheader --format='%j %i %E' | sort | diff expected -

    scontrol release 1
    exits 1 submit "$@" --wait
    has table "job 3 of an earlier run"
    said "failed the gate"
    [ "$(find qa/parts -name '*.out' | wc -l)" = 4 ]
}

@test "slurm: a merge that fails or is refused" {
    start_slurm
    printf '%s\n' '#!/bin/sh' '"$@" && touch submitted && sleep 120' >task
    sbatch --array=7 --output=task.out task "$VMAFX" score --slurm --reference source.mp4 high.mp4 --out qa \
        --parts 3 --sbatch=--hold
    await test -e submitted
    scancel 2
    scontrol release 3
    await has_ended 3
    has qa/parts/slurm-merge-3.out "3 of 3 parts did not finish"
    [ "$(squeue --noheader --Format=JobArrayID,State,RestartCnt | xargs)" = '1_7 RUNNING 0' ] || fail "$(squeue)"
    scancel 1

    # This sbatch asks Slurm for the impossible for the merge.
    mkdir strict
    printf '%s\n' '#!/bin/sh' 'case $* in *--stage=merge*) set -- --partition=none "$@" ;; esac' \
        "exec $(command -v sbatch) \"\$@\"" >strict/sbatch
    chmod +x strict/sbatch
    PATH=$PWD/strict:$PATH SCANCEL_NAME=other exits 2 submit --sbatch=--hold
    said "job 4 is cancelled"
    said "partition"
    await has_no_jobs
}

@test "slurm: the jobs get the filters and the corrections" {
    start_slurm
    encode turned.mp4 crf=25:keyint=24 crop=160:128,transpose=clock,vflip
    set -- --reference source.mp4 turned.mp4 --parts 3 --log-precision 17 --align auto --score-size 96x120 \
        --reference-filter "crop='min(iw,160)':128" --distorted-filter vflip
    exits 0 score "$@" --out here
    exits 0 score "$@" --out qa --slurm --wait --sbatch=--chdir="$TMPDIR"
    has_parts 3
    said "filtered with transpose=clock"
    same_bytes qa/turned.json here/turned.json
}

@test "slurm: a manifest with a gate and a title that cannot be cut" {
    start_slurm
    ffmpeg -i source.mp4 "it's 100%j raw.yuv"
    encode waves.mkv crf=25:keyint=30:intra-refresh=1:bframes=0
    cat >titles.json <<'END'
[{"name": "a %j; b", "reference": {"path": "it's 100%j raw.yuv", "size": "192x144"},
  "renditions": ["high.mp4", "low.mp4"]},
 {"name": "wa\\ves", "reference": "source.mp4", "renditions": ["waves.mkv"]}]
END
    exits 1 score --slurm --wait --manifest titles.json --out qa --parts 4 --log-precision 17 \
        --fail-if 'mean(vmaf)<70'
    said "low: failed the gate"
    unsaid "high: failed"
    has_parts 8 'qa/a %j; b'
    has_parts 1 'qa/wa\ves'
    grep -q "cannot be cut into parts safely" 'qa/wa\ves'/parts/slurm-merge-[0-9]*.out
    has 'qa/wa\ves'/parts/slurm-part-1-[0-9]*.out "vmafx: "
    has 'qa/a %j; b/parts/slurm-part-4-1.out' "scoring 1 part"
    one_pass 'fail_if=mean(vmaf)<70' -i high.mp4 -i source.mp4
    same_bytes 'qa/a %j; b/high.json'
    one_pass 'fail_if=mean(vmaf)<70' -i waves.mkv -i source.mp4
    same_bytes 'qa/wa\ves/waves.json'
}

@test "slurm: slurm runs a killed part again" {
    start_slurm
    wrap 'echo "${SLURM_ARRAY_TASK_ID:-trial}/${SLURM_RESTART_COUNT:-0}" >>runs
        case ${SLURM_ARRAY_TASK_ID:-}/${SLURM_RESTART_COUNT:-0} in
        1/0) kill -KILL $$ ;;
        3/0) kill -KILL $PPID $$ ;;
        esac'
    SLURM_RESTART_COUNT=2 exits 0 submit --wait # as from a job that has been requeued itself
    [ "$(sort runs | xargs)" = '1/0 1/1 2/0 3/0 3/1 trial/0' ] || fail "$(cat runs)"
    same_bytes qa/high.json
}

@test "slurm: a cancelled part is submitted again" {
    start_slurm
    wrap '[ "${SLURM_ARRAY_TASK_ID:-}" != 2 ] || { scancel "${SLURM_ARRAY_JOB_ID}_2"; exec sleep 60; }'
    exits 2 submit --wait
    said "1 of 3 parts did not finish; see qa/parts/slurm-part-2-"
    [ ! -e qa/high.json ]
    wrap ''
    exits 0 submit --wait
    has table "scores 1 of 3 parts"
    ran 1
    same_bytes qa/high.json
}

@test "slurm: a playlist that changes in the queue" {
    start_slurm
    hls high.mp4 list.m3u8
    set -- score --slurm --reference source.mp4 list.m3u8 --out qa --parts 2 --log-precision 17
    exits 0 "$@" --sbatch=--hold
    encode other.mp4 crf=30:keyint=24:bframes=3
    mkdir other
    hls other.mp4 other/list.m3u8
    cp other/*.ts .
    scontrol release 1,2
    await has_no_jobs
    has qa/parts/slurm-merge-2.out "a playlist's media files changed"
    [ ! -e qa/list.json ]

    exits 0 "$@" --wait
    rm qa/parts/list.002-of-002.json qa/list.json
    exits 0 "$@" --wait
    has table "scores 1 of 2 parts"
    one_pass '' -i list.m3u8 -i source.mp4
    same_bytes qa/list.json
}
