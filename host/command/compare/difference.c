/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/difference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/results/metric_name.h"

typedef struct Reader {
    VxLogStream stream;
    bool has_frame;
    double sums[VX_MAX_LOGGED_METRICS], counts[VX_MAX_LOGGED_METRICS];
    VxError error;
} Reader;

typedef struct Walk {
    VxDifference *difference;
    const VxDifferenceOptions *options;
    Reader readers[VX_NB_RUNS];
    int nb_matched_names; /* of both logs together, when their metrics were last matched */
} Walk;

int vx_limit_metric(const VxLimit *limit, const VxLogInfo *log)
{
    return limit->metric ? vx_asked_metric(&log->metrics, limit->metric) : vx_leading_metric(log);
}

static void advance(Reader *reader)
{
    const VxLoggedFrame *frame = &reader->stream.frame;

    reader->has_frame = vx_log_stream_next(&reader->stream);
    for (int i = 0; reader->has_frame && i < reader->stream.info->metrics.count; i++) {
        reader->sums[i] += isnan(frame->values[i]) ? 0 : frame->values[i];
        reader->counts[i] += !isnan(frame->values[i]);
    }
}

/* Under a limit for each frame, only the frames past it are worth naming. */
static void set_thresholds(const Walk *walk)
{
    const VxLimits *limits = walk->options->limits;
    VxDifference *difference = walk->difference;

    for (int i = 0; i < limits->count; i++) {
        const VxLimit *limit = &limits->items[i];
        const int metric = vx_limit_metric(limit, &difference->logs[VX_BASELINE].info);

        if (limit->kind == VX_LIMIT_FRAME && metric >= 0 && metric < difference->nb_changes)
            difference->changes[metric].moves.threshold = limit->amount;
    }
}

/* A metric may first appear in any frame. Returns false without memory. */
static bool match_metrics(Walk *walk, bool keeps_traces)
{
    VxDifference *difference = walk->difference;
    const VxStrings *names = &difference->logs[VX_BASELINE].info.metrics;
    const VxLogInfo *new = &difference->logs[VX_NEW].info;
    VxMetricChange *changes;

    if (walk->nb_matched_names == names->count + new->metrics.count)
        return true;
    walk->nb_matched_names = names->count + new->metrics.count;
    if (!(changes = realloc(difference->changes, (names->count + 1) * sizeof(*changes))))
        return false;
    difference->changes = changes;
    while (difference->nb_changes < names->count) {
        VxMetricChange *change = &changes[difference->nb_changes++];

        *change = (VxMetricChange){ .partner = -1 };
        if (keeps_traces && !(change->trace = calloc(1, sizeof(*change->trace))))
            return false;
    }
    for (int i = 0; i < names->count; i++)
        if (changes[i].partner < 0)
            changes[i].partner = vx_log_find_metric(new, names->items[i]);
    set_thresholds(walk);
    return true;
}

/* Returns whether the values differ. */
static bool add_values(VxMetricChange *change, VxPlace place, double baseline, double value)
{
    const double moved = value - baseline;
    const bool differs = isnan(moved) ? isnan(baseline) != isnan(value) : moved != 0;

    change->nb_differing += differs;
    change->nb_lost += !isnan(baseline) && isnan(value);
    change->nb_gained += isnan(baseline) && !isnan(value);
    vx_moves_add(&change->moves, place, moved);
    if (isnan(moved))
        return differs;
    for (int i = 0; i < 2; i++) {
        if (!change->count || (i ? moved > change->extremes[i] : moved < change->extremes[i])) {
            change->extremes[i] = moved;
            change->places[i] = place;
        }
    }
    change->count++;
    change->sums[VX_BASELINE] += baseline;
    change->sums[VX_NEW] += value;
    if (change->trace)
        vx_trace_add(change->trace, place, baseline, value);
    return differs;
}

static VxPlace place_of(const Walk *walk, const VxLoggedFrame *frame, double other_time)
{
    const double rate = walk->options->frame_rate;
    double time = isnan(frame->time) ? other_time : frame->time;

    if (isnan(time) && rate)
        time = fmin(frame->number / rate, VX_MAX_LOGGED);
    return (VxPlace){ frame->number, time };
}

static void count_frame(VxFrames *frames, VxPlace place)
{
    if (!frames->count++)
        frames->first = place;
}

static void compare_frames(Walk *walk)
{
    const VxLoggedFrame *baseline = &walk->readers[VX_BASELINE].stream.frame;
    const VxLoggedFrame *new = &walk->readers[VX_NEW].stream.frame;
    const VxPlace place = place_of(walk, baseline, new->time);
    VxDifference *difference = walk->difference;
    bool differs = false;

    for (int i = 0; i < difference->nb_changes; i++) {
        VxMetricChange *change = &difference->changes[i];

        /* A metric that the new log lacks altogether is not a difference of this frame. */
        differs |= add_values(change, place, baseline->values[i],
                              change->partner < 0 ? NAN : new->values[change->partner]) &&
                   change->partner >= 0;
    }
    if (differs)
        count_frame(&difference->differing, place);
}

