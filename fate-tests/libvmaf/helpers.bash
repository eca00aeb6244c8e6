# shellcheck shell=bash
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# For the tests of libvmaf and the vmaf command. PREFIX is where they are installed, by default the folder
# above FFMPEG's.

load "${BASH_SOURCE[0]%/*}/../common"

PREFIX=$(realpath -ms "${PREFIX:-${FFMPEG%/*}/..}")
# shellcheck disable=SC2034 # for the tests
VMAF=$PREFIX/bin/vmaf LIBRARY=$PREFIX/lib/vmafx

# The pair of the FATE case drawn-blur, whose reference file holds libvmaf's scores.
# shellcheck disable=SC2034 # for the tests
BLURRED='testsrc2=s=640x360:r=25,format=yuv420p,trim=end_frame=5,split[a][r];[a]avgblur=2[d]'

ffmpeg() {
    "$FFMPEG" -nostdin -v error -y "$@"
}

# make_pair SIZE FRAMES FORMAT [EXTENSION]: writes ref.y4m and a blurred dis.y4m.
make_pair() {
    ffmpeg -lavfi "testsrc2=s=400x240:r=25,trim=end_frame=$2,scale=$1,format=$3,split[a][r];[a]gblur=1,format=$3[d]" \
        -map '[d]' -strict -1 "dis.${4:-y4m}" -map '[r]' -strict -1 "ref.${4:-y4m}"
}

# has_scores_of_libvmaf LOG: the JSON log is that of the BLURRED pair, with psnr and the default model.
has_scores_of_libvmaf() {
    # shellcheck disable=SC2016 # jq's variables
    holds "$1" '. as $log | $expected | split("\n") | map(split(" "))
        | map(select(length == 11 and .[0] != "float_ssim")) | length == 16 and all(
            .[0] as $name | [.[1:6][], .[7:][] | tonumber] as $want
            | [$log.frames[].metrics[$name], ($log.pooled_metrics[$name] | .min, .max, .mean, .harmonic_mean)]
            | length == 9 and ([., $want] | transpose | all(.[0] - .[1] | fabs <= 5.1e-7)))' \
        --rawfile expected "$TOP/fate-tests/ref/drawn-blur"
}

# same_scores LOG LOG: the second JSON log has the first one's frames, with all of its metrics.
same_scores() {
    # shellcheck disable=SC2016 # jq's variables
    holds "$1" '(.frames | length > 0 and length == ($other[0].frames | length)) and
        ([.frames, $other[0].frames] | transpose | all(.[0].frameNum == .[1].frameNum and
            .[1].metrics + .[0].metrics == .[1].metrics))' --slurpfile other "$2"
}

# compile SOURCE PROGRAM [OPTION...]: links with the shared library.
compile() {
    cc -std=c11 -O1 -Wall -Wextra -Werror "$1" -o "$2" "${@:3}" \
        -I"$PREFIX/include/vmafx/libvmaf" -L"$LIBRARY" -Wl,-rpath,"$LIBRARY" -lvmaf
}
