/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/scorer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "host/util/clock.h"
#include "host/util/message.h"
#include "host/score/sharing.h"
#include "kernels/fingerprint/fingerprint.h"

const char *vmafx_version(void)
{
    return PACKAGE_VERSION;
}

/* Returns their count. */
static int gather_notes(VxNote *notes, const VxPlan *plan)
{
    int count = 0;

    for (int i = 0; i < plan->metrics->nb_requests; i++)
        for (int k = 0; k < plan->instances[i].nb_notes; k++)
            notes[count++] = plan->instances[i].notes[k];
    return count;
}

static int open_results(VmafxScorer *scorer, const VmafxScorerOptions *options, VxError *error)
{
    const VxPlan *plan = &scorer->plan;
    const VxTable *table = &scorer->table;
    const int nb_models = plan->metrics->nb_models;

    scorer->models = calloc(nb_models + 1, sizeof(*scorer->models));
    scorer->notes = calloc(plan->metrics->nb_requests + 1, VX_MAX_NOTES * sizeof(*scorer->notes));
    if (!scorer->models || !scorer->notes)
        return vx_fail_memory(error);
    for (int i = 0; i < nb_models; i++) {
        const VxModel *model = &plan->metrics->models[i];

        scorer->models[i] = (VxModelInfo){
            .name = model->name,
            .source = model->source,
            .sha256 = model->sha256,
            .transform = model->transform.present && model->transform.enabled,
            .clip = model->clip,
        };
    }
    scorer->results = (VxResults){
        .label = options->label,
        .scaler = vx_plan_scaler(plan),
        .distorted.format = plan->formats[VX_DISTORTED],
        .reference.format = plan->formats[VX_REFERENCE],
        .width = plan->setup.width,
        .height = plan->setup.height,
        .subsample = scorer->subsample,
        .models = scorer->models,
        .nb_models = nb_models,
        .notes = scorer->notes,
        .nb_notes = gather_notes(scorer->notes, plan),
        .metrics = table->metrics,
        .nb_metrics = table->nb_metrics,
        .nb_aggregates = table->nb_columns - table->nb_metrics,
    };
    return vx_results_init(&scorer->results, options->window, options->gates, error);
}

static int init(VmafxScorer *scorer, const VmafxScorerOptions *options, const VxForm *form,
                VxError *error)
{
    VxPlan *plan = &scorer->plan;
    int ret;

    scorer->ops = options->backend->ops;
    scorer->subsample = vx_max(options->subsample, 1);
    if ((ret = vx_plan_init(plan, options, form, options->backend->cpu_flags, error)) < 0 ||
        (ret = vx_table_init(&scorer->table, plan, error)) < 0 ||
        (ret = open_results(scorer, options, error)) < 0 ||
        (ret = scorer->ops->open_queue(options->backend, plan, &scorer->queue, error)) < 0)
        return ret;

    if (!(scorer->sums = calloc(VX_MAX_SLOTS, 2 * sizeof(*scorer->sums) * plan->nb_sums)))
        return vx_fail_memory(error);
    scorer->results.backend = scorer->queue->backend;
    vx_sharing_join(scorer, options->sibling);
    return 0;
}

int vx_scorer_open(VmafxScorer **scorer, const VmafxScorerOptions *options, const VxForm *form,
                   const VmafxLogger *logger)
{
    VxError error;
    int ret;

    if (!(*scorer = calloc(1, sizeof(**scorer))))
        return vx_log_error(logger, vx_fail_memory(&error), &error);

    if (logger)
        (*scorer)->logger = *logger;
    ret = init(*scorer, options, form, &error);
    if (ret < 0)
        vmafx_scorer_close(scorer);
    return vx_log_error(logger, ret, &error);
}

int vmafx_scorer_open(VmafxScorer **scorer, const VmafxScorerOptions *options,
                      const VmafxLogger *logger)
{
    VX_REQUIRE(logger, scorer != NULL);
    *scorer = NULL;
    VX_REQUIRE(logger, options != NULL);
    VX_REQUIRE(logger, options->backend != NULL);
    VX_REQUIRE(logger, options->metrics != NULL || options->fingerprints);
    return vx_scorer_open(scorer, options, NULL, logger);
}

const VmafxMetric *vmafx_scorer_metrics(const VmafxScorer *scorer, int *count)
{
    if (count)
        *count = scorer ? scorer->table.nb_metrics : 0;
    return scorer ? scorer->table.metrics : NULL;
}

/* Returns the frame's job, or NULL if that frame has not been sent. */
static VxJob *job_of(VmafxScorer *scorer, int64_t frame)
{
    return frame >= 0 && frame < scorer->sent ? &scorer->jobs[frame % VX_MAX_SLOTS] : NULL;
}

static int fail(VmafxScorer *scorer, int status, const VxError *error)
{
    scorer->failure = status;
    return vx_log_error(&scorer->logger, status, error);
}

