#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# KERNELS is the folder in which clang has left its PTX.

load ../../fate-tests/common

@test "each file assembles for Turing, and for Blackwell" {
    for file in "$KERNELS"/*/*.ptx; do
        [[ $file == *.sm_* ]] || ptxas -arch=sm_75 "$file" -o out.cubin
    done
    ptxas -arch=sm_120 "$KERNELS/vif/vif.sm_80.ptx" -o out.cubin
}

# Where clang copies a kernel's parameter or spills its registers, that takes hundreds of bytes.
@test "no kernel of VMAF keeps much in local memory on Hopper" {
    for file in vif/vif.sm_90 adm/adm motion/motion cambi/cambi; do
        ptxas -arch=sm_90 -v "$KERNELS/$file.ptx" -o out.cubin 2>&1
    done | awk '/bytes stack frame/ { print $1 }' | sort -n >frames
    [ "$(tail -n 1 frames)" -le 100 ] || fail "a kernel has a stack frame of $(tail -n 1 frames) bytes"
}

@test "VIF converts towards zero" {
    for file in "$KERNELS"/vif/*.ptx; do has "$file" cvt.rz.f32.s32; done
}

# host/backend/cuda/loader.c cuts the text at these lines.
@test "each kernel begins and ends at the start of a line" {
    for file in "$KERNELS"/*/*.ptx; do
        [ "$(head -c 2 "$file")" = // ]
        awk '/^\.visible \.entry [a-z0-9_]*\($/ { open = 1; count++ } /^}/ { open = 0 }
            /\.entry/ { all++ } /\.func/ && open { exit 1 } END { exit open || !count || count != all }' "$file"
    done
}
