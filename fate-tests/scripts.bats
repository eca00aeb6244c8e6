#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# The scripts and helpers that the other tests rely on, with mocks of the system's programs. Most of these
# tests break something, to show that the check for it can fail.
# shellcheck disable=SC2016 # the mocks' scripts

load common

# mock PROGRAM SCRIPT: puts the program first on PATH.
mock() {
    mkdir -p mocks
    printf '#!/bin/sh\n%s\n' "$2" >"mocks/$1"
    chmod +x "mocks/$1"
    PATH=$PWD/mocks:$PATH
}

# run_case STATUS SCRIPT REFERENCE: runs the script as a FATE case, which must end with that status.
run_case() {
    mkdir -p cases ref
    cp "$TOP"/fate-tests/{run-case,helpers.sh,compare.awk} .
    printf '. "$HELPERS"\n%s\n' "$2" >cases/test
    echo "$3" >ref/test
    exits "$1" ./run-case "$FFMPEG" test
}

# count STATUS TOTALS SCRIPT: runs the script with results.sh, which must end with those totals.
count() {
    exits "$1" env -u VMAFX_RESULTS top="$PWD" sh -euc '. "$TOP/scripts/results.sh"; '"$3"
    [ "$(tail -n 1 table)" = "$2" ] || fail "$(cat table)"
}

# install_packages UNKNOWN-PACKAGE PURPOSE...: runs the script on a bare system, where it must fail. The
# mock of apt-get installs a package as a file in system/, and installs none if one is unknown.
install_packages() {
    local program
    mkdir system
    for program in awk cat cut dirname env sed tr uname chmod; do
        ln -s "$(command -v $program)" system/
    done
    mock id 'echo 0'
    mock apt-get '
        case " $* " in *" update "*) exit 0 ;; *" $UNKNOWN "*) exit 100 ;; esac
        for word; do
            case $word in -* | install) ;; *) : >"system/$word" && chmod +x "system/$word" ;; esac
        done'
    exits 1 env PATH="$PWD/mocks:$PWD/system" UNKNOWN="$1" "$TOP/scripts/install-packages" "${@:2}"
}

@test "a GPU whose CUDA backend does not work fails the GPU tests" {
    # CUDA knows no device -1, so the backend cannot start even on a machine with a real GPU.
    export CUDA_VISIBLE_DEVICES=-1
    mock nvidia-smi 'echo "GPU 0: Mock (UUID: GPU-0)"'
    exits 1 "$TOP/fate-tests/run-case" "$FFMPEG" cuda-handover
    exits 1 env ONLY=checker "$TOP/scripts/test-gpu" "$FFMPEG" /bin/false
    said "these pieces failed: checker"
}

@test "without a GPU its cases are skipped, and test-gpu fails" {
    mock nvidia-smi 'echo "No devices were found"'
    exits 77 "$TOP/fate-tests/run-case" "$FFMPEG" cuda-handover
    exits 1 "$TOP/scripts/test-gpu" "$FFMPEG" /bin/true
    said "there is no GPU"
    mock nvidia-smi 'echo "GPU 0: Mock (UUID: GPU-0)"'
    exits 1 env CUDA_VISIBLE_DEVICES= "$TOP/fate-tests/has-gpu"
}

@test "a case passes only with the output of its reference" {
    run_case 0 'echo vmaf 1.000000001000' 'vmaf 1.000000000000'
    run_case 1 'echo vmaf 1.000000100000' 'vmaf 1.000000000000'
    run_case 1 'echo good; false' good
}

@test "a log that is missing, empty, cut short or stale fails a case" {
    local log='echo "{\"frames\": [{\"frameNum\": 0, \"metrics\": {\"vmaf\": 1.50}}]}" | tee a >b'
    run_case 0 "$log; values vmaf a" 'vmaf 1.50'
    run_case 0 "$log; sed -i s/1.50/1.5/ b; same logs a b" 'logs: other scores'
    for damage in 'rm b' ': >b' 'truncate -s 55 b' 'same logs a b >/dev/null'; do
        run_case 1 "$log; $damage; same logs a b" 'logs: other scores'
        run_case 1 "$log; $damage; values vmaf b | cat >/dev/null; echo done" 'done'
    done
}

