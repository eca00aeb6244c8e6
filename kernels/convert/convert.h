/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Converts one plane to another range or matrix. Like the scaler it is a pass without sums, and it
 * runs before that.
 *
 * Each new sample is a weighted sum of the old one and of up to two other planes' samples at its
 * place: luma takes in both chroma planes, and a chroma plane the other one. Subsampled chroma is
 * repeated over its luma samples, as FFmpeg's colormatrix filter does.
 */

#ifndef VMAFX_KERNELS_CONVERT_H
#define VMAFX_KERNELS_CONVERT_H

#include "kernels/batch.h"
#include "kernels/cpu.h"

#define CONVERT_BITS   14 /* the fractional bits of weights and sums */
#define CONVERT_MIDDLE 32768

/*
 * Samples, which are scaled to 16 bits, count from CONVERT_MIDDLE, and so does the sum. The
 * weights' magnitudes add up to less than 2, so a sum fits 31 bits and a sign.
 */
typedef struct ConvertWeights {
    int own, others[2];
    int offset; /* with half a level of the new plane, for rounding */
} ConvertWeights;

VX_INLINE int convert_weigh(int weight, unsigned sample)
{
    return weight * ((int)sample - CONVERT_MIDDLE);
}

/* Returns the sample scaled to 16 bits. Readers mask the bits below its depth. */
VX_INLINE unsigned convert_finish(int sum)
{
    return vx_clamp((sum >> CONVERT_BITS) + CONVERT_MIDDLE, 0, UINT16_MAX);
}

/* CPU kernels. Rows are padded, and so is the plane that they write. */

/* Repeats each sample twice. `width` counts those of src. */
typedef void ConvertWiden(uint16_t *dst, const uint16_t *src, int width);
ConvertWiden VX_VERSIONS(vx_convert_widen);

/* The rows are the plane's own and the two others'. It writes bytes if the depth is 8, else words.
 */
typedef void ConvertRow(void *dst, const uint16_t *const rows[3], const ConvertWeights *weights,
                        int width, int depth);
ConvertRow VX_VERSIONS(vx_convert_row);

/* The CUDA kernel */

#define CONVERT_THREADS        128
#define CONVERT_THREAD_ROWS    8
#define CONVERT_THREAD_COLUMNS 4

typedef struct ConvertKernelArgs {
    VxBatchPlanes own, others[2], to;
    ConvertWeights weights;
    int nb_others;
    int log2_w, log2_h; /* by which the other planes are smaller */
    int depth;
} ConvertKernelArgs;

#ifndef __CUDACC__
#include "kernels/feature.h"

/* What the samples of a picture mean. */
typedef struct ConvertSpace {
    double red, blue; /* their shares in luma */
    bool is_full;     /* else the range is limited */
    int depth;        /* which decides where a full range ends */
} ConvertSpace;

typedef struct ConvertSpec {
    ConvertSpace from, to;
    int plane;
    int width, height; /* of that plane, with the chroma samples past an odd edge */
    int log2_chroma_w, log2_chroma_h;
} ConvertSpec;

extern const VxFeature vx_convert;

/* Works out the weights for a plane of this depth. Those of `others` are 0 if the matrix stays. */
ConvertWeights vx_convert_weights(const ConvertSpec *spec, int depth);

/* Sets up a pass of vx_convert. It reads the first pass->nb_planes planes of the reference. */
void vx_convert_init(VxPass *pass, const ConvertSpec *spec);
#endif

#endif /* VMAFX_KERNELS_CONVERT_H */
