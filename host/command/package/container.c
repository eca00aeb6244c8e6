/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/package/container.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "host/system/file.h"

#define TS_PACKET   188
#define TS_SYNC     0x47
#define TS_NULL_PID 0x1fff

/* The boxes that an MP4 file or segment is made of. Some programs append other data to them. */
#define MP4_BOXES "emsg free ftyp mdat meta mfra moof moov pnot prft sidx skip styp uuid wide"

#define EBML_HEADER      0x1a45dfa3
#define MATROSKA_SEGMENT 0x18538067
#define MATROSKA_CLUSTER 0x1f43b675

#define LARGEST_SIZE (INT64_C(1) << 61) /* larger ones count as this, so that no sum overflows */

typedef enum Format { OTHER, MP4, MATROSKA, TS } Format;

/* A walk over the bytes of a file or a segment. */
typedef struct Walk {
    FILE *file;
    VxSegment range;
    bool is_segment;
    int64_t end;          /* of the range */
    int64_t stated_end;   /* what the range must reach, by its own headers */
    int64_t indexed_end;  /* what the file must reach, by its index */
    bool has_ragged_tail; /* its last bytes belong to no box or element */
    bool is_open_ended;
} Walk;

typedef struct Box {
    char type[5];
    int64_t body, end;
} Box;