bool vmafx_scorer_is_full(const VmafxScorer *scorer)
{
    return scorer && scorer->sent - scorer->received >= scorer->queue->depth + scorer->plan.lag;
}

int vx_scorer_check_pair(const VmafxScorer *scorer, const VmafxPair *pair, VxError *error)
{
    const VxLayout *layouts = scorer->plan.layouts;
    int ret;

    if (scorer->ended)
        return vx_fail(error, "a pair was sent after the end");
    ret = vx_picture_check(&pair->distorted, &layouts[VX_DISTORTED], error);
    return ret < 0 ? ret : vx_picture_check(&pair->reference, &layouts[VX_REFERENCE], error);
}

static VxJob *add_job(VmafxScorer *scorer, const VmafxPair *pair, const VmafxPicture *rgb)
{
    const int64_t frame = scorer->sent++;
    const int slot = (int)(frame % VX_MAX_SLOTS);
    const bool logged =
        !pair->role.is_overlap && (pair->role.nb_unsent + frame) % scorer->subsample == 0;
    VxJob *job = &scorer->jobs[slot];

    *job = (VxJob){
        .frame = frame,
        .logged = logged,
        .scored = logged || pair->role.is_witness,
        .origin = pair->origin,
        .role = pair->role,
        .pictures = { pair->distorted, pair->reference, rgb[VX_DISTORTED], rgb[VX_REFERENCE] },
        .sums = scorer->sums + (size_t)slot * 2 * scorer->plan.nb_sums,
    };
    job->borrowed_sums = job->sums + scorer->plan.nb_sums;
    memset(job->sums, 0, scorer->plan.nb_sums * sizeof(*job->sums));
    for (int i = 0; i < VX_MAX_LAG; i++)
        job->earlier[i] = job_of(scorer, frame - 1 - i);
    vx_sharing_borrow(scorer, job);
    return job;
}

/* Releases the pictures of a pair that will not be scored, and returns status. */
static int refuse_pair(const VmafxPair *pair, const VmafxPicture *rgb, int status)
{
    VmafxPicture refused[] = { pair->distorted, pair->reference, rgb[0], rgb[1] };

    for (int i = 0; i < VX_COUNT(refused); i++)
        vx_picture_release(&refused[i]);
    return status;
}

int vx_scorer_send(VmafxScorer *scorer, const VmafxPair *pair, const VmafxPicture *rgb)
{
    VxError error;
    int ret;

    if (!scorer)
        return refuse_pair(pair, rgb, -EINVAL);
    if (scorer->failure)
        return refuse_pair(pair, rgb, scorer->failure);
    if (vmafx_scorer_is_full(scorer))
        return -EAGAIN;
    ret = vx_scorer_check_pair(scorer, pair, &error);
    for (int i = 0; i < VX_NB_INPUTS && ret >= 0; i++)
        ret = vx_picture_check(&rgb[i], &scorer->plan.layouts[vx_own_picture(i)], &error);
    if (ret < 0)
        return refuse_pair(pair, rgb, fail(scorer, ret, &error));

    if (!scorer->sent)
        scorer->start_time = vx_clock();
    ret = scorer->ops->submit(scorer->queue, add_job(scorer, pair, rgb), &error);
    return ret < 0 ? fail(scorer, ret, &error) : 0;
}

int vmafx_scorer_send(VmafxScorer *scorer, const VmafxPair *pair)
{
    static const VmafxPicture no_rgb[VX_NB_INPUTS];

    VX_REQUIRE(scorer ? &scorer->logger : NULL, pair != NULL);
    return vx_scorer_send(scorer, pair, no_rgb);
}

void vmafx_scorer_end(VmafxScorer *scorer)
{
    if (scorer)
        scorer->ended = true;
}

static int collect_next(VmafxScorer *scorer, bool wait, VxError *error)
{
    VxJob *job = job_of(scorer, scorer->collected);
    VxJob *last_read = job_of(scorer, scorer->collected - scorer->plan.lag);
    int ret = 0;

    /* A lender's job was sent earlier, so it never waits for this one. */
    while (job->lender && ret >= 0)
        ret = collect_next(job->lender, wait, error);
    if (ret < 0 || (ret = scorer->ops->collect(scorer->queue, job, wait, error)) < 0)
        return ret;
    if (scorer->inspect && (ret = scorer->inspect(scorer->opaque, &scorer->plan, job, error)) < 0)
        return ret;
    vx_sharing_settle(&scorer->plan, job);
    for (int i = 0; i < VX_NB_PICTURES; i++)
        if (i != VX_REFERENCE)
            vx_picture_release(&job->pictures[i]);
    if (last_read)
        vx_picture_release(&last_read->pictures[VX_REFERENCE]);
    scorer->collected++;
    return 0;
}

