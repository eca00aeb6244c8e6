#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What the command chooses by itself where there is a GPU. Without GPU=1 it is shown a false one.
# shellcheck disable=SC2016 # the wrapper's scripts

load helpers

# Takes what concerns the GPU out of ffmpeg's arguments.
PRETENCE='unset LD_PRELOAD; drop=; for word; do shift; case $drop/$word in
    /-hwaccel* | /-init_hw_device) drop=1 ;; 1/*) drop= ;; *) set -- "$@" "$word" ;; esac; done'

# Replies before the filters do, that the inputs in the mask $DECODED, by default all, have CUDA frames.
FORGERY='for task in $(echo "$*" | grep -o ":part=[^:]*"); do
    echo "gpu_inputs ${DECODED:-1ffff}" >"${task#*=}.reply"; done'

# Leaves the false driver in the folder "driver". The functions that only ffmpeg looks for do nothing.
build_false_gpu() {
    need_posix
    [ -z "${GPU:-}" ] || skip "is for the false GPU"
    command -v cc >/dev/null || skip "needs cc"
    mkdir -p driver
    grep -aoE 'cu[A-Z][[:alnum:]_]+' "$FFMPEG" | sort -u |
        sed 's/.*/__attribute__((weak)) int &(void) { return 0; }/' >driver/idle.c
    cc -shared -fPIC -D_GNU_SOURCE -I"$TOP" -Wl,-soname,libcuda.so.1 "$HERE/false_gpu.c" driver/idle.c \
        -o driver/libcuda.so.1
}

# Shows the false GPU to the command and to ffmpeg, which gets its arguments unchanged.
with_false_driver() {
    [[ $("$FFMPEG" -v error -hwaccels) == *cuda* ]] || skip "needs an ffmpeg with NVDEC"
    build_false_gpu
    FALSE_GPU=$PWD/driver/libcuda.so.1
}

# with_gpu SCRIPT: as wrap.
with_gpu() {
    if [ -n "${GPU:-}" ]; then
        wrap "$1"
        return
    fi
    build_false_gpu
    wrap "$1
$FORGERY
$PRETENCE"
    FALSE_GPU=$PWD/driver/libcuda.so.1
}

