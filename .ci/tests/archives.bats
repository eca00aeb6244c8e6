#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# LINUX and WINDOWS are the unpacked archives. The second has a script beside each program, for Wine.

load ../../fate-tests/command/helpers

FEATURES='psnr|ssim|ms_ssim|psnr_hvs|ciede|ssimulacra2|xpsnr'

# names ARCHIVE KIND: prints what that ffmpeg has of the kind, such as decoders.
names() {
    "$1/bin/ffmpeg" -v error "-$2" | tr -d '\r' | awk '{ print NF == 1 ? $1 : $2 }' | sort -u
}

@test "each archive has its checksum" {
    cd "$TOP/build/dist"
    sha256sum --check vmafx-*-linux-x86_64.tar.xz.sha256 vmafx-*-windows-x86_64.zip.sha256
}

@test "Linux needs nothing but glibc 2.28" {
    for file in "$LINUX"/bin/* "$LINUX/lib/vmafx/libvmaf.so.3"; do objdump -p "$file"; done >headers
    awk '$1 == "NEEDED" { print $2 }' headers | sort -u >needed
    has needed libc.so.6
    run -1 grep -Ev '^(lib(c|m|mvec|dl|rt|pthread|util)|ld-linux-x86-64)\.so\.[0-9]$' needed
    run -1 grep -E '^ *R(UN)?PATH|GLIBC_[A-Z]' headers
    [ "$({ grep -o 'GLIBC_[0-9.]*' headers && echo GLIBC_2.28; } | sort -V | tail -n 1)" = GLIBC_2.28 ]
}

@test "Windows needs nothing but its own libraries" {
    x86_64-w64-mingw32-objdump -p "$WINDOWS"/bin/*.{exe,dll} | awk '/DLL Name/ { print tolower($3) }' >needed
    has needed kernel32.dll
    run -1 grep -E '^(lib|zlib|nv)' needed
}

@test "both have all that quickstart's ffmpeg has, NVENC, and nothing nonfree" {
    for archive in "$LINUX" "$WINDOWS"; do
        for kind in decoders demuxers filters hwaccels; do
            comm -23 <(names "$TOP/build" $kind) <(names "$archive" $kind) | diff /dev/null -
        done
        names "$archive" encoders >listing
        for codec in h264 hevc av1; do has listing ${codec}_nvenc; done
        exits 0 "$archive/bin/ffmpeg" -L
        has table "GNU General Public License"
        lacks said nonfree
        grep -qaF '.entry vif_8bit(' "$archive"/bin/ffmpeg*
    done
}

@test "both encode with x264, x265 and SVT-AV1, at 8 and 10 bits" {
    ffmpeg -lavfi "$(FRAMES=10 drawing)" source.y4m
    for archive in "$LINUX" "$WINDOWS"; do
        for codec in libx264 libx265 libsvtav1; do
            for format in yuv420p yuv420p10le; do
                exits 0 "$archive/bin/ffmpeg" -y -i source.y4m -f lavfi -i sine=d=0.4 -c:a libopus \
                    -c:v $codec -pix_fmt $format -crf 20 encode.mkv
                exits 0 "$archive/bin/ffmpeg" -i encode.mkv -i source.y4m -lavfi vmafx=log_path=log.json -f null -
                said "$format against"
                holds log.json '.pooled_metrics.vmaf.mean > 85'
            done
        done
    done
}

@test "both hold a licence and the source for each part" {
    for archive in "$LINUX" "$WINDOWS"; do
        for folder in "$archive"/licences/*/; do
            [ -n "$(find "$folder" -type f -size +0)" ] || fail "$folder is empty"
        done
        # The compiler's libraries have a licence, and need no source.
        [ "$(find "$archive/licences" -mindepth 1 -maxdepth 1 -type d ! -name compiler | wc -l)" = \
            "$(find "$archive/source/tarballs" -type f | wc -l)" ]
        tar -tf "$archive"/source/vmafx-*.tar.gz >listing
        has listing scripts/packaging/build-libraries
        cmp "$TOP/doc/filter.md" "$archive/doc/filter.md"
    done
}