@test "a graph that is not refused fails a case, as does a crash" {
    run_case 0 'refused no_such_filter | grep -c never || true' 0
    run_case 1 'refused color=d=0.04 | grep -c never || true' 0
    mock ffmpeg 'kill -SEGV $$'
    FFMPEG=$PWD/mocks/ffmpeg run_case 1 'refused color=d=0.04; echo done' 'done'
    said "killed by signal 11"
}

@test "the assertions fail on a missing or empty file" {
    : >empty
    run -1 lacks missing text
    run -1 holds missing 'true'
    run -1 holds empty 'true'
}

@test "the totals count each test once" {
    count 0 '2 passed, 0 failed, 2 skipped' 'check a true; skipped b; suite c printf "1..2\nok 1\nok 2 # skip\n"'
    count 1 '1 passed, 2 failed, 0 skipped' 'check a false; suite b sh -c "printf \"1..2\nok 1\nnot ok 2\n\"; exit 1"'
}

@test "a suite that crashes, stops early or has no test is a failure" {
    count 1 '1 passed, 1 failed, 0 skipped' 'suite a sh -c "printf \"1..1\nok 1\n\"; exit 3"'
    count 1 '1 passed, 1 failed, 0 skipped' 'suite a printf "1..2\nok 1\n"'
    count 1 '1 passed, 1 failed, 1 skipped' 'check a true; suite b echo 1..0'
    count 1 '1 passed, 1 failed, 0 skipped' 'check a true; false'
    count 1 '0 passed, 0 failed, 0 skipped' 'true'
}

@test "cmocka's groups become one suite" {
    mock unit 'printf "1..1\nok 1 - a\n# ok - group\n1..3\nok 1 - b\nnot ok 2 # SKIP c\nnot ok 3 - d\n"; exit 1'
    count 1 '2 passed, 1 failed, 1 skipped' 'suite unit "$TOP/scripts/cmocka-tap" unit'
}

@test "a package that the distribution lacks does not keep the others from being installed" {
    install_packages clang-tidy lint
    [ -x system/clang-format ]
    [ -x system/shellcheck ]
    grep -q 'please install.*: clang-tidy$' said
}

@test "on macOS the missing packages have Homebrew's names" {
    mock uname 'echo Darwin'
    install_packages install build
    said "please install these packages, with Homebrew: brew install "
    said " xz jansson libxml2 libuv zlib"
    said "dav1d is missing"
}

# build_with_driver CLANG [OPTION...]: runs a copy of scripts/build without nvcc, whose steps are mocks.
# Configure chooses that clang.
build_with_driver() {
    mkdir -p scripts build/src/ffmpeg-9.0 build/ffmpeg-9.0
    cp "$TOP"/scripts/{build,common.sh} scripts/
    echo 9.0 >build/src/ffmpeg-9.0/RELEASE
    for program in nvidia-smi autoreconf make cmp pkg-config step; do mock $program true; done
    mock install-packages 'echo "$*" >>installed'
    mock configure "echo 'CLANG = $1' >Makefile"
    cp mocks/step scripts/fetch-source
    cp mocks/step scripts/build-ffmpeg
    mv mocks/install-packages scripts/
    mv mocks/configure .
    rm -f installed Makefile
    exits 0 env NVCC=no-nvcc CUDA_HOME=/nowhere scripts/build "${@:2}"
}

@test "a machine with a driver and no nvcc gets clang, or is told at every build" {
    build_with_driver clang-19
    has installed clang
    unsaid "CPU only"
    build_with_driver ''
    said "has NVIDIA's driver, but vmafx is built for the CPU only"
    exits 0 scripts/build
    said "CPU only"
    build_with_driver '' --disable-cuda
    lacks installed clang
    unsaid "CPU only"
}

@test "the packages for the tests include no daemon" {
    install_packages none build test
    ls system >installed
    has installed bats
    lacks installed slurm
    lacks installed munge
}

# with_nvcc RELEASE STATUS [OPTION...]: runs configure's search with a mock, which compiles unless $BROKEN is set.
with_nvcc() {
    mock nvcc "case \$1 in
        --version) echo 'Cuda compilation tools, release $1, V$1.55' ;;
        --list-gpu-code) printf 'sm_%s\n' 70 75 80 86 ;;
        *) [ -z \"\${BROKEN:-}\" ] ;;
        esac"
    exits "$2" env -u NVCC -u CUDA_ARCHS CLANG="${CLANG:-false}" ./configure "${@:3}"
}

