#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Two tools from PyPI that were written for libvmaf run unmodified with our ffmpeg and ffprobe. The
# expected means are the ones that they give with libvmaf.

load common

setup_file() {
    local tools=$TOP/build/clients
    export PATH=${FFMPEG%/*}:$tools/bin:$PATH
    if [ ! -x "$tools/bin/easyvmaf" ] && python3 -m venv "$tools"; then
        "$tools/bin/pip" install --quiet ffmpeg-quality-metrics==3.13.0 easyvmaf==5.0.0 || true
    fi
}

make_pair() {
    [ -x "$TOP/build/clients/bin/easyvmaf" ] || skip "pip cannot install the tools"
    ffmpeg -nostdin -v error \
        -lavfi 'testsrc2=s=1920x1080:r=25,format=yuv420p,trim=end_frame=4,split[a][r];[a]avgblur=2[d]' \
        -map '[d]' -c:v ffv1 dis.mkv -map '[r]' -c:v ffv1 ref.mkv
}

@test "ffmpeg-quality-metrics gets libvmaf's means, with a feature" {
    make_pair
    exits 0 ffmpeg-quality-metrics dis.mkv ref.mkv -m vmaf psnr --vmaf-features float_ssim
    holds table '.global.vmaf.vmaf.average == 57.898'
    holds table '.global.vmaf.float_ssim.average == 0.998'
}

@test "easyvmaf gets libvmaf's means, with v0 and v1" {
    make_pair
    exits 0 easyvmaf -d dis.mkv -r ref.mkv --vmaf-version 1 0.6
    holds dis_vmaf.json '.pooled_metrics.vmaf_hd_phone.mean - 78.015663 | fabs <= 0.000001'
    holds dis_vmaf.json '.pooled_metrics.vmaf_v1_hd.mean - 67.332888 | fabs <= 0.001'
}
