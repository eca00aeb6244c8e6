#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# WINDOWS_BUILD is the folder in which the engine was built for Windows.

load ../../fate-tests/common

# A crash from this depends on where the stack happens to lie, so running the code proves little.
@test "no AVX vector is moved to or from the stack as if that were aligned" {
    x86_64-w64-mingw32-objdump -d "$WINDOWS_BUILD/host/libvmaf/libvmaf.dll" | grep '%[yz]mm' | grep '(%r[sb]p)' >spills
    has spills vmovu
    lacks spills vmova
    lacks spills vmovdqa
}

@test "the library exports what it does on Linux" {
    x86_64-w64-mingw32-objdump -p "$WINDOWS_BUILD/host/libvmaf/libvmaf.dll" |
        sed -n 's/^\t\[ *[0-9]*\] \([a-zA-Z_][^ ]*\)$/\1/p' | sort >windows
    nm -D --defined-only --format=just-symbols "$TOP/build/lib/vmafx/libvmaf.so" | sort | diff - windows
}

@test "the vmaf command writes the bytes that it does on Linux, under any name" {
    "$FFMPEG" -v error -lavfi 'testsrc2=s=640x360:d=2,format=yuv420p,split[a][r];[a]noise=alls=9:allf=t[d]' \
        -map '[d]' "Zoë's 映画.y4m" -map '[r]' ref.y4m
    set -- -q -r ref.y4m -d "Zoë's 映画.y4m" --aom_ctc v6.0 --csv -o
    exits 0 "$TOP/build/bin/vmaf" "$@" linux.csv
    exits 0 "$WINDOWS_BUILD/host/libvmaf/vmaf" "$@" '.\résultat.csv'
    cmp linux.csv résultat.csv
}
