/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <sys/stat.h>

#include "libavutil/avstring.h"
#include "libavutil/crc.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"

#include "vmafx_segment.h"

#define MAX_INSTANCES 32 /* in one graph */

/*
 * A successor comes at once. A graph that a program builds later has nothing to do with this one.
 */
#define LIFETIME (5 * AV_TIME_BASE)

typedef struct Bequest {
    uint32_t key;
    int64_t expiry;
    VmafxSegment segment;
} Bequest;

static _Thread_local Bequest bequests[MAX_INSTANCES];

static uint32_t add_to_key(uint32_t key, const char *text)
{
    return text ? av_crc(av_crc_get_table(AV_CRC_32_IEEE), key, (const uint8_t *)text,
                         strlen(text) + 1)
                : key;
}

/* The same text gives an instance the same name in each graph, such as Parsed_vmafx_2. */
static uint32_t key_of(const AVFilterContext *ctx, const char *log_path)
{
    return add_to_key(add_to_key(1, ctx->name), log_path);
}

bool ff_vmafx_may_be_rebuilt(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (graph->filters[i]->name && strstr(graph->filters[i]->name, " input from stream "))
            return true;
    return false;
}

void ff_vmafx_segment_leave(const AVFilterContext *ctx, const char *log_path,
                            const VmafxSegment *next)
{
    Bequest *oldest = bequests;

    for (Bequest *other = bequests; other < bequests + MAX_INSTANCES; other++)
        if (other->expiry < oldest->expiry)
            oldest = other;
    *oldest = (Bequest){ key_of(ctx, log_path), av_gettime_relative() + LIFETIME, *next };
}

void ff_vmafx_segment_inherit(const AVFilterContext *ctx, const char *log_path,
                              VmafxSegment *segment)
{
    const uint32_t key = key_of(ctx, log_path);
    const int64_t now = av_gettime_relative();

    for (Bequest *bequest = bequests; bequest < bequests + MAX_INSTANCES; bequest++) {
        if (bequest->key == key && bequest->expiry > now) {
            *segment = bequest->segment;
            bequest->expiry = 0;
            return;
        }
    }
}

char *ff_vmafx_segment_path(const char *path, int number)
{
    const char *name = av_basename(path), *dot = strrchr(name, '.');
    struct stat status;

    if (!number || !strcmp(path, "-") ||
        (av_strstart(path, "/dev/", NULL) && !av_strstart(path, "/dev/shm/", NULL)) ||
        (!stat(path, &status) && !S_ISREG(status.st_mode)))
        return av_strdup(path);
    if (!dot || dot == name)
        return av_asprintf("%s.%d", path, number);
    return av_asprintf("%.*s.%d%s", (int)(dot - path), path, number, dot);
}
