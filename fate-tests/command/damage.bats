#!/usr/bin/env bats
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Inputs of which a piece is missing are errors, and sound ones draw no warning.

load packages

# shorten FILE PERCENT [UNIT]: keeps that share of the file, in whole units of so many bytes.
shorten() {
    truncate -s $(($(wc -c <"$1") * $2 / 100 / ${3:-1} * ${3:-1})) "$1"
}

# offset_of FILE TYPE N: prints where the Nth box of that type begins.
offset_of() {
    echo $(($(grep -abo "$2" "$1" | sed -n "$3s/:.*//p") - 4))
}

# spoiled PACKAGE SEGMENT TEXT COMMAND...: after the command, the package must be refused.
spoiled() {
    cp "$2" kept
    "${@:4}"
    is_refused "$3" "$1"
    said "$2"
    rm -rf "$2"
    mv kept "$2"
}

make_folder_of() {
    rm "$1"
    mkdir "$1"
}

spoil_each_way() {
    echo '<html>404 Not Found</html>' >page
    spoiled "$1" "$2" "No such file" rm "$2"
    spoiled "$1" "$2" "is not a regular file" make_folder_of "$2"
    spoiled "$1" "$2" "is empty" truncate -s 0 "$2"
    spoiled "$1" "$2" "it is not MPEG-TS, MP4 or WebM" cp page "$2"
    spoiled "$1" "$2" "the file is truncated" truncate -s -100 "$2"
}

@test "damage: a segment that is missing or unreadable" {
    rungs
    hls_ladder
    spoil_each_way p/master.m3u8 p/v12.ts
    hls_ladder -hls_segment_type fmp4
    spoil_each_way p/master.m3u8 p/init_1.mp4
    dash_ladder
    spoil_each_way p/m.mpd p/chunk-stream1-00004.m4s
    hls_ladder -hls_flags single_file
    spoiled p/master.m3u8 p/v1.ts "is truncated" shorten p/v1.ts 90 188
}

@test "damage: a segment that is cut between its packets or boxes" {
    rungs
    ffmpeg -i source.mp4 -vf noise=alls=40:allf=t -c:v libx264 -preset ultrafast -g 25 -qp 10 large.mp4
    hls large.mp4 v.m3u8
    for segment in v1.ts v3.ts; do
        spoiled v.m3u8 $segment "less than the playlist states" shorten $segment 50 188
    done
    spoiled v.m3u8 v1.ts "it has no video that ffmpeg can read" truncate -s 564 v1.ts
    hls 72p.mp4 v.m3u8 -hls_segment_type fmp4
    for box in moof mdat; do
        spoiled v.m3u8 v3.m4s "the file is truncated" truncate -s "$(offset_of v3.m4s $box 1)" v3.m4s
    done
}

@test "damage: segments whose durations are rounded, and whose counters restart, are sound" {
    rungs
    hls 72p.mp4 v.m3u8
    for i in 0 1 2 3; do ffmpeg -copyts -i v$i.ts -c copy -mpegts_copyts 1 apart$i.ts; done
    sed -i 's/^v/apart/; s/EXTINF:.*/EXTINF:2,/' v.m3u8
    exits 0 quickly v.m3u8 --parts 1
    as_bare v 72p
}

# bats test_tags=every-ffmpeg
@test "damage: a file that is cut short, with small or large packets" {
    rungs
    ffmpeg -i source.mp4 -frames:v 12 -vf scale=384:288,noise=alls=40:allf=t -c:v libx264 -preset ultrafast \
        -g 3 -qp 2 large.mp4
    for input in 72p.mp4 large.mp4; do
        ffmpeg -i $input -c copy -movflags faststart front.mp4 -c copy back.mov -c copy plain.mkv \
            -c copy -movflags frag_keyframe+empty_moov fragments.mp4 -c copy -live 1 live.mkv
        for file in front.mp4 back.mov plain.mkv fragments.mp4 live.mkv; do
            shorten $file 61
            is_refused "$file: the file is truncated" $file
        done
    done
    refused "front.mp4: the file is truncated" score --ffmpeg "$FFMPEG" --reference front.mp4 72p.mp4 --out qa
    printf '%s\n' 'ffconcat version 1.0' 'file plain.mkv' >list.ffconcat
    is_refused "list.ffconcat: a file in the list is truncated" list.ffconcat
}

@test "damage: an mp4 file that is cut where no box shows it" {
    rungs
    ffmpeg -i 72p.mp4 -c copy -movflags dash+global_sidx+frag_keyframe indexed.mp4 \
        -c copy -movflags frag_keyframe+empty_moov fragments.mp4 -c copy -movflags faststart open.mp4
    truncate -s "$(offset_of indexed.mp4 moof 3)" indexed.mp4
    is_refused "indexed.mp4: the file is truncated" indexed.mp4
    truncate -s "$(offset_of fragments.mp4 mdat 3)" fragments.mp4
    is_refused "fragments.mp4: the file is truncated" fragments.mp4

    # The size 0 means that the box runs to the file's end.
    dd if=/dev/zero of=open.mp4 bs=1 count=4 seek="$(offset_of open.mp4 mdat 1)" conv=notrunc 2>/dev/null
    exits 0 quickly open.mp4
    as_bare open 72p
    truncate -s -1 open.mp4
    is_refused "open.mp4: the file is truncated after 99 frames" open.mp4
    shorten open.mp4 70
    is_refused "open.mp4: the file is truncated after" open.mp4
}

@test "damage: whole files are sound, also with bytes after their end" {
    rungs
    ffmpeg -i 72p.mp4 -c copy -movflags frag_keyframe+empty_moov fragments.mp4 -c copy plain.mkv \
        -c copy -live 1 live.mkv
    echo 'a tag that some program has appended' | tee -a 72p.mp4 >>plain.mkv
    exits 0 quickly 72p.mp4 fragments.mp4 plain.mkv live.mkv
    for label in 72p fragments plain live; do as_bare $label 72p; done
}