@test "a program links with the Linux library, wherever that lies" {
    cp -R "$LINUX" moved
    echo '#include <libvmaf.h>
        #include <stdio.h>
        int main(void) { return puts(vmaf_version()) < 0; }' >client.c
    # shellcheck disable=SC2046 # a list
    cc client.c $(PKG_CONFIG_PATH=moved/lib/vmafx/pkgconfig pkg-config --cflags --libs libvmaf) -o client
    LD_LIBRARY_PATH=moved/lib/vmafx exits 0 ./client
    has table vmafx
    x86_64-w64-mingw32-gcc-posix client.c -I"$WINDOWS/include/vmafx/libvmaf" -L"$WINDOWS/lib/vmafx" -lvmaf -o client.exe
    "$TOP/fate-tests/windows/wrap" client.exe
    WINEPATH=$WINDOWS/bin exits 0 ./client
    has table vmafx
}

# Debian's mirrors have no release with glibc 2.28 itself, so the compiler's copy of that goes on top.
@test "a ladder is scored in a bare root, and with glibc 2.28" {
    [ "$(id -u)" = 0 ] || skip "needs root"
    ladder
    /usr/sbin/debootstrap --variant=minbase bookworm root >debootstrap.log
    mkdir "root/any folder" root/old
    cp -R "$LINUX/bin" ./*.mp4 "root/any folder"
    set -- score --reference "/any folder/source.mp4" "/any folder"/{high,low}.mp4 --parts 2 --log-precision 17 --out
    TMPDIR='' exits 0 chroot root "/any folder/bin/vmafx" "$@" /qa
    cp -R "$TOP"/build/package/linux/compiler/*/sysroot/lib64/. root/old
    ln -sf /old/ld-linux-x86-64.so.2 root/lib64/
    TMPDIR='' exits 0 chroot root /old/libc.so.6
    has table "version 2.28"
    TMPDIR='' LD_LIBRARY_PATH=/old exits 0 chroot root "/any folder/bin/vmafx" "$@" /old-qa
    for name in high low; do
        one_pass '' -i $name.mp4 -i source.mp4
        same_bytes root/qa/$name.json
        same_bytes root/old-qa/$name.json
    done
}

@test "Windows gives the logs of Linux, for a ladder in parts with any names" {
    SIZE=640x360 encode source.mp4 crf=10:keyint=20
    mkdir "Zoë's 映画" "tmp é"
    SIZE=640x360 encode "Zoë's 映画/high é.mp4" crf=25:keyint=24
    SIZE=640x360 encode "Zoë's 映画/low.mp4" crf=35:keyint=17 scale=480:270
    set -- score --parts 3 --log-precision 17 --feature "$FEATURES" --model vmaf_v0.6.1 --model vmaf_v1.0.16_3d0h
    exits 0 "$LINUX/bin/vmafx" "$@" --reference source.mp4 "Zoë's 映画"/*.mp4 --out linux
    here=Z:${PWD//\//\\}
    TMPDIR="$here\\tmp é" exits 0 "$WINDOWS/bin/vmafx" "$@" --reference "$here\\source.mp4" ".\\Zoë's 映画\\*.mp4" \
        --out "$here\\résultats\\a b\\"
    has_parts 6 "résultats/a b"
    for name in "high é" low; do
        diff <(grep -v '^  "fps"' "linux/$name.json") <(grep -v '^  "fps"' "résultats/a b/$name.json")
    done
    has "résultats/a b/report.html" data:image/jpeg
    rmdir "tmp é"
    exits 0 "$WINDOWS/bin/vmafx" compare linux 'résultats\a b'
}

@test "on Windows, neither Ctrl-C nor a kill leaves a child behind" {
    SIZE=1280x720 FRAMES=50 encode short.mp4 crf=30:keyint=25
    ffmpeg -stream_loop 199 -i short.mp4 -c copy "long-$$.mp4"
    is_scoring() { pgrep -f "ffmpeg.exe.*long-$$.*:part=" >/dev/null; }
    has_ended() { ! is_scoring; }
    for signal in INT KILL; do
        env --default-signal=INT "$WINDOWS/bin/vmafx" score --reference "long-$$.mp4" "long-$$.mp4" --out qa \
            --parts 2 2>said 3>&- &
        await is_scoring
        sleep 2 # libuv ties a child to us just after it has started it
        kill -$signal $!
        wait $! && fail "the status is 0"
        sleep 2
        has_ended
        [ $signal = KILL ] || { said interrupted && no_temporary_files; }
    done
}
