/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/series.h"

#include <math.h>
#include <stdlib.h>

#include "host/command/json_file.h"
#include "host/command/logs/metric.h"

#define DIGIT_BITS      5
#define MORE_DIGITS     (1 << DIGIT_BITS)
#define MAX_CODE_LENGTH 13
#define RUN_SIGN        '*'

/* In bytes of the page. The other metrics get what the shown one leaves, or at least their room. */
#define ROOM_OF_ALL_METRICS   4.5e6
#define ROOM_OF_OTHER_METRICS 1.2e6
#define SCORE_SIZE            3 /* of a packed value with three decimals */
#define FEATURE_SIZE          4 /* with six */
#define INDEX_SIZE            2

#define LEAST_STRETCHES    100
#define MOST_BITRATE_STEPS 8000

static char *put_code(char *text, uint64_t code)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

    for (; code >= MORE_DIGITS; code >>= DIGIT_BITS)
        *text++ = digits[MORE_DIGITS + code % MORE_DIGITS];
    *text++ = digits[code];
    return text;
}

/* Writes so many differences of 0. */
static char *put_run(char *text, size_t length)
{
    if (length > 1)
        *text++ = RUN_SIGN;
    return length ? put_code(text, length) : text;
}

/*
 * Each value becomes a code for its difference from the one before, in units of the last decimal:
 * 1, 2, 3, 4, 5 stand for 0, -1, 1, -2, 2, and 0 for a missing value. A code's lowest digit comes
 * first. After RUN_SIGN, a code counts differences of 0. A line of this slope is taken off first.
 */
static json_t *pack(const double *values, size_t count, int decimals, double slope)
{
    const double unit = pow(10, decimals);
    char *const text = malloc(count * MAX_CODE_LENGTH + 1), *next = text;
    int64_t level = 0;
    size_t run = 0;
    json_t *packed;

    if (!text)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const bool is_missing = isnan(values[i]);
        const int64_t step =
            is_missing ? 0 : llround(values[i] * unit) - llround((double)i * slope) - level;

        if (!step && !is_missing) {
            run++;
            continue;
        }
        next = put_run(next, run);
        next = put_code(next, is_missing ? 0 : 2 * llabs(step) + (step > 0));
        level += step;
        run = 0;
    }
    *put_run(next, run) = 0;
    packed = json_pack("{s:I, s:i, s:f, s:s}", "count", (json_int_t)count, "decimals", decimals,
                       "slope", slope, "codes", text);
    free(text);
    return packed;
}

json_t *vx_pack_series(const double *values, size_t count, int decimals)
{
    return pack(values, count, decimals, 0);
}

json_t *vx_pack_clock(const double *values, size_t count, int decimals)
{
    const double slope = count > 1 ? (values[count - 1] - *values) / (double)(count - 1) : 0;

    return pack(values, count, decimals, slope > 0 ? slope * pow(10, decimals) : 0);
}

/* Gives the indices of the lowest and the highest value, the earlier one first. */
static void find_extremes(size_t extremes[2], const double *values, size_t first, size_t end)
{
    size_t lowest = first, highest = first;

    for (size_t i = first; i < end; i++) {
        if (values[i] < values[lowest] || isnan(values[lowest]))
            lowest = i;
        if (values[i] > values[highest] || isnan(values[highest]))
            highest = i;
    }
    extremes[0] = lowest < highest ? lowest : highest;
    extremes[1] = lowest < highest ? highest : lowest;
}

