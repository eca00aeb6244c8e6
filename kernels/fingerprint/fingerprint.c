/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fingerprints read so few samples that plain C serves every processor. */

#include "kernels/fingerprint/fingerprint.h"

#include <string.h>

/* The columns are offsets in bytes. */
VX_INLINE void add_row(unsigned *sums, const uint8_t *row, const int *columns, VxPlane plane)
{
    for (int cell = 0; cell < FINGERPRINT_GRID; cell++, columns += FINGERPRINT_POINTS) {
        unsigned sum = 0;

        VX_UNROLL
        for (int i = 0; i < FINGERPRINT_POINTS; i++)
            sum += plane.bytes == 1 ? row[columns[i]] : vx_plane_scaled(&plane, row + columns[i]);
        sums[cell] += plane.bytes == 1 ? sum << 8 : sum;
    }
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const VxPlane *luma = pass->reference_only ? task->ref : task->dis;
    unsigned sums[FINGERPRINT_GRID][FINGERPRINT_GRID] = { 0 };
    uint16_t means[FINGERPRINT_CELLS];
    int columns[FINGERPRINT_LINES];

    for (int i = 0; i < FINGERPRINT_LINES; i++)
        columns[i] = fingerprint_position(i, luma->width) * luma->step;
    for (int i = 0; i < FINGERPRINT_LINES; i++)
        add_row(sums[i / FINGERPRINT_POINTS],
                luma->data + fingerprint_position(i, luma->height) * luma->pitch, columns, *luma);
    for (int i = 0; i < FINGERPRINT_CELLS; i++)
        means[i] = fingerprint_mean(sums[i / FINGERPRINT_GRID][i % FINGERPRINT_GRID]);
    memcpy(task->sums, means, sizeof(means));
}

static const char *const cuda_kernels[] = { "fingerprint" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const FingerprintKernelArgs args = { pass->reference_only ? batch->ref[0] : batch->dis[0],
                                         batch->sums };
    const VxLaunch launch = {
        .blocks_x = 1,
        .blocks_y = FINGERPRINT_GRID,
        .threads = FINGERPRINT_LINES,
        .args = &args,
    };

    return batch->launch(batch, &launch);
}

void vx_fingerprint_init(VxPass *pass, bool of_reference)
{
    pass->nb_sums = FINGERPRINT_NB_SUMS;
    pass->nb_planes = pass->max_strips = 1;
    pass->reference_only = pass->every_frame = of_reference;
}

const VxFeature vx_fingerprint = {
    .name = "fingerprint",
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "fingerprint",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
};
