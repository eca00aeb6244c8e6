# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What the command chooses by itself where there is a GPU.
# shellcheck disable=SC2016 # the wrapper's scripts

choosing() {
    "$VMAFX" score --ffmpeg "${WRAPPER:-$FFMPEG}" --reference source.mp4 high.mp4 --out qa --log-precision 17 "$@"
}

test_without_a_gpu() {
    ladder
    export CUDA_VISIBLE_DEVICES=''
    exits 0 choosing
    said "decoded in software"
    exits 2 choosing --decoder nvdec --out other
    exits 2 choosing --backend cuda --out other
    has_parts 0 other
}

test_software_takes_over_from_nvdec() {
    [ -n "${GPU:-}" ] || skip "needs a GPU"
    ladder
    one_pass '' -i high.mp4 -i source.mp4
    wrap 'case $run$* in 2*-hwaccel*) echo "out of order" >&2 && exit 1 ;; esac'
    exits 0 choosing --parts 3 --jobs 1
    said "decoded with NVDEC"
    said "decoding in software from here, as a part has failed with NVDEC: out of order"
    ran 4
    has qa/high.json '"backend": "cpu+cuda"'
    same_bytes qa/high.json
}

test_a_helper_and_one_that_is_overtaken() {
    [ -n "${GPU:-}" ] && [ "$(nproc)" -ge 16 ] || skip "needs a GPU and 16 cores"
    ladder
    for name in source high; do ffmpeg -stream_loop 59 -i "$SHELF/$name.mp4" -c copy $name.mp4; done
    one_pass '' -i high.mp4 -i source.mp4
    exits 0 choosing
    said "with NVDEC and in software"
    same_bytes qa/high.json

    rm -r qa
    wrap 'case $* in *-hwaccel*) ;; *) sleep 60 && exit 1 ;; esac'
    exits 0 choosing
    ran $(($(count_parts) + 1))
    same_bytes qa/high.json
}
