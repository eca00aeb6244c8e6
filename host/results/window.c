/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/window.h"

#include <math.h>
#include <stdlib.h>

/* Containers round timestamps, so a frame this many seconds before a window counts as inside it. */
#define ROUNDING 0.00075

#define LEAST_DURATION 0.001

int vx_windows_init(VxWindows *windows, double duration, const VmafxMetric *metrics, int nb_metrics,
                    VxError *error)
{
    if (!duration)
        return 0;
    if (!(duration >= LEAST_DURATION) || isinf(duration))
        return vx_fail(error, "a window must last a millisecond or more");
    windows->open.series = calloc(nb_metrics + 1, sizeof(VxSeries));
    windows->closed.series = calloc(nb_metrics + 1, sizeof(VxSeries));
    windows->means = calloc(nb_metrics + 1, sizeof(VxSeries));
    if (!windows->open.series || !windows->closed.series || !windows->means)
        return vx_fail_memory(error);
    windows->duration = duration;
    windows->nb_metrics = nb_metrics;
    for (int i = 0; i < nb_metrics; i++)
        windows->open.series[i] = windows->closed.series[i] = vx_series_of(&metrics[i]);
    return 0;
}

VxSeries vx_windows_means(const VxWindows *windows, int metric)
{
    const VxSeries *open = &windows->open.series[metric];
    VxSeries means = windows->means[metric];

    if (open->count)
        vx_series_add(&means, open->sum / (double)open->count, windows->open.start);
    return means;
}

static void close_window(VxWindows *windows)
{
    const VxWindow spare = windows->closed;

    windows->has_closed = windows->duration && windows->open.series->count;
    if (!windows->has_closed)
        return;
    for (int i = 0; i < windows->nb_metrics; i++)
        windows->means[i] = vx_windows_means(windows, i);
    windows->closed = windows->open;
    windows->open = spare;
    for (int i = 0; i < windows->nb_metrics; i++)
        vx_series_clear(&windows->open.series[i]);
}

void vx_windows_close(VxWindows *windows)
{
    if (!windows->has_ended)
        close_window(windows);
    windows->has_ended = true;
}

int vx_windows_add(VxWindows *windows, const VmafxScores *scores, VxError *error)
{
    VxWindow *open = &windows->open;
    double index;

    windows->has_closed = windows->has_ended = false;
    if (!windows->duration)
        return 0;
    index = floor((scores->origin.time + ROUNDING) / windows->duration);
    if (index * windows->duration != open->start)
        close_window(windows);
    if (!scores->values)
        return 0;

    if (!open->series->count) {
        open->start = index * windows->duration;
        open->end = (index + 1) * windows->duration;
        open->first_frame = scores->origin.frame;
    }
    open->last_frame = scores->origin.frame;
    for (int i = 0; i < windows->nb_metrics; i++) {
        const int ret = vx_series_reserve(&open->series[i], error);

        if (ret < 0)
            return ret;
        vx_series_add(&open->series[i], scores->values[i], scores->origin.time);
    }
    return 0;
}

void vx_windows_free(VxWindows *windows)
{
    for (int i = 0; i < windows->nb_metrics; i++) {
        vx_series_free(&windows->open.series[i]);
        vx_series_free(&windows->closed.series[i]);
    }
    free(windows->open.series);
    free(windows->closed.series);
    free(windows->means);
}