/* Reads a big-endian number. Bytes past the end of the file count as 0. */
static uint64_t read_at(const Walk *walk, int64_t offset, int size)
{
    uint8_t bytes[8] = { 0 };
    uint64_t value = 0;

    if (fseeko(walk->file, offset, SEEK_SET) || !fread(bytes, 1, size, walk->file))
        return 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static int64_t read_size(const Walk *walk, int64_t offset, int size)
{
    const uint64_t value = read_at(walk, offset, size);

    return value < LARGEST_SIZE ? (int64_t)value : LARGEST_SIZE;
}

/* The box ends at its start if its size is 0, which means that it runs to the file's end. */
static Box read_box(const Walk *walk, int64_t start)
{
    const uint64_t type = read_at(walk, start + 4, 4);
    Box box = { .body = start + 8, .end = start + read_size(walk, start, 4) };

    for (int i = 0; i < 4; i++)
        box.type[i] = (char)(type >> (24 - 8 * i));
    if (box.end == start + 1) {
        box.end = start + read_size(walk, box.body, 8);
        box.body += 8;
    }
    return box;
}

static bool is_known(const Box *box)
{
    return strlen(box->type) == 4 && !strchr(box->type, ' ') && vx_is_among(box->type, MP4_BOXES);
}

/* A segment index lists the sizes of the fragments that follow it. */
static void read_index(Walk *walk, const Box *box)
{
    const int width = read_at(walk, box->body, 1) ? 8 : 4;
    const int64_t entries = box->body + 16 + 2 * width;
    const int64_t count = read_size(walk, entries - 2, 2);
    int64_t end = box->end + read_size(walk, box->body + 12 + width, width);

    for (int64_t i = 0; i < count && entries + 12 * (i + 1) <= box->end; i++)
        end += read_size(walk, entries + 12 * i, 4) & INT32_MAX;
    if (end > walk->indexed_end)
        walk->indexed_end = end;
}

static void walk_mp4(Walk *walk)
{
    bool awaits_data = walk->is_segment && !walk->range.is_header, has_fragments = false;
    int64_t at = walk->range.start;

    while (at + 8 <= walk->end) {
        const Box box = read_box(walk, at);

        if (box.end == at && !strcmp(box.type, "mdat")) {
            walk->is_open_ended = true;
            return;
        }
        if (box.end < box.body || (box.end > walk->end && !is_known(&box)))
            break;
        if (!strcmp(box.type, "sidx") && !walk->range.is_header)
            read_index(walk, &box);
        if (!strcmp(box.type, "moof"))
            awaits_data = has_fragments = true;
        awaits_data &= strcmp(box.type, "mdat") != 0;
        at = box.end;
    }
    walk->has_ragged_tail = at < walk->end;
    walk->stated_end = at;
    /* The header of a further box is missing, or only a part of it is there. */
    if (at <= walk->end && at + 8 > walk->end && (awaits_data || (has_fragments && at < walk->end)))
        walk->stated_end = at + 8;
}

/* An ID or a size has one byte, and one more for each zero bit that it begins with. */
static int measure_vint(const Walk *walk, int64_t offset)
{
    const unsigned first = (unsigned)read_at(walk, offset, 1);

    return first ? __builtin_clz(first) - 23 : 9;
}

/*
 * Elements whose size is unknown, as in a file that was streamed, are walked through. So is the
 * Segment of a header, whose clusters lie elsewhere.
 */
static void walk_matroska(Walk *walk)
{
    int64_t at = walk->range.start;

    while (at < walk->end) {
        const int id_length = measure_vint(walk, at);
        const int length = at + id_length < walk->end ? measure_vint(walk, at + id_length) : 1;
        uint64_t id, size, unknown;

        if (id_length > 4 || length > 8)
            break;
        unknown = (UINT64_C(1) << 7 * length) - 1;
        id = read_at(walk, at, id_length);
        size = read_at(walk, at + id_length, length) & unknown;
        at += id_length + length;
        if (size == unknown || (id == MATROSKA_SEGMENT && walk->range.is_header))
            continue;
        at += (int64_t)size;
        if (id == MATROSKA_SEGMENT)
            break;
    }
    walk->has_ragged_tail = at < walk->end;
    walk->stated_end = at;
}

static void walk_ts(Walk *walk)
{
    walk->stated_end = walk->end + (TS_PACKET - walk->range.size % TS_PACKET) % TS_PACKET;
    walk->has_ragged_tail = read_at(walk, walk->stated_end - TS_PACKET, 1) != TS_SYNC;
}

static Format find_format(const Walk *walk)
{
    const int64_t start = walk->range.start;
    const uint64_t id = read_at(walk, start, 4);
    const Box box = read_box(walk, start);

    if (is_known(&box))
        return MP4;
    if (id == EBML_HEADER || id == MATROSKA_CLUSTER)
        return MATROSKA;
    return walk->is_segment && id >> 24 == TS_SYNC ? TS : OTHER;
}

static int fail_truncated(int64_t size, int64_t needed, VxError *error)
{
    return vx_fail(error, "the file is truncated: it has %" PRId64 " bytes of at least %" PRId64,
                   size, needed);
}

static int check(Walk *walk, VxError *error)
{
    const Format format = find_format(walk);

    if (format == MP4)
        walk_mp4(walk);
    else if (format == MATROSKA)
        walk_matroska(walk);
    else if (format == TS)
        walk_ts(walk);
    if (ferror(walk->file))
        return vx_fail_errno(error, "cannot read it");
    if (walk->is_segment && format == OTHER)
        return vx_fail(error, "it is not MPEG-TS, MP4 or WebM");
    if (walk->stated_end > walk->end)
        return fail_truncated(walk->range.size, walk->stated_end - walk->range.start, error);
    if (walk->indexed_end > walk->range.file_size)
        return fail_truncated(walk->range.file_size, walk->indexed_end, error);
    /* After a file such bytes do no harm. After a segment they would hide the next one. */
    if (walk->is_segment && walk->has_ragged_tail)
        return vx_fail(error, "it is damaged: its last bytes are no part of the stream");
    return 0;
}

int vx_container_check_file(const char *path, bool *is_open_ended, VxError *error)
{
    Walk walk = { .file = vx_fopen(path, "r") };
    VxFileStatus status;
    int ret;

    if (!walk.file || vx_fstat(walk.file, &status)) {
        ret = vx_fail_errno(error, "cannot read it");
    } else {
        walk.end = walk.range.size = walk.range.file_size = status.size;
        ret = check(&walk, error);
    }
    if (walk.file)
        fclose(walk.file);
    *is_open_ended = walk.is_open_ended;
    return ret;
}

static Walk open_segment(const VxSegment *segment)
{
    return (Walk){ .file = vx_fopen(segment->path, "r"),
                   .range = *segment,
                   .is_segment = true,
                   .end = segment->start + segment->size };
}

int vx_container_check_segment(const VxSegment *segment, VxError *error)
{
    Walk walk = open_segment(segment);
    const int ret = walk.file ? check(&walk, error) : vx_fail_errno(error, "cannot read it");

    if (walk.file)
        fclose(walk.file);
    if (segment->size == segment->file_size)
        return vx_error_context(ret, error, "segment %s", segment->path);
    return vx_error_context(ret, error, "the segment at byte %" PRId64 " of %s", segment->start,
                            segment->path);
}

bool vx_container_ends_abruptly(const VxSegment *segment)
{
    const Walk walk = open_segment(segment);
    bool is_full = false;

    if (!walk.file)
        return false;
    if (find_format(&walk) == TS) {
        const uint64_t header = read_at(&walk, walk.end - TS_PACKET, 4);
        const bool has_adaptation_field = header & 0x20;

        /* Tables, and the frames of some muxers, are padded with 0xff in the payload instead. */
        is_full = (header >> 8 & TS_NULL_PID) != TS_NULL_PID && !has_adaptation_field &&
                  read_at(&walk, walk.end - 1, 1) != 0xff;
    }
    fclose(walk.file);
    return is_full;
}
