/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Before a plan runs on a GPU, a short clip must get the same sums there as on the CPU. Users
 * combine cards, drivers and compilers that we have never tried, and compilers have got these
 * kernels wrong.
 */

#include <stdlib.h>

#include "host/backend/cuda/backend.h"
#include "host/util/message.h"
#include "host/score/scorer.h"

/* The test pictures span several tiles of each kernel, and are large enough for most options. */
#define WIDTH     250
#define HEIGHT    134
#define NB_FRAMES (VX_MAX_LAG + 1)

enum { GPU, CPU, NB_SCORERS };

typedef struct Test {
    VmafxScorer *scorers[NB_SCORERS];
    VmafxBackend *cpu;
    uint8_t *memory[NB_FRAMES][VX_NB_PICTURES];
} Test;

static uint32_t noise(uint32_t seed)
{
    seed *= 0x9e3779b1;
    return (seed ^ seed >> 15) * 0x85ebca6b >> 16;
}

/*
 * Returns a 16-bit sample of a texture that fades into bands. The distorted picture has extra
 * noise. Half of the texture is so strong that its variances do not fit a binary32, since only one
 * in thousands of those shows a wrong rounding.
 */
static unsigned level_at(int x, int y, int frame, int input)
{
    const uint32_t place = ((uint32_t)frame * VX_MAX_SIDE + y) * VX_MAX_SIDE + x;

    return 4096 + (x + y) % 1024 * 8 +
           (noise(place) >> (1 + vx_max(x % WIDTH - WIDTH / 2, 0) / 7)) +
           (input == VX_DISTORTED ? noise(~place) >> (2 + y % HEIGHT / 8) : 0);
}

static VmafxPicture draw(const uint8_t *memory, const VxLayout *layout, int frame, int input)
{
    VmafxPicture picture = { 0 };
    VxPlane views[VX_MAX_PLANES];

    vx_picture_point_at(&picture, memory, layout);
    vx_picture_views(views, &picture, layout);
    for (const VxPlane *view = views; view < views + layout->nb_components; view++) {
        for (int y = 0; y < view->height; y++) {
            uint8_t *sample = (uint8_t *)view->data + y * view->pitch;

            for (int x = 0; x < view->width; x++, sample += view->step) {
                const unsigned stored = level_at(x, y, frame, input) >> view->shift;

                sample[view->bytes - 1] = (uint8_t)(stored >> 8);
                sample[0] = (uint8_t)stored;
            }
        }
    }
    return picture;
}

static bool can_be_small(const VxPlan *plan)
{
    for (int i = 0; i < plan->nb_passes; i++)
        if (plan->passes[i].feature->needs_true_size)
            return false;
    return true;
}

/* Shrinks one side of the scored size to `most`, and both inputs' by about the same factor. */
static void shrink(int *scored, int *distorted, int *reference, int most)
{
    if (*scored <= most)
        return;
    *distorted = vx_ceil_div(*distorted * most, *scored);
    *reference = vx_ceil_div(*reference * most, *scored);
    *scored = most;
}

static int open_scorers(Test *test, VxCudaBackend *cuda, const VxPlan *plan,
                        const VmafxLogger *logger)
{
    VmafxScorerOptions options = {
        .metrics = plan->metrics->nb_requests ? plan->metrics : NULL,
        .backend = &cuda->base,
        .distorted = plan->formats[VX_DISTORTED],
        .reference = plan->formats[VX_REFERENCE],
        .max_in_flight = 1,
        .scale = plan->scale,
        .fingerprints = plan->fingerprints[VX_REFERENCE],
    };
    VxForm form = plan->form;
    int ret;

    if (can_be_small(plan)) {
        shrink(&form.width, &options.distorted.width, &options.reference.width, WIDTH);
        shrink(&form.height, &options.distorted.height, &options.reference.height, HEIGHT);
    }
    if ((ret = vx_scorer_open(&test->scorers[GPU], &options, &form, logger)) < 0)
        return ret;
    ret = vmafx_backend_open_cpu(&test->cpu, &(VmafxCpuOptions){ .nb_threads = 1 }, logger);
    if (ret < 0)
        return ret;
    options.backend = test->cpu;
    return vx_scorer_open(&test->scorers[CPU], &options, &form, logger);
}