# As in a container with only the compute libraries, ffmpeg opens the GPU but cannot load libnvcuvid.
without_nvdec() {
    [ -n "${GPU:-}" ] || with_false_driver
    mkdir hidden
    : >hidden/libnvcuvid.so.1
    export LD_LIBRARY_PATH=$PWD/hidden${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Gives ffmpeg a GPU on which the kernels do not load. For a real one, it spoils their magic number or version.
without_kernels() {
    if [ -n "${GPU:-}" ]; then
        mkdir spoiled
        sed 's/\x50\xed\x55\xba/\x00\x00\x00\x00/g; s/^\.version 7\.8/.version 0.0/' "$FFMPEG" >spoiled/ffmpeg
        chmod +x spoiled/ffmpeg
        cp "${FFMPEG%/*}/ffprobe" spoiled/
        FFMPEG=$PWD/spoiled/ffmpeg
    else
        build_false_gpu
        export LD_LIBRARY_PATH=$PWD/driver${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    fi
}

# said_once TEXT
said_once() {
    [ "$(grep -cF -- "$1" said)" = 1 ] || fail "not said exactly once: $1"
}

# Makes source.mp4 and high.mp4 ten times as long.
long_ladder() {
    ladder
    for name in source high; do ffmpeg -stream_loop 9 -i "$BATS_SUITE_TMPDIR/$name.mp4" -c copy $name.mp4; done
}

# choosing RENDITION [FLAG...]
choosing() {
    LD_PRELOAD=${FALSE_GPU:-} "$VMAFX" score --ffmpeg "${WRAPPER:-$FFMPEG}" --no-pictures \
        --reference source.mp4 --out qa --log-precision 17 "$@"
}

@test "gpu: without a gpu" {
    ladder
    export CUDA_VISIBLE_DEVICES=''
    exits 0 choosing high.mp4
    said "decoded in software"
    unsaid "staying on the CPU"
    exits 2 choosing high.mp4 --decoder nvdec --out other
    exits 2 choosing high.mp4 --backend cuda --out other
    has_parts 0 other
}

@test "gpu: software takes over from nvdec" {
    ladder
    one_pass '' -i high.mp4 -i source.mp4
    with_gpu 'case $run$* in 2*-hwaccel*) echo "out of order" >&2 && exit 1 ;; esac'
    exits 0 choosing high.mp4 --parts 3 --jobs 1
    said "decoded with NVDEC"
    said "switching to software decoding, because a part failed with NVDEC: out of order"
    ran 4
    [ -z "${GPU:-}" ] || holds qa/high.json '.vmafx.backend == "cpu+cuda"'
    same_bytes qa/high.json
}

@test "gpu: nvdec that does not start" {
    ladder
    one_pass '' -i high.mp4 -i source.mp4
    without_nvdec
    for parts in 1 3; do
        rm -rf qa
        exits 0 choosing high.mp4 --parts $parts
        said_once "switching to software decoding for high.mp4, source.mp4, because NVDEC does not start: "
        said libnvcuvid
        said_once "decoded in software"
        unsaid "decoded with NVDEC"
        unsaid damaged
        same_bytes qa/high.json
    done

    rm qa/parts/high.002-of-003.json
    exits 0 choosing high.mp4
    said_once "keeping 2 of 3 parts"
    same_bytes qa/high.json

    exits 2 choosing high.mp4 --decoder nvdec --out other
    said "NVDEC does not start for high.mp4, source.mp4: "
    unsaid "decoded with NVDEC"
    has_parts 0 other
    no_temporary_files

    # The filter's own error is not given as NVDEC's.
    exits 2 choosing high.mp4 --scale none --score-size 96x72 --out other
    grep -q "because NVDEC does not start: .*libnvcuvid" said
}

@test "gpu: a card that another process has to itself" {
    ladder
    one_pass '' -i high.mp4 -i source.mp4
    with_false_driver
    export cuCtxCreate=46 # CUDA_ERROR_DEVICE_UNAVAILABLE
    exits 0 choosing high.mp4 --parts 3
    said_once "switching to software decoding"
    said cuCtxCreate
    said_once "decoded in software"
    unsaid "decoded with NVDEC"
    same_bytes qa/high.json
    exits 2 choosing high.mp4 --decoder nvdec --out other
    said cuCtxCreate
    has_parts 0 other
}

@test "gpu: without nvdec the plan is that for software" {
    long_ladder
    without_nvdec
    exits 0 choosing high.mp4 --model none --feature psnr --decoder software --out software
    mv said expected
    exits 0 choosing high.mp4 --model none --feature psnr
    said "$(grep 'at a time, decoded in software' expected)"
    diff <(jq .vmafx_part.begin software/parts/*.json) <(jq .vmafx_part.begin qa/parts/*.json)
}

@test "gpu: nvdec keeps the inputs that it takes" {
    ladder
    # NVDEC decodes H.264 only from a width of 48 on.
    encode tiny.mp4 crf=25:keyint=24 scale=32:24
    one_pass '' -i tiny.mp4 -i source.mp4
    with_gpu 'echo "$*" >arguments; DECODED=5'
    exits 0 choosing high.mp4 tiny.mp4 --parts 2
    said_once "switching to software decoding for tiny.mp4, because NVDEC does not start"
    said_once "decoded with NVDEC"
    [ "$(grep -o -- '-hwaccel cuda' arguments | wc -l)" = 2 ] || fail "$(cat arguments)"
    same_bytes qa/tiny.json
}

@test "gpu: nvdec that does not start for a later part" {
    [ -z "${GPU:-}" ] || skip "is for the false GPU"
    ladder
    one_pass '' -i high.mp4 -i source.mp4
    with_gpu '[ $run != 2 ] || DECODED=0'
    exits 0 choosing high.mp4 --parts 3 --jobs 1
    said_once "decoded with NVDEC"
    said_once "because NVDEC does not start"
    ran 4
    same_bytes qa/high.json
}

# slow_ladder [VARIABLE=VALUE...]: the filter scores two renditions for long enough to try the GPU.
slow_ladder() {
    exits 0 env "$@" "$FFMPEG" -nostdin -v warning -f null - -lavfi \
        'testsrc2=s=160x96:r=100,trim=end_frame=80,realtime,split=3,vmafx=renditions=a|b:log_path={rendition}.json'
    holds b.json '.vmafx.backend == "cpu"'
}

@test "gpu: the filter says once why it stays on the cpu" {
    without_kernels
    slow_ladder
    said_once "staying on the CPU: cannot use CUDA: "
    grep -q 'the kernels do not load on\|built without nvcc' said
    slow_ladder CUDA_VISIBLE_DEVICES= cuInit=100 # CUDA_ERROR_NO_DEVICE
    unsaid "staying on the CPU"
}

@test "gpu: the command says once why it stays on the cpu" {
    ladder
    one_pass '' -i high.mp4 -i source.mp4
    without_kernels
    # The filter tries the GPU at once for CUDA frames, but for software frames only in a slow part.
    with_gpu '[ -n "${GPU:-}" ] || set -- -readrate 2 "$@"'
    exits 0 choosing high.mp4 low.mp4 --parts 2
    said_once "vmafx: staying on the CPU: cannot use CUDA: "
    holds qa/high.json '.vmafx.backend == "cpu"'
    same_bytes qa/high.json
}

@test "gpu: a driver that does not start" {
    ladder
    build_false_gpu
    FALSE_GPU=$PWD/driver/libcuda.so.1
    echo '[{"name": "a", "reference": "source.mp4", "renditions": ["high.mp4"]},
           {"name": "b", "reference": "source.mp4", "renditions": ["low.mp4"]}]' >titles.json
    exits 0 env LD_PRELOAD="$FALSE_GPU" cuInit=803 "$VMAFX" score --ffmpeg "$FFMPEG" --manifest titles.json --out qa
    said_once "staying on the CPU: cuInit failed"
    cuInit=100 exits 0 choosing high.mp4
    unsaid "staying on the CPU"
}

# decoded_by nvdec|software FILE [FLAG...]
decoded_by() {
    local arguments decoder=software
    rm -f arguments
    exits 0 choosing "$2" --parts 1 "${@:3}"
    unsaid "switching to software decoding"
    arguments=$(cat arguments)
    [[ ! $arguments =~ "-hwaccel_output_format cuda "("-export_side_data film_grain ")?"-i file:"[^\ ]*"$2 " ]] || decoder=nvdec
    [ "$decoder" = "$1" ] || fail "$2 is decoded by $decoder, not by $1"
}

@test "gpu: what goes to nvdec" {
    ladder
    take hevc-10-bits.mkv hevc
    take vp8.webm vp8
    take vp9-hidden-frames.webm vp9
    encode deep.mp4 crf=25 format=yuv420p10le
    encode chroma.mp4 crf=25 format=yuv422p
    ffmpeg -i high.mp4 -c:v mpeg2video old.ts
    ffmpeg -display_rotation 180 -i high.mp4 -c copy turned.mp4
    with_gpu 'echo "$*" >arguments'
    for file in high.mp4 hevc-10-bits.mkv vp8.webm vp9-hidden-frames.webm; do
        decoded_by nvdec $file
    done
    for file in deep.mp4 chroma.mp4 old.ts turned.mp4; do
        decoded_by software $file
    done
}

@test "gpu: a rotation is never lost" {
    ladder
    ffmpeg -display_rotation 90 -i source.mp4 -c copy tagged.mp4
    ffmpeg -i tagged.mp4 -c:v libx264 -preset veryfast -g 20 upright.mp4
    with_gpu ''
    one_pass '' -i upright.mp4 -i tagged.mp4
    mv tagged.mp4 source.mp4
    exits 0 choosing upright.mp4 --parts 2
    said "decoded with NVDEC"
    holds qa/upright.json '.pooled_metrics.vmaf.mean > 80'
    same_bytes qa/upright.json

    cp "$BATS_SUITE_TMPDIR/source.mp4" .
    exits 0 choosing upright.mp4 --parts 2 --align auto
    said "decoded with NVDEC"
    unsaid "switching to software decoding"
    holds qa/upright.json '.vmafx.adjustments[0].code == "rotation"'
    diff <(jq .frames one.json) <(jq .frames qa/upright.json)
}

@test "gpu: film grain is decoded in software" {
    ladder
    grainy h264-film-grain.mp4
    with_gpu 'echo "$*" >arguments'
    one_pass '' -i h264-film-grain.mp4 -i source.mp4
    decoded_by software h264-film-grain.mp4
    same_bytes qa/h264-film-grain.json

    one_pass '' -export_side_data film_grain -i h264-film-grain.mp4 -i source.mp4
    decoded_by nvdec h264-film-grain.mp4 --film-grain off
    [ -z "${GPU:-}" ] || same_bytes qa/h264-film-grain.json
}

@test "gpu: film grain that begins later" {
    [ -n "${GPU:-}" ] || skip "needs a GPU"
    ladder
    grainy h264-late-film-grain.mp4 60
    one_pass '' -i h264-late-film-grain.mp4 -i source.mp4
    exits 0 choosing h264-late-film-grain.mp4 --parts 3
    said "switching to software decoding, because a part failed with NVDEC: it leaves out the film grain"
    same_bytes qa/h264-late-film-grain.json
}

# across_the_splice X264-PARAMETERS X264-PARAMETERS [MESSAGE]
across_the_splice() {
    splice 30 "$1" "$2"
    one_pass '' -reinit_filter 0 -i joined.ts -i source.mp4
    for parts in 1 3; do
        rm -rf qa
        exits 0 choosing joined.ts --parts $parts
        holds qa/joined.json '.frames[-1].frameNum == 119'
        same_bytes qa/joined.json
        [ $# = 2 ] || said "$3"
    done
}

@test "gpu: new stream parameters" {
    ladder
    if [ -n "${GPU:-}" ]; then with_gpu ''; else with_gpu "case \$* in *-hwaccel*) $REBUILDS ;; esac"; fi
    across_the_splice colormatrix=bt709 colormatrix=smpte170m "switching to software decoding"
    across_the_splice ref=1:cabac=0:8x8dct=0 ref=6
}

@test "gpu: a long title is spread over the engines" {
    long_ladder
    one_pass '' -i high.mp4 -i source.mp4
    with_gpu ''
    exits 0 choosing high.mp4
    said "at a time, decoded with NVDEC"
    [ "$(count_parts)" -gt 1 ]
    ran "$(count_parts)"
    same_bytes qa/high.json
}

# On one core no worker is kept for software. The worst moment lies far from the only keyframe.
@test "gpu: nvdec decodes the way to a distant picture" {
    [ -n "${GPU:-}" ] || skip "needs a GPU"
    local x264=(-c:v libx264 -preset ultrafast -g 1000)
    ffmpeg -f lavfi -i testsrc2=s=1920x1080:d=5 "${x264[@]}" source.mp4
    ffmpeg -i source.mp4 -vf "avgblur=4:enable='between(n,100,110)'" "${x264[@]}" blurred.mp4
    with_gpu 'echo "$*" >>arguments'
    set -- "$VMAFX" score --ffmpeg "$WRAPPER" --reference source.mp4 blurred.mp4 --out qa --parts 1
    exits 0 "$@" --no-pictures
    rm arguments
    exits 0 taskset -c 0 "$@"
    has arguments -hwaccel
    has qa/report.html data:image/jpeg
    lacks qa/report.html 'class="excuse"'
}
