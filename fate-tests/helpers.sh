# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# What the cases are written with. Each runs in an empty folder.

# The pair of the case drawn-blur, as [d] and [r].
# shellcheck disable=SC2034 # for the cases
BLURRED='testsrc2=s=640x360:r=25,format=yuv420p,trim=end_frame=5,split[a][r];[a]avgblur=2[d]'

skip() {
    echo "$*" >&2
    exit 77
}

# FFmpeg's messages go to the file "console".
ffmpeg() {
    "$FFMPEG" -nostdin -hide_banner -nostats -y -loglevel level+info "$@" 2>console.raw &&
        status=0 || status=$?
    sed 's/\[info\] //' console.raw >console
    return "$status"
}

own_lines() {
    sed -n 's/^\[Parsed_\(vmafx\|libvmaf\)[^]]*\] //p' console
}

TABLE=' worst frame$\|  [0-9:]*\.[0-9][0-9][0-9]$'

# The filter's lines on the console, without the table and what differs from machine to machine.
messages() {
    own_lines | grep -v '^\(.*: \)\?scoring ' | grep -v "$TABLE" || true
}

table() {
    own_lines | grep "$TABLE"
}

# Those of them that are warnings or errors.
complaints() {
    messages | grep '^\[' || true
}

# make_clip FILE FRAMES RATE [FILTERS [OPTION...]]: the same pictures at any rate, without loss.
make_clip() {
    file=$1 length=$2 rate=$3 filters=${4:-null}
    shift $(($# < 4 ? 3 : 4))
    case $file in *.mkv | *.nut | *.mov) set -- -c:v ffv1 "$@" ;; esac
    ffmpeg -lavfi "testsrc2=s=${SIZE:-160x90}:r=25,format=yuv420p,trim=end_frame=$length,settb=1/($rate),setpts=N,fps=$rate,$filters" \
        -fps_mode passthrough -strict -1 "$@" "$file"
}

# measure LOG OPTIONS ARGUMENT...: scores the inputs that the arguments name.
measure() {
    log=$1 options=$2
    shift 2
    ffmpeg "$@" -lavfi "vmafx=log_precision=12:log_path=$log${options:+:$options}" -f null -
}

# Prints a JSON log as one line per metric: its values, then its minimum, maximum and two means.
tabulate() {
    tr -d '":,' <"$1" | awk '
        /^  [a-z]/ { section = $1 }
        section == "frames" && $1 == "frameNum" { frames = frames " " $2 }
        section == "frames" && /^        [^ ]/ {
            if (!($1 in row))
                names[++count] = $1
            row[$1] = row[$1] " " $2
        }
        section == "pooled_metrics" && $2 == "{" && /^    / { name = $1; row[name] = row[name] " |" }
        section == "pooled_metrics" && $1 ~ /^(min|max|mean|harmonic_mean)$/ {
            row[name] = row[name] " " $2
        }
        END {
            print "frames" frames
            for (i = 1; i <= count; i++)
                print names[i] row[names[i]]
        }'
}

# values KEY LOG: every value of a key in a JSON log, on one line.
values() {
    sed -n "s/^ *\"$1\": \([^{]*[^{,]\),\{0,1\}\$/\1/p" "$2" | tr '\n' ' ' | sed "s/^/$1 /; s/ \$//"
    echo
}

semi_planar() {
    case $1 in
    yuv420p) echo nv12 ;;
    yuv420p10le) echo p010le ;;
    yuv422p10le) echo p210le ;;
    *) echo "$1" ;;
    esac
}

# score PIX_FMT GRAPH OPTIONS [CLIP...]: tabulates the scores of [d] against [r], fed as $FRAMES says.
score() {
    pix_fmt=$1 graph=$2 options=$3 feed=null backend=cuda hardware=''
    shift 3
    case $FRAMES:$pix_fmt in
    software:*) backend=cpu ;;
    semi:*) backend=cpu feed=format=$(semi_planar "$pix_fmt") ;;
    upload:*) ;;
    nvdec:*)
        # With one clip, a software filter makes the distorted pictures.
        case ${1:-}/${2:-} in *.mp4/*.mp4) ;; *) skip "not for NVDEC" ;; esac
        hardware='-hwaccel cuda -hwaccel_device gpu -hwaccel_output_format cuda'
        ;;
    *:yuv444p12le) skip "FFmpeg has no CUDA frames in $pix_fmt" ;;
    cuda:yuv420p10le | download:yuv420p10le | cuda-semi:*)
        feed=format=$(semi_planar "$pix_fmt"),hwupload
        ;;
    *:yuv422p10le) feed=format=p210le,hwupload ;;
    cuda:* | download:*) feed=format=$pix_fmt,hwupload ;;
    *) echo "unknown FRAMES=$FRAMES" >&2 && exit 2 ;;
    esac
    [ "$FRAMES" != download ] || backend=cpu

    for clip; do
        [ -f "$CLIPS/$clip" ] || skip "needs $clip"
        shift
        # shellcheck disable=SC2086 # a list
        set -- "$@" $hardware -i "$CLIPS/$clip"
    done
    case $feed$hardware in *hw*) set -- -init_hw_device cuda=gpu -filter_hw_device gpu "$@" ;; esac
    ffmpeg "$@" -filter_complex "$graph;[d]${feed}[dis];[r]${feed}[ref];[dis][ref]vmafx=$options:backend=$backend:log_path=log.json:log_precision=12" \
        -an -f null -
    grep -q "\"backend\": \"$backend\"" log.json
    tabulate log.json
}

# same NAME FILE FILE: says whether two logs have the same scores, to the last of their digits.
same() {
    tabulate "$2" >first
    tabulate "$3" >second
    if [ "$(wc -l <first)" -gt 1 ] && cmp -s first second; then
        echo "$1: same scores"
    else
        echo "$1: other scores"
    fi
}

# refused GRAPH [OPTION...]: runs a graph that must fail, and prints the filter's messages.
refused() {
    graph=$1
    shift
    ! ffmpeg "$@" -filter_complex "$graph" -f null - || echo "ffmpeg did not fail"
    messages
}

need_model() {
    ffmpeg -lavfi vmafx=model=list -f null - || true
    grep -q " $1 " console || skip "needs the model $1"
}

need_x264() {
    "$FFMPEG" -hide_banner -encoders | grep -q libx264 || skip "needs x264"
}

need_gpu() {
    ffmpeg -lavfi 'color=s=64x64:d=0.04,split,vmafx=backend=cuda' -f null - || skip "needs a GPU"
}
