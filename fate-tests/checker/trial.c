/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/checker/trial.h"

#include <string.h>

#include "host/backend/cuda/backend.h"
#include "host/util/message.h"
#include "host/score/scorer.h"
#include "kernels/strip.h"

#define SMALL_PICTURE 10000 /* pixels */
#define LARGE_PICTURE 500000
#define MAX_TRIES     100
#define MAX_RUNGS     (VX_MAX_RUNGS + 2)

typedef struct Ladder {
    VmafxScorer *scorers[MAX_RUNGS];
    int count, own;
} Ladder;

typedef struct DeviceMemory {
    void *planes[MAX_FRAMES * VX_NB_PICTURES * VX_MAX_MEMORY_PLANES];
    int count;
} DeviceMemory;

static void resize(VmafxFormat *format, Random *random)
{
    for (int i = 0; i < 2; i++) {
        int *side = i ? &format->height : &format->width;
        const int most[] = { *side, *side, 2 * *side, *side < 300 ? 9 * *side : *side };

        if (random_between(random, 0, 7))
            *side = random_between(random, 1, most[random_between(random, 0, VX_COUNT(most) - 1)]);
    }
}

static void choose_formats(Trial *trial, unsigned steps, Random *random)
{
    const int width = trial->form.width, height = trial->form.height;
    VmafxFormat *formats = trial->formats;

    formats[0] = formats[1] = test_format(random_between(random, 0, NB_LAYOUTS - 1), width, height);
    if (!random_between(random, 0, 3))
        formats[1] = test_format(random_between(random, 0, NB_LAYOUTS - 1), width, height);
    if (steps & SCALES_DISTORTED)
        resize(&formats[VX_DISTORTED], random);
    if (steps & SCALES_REFERENCE)
        resize(&formats[VX_REFERENCE], random);
}

static VxColourSpace choose_space(Random *random)
{
    static const int matrices[] = { 1, 4, 6, 7, 9 };
    VxColourSpace space = { matrices[random_between(random, 0, VX_COUNT(matrices) - 1)],
                            VMAFX_RANGE_LIMITED };

    if (random_between(random, 0, 1))
        space.range = VMAFX_RANGE_FULL;
    return space;
}

static void choose_colours(Trial *trial, Random *random)
{
    for (int input = 0; input < VX_NB_INPUTS; input++) {
        VxInputColour *colour = &trial->form.colours[input];

        colour->space = choose_space(random);
        if (!random_between(random, 0, 3))
            colour->rgb = test_format(NB_LAYOUTS + random_between(random, 0, NB_RGB_LAYOUTS - 1),
                                      trial->formats[input].width, trial->formats[input].height);
    }
}

static bool draw_pictures(Trial *trial, int scene, Random *random)
{
    for (int index = 0; index < VX_NB_PICTURES; index++) {
        const int input = index % VX_NB_INPUTS;
        const VmafxFormat *format =
            index == input ? &trial->formats[input] : &trial->form.colours[input].rgb;

        for (int i = 0; format->nb_components && i < trial->nb_frames; i++)
            if (!test_picture_draw(&trial->pictures[i][index], format,
                                   (Drawing){ trial->pattern, scene + i, input == VX_DISTORTED },
                                   random))
                return false;
    }
    return true;
}

/* Some features need colour, or few bits. */
static bool is_refused(const Trial *trial, const VmafxMetrics *metrics)
{
    const VmafxScorerOptions options = { .metrics = metrics,
                                         .distorted = trial->formats[VX_DISTORTED],
                                         .reference = trial->formats[VX_REFERENCE] };
    VxPlan plan = { 0 };
    VxError error;
    const int ret = vx_plan_init(&plan, &options, &trial->form, 0, &error);

    vx_plan_free(&plan);
    return ret < 0;
}

bool trial_make(Trial *trial, const VmafxMetrics *metrics, int width, int height, int pattern,
                unsigned steps, Random *random)
{
    const VmafxFormat *formats = trial->formats;
    const int scene = random_between(random, 0, 9999);
    int tries = 0;

    *trial = (Trial){
        .form = { .width = width, .height = height, .frame_rate = scene % 4 < 2 ? 25 : 50 },
        .pattern = pattern,
        .nb_frames = random_between(random, 3, width * height > LARGE_PICTURE ? 3 : MAX_FRAMES),
        .subsample = random_between(random, 0, 4) ? 1 : 2,
        .scale = random_between(random, 0, VMAFX_SCALE_BILINEAR),
    };
    trial->nb_rungs =
        random_between(random, 0, 2)
            ? 1
            : random_between(random, 2, width * height > SMALL_PICTURE ? 2 : MAX_RUNGS);
    trial->own_rung = random_between(random, 0, trial->nb_rungs - 1);
    if (steps & CONVERTS) {
        trial->form.from = choose_space(random);
        trial->form.to = choose_space(random);
        trial->form.is_clipped = random_between(random, 0, 1);
    }
    do
        choose_formats(trial, steps, random);
    while (is_refused(trial, metrics) && ++tries < MAX_TRIES);
    /* Steps read whole planes, and the smallest pictures would have no chroma left. */
    trial->form.chroma_rounds_down = !steps && vx_min(width, height) >= 4 && scene % 2 &&
                                     !memcmp(&formats[0], &formats[1], sizeof(*formats));
    if (vx_metrics_read_colour(metrics))
        choose_colours(trial, random);
    for (int input = 0; input < VX_NB_INPUTS; input++)
        trial->in_place[input] = random_between(random, 0, 3);
    return draw_pictures(trial, scene, random);
}

