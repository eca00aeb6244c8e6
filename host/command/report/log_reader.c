/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/log_reader.h"

#include <math.h>
#include <stdlib.h>

/* A value that a frame lacks takes memory, but no room in the file. */
#define MAX_MISSING 10000000

static bool resize(double **column, size_t capacity)
{
    double *resized = realloc(*column, capacity * sizeof(*resized));

    if (resized)
        *column = resized;
    return resized;
}

static bool add_window(void *opaque, double first_frame)
{
    VxReadLog *log = opaque;
    const size_t count = log->nb_windows;

    /* The room is a power of two. */
    if (!(count & (count - 1)) && !resize(&log->window_starts, count ? 2 * count : 1))
        return false;
    log->window_starts[log->nb_windows++] = first_frame;
    return true;
}

static bool grow(VxReadLog *log)
{
    log->capacity += log->capacity / 4 + 64;
    for (int i = 0; i < log->nb_columns; i++)
        if (!resize(&log->columns[i], log->capacity))
            return false;
    return resize(&log->numbers, log->capacity) && resize(&log->references, log->capacity) &&
           resize(&log->times, log->capacity);
}

static bool add_column(VxReadLog *log)
{
    double **columns = realloc(log->columns, (log->nb_columns + 1) * sizeof(*columns));
    double *column = NULL;

    if (columns)
        log->columns = columns;
    if (!columns || !resize(&column, log->capacity))
        return false;
    for (size_t i = 0; i < log->nb_frames; i++)
        column[i] = NAN;
    columns[log->nb_columns++] = column;
    return true;
}

static bool add_frame(VxReadLog *log, const VxLoggedFrame *frame)
{
    const size_t index = log->nb_frames;

    if (index == log->capacity && !grow(log))
        return false;
    while (log->nb_columns < log->info.metrics.count)
        if (!add_column(log))
            return false;
    log->numbers[index] = frame->number;
    log->references[index] = frame->reference;
    log->times[index] = frame->time;
    for (int i = 0; i < log->nb_columns; i++)
        log->columns[i][index] = frame->values[i];
    log->nb_frames++;
    return true;
}

static void drop_unusable_times(VxReadLog *log)
{
    for (size_t i = 0; i < log->nb_frames; i++) {
        if (!(log->times[i] >= log->times[i ? i - 1 : 0])) {
            free(log->times);
            log->times = NULL;
            return;
        }
    }
}

int vx_read_log(VxReadLog *log, const char *path, VxError *error)
{
    VxLogStream stream;

    *log = (VxReadLog){ 0 };
    vx_log_stream_open(&stream, &log->info, path, error);
    stream.add_window = add_window;
    stream.opaque = log;
    while (vx_log_stream_next(&stream)) {
        if ((log->nb_frames + 1) * log->info.metrics.count > stream.nb_values + MAX_MISSING)
            vx_scanner_fail_limit(&stream.scanner, MAX_MISSING, "values that its frames lack");
        else if (!add_frame(log, &stream.frame))
            vx_scanner_fail_memory(&stream.scanner);
    }
    drop_unusable_times(log);
    return vx_log_stream_close(&stream);
}

void vx_read_log_free(VxReadLog *log)
{
    for (int i = 0; i < log->nb_columns; i++)
        free(log->columns[i]);
    free(log->columns);
    free(log->numbers);
    free(log->references);
    free(log->times);
    free(log->window_starts);
    vx_log_info_free(&log->info);
}
