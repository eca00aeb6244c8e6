# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Helpers for the scripts in cases/, which run-case starts with `sh -eu` in an empty folder.

# A graph that makes the pair of the case drawn-blur: [d] is distorted, and [r] is the reference.
# shellcheck disable=SC2034 # for the cases
BLURRED='testsrc2=s=640x360:r=25,format=yuv420p,trim=end_frame=5,split[a][r];[a]avgblur=2[d]'

skip() {
    echo "$*" >&2
    exit 77
}

# Fails the case. The file tells run-case so even from a pipeline or a $(...), whose status is lost.
fail() {
    echo "$*" | tee -a "$FAILURES" >&2
    exit 1
}

# Saves FFmpeg's messages in the file "console". A crash fails the case, even where an error is expected.
ffmpeg() {
    "$FFMPEG" -nostdin -hide_banner -nostats -y -loglevel level+info "$@" 2>console.raw &&
        status=0 || status=$?
    sed 's/\[info\] //; s/\r$//' console.raw >console
    case $status in 13[0-9]) fail "ffmpeg was killed by signal $((status - 128))" ;; esac
    if grep -q 'ERROR: AddressSanitizer\|: runtime error: ' console; then
        fail "$(cat console)"
    fi
    return "$status"
}

own_lines() {
    sed -n 's/^\[Parsed_\(vmafx\|libvmaf\)[^]]*\] //p' console
}

TABLE=' worst frame$\|  [0-9:]*\.[0-9][0-9][0-9]$'

# Prints the filter's lines on the console, except the summary table and the line that names the backend.
messages() {
    own_lines | grep -v '^\(.*: \)\?scoring ' | grep -v "$TABLE" || true
}

table() {
    own_lines | grep "$TABLE"
}

# Prints the filter's warnings and errors.
complaints() {
    messages | grep '^\[' || true
}

# make_clip FILE FRAMES RATE [FILTERS [OPTION...]]: writes the same pictures at any rate, by default
# losslessly.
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

# query FILTER LOG [JQ-OPTION...]: runs jq on a JSON log. No output is a failure, as is an unreadable log.
query() (
    filter=$1 json=$2
    shift 2
    if ! answer=$(jq -r "$@" "$filter" <"$json") || [ -z "$answer" ]; then
        fail "cannot read $json with: $filter"
    fi
    printf '%s\n' "$answer"
)

# query_digits FILTER LOG [JQ-OPTION...]: as `query`, but the jq function `logged` gives a value as the log
# spells it. jq 1.6 would reformat numbers, so they reach it as strings that begin with "#".
query_digits() (
    filter="def logged: if type == \"string\" and startswith(\"#\") then .[1:] else tojson end; $1"
    quoted=$(mktemp "${FAILURES%/*}/${2##*/}.XXXXXX")
    sed -E 's/([^\\]": )(-?[0-9][0-9.]*)/\1"#\2"/g' "$2" >"$quoted" || fail "cannot read $2"
    shift 2
    query "$filter" "$quoted" "$@"
)

# tabulate LOG: prints the frame numbers, and then a line for each metric: its values, its minimum, its
# maximum, its mean and its harmonic mean.
# shellcheck disable=SC2016 # jq's variable
tabulate() {
    query_digits '
        ["frames", (.frames[].frameNum | logged)],
        ((.frames | map(.metrics) | add | keys_unsorted[]) as $name | [
            $name,
            (.frames[].metrics | select(has($name))[$name] | logged),
            (.pooled_metrics[$name] // empty | "|", (.min, .max, .mean, .harmonic_mean | logged))
        ]) | join(" ")' "$1"
}

# values KEY LOG: prints the key and all of its values on one line.
# shellcheck disable=SC2016 # jq's variable
values() {
    query_digits '[.. | objects | select(has($key))[$key] | scalars | logged] |
        select(length > 0) | [$key] + . | join(" ")' "$2" --arg key "$1"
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
# A PIX_FMT of "host" stands for formats that can be fed only as they are, and in host memory.
score() {
    pix_fmt=$1 graph=$2 options=$3 feed=null backend=cuda hardware=''
    shift 3
    case $FRAMES:$pix_fmt in
    software:*) backend=cpu ;;
    upload:*) ;;
    *:host) skip "not for FRAMES=$FRAMES" ;;
    semi:*) backend=cpu feed=format=$(semi_planar "$pix_fmt") ;;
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
    [ "$(query .vmafx.backend log.json)" = "$backend" ] || fail "the backend was not $backend"
    tabulate log.json
}

# clip_values: prints the aggregates of log.json with four decimals, as FFmpeg's xpsnr filter does.
clip_values() {
    query '.aggregate_metrics[]' log.json | awk '{ line = line sprintf(" %.4f", $1) } END { print "clip" line }'
}

# same TITLE EXPECTED-LOG LOG: prints whether the two have the same scores, to the last digit. It then
# removes LOG, so that a later run that writes no log cannot pass with this one.
same() {
    [ "$2" != "$3" ] || fail "$2 is compared with itself"
    tabulate "$2" >first
    tabulate "$3" >second
    if [ "$(wc -l <first)" -lt 2 ] || [ "$(wc -l <second)" -lt 2 ]; then
        fail "$2 or $3 has no scores"
    fi
    rm "$3"
    if cmp -s first second; then
        echo "$1: same scores"
    else
        echo "$1: other scores"
    fi
}

# scene FRAMES [WIDTH HEIGHT]: prints a graph that draws a moving picture with texture everywhere.
scene() {
    size=${2:-320}x${3:-180}
    echo "color=gray:s=$size:r=25,format=yuv420p,noise=alls=100:all_seed=1,gblur=sigma=1.5[texture];"
    echo "testsrc2=s=$size:r=25,format=yuv420p,lutyuv=y=val*0.6+50:u=val*0.4+77:v=val*0.4+77[shapes];"
    echo "[shapes][texture]blend=all_mode=grainmerge,trim=end_frame=$1"
}

# findings: prints what log.json says of the inputs, in the words for frames in host memory.
findings() {
    query '.vmafx | [
        ([.warning_codes, .warnings] | transpose[] | "warning \(.[0]): \(.[1])"),
        (.adjustments[] | "adjustment \(.code): \(.text)"), (.choices[] | select(.code != "frames") | "choice \(.code): \(.text)")
    ] | .[0] //= "nothing to say" | "  " + .[]' log.json |
        sed 's/decode in software and //; s/download the frames and //; s/ (FFmpeg ignores[^)]*)//'
}

# refused GRAPH [OPTION...]: runs a graph that must fail, and prints the filter's messages.
refused() {
    graph=$1
    shift
    if ffmpeg "$@" -filter_complex "$graph" -f null -; then
        fail "ffmpeg did not refuse $graph"
    fi
    messages
}

need_model() {
    ffmpeg -lavfi vmafx=model=list -f null - || true
    grep -q " $1 " console || skip "needs the model $1"
}

need_x264() {
    "$FFMPEG" -hide_banner -encoders | grep -q libx264 || skip "needs x264"
}

# WINE=1 says that ffmpeg is that for Windows, which lacks POSIX's signals, devices and free choice of names.
need_posix() {
    [ -z "${WINE:-}" ] || skip "needs a POSIX system"
}

need_gpu() {
    "${HELPERS%/*}/has-gpu" || skip "needs a GPU"
}
