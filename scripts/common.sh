# shellcheck shell=sh
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Shared by the scripts in this folder, which set $top first.

say() {
    printf '%s\n' "== $*" >&2
}

die() {
    printf '%s\n' "${0##*/}: $*" >&2
    exit 1
}

# Prints the comment at the head of the script.
usage() {
    sed -n '4,/^[^#]/s/^# \{0,1\}//p' "$0" >&2
    exit 2
}

has() {
    command -v "$1" >/dev/null 2>&1
}

# Prints the name of a clang, if there is one.
find_clang() {
    for name in clang-19 clang; do
        ! has $name || { echo $name && break; }
    done
}

count_cores() {
    echo "${JOBS:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}"
}

# logged LOG COMMAND...: keeps the output in LOG, and shows its end if the command fails.
logged() {
    log=$1
    shift
    mkdir -p "$(dirname "$log")"
    "$@" >"$log" 2>&1 && return
    tail -n 30 "$log" >&2
    die "'$1' failed; the whole output is in $log"
}

# seconds COMMAND...: prints how long it takes, and fails if it does.
seconds() {
    start=$(date +%s%N)
    "$@" >&2 || return
    awk "BEGIN { printf \"%.2f\", $(($(date +%s%N) - start)) / 1e9 }"
}

# has_checksum SHA256 FILE
has_checksum() {
    [ -f "$2" ] && [ "$(sha256sum <"$2" | cut -d' ' -f1)" = "$1" ]
}

# download URL FILE
download() {
    curl --fail --silent --location --connect-timeout 5 --speed-limit 1000 --speed-time 20 \
        --output "$2" "$1"
}

# copy_if_changed FROM TO: an unchanged file keeps its date, so make does not rebuild from it.
copy_if_changed() {
    cmp -s "$1" "$2" || { mkdir -p "$(dirname "$2")" && cp "$1" "$2"; }
}