make_configure() {
    printf '%s\n' 'AC_INIT([test], [1])' "m4_include([$TOP/kernels/cuda/compiler.m4])" VMAFX_FIND_CUDA_COMPILER \
        'echo "${NVCC:+$GENCODE}$CLANG" >chosen' >configure.ac
    autoconf
}

@test "clang compiles the kernels where nvcc cannot, or when asked" {
    make_configure
    mock new-clang true
    export CLANG=new-clang
    with_nvcc 12.0 0
    lacks chosen clang
    with_nvcc 12.0 0 --enable-cuda=clang
    [ "$(cat chosen)" = new-clang ]
    with_nvcc 11.6 0
    [ "$(cat chosen)" = new-clang ]
    unsaid "CPU only"
    with_nvcc 11.6 1 --enable-cuda=nvcc
    with_nvcc 12.0 0 --disable-cuda
    [ -z "$(cat chosen)" ]
    CLANG=false with_nvcc 12.0 1 --enable-cuda=clang
    said "no clang from release 19 on"
}

@test "an nvcc that cannot compile the kernels gives a build for the CPU, and the reason" {
    make_configure
    for release in 9.2 10.1 11.6; do
        with_nvcc $release 0
        said "for the CPU only, without the CUDA kernels, because $PWD/mocks/nvcc is release $release, and they need 11.7"
        lacks chosen sm_
    done
    with_nvcc 11.6 1 --enable-cuda
    said "they need 11.7 or later"
    for release in 11.7 12.0; do
        with_nvcc $release 0 --enable-cuda
        has chosen "code=compute_75 -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=sm_80"
    done
    with_nvcc 12.0 0 CUDA_ARCHS=120
    said "compiles for none of the GPUs"
    BROKEN=1 with_nvcc 12.0 0
    said "nvcc does not work"
    lacks chosen sm_
}

# apt_source FOLDER LABEL SUITE: makes an archive whose FFmpeg 9.0.99 holds the label, and adds it to apt's sources.
apt_source() {
    local name=ffmpeg_9.0.99.orig.tar.xz pool=$1/pool/main/f/ffmpeg suite=$1/dists/$3
    mkdir -p "$pool" "$suite/main/source" ffmpeg
    echo "$2" >ffmpeg/origin
    tar -cJf "$pool/$name" ffmpeg
    listed() { echo " $(sha256sum <"$1/$2" | cut -d' ' -f1) $(wc -c <"$1/$2") $2"; }
    printf '%s\n' 'Package: ffmpeg' 'Version: 9.0.99' 'Checksums-Sha256:' "$(listed "$pool" $name)" \
        >"$suite/main/source/Sources"
    printf '%s\n' "Label: $2" "Suite: $3" 'SHA256:' "$(listed "$suite" main/source/Sources)" >"$suite/InRelease"
    echo "deb copy:$PWD/$1 $3 main" >>apt/sources.list
}

@test "the fallback for downloads finds Debian among apt's sources" {
    command -v apt-get >/dev/null || skip "needs apt"
    mock curl 'exit 7'
    mkdir apt
    export APT_CONFIG=$PWD/apt/config
    printf '%s\n' "Dir::Etc \"$PWD/apt\";" "APT::Sandbox::User \"$(id -un)\";" \
        'Acquire::AllowInsecureRepositories "true";' >"$APT_CONFIG"
    printf '%s\n' "deb copy:$PWD/cuda /" "deb copy:$PWD/gone trixie main" >apt/sources.list
    apt_source vendor 'NVIDIA CUDA' trixie
    apt_source fixes Debian-Security trixie
    exits 1 "$TOP/scripts/fetch-source" 9.0 tree
    said "apt has no Debian mirror"
    apt_source security-team-mirror Debian trixie
    exits 0 "$TOP/scripts/fetch-source" 9.0 tree
    [ "$(cat tree/origin)" = Debian ]
}

@test "CI lists every stage when it is given an unknown one" {
    exits 1 "$TOP/.ci/run" no-such-stage
    for stage in "$TOP"/.ci/stages/*; do
        said "  ${stage##*/} "
    done
}
