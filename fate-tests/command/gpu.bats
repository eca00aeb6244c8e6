#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What the command chooses by itself where there is a GPU. Without GPU=1 it is shown a false one.
# shellcheck disable=SC2016 # the wrapper's scripts

load helpers

# Takes what concerns the GPU out of ffmpeg's arguments.
PRETENCE='unset LD_PRELOAD; drop=; for word; do shift; case $drop/$word in
    /-hwaccel* | /-init_hw_device) drop=1 ;; 1/*) drop= ;; *) set -- "$@" "$word" ;; esac; done'

# with_gpu SCRIPT: as wrap.
with_gpu() {
    if [ -n "${GPU:-}" ]; then
        wrap "$1"
        return
    fi
    command -v cc >/dev/null || skip "needs cc"
    cc -shared -fPIC -D_GNU_SOURCE -I"$TOP" -Wl,-soname,libcuda.so.1 "$HERE/false_gpu.c" -o gpu.so
    wrap "$1
$PRETENCE"
    FALSE_GPU=$PWD/gpu.so
}

# choosing RENDITION [FLAG...]
choosing() {
    LD_PRELOAD=${FALSE_GPU:-} "$VMAFX" score --ffmpeg "${WRAPPER:-$FFMPEG}" --reference source.mp4 --out qa --log-precision 17 "$@"
}

@test "gpu: without a gpu" {
    ladder
    export CUDA_VISIBLE_DEVICES=''
    exits 0 choosing high.mp4
    said "decoded in software"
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
    ladder
    for name in source high; do ffmpeg -stream_loop 9 -i "$BATS_SUITE_TMPDIR/$name.mp4" -c copy $name.mp4; done
    one_pass '' -i high.mp4 -i source.mp4
    with_gpu ''
    exits 0 choosing high.mp4
    said "at a time, decoded with NVDEC"
    [ "$(count_parts)" -gt 1 ]
    ran "$(count_parts)"
    same_bytes qa/high.json
}
