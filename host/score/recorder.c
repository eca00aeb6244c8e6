/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/recorder.h"

#include <stdlib.h>

#include "host/util/message.h"

/* Where one metric's values go. Some are final before others, so each metric has its own count. */
typedef struct VxTrack {
    VxStoreColumn *column;
    int64_t nb_recorded; /* pairs, whether they had a value or not */
} VxTrack;

static int report(const VxRecorder *recorder, int status, VxError *error)
{
    if (status < 0)
        *error = recorder->failure;
    return status;
}

static int init(VxRecorder *recorder, VmafxScorerOptions options, const VxForm *form,
                VxError *error)
{
    const VmafxLogger keeper = vx_error_keeper(&recorder->failure);
    const VxTable *table;
    int ret;

    recorder->metrics.dialect = options.metrics->dialect;
    for (int i = 0; i < options.metrics->nb_requests; i++)
        if ((ret = vx_metrics_append(&recorder->metrics, &options.metrics->requests[i], error)) < 0)
            return ret;
    options.metrics = &recorder->metrics;
    if ((ret = vx_scorer_open(&recorder->scorer, &options, form, &keeper)) < 0)
        return report(recorder, ret, error);

    table = &recorder->scorer->table;
    if (!(recorder->tracks = calloc(table->nb_metrics + 1, sizeof(*recorder->tracks))))
        return vx_fail_memory(error);
    for (int i = 0; i < table->nb_metrics; i++)
        if (!(recorder->tracks[i].column = vx_store_add(recorder->store, table->columns[i].name)))
            return vx_fail_memory(error);
    return 0;
}

int vx_recorder_open(VxRecorder **result, VxStore *store, const VmafxScorerOptions *options,
                     const VxForm *form, VxError *error)
{
    VxRecorder *recorder = calloc(1, sizeof(*recorder));
    int ret;

    if (!recorder)
        return vx_fail_memory(error);
    recorder->store = store;
    if ((ret = init(recorder, *options, form, error)) < 0)
        vx_recorder_close(recorder);
    else
        *result = recorder;
    return ret;
}

int vx_recorder_check(const VxRecorder *recorder, const VmafxPair *pair, VxError *error)
{
    const VmafxScorer *scorer = recorder->scorer;
    const VxJob job = { .scored = pair->origin.frame % scorer->subsample == 0 };
    int ret = vx_scorer_check_pair(scorer, pair, error);

    for (int i = 0; i < scorer->table.nb_metrics && ret >= 0; i++)
        if (vx_pass_covers(scorer->table.columns[i].pass, &job))
            ret = vx_column_check_empty(recorder->tracks[i].column, pair->origin.frame, error);
    return ret;
}

/*
 * Stores those of the table's values for the frame that are new and final. One that cannot be
 * stored is lost, so it fails the scorer.
 */
static int record(VxRecorder *recorder, int64_t frame)
{
    VmafxScorer *scorer = recorder->scorer;
    const VxJob *job = &scorer->jobs[frame % VX_MAX_SLOTS];

    for (int i = 0; i < scorer->table.nb_metrics && !scorer->failure; i++) {
        const VxColumn *metric = &scorer->table.columns[i];
        VxTrack *track = &recorder->tracks[i];

        if (track->nb_recorded != frame || !vx_scorer_is_final(scorer, metric, frame))
            continue;
        track->nb_recorded++;
        if (vx_pass_covers(metric->pass, job))
            scorer->failure = vx_column_put(track->column, job->origin.frame, *metric->output,
                                            &recorder->failure);
    }
    return scorer->failure;
}

/* Records the frames up to `last`. Those that still wait for later ones are only previewed. */
static int record_until(VxRecorder *recorder, int64_t last)
{
    VmafxScorer *scorer = recorder->scorer;
    int ret = 0;

    for (int64_t frame = scorer->received; frame <= last && ret >= 0; frame++) {
        VmafxScores scores;

        if ((ret = vmafx_scorer_receive(scorer, &scores, true)) == -EAGAIN)
            ret = vx_scorer_preview(scorer, frame);
        if (ret >= 0)
            ret = record(recorder, frame);
    }
    return ret;
}

int vx_recorder_send(VxRecorder *recorder, VmafxPair pair, VxError *error)
{
    VmafxScorer *scorer = recorder->scorer;

    /* If this fails, so does sending, which then releases the pictures. */
    if (vmafx_scorer_is_full(scorer))
        record_until(recorder, scorer->received);
    pair.role.nb_unsent = pair.origin.frame - scorer->sent;
    return report(recorder, vmafx_scorer_send(scorer, &pair), error);
}

int vx_recorder_await(VxRecorder *recorder, int64_t low, int64_t high, VxError *error)
{
    const VmafxScorer *scorer = recorder->scorer;

    for (int64_t frame = scorer->sent - 1; frame >= scorer->received; frame--) {
        const int64_t index = scorer->jobs[frame % VX_MAX_SLOTS].origin.frame;

        if (index >= low && index <= high)
            return report(recorder, record_until(recorder, frame), error);
    }
    return report(recorder, scorer->failure, error);
}

int vx_recorder_end(VxRecorder *recorder, VxError *error)
{
    const VxResults *results = &recorder->scorer->results;
    int ret;

    vmafx_scorer_end(recorder->scorer);
    ret = vx_recorder_await(recorder, 0, INT64_MAX, error);
    for (int i = 0; i < results->nb_aggregates && results->nb_pairs && ret >= 0; i++) {
        const VxStoredAggregate aggregate = { results->metrics[results->nb_metrics + i].name,
                                              results->totals[i] };

        ret = vx_store_add_aggregate(recorder->store, aggregate, error);
    }
    return ret;
}

void vx_recorder_close(VxRecorder *recorder)
{
    vmafx_scorer_close(&recorder->scorer);
    free(recorder->metrics.requests);
    free(recorder->tracks);
    free(recorder);
}