/* Keeps the layout byte for byte, since kernels read such pictures where they lie. */
static int move_to_device(const VxCudaBackend *cuda, const TestPicture *test, VmafxPicture *picture,
                          DeviceMemory *memory, VxError *error)
{
    for (int i = 0; i < VX_MAX_MEMORY_PLANES && test->memory[i]; i++) {
        void **plane = &memory->planes[memory->count++];
        VxCudaCopy2D copy = {
            .from = { .memory_type = CU_MEMORYTYPE_HOST, .host = test->memory[i] },
            .to = { .memory_type = CU_MEMORYTYPE_UNIFIED },
            .rows = 1,
        };
        int ret = VX_CU(cuda->driver, error, cuMemAlloc, plane, test->size[i]);

        copy.to.device = *plane;
        copy.row_size = copy.from.pitch = copy.to.pitch = test->size[i];
        if (ret < 0 || (ret = VX_CU(cuda->driver, error, cuMemcpy2DAsync, &copy, NULL)) < 0)
            return ret;
        picture->data[i] = (uint8_t *)*plane + (picture->data[i] - test->memory[i]);
    }
    picture->cuda_context = cuda->context;
    return 0;
}

/* `sums` may be NULL. */
static bool receive_all(VmafxScorer *scorer, Sums *sums)
{
    VmafxScores scores;

    while (!vmafx_scorer_receive(scorer, &scores, true))
        if (sums)
            memcpy(sums->of_frame[scores.origin.frame],
                   scorer->jobs[scores.origin.frame % VX_MAX_SLOTS].sums,
                   scorer->plan.nb_sums * sizeof(uint64_t));
    return !scorer->failure;
}

static bool send_frame(const Trial *trial, const Ladder *ladder, int frame,
                       const VmafxPicture pictures[VX_NB_PICTURES], Sums *sums)
{
    for (int rung = 0; rung < ladder->count; rung++) {
        VmafxScorer *scorer = ladder->scorers[rung];
        const bool is_own = rung == ladder->own;
        const TestPicture *wrong = trial->pictures[(frame + 1) % trial->nb_frames];
        const VmafxPair pair = {
            .distorted = is_own ? pictures[VX_DISTORTED] : wrong[VX_DISTORTED].picture,
            .reference = pictures[VX_REFERENCE],
            .origin = { .frame = frame, .reference_frame = frame },
        };

        if ((vmafx_scorer_is_full(scorer) && !receive_all(scorer, is_own ? sums : NULL)) ||
            vx_scorer_send(scorer, &pair, pictures + VX_NB_INPUTS))
            return false;
    }
    return true;
}

static bool score(const Trial *trial, const Ladder *ladder, const VxCudaBackend *cuda,
                  DeviceMemory *memory, Sums *sums)
{
    VmafxScorer *scorer = ladder->scorers[ladder->own];

    for (int i = 0; i < trial->nb_frames; i++) {
        VmafxPicture pictures[VX_NB_PICTURES];
        VxError error;

        for (int index = 0; index < VX_NB_PICTURES; index++) {
            const TestPicture *test = &trial->pictures[i][index];

            pictures[index] = test->picture;
            if (cuda && trial->in_place[index % VX_NB_INPUTS] &&
                vx_log_error(&scorer->logger,
                             move_to_device(cuda, test, &pictures[index], memory, &error), &error))
                return false;
        }
        if (!send_frame(trial, ladder, i, pictures, sums))
            return false;
    }
    sums->nb_measured = scorer->plan.fingerprints[VX_DISTORTED]->first_sum;
    vmafx_scorer_end(scorer);
    return receive_all(scorer, sums) && scorer->received == trial->nb_frames;
}

bool trial_run(const Trial *trial, const VmafxMetrics *metrics, VmafxBackend *backend,
               bool is_alone, Sums *sums, const VmafxLogger *logger)
{
    VmafxScorerOptions options = {
        .metrics = metrics,
        .backend = backend,
        .distorted = trial->formats[VX_DISTORTED],
        .reference = trial->formats[VX_REFERENCE],
        .subsample = trial->subsample,
        .scale = trial->scale,
        .fingerprints = true,
    };
    const VxCudaBackend *cuda = backend->ops->submit == vx_cuda_submit ? (void *)backend : NULL;
    Ladder ladder = { .count = is_alone ? 1 : trial->nb_rungs,
                      .own = is_alone ? 0 : trial->own_rung };
    DeviceMemory memory = { 0 };
    bool done = true;

    memset(sums, 0, sizeof(*sums));
    if (cuda && !vx_cuda_begin_cleanup(cuda))
        return false;
    for (int i = 0; i < ladder.count && done; i++) {
        done = !vx_scorer_open(&ladder.scorers[i], &options, &trial->form, logger) &&
               ladder.scorers[i]->plan.nb_sums <= MAX_SUMS;
        options.sibling = ladder.scorers[0];
    }
    done = done && score(trial, &ladder, cuda, &memory, sums);
    for (int i = 0; i < ladder.count; i++)
        vmafx_scorer_close(&ladder.scorers[i]);
    if (cuda) {
        for (int i = 0; i < memory.count; i++)
            VX_CU_CLEAN(cuda, cuMemFree, memory.planes[i]);
        vx_cuda_end_cleanup(cuda);
    }
    return done;
}

void trial_free(Trial *trial)
{
    for (int i = 0; i < MAX_FRAMES; i++)
        for (int index = 0; index < VX_NB_PICTURES; index++)
            test_picture_free(&trial->pictures[i][index]);
}