static int send_frame(Test *test, int frame, VxError *error)
{
    const VxLayout *layouts = test->scorers[GPU]->plan.layouts;
    VmafxPicture pictures[VX_NB_PICTURES] = { 0 };
    VmafxPair pair = { 0 };
    int ret = 0;

    for (int i = 0; i < VX_NB_PICTURES; i++) {
        if (!layouts[i].size)
            continue;
        if (!(test->memory[frame][i] = calloc(1, layouts[i].size)))
            return vx_fail_memory(error);
        pictures[i] = draw(test->memory[frame][i], &layouts[i], frame, i % VX_NB_INPUTS);
    }
    pair.distorted = pictures[VX_DISTORTED];
    pair.reference = pictures[VX_REFERENCE];
    for (int i = 0; i < NB_SCORERS && ret >= 0; i++)
        ret = vx_scorer_send(test->scorers[i], &pair, pictures + VX_NB_INPUTS);
    return ret;
}

/* It goes by the sums, because a score's rounding would hide a small difference in them. */
static const VxPass *find_wrong_pass(const Test *test)
{
    const VxPlan *plan = &test->scorers[GPU]->plan;
    const int slot = (int)((test->scorers[GPU]->received - 1) % VX_MAX_SLOTS);
    const uint64_t *gpu = test->scorers[GPU]->jobs[slot].sums;
    const uint64_t *cpu = test->scorers[CPU]->jobs[slot].sums;

    for (const VxPass *pass = plan->passes; pass < plan->passes + plan->nb_passes; pass++)
        for (int i = pass->first_sum; i < pass->first_sum + pass->nb_sums; i++)
            if (gpu[i] != cpu[i])
                return pass;
    return NULL;
}

static int compare_sums(Test *test, VxError *error)
{
    const VxPass *wrong;
    VmafxScores scores;

    while (!vmafx_scorer_receive(test->scorers[GPU], &scores, true) &&
           !vmafx_scorer_receive(test->scorers[CPU], &scores, true))
        if ((wrong = find_wrong_pass(test)))
            return vx_fail(error,
                           "this GPU gets %s wrong in a self-test; use backend=cpu, or build "
                           "the kernels with another compiler",
                           wrong->feature->name);
    return test->scorers[GPU]->failure ? test->scorers[GPU]->failure : test->scorers[CPU]->failure;
}

int vx_cuda_self_test(VxCudaBackend *cuda, const VxPlan *plan, VxError *error)
{
    const VmafxLogger keeper = vx_error_keeper(error);
    Test test = { 0 };
    int ret;

    if (cuda->skips_self_test)
        return 0;
    cuda->skips_self_test = true; /* or the test's own scorer would test itself */
    ret = open_scorers(&test, cuda, plan, &keeper);
    cuda->skips_self_test = false;

    for (int frame = 0; frame < NB_FRAMES && ret >= 0; frame++) {
        ret = send_frame(&test, frame, error);
        for (int i = 0; frame == NB_FRAMES - 1 && i < NB_SCORERS; i++)
            vmafx_scorer_end(test.scorers[i]);
        if (ret >= 0)
            ret = compare_sums(&test, error);
    }

    for (int i = 0; i < NB_SCORERS; i++)
        vmafx_scorer_close(&test.scorers[i]);
    vmafx_backend_close(&test.cpu);
    for (int frame = 0; frame < NB_FRAMES; frame++)
        for (int i = 0; i < VX_NB_PICTURES; i++)
            free(test.memory[frame][i]);
    return ret;
}