static const VmafxFingerprint *take_fingerprint(VmafxScorer *scorer, const VxJob *job, int input)
{
    const VxPass *pass = scorer->plan.fingerprints[input];

    _Static_assert(sizeof(VmafxFingerprint) == FINGERPRINT_NB_SUMS * sizeof(*job->sums),
                   "the sums are the fingerprint");
    if (!pass || !vx_pass_covers(pass, job))
        return NULL;
    return memcpy(&scorer->fingerprints[input], job->sums + pass->first_sum,
                  sizeof(VmafxFingerprint));
}

/* Fills the table from the frame's sums, and from those of the later frames that were sent. */
static int finish_frame(VmafxScorer *scorer, int64_t frame, bool wait)
{
    const VxJob *around[2 * VX_MAX_LAG + 1];
    VxError error;
    int ret;

    while (scorer->collected <= frame + scorer->plan.lag && scorer->collected < scorer->sent)
        if ((ret = collect_next(scorer, wait, &error)) < 0)
            return ret == -EAGAIN ? ret : fail(scorer, ret, &error);
    for (int i = 0; i < VX_COUNT(around); i++)
        around[i] = job_of(scorer, frame + i - VX_MAX_LAG);
    vx_table_add_frame(&scorer->table, around);
    return 0;
}

int vx_scorer_preview(VmafxScorer *scorer, int64_t frame)
{
    return scorer->failure ? scorer->failure : finish_frame(scorer, frame, true);
}

bool vx_scorer_is_final(const VmafxScorer *scorer, const VxColumn *column, int64_t frame)
{
    return !column->is_late || scorer->ended ||
           (frame + 1 < scorer->sent && column->pass->lag < scorer->sent);
}

int vmafx_scorer_receive(VmafxScorer *scorer, VmafxScores *scores, bool wait)
{
    const VxJob *job;
    VxError error;
    int ret;

    VX_REQUIRE(NULL, scorer != NULL);
    VX_REQUIRE(&scorer->logger, scores != NULL);
    if (scorer->failure)
        return scorer->failure;

    job = job_of(scorer, scorer->received);
    if (!job || (!scorer->ended && job->frame + scorer->plan.lag >= scorer->sent))
        return -EAGAIN;
    if ((ret = finish_frame(scorer, job->frame, wait)) < 0)
        return ret;
    *scores = (VmafxScores){
        .origin = job->origin,
        .values = job->logged ? scorer->table.values : NULL,
        .witnessed = job->role.is_witness ? scorer->table.values : NULL,
        .distorted_print = take_fingerprint(scorer, job, VX_DISTORTED),
        .reference_print = take_fingerprint(scorer, job, VX_REFERENCE),
    };
    if ((ret = vx_results_add(&scorer->results, scores, &error)) < 0)
        return fail(scorer, ret, &error);
    if (!job->role.is_overlap)
        vx_results_count(&scorer->results, 1, scorer->table.shares);
    scorer->results.backend = scorer->queue->backend;
    scorer->received++;
    return 0;
}

double vx_scorer_fps(const VmafxScorer *scorer)
{
    const double seconds = vx_clock() - scorer->start_time;

    return seconds > 0 ? (double)scorer->received / seconds : 0;
}

static bool has_metric(const VmafxScorer *scorer, int metric)
{
    return scorer && metric >= 0 && metric < scorer->table.nb_metrics;
}

double vmafx_scorer_pool(VmafxScorer *scorer, int metric, VmafxPool pool)
{
    if (!has_metric(scorer, metric))
        return NAN;
    return vx_series_pool(&scorer->results.series[metric], pool);
}

int vmafx_scorer_leading_metric(const VmafxScorer *scorer)
{
    return scorer ? scorer->results.leading : -1;
}

double vmafx_scorer_worst_time(const VmafxScorer *scorer, int metric)
{
    if (!has_metric(scorer, metric))
        return NAN;
    return vx_results_worst_time(&scorer->results, metric);
}

const VmafxVerdict *vmafx_scorer_verdicts(VmafxScorer *scorer, int *count)
{
    const VmafxVerdict *verdicts = NULL;
    int nb_verdicts = 0;

    if (scorer)
        verdicts = vx_gate_state_verdicts(&scorer->results.gate_state, &nb_verdicts);
    if (count)
        *count = nb_verdicts;
    return nb_verdicts ? verdicts : NULL;
}

void vmafx_scorer_close(VmafxScorer **handle)
{
    VmafxScorer *scorer = handle ? *handle : NULL;

    if (!scorer)
        return;
    if (scorer->queue)
        scorer->ops->close_queue(scorer->queue);
    for (int i = 0; i < VX_MAX_SLOTS; i++)
        for (int picture = 0; picture < VX_NB_PICTURES; picture++)
            vx_picture_release(&scorer->jobs[i].pictures[picture]);
    vx_results_free(&scorer->results);
    free(scorer->notes);
    free(scorer->models);
    vx_table_free(&scorer->table);
    vx_plan_free(&scorer->plan);
    free(scorer->sums);
    free(scorer);
    *handle = NULL;
}