/*
 * Returns the run whose frame the other lacks, or -1 if the frames belong together. They go by
 * their reference frames, so that one lost frame does not shift all later ones.
 */
static int find_unmatched(const Reader *readers)
{
    const VxLoggedFrame *baseline = &readers[VX_BASELINE].stream.frame;
    const VxLoggedFrame *new = &readers[VX_NEW].stream.frame;
    double lead = new->reference - baseline->reference;

    if (!readers[VX_BASELINE].has_frame || !readers[VX_NEW].has_frame)
        return readers[VX_BASELINE].has_frame ? VX_BASELINE : VX_NEW;
    if (isnan(lead))
        lead = new->number - baseline->number;
    if (!lead)
        return -1;
    return lead > 0 ? VX_BASELINE : VX_NEW;
}

static int walk_frames(Walk *walk, VxError *error)
{
    Reader *readers = walk->readers;

    while (readers[VX_BASELINE].has_frame || readers[VX_NEW].has_frame) {
        const int unmatched = find_unmatched(readers);

        if (!match_metrics(walk, walk->options->keeps_traces))
            return vx_fail_memory(error);
        if (unmatched < 0)
            compare_frames(walk);
        else
            count_frame(&walk->difference->unmatched[unmatched],
                        place_of(walk, &readers[unmatched].stream.frame, NAN));
        for (int run = 0; run < VX_NB_RUNS; run++)
            if (unmatched < 0 || unmatched == run)
                advance(&readers[run]);
    }
    return 0;
}

static int find_means(VxComparedLog *log, const Reader *reader, VxError *error)
{
    VxStrings *names = &log->info.metrics;
    const char *name;
    json_t *value;

    if (!(log->means = calloc(names->count + json_object_size(log->info.aggregates) + 1,
                              sizeof(*log->means))))
        return vx_fail_memory(error);
    for (int i = 0; i < names->count; i++)
        log->means[i] = reader->sums[i] / reader->counts[i];
    json_object_foreach (log->info.aggregates, name, value) {
        if (names->count == 2 * VX_MAX_LOGGED_METRICS)
            break;
        log->means[names->count] = json_is_number(value) ? json_number_value(value) : NAN;
        if (vx_log_find_metric(&log->info, name) < 0)
            vx_strings_add(names, "%s", name);
        else
            vx_strings_add(names, VX_AGGREGATE "(%s)", name);
    }
    return vx_strings_check(names, error);
}

static int compare_aggregates(Walk *walk, VxError *error)
{
    VxDifference *difference = walk->difference;
    const int first = difference->nb_changes;

    if (!match_metrics(walk, false))
        return vx_fail_memory(error);
    for (int i = first; i < difference->nb_changes; i++) {
        VxMetricChange *change = &difference->changes[i];

        change->is_aggregate = true;
        change->moves.threshold = INFINITY;
        add_values(change, (VxPlace){ 0 }, difference->logs[VX_BASELINE].means[i],
                   change->partner < 0 ? NAN : difference->logs[VX_NEW].means[change->partner]);
    }
    return 0;
}

static int read_logs(Walk *walk, VxError *error)
{
    VxComparedLog *logs = walk->difference->logs;
    int ret;

    for (int run = 0; run < VX_NB_RUNS; run++) {
        Reader *reader = &walk->readers[run];

        if (!logs[run].path)
            continue;
        vx_log_stream_open(&reader->stream, &logs[run].info, logs[run].path, &reader->error);
        advance(reader);
    }
    ret = walk_frames(walk, error);
    for (int run = 0; run < VX_NB_RUNS; run++) {
        const int status = vx_log_stream_close(&walk->readers[run].stream);

        if (ret >= 0 && status < 0) {
            *error = walk->readers[run].error;
            ret = vx_error_context(status, error, "%s", logs[run].path);
        }
        if (ret >= 0)
            ret = find_means(&logs[run], &walk->readers[run], error);
    }
    return ret < 0 ? ret : compare_aggregates(walk, error);
}

int vx_difference_read(VxDifference *difference, const VxDifferenceOptions *options, VxError *error)
{
    Walk *walk = calloc(1, sizeof(*walk));
    int ret;

    if (!walk)
        return vx_fail_memory(error);
    walk->difference = difference;
    walk->options = options;
    ret = read_logs(walk, error);
    free(walk);
    return ret;
}

void vx_difference_forget_changes(VxDifference *difference)
{
    for (int i = 0; i < difference->nb_changes; i++)
        free(difference->changes[i].trace);
    free(difference->changes);
    difference->changes = NULL;
    difference->nb_changes = 0;
}

void vx_difference_free(VxDifference *difference)
{
    vx_difference_forget_changes(difference);
    for (int run = 0; run < VX_NB_RUNS; run++) {
        vx_log_info_free(&difference->logs[run].info);
        free(difference->logs[run].means);
        difference->logs[run].means = NULL;
    }
}