/* Keeps the lowest and the highest frame of each stretch, so that no dip is lost. */
static json_t *pack_excerpt(const double *values, size_t count, size_t stretch, int decimals)
{
    const size_t capacity = 2 * (count / stretch + 1);
    double *indices = calloc(2 * capacity, sizeof(*indices)), *kept;
    size_t nb_kept = 0, extremes[2];
    json_t *packed;

    if (!indices)
        return NULL;
    kept = indices + capacity;
    for (size_t first = 0; first < count; first += stretch) {
        find_extremes(extremes, values, first, first + stretch < count ? first + stretch : count);
        for (int i = extremes[0] == extremes[1]; i < 2; i++) {
            indices[nb_kept] = (double)extremes[i];
            kept[nb_kept++] = values[extremes[i]];
        }
    }
    packed =
        json_pack("{s:o, s:o, s:I}", "scores", vx_pack_series(kept, nb_kept, decimals), "indices",
                  vx_pack_series(indices, nb_kept, 0), "stretch", (json_int_t)stretch);
    free(indices);
    return packed;
}

static json_t *pack_metric(const VxReadLog *log, int index, double room)
{
    const VxShownMetric metric = vx_describe_metric(&log->info, log->info.metrics.items[index]);
    const double nb_stretches = fmax(room / (2 * (FEATURE_SIZE + INDEX_SIZE)), LEAST_STRETCHES);
    const size_t stretch = (size_t)ceil((double)log->nb_frames / nb_stretches);
    const double *values = log->columns[index];
    double largest = 0;
    json_t *series;
    int decimals;

    for (size_t i = 0; i < log->nb_frames; i++)
        largest = fmax(largest, fabs(values[i]));
    decimals = vx_metric_decimals(metric, largest);
    if (stretch * FEATURE_SIZE > 2 * (FEATURE_SIZE + INDEX_SIZE))
        series = pack_excerpt(values, log->nb_frames, stretch, decimals);
    else
        series = json_pack("{s:o}", "scores", vx_pack_series(values, log->nb_frames, decimals));
    return json_pack("{s:s, s:b, s:o}", "name", metric.name, "lowerIsBetter",
                     metric.lower_is_better, "series", series);
}

json_t *vx_pack_other_metrics(const VxReadLog *log, int shown, int nb_logs)
{
    const double left = ROOM_OF_ALL_METRICS / nb_logs - SCORE_SIZE * (double)log->nb_frames;
    const double room = fmax(left, ROOM_OF_OTHER_METRICS / nb_logs) / log->nb_columns;
    json_t *list = json_array();

    /* Models come last in a log. */
    for (int i = log->nb_columns - 1; i >= 0; i--)
        if (i != shown)
            vx_json_append(&list, pack_metric(log, i, room));
    return list;
}

/* A step of the bitrate is one frame, or in a long title several. `edges` ends with the last's. */
json_t *vx_pack_coding(const VxCodedFrame *frames, size_t count)
{
    const size_t step = (count - 1) / MOST_BITRATE_STEPS + 1, nb_steps = (count - 1) / step + 1;
    double *edges = calloc(2 * nb_steps + 1 + count, sizeof(*edges)), *sizes, *keyframes;
    size_t nb_keyframes = 0;
    json_t *packed;

    if (!edges)
        return NULL;
    sizes = edges + nb_steps + 1;
    keyframes = sizes + nb_steps;
    for (size_t i = 0; i < count; i++) {
        if (i % step == 0)
            edges[i / step] = frames[i].time;
        sizes[i / step] += frames[i].size;
        if (frames[i].is_key)
            keyframes[nb_keyframes++] = frames[i].time;
    }
    edges[nb_steps] = 2 * frames[count - 1].time - frames[count - 2].time;
    if (nb_keyframes > MOST_BITRATE_STEPS) /* they would only make a solid line */
        nb_keyframes = 0;
    packed = json_pack("{s:I, s:o, s:o, s:o}", "step", (json_int_t)step, "edges",
                       vx_pack_clock(edges, nb_steps + 1, VX_TIME_DECIMALS + 1), "sizes",
                       vx_pack_series(sizes, nb_steps, 0), "keyframes",
                       vx_pack_series(keyframes, nb_keyframes, VX_TIME_DECIMALS));
    free(edges);
    return packed;
}
