/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/joining.h"

#include <inttypes.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/temporary.h"
#include "host/system/program.h"
#include "host/util/files.h"

#define SPARE_FILES 200 /* for ffmpeg's other needs, such as the logs and the GPU's driver */

/* FFmpeg's subfile protocol cannot seek further than an int can count. */
#define LONGEST_RANGE (INT64_C(1) << 30)

static void put_path(FILE *list, const char *path)
{
    fputs("file:", list);
    for (; *path; path++)
        fprintf(list, strchr("\\' \t\r\n", *path) ? "\\%c" : "%c", *path);
    fputc('\n', list);
}

/* Lists a file's bytes from first->start to `end`. Returns the number of lines. */
static int put_range(FILE *list, const VxSegment *first, int64_t end)
{
    int count = 0;

    if (!first->start && end == first->file_size) {
        put_path(list, first->path);
        return 1;
    }
    for (int64_t start = first->start; start < end; start += LONGEST_RANGE, count++) {
        fprintf(list, "subfile,,start,%" PRId64 ",end,%" PRId64 ",,:", start,
                end - start > LONGEST_RANGE ? start + LONGEST_RANGE : end);
        put_path(list, first->path);
    }
    return count;
}

/* Segments that follow each other in one file share a line. Returns the number of lines. */
static int put_segments(FILE *list, const VxVariant *variant)
{
    const VxSegment *next = variant->segments, *last = next + variant->nb_segments;
    int count = 0;

    while (next < last) {
        const VxSegment *first = next;
        int64_t end = first->start;

        for (; next < last && next->start == end && !strcmp(next->path, first->path); next++)
            end += next->size;
        count += put_range(list, first, end);
    }
    return count;
}

int64_t vx_most_open_files(void)
{
    return vx_allow_open_files(0) - SPARE_FILES;
}

/*
 * Raises the limit that ffmpeg inherits, to what a whole turn of such inputs needs. It goes no
 * higher, because sbatch passes it on to nodes that may not allow it.
 */
static int allow_open_files(const VxInput *input, VxError *error)
{
    vx_allow_open_files((int64_t)2 * VMAFX_MAX_RENDITIONS * input->nb_files + SPARE_FILES);
    if (input->nb_files <= vx_most_open_files())
        return 0;
    return vx_fail(error,
                   "%s: its %d segments must be open at once, but the system's limit is %" PRId64
                   " open files; raise it (ulimit -n) to %d or more",
                   input->source.path, input->nb_files, vx_most_open_files() + SPARE_FILES,
                   input->nb_files + SPARE_FILES);
}

int vx_join_segments(VxTitle *title, VxInput *input, VxError *error)
{
    char folder[VX_PATH_SIZE];
    const char *path;
    FILE *list;

    if (!title->lists) {
        if ((title->lists_lock = vx_make_temporary_folder(folder, error)) < 0)
            return title->lists_lock;
        title->lists = vx_strings_add(&title->strings, "%s", folder);
    }
    path = vx_strings_add(&title->strings, "%s/%d", title->lists, (int)(input - title->inputs));
    input->url = vx_strings_add(&title->strings, "concatf:file:%s", path);
    if (title->strings.failed)
        return vx_fail_memory(error);
    if (!(list = vx_fopen(path, "w")))
        return vx_fail_temporary(error);
    input->nb_files = put_segments(list, &input->variant);
    if (ferror(list) | fclose(list))
        return vx_fail_temporary(error);
    return allow_open_files(input, error);
}

void vx_joining_close(VxTitle *title)
{
    if (title->lists)
        vx_remove_locked_folder(title->lists, title->lists_lock);
    title->lists = NULL;
}
