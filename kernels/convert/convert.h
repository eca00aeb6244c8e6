/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Converts one plane to another range or matrix. Like the scaler it is a pass without sums, and it
 * runs before that.
 *
 * Each new sample is a weighted sum of the old one and of up to two other planes' samples at its
 * place: luma takes in both chroma planes, and a chroma plane the other one. Subsampled chroma is
 * repeated over its luma samples, as FFmpeg's colormatrix filter does.
 *
 * libswscale changes the matrix by way of RGB, and so clips the colours outside its gamut. A
 * clipped conversion does the same: three such sums give R, G and B, and a fourth one the new
 * sample.
 */

#ifndef VMAFX_KERNELS_CONVERT_H
#define VMAFX_KERNELS_CONVERT_H

#include "kernels/batch.h"
#include "kernels/cpu.h"

#define CONVERT_TERMS  3
#define CONVERT_MIDDLE 32768

/*
 * Samples, which are scaled to 16 bits, count from CONVERT_MIDDLE, and so does the sum. The
 * weights' magnitudes add up to less than 2^15, so a sum fits an int.
 */
typedef struct ConvertWeights {
    int of[CONVERT_TERMS];
    int offset; /* with half a level of the result, for rounding */
    int bits;   /* the fractional bits of the weights and the offset */
} ConvertWeights;

typedef struct ConvertFormula {
    bool is_clipped;
    ConvertWeights to_rgb[CONVERT_TERMS]; /* only if it is clipped */
    ConvertWeights last;
} ConvertFormula;

VX_INLINE int convert_weigh(int weight, unsigned sample)
{
    return weight * ((int)sample - CONVERT_MIDDLE);
}

/* Returns the sample scaled to 16 bits. Readers mask the bits below its depth. */
VX_INLINE unsigned convert_sample(const ConvertWeights *weights, unsigned a, unsigned b, unsigned c)
{
    const int sum = weights->offset + convert_weigh(weights->of[0], a) +
                    convert_weigh(weights->of[1], b) + convert_weigh(weights->of[2], c);

    return vx_clamp((sum >> weights->bits) + CONVERT_MIDDLE, 0, UINT16_MAX);
}

/* CPU kernels. Rows are padded, and so is the plane that they write. */

/* Repeats each sample twice. `width` counts those of src. */
typedef void ConvertWiden(uint16_t *dst, const uint16_t *src, int width);
ConvertWiden VX_VERSIONS(vx_convert_widen);

/* Writes bytes if the depth is 8, else words. */
typedef void ConvertRow(void *dst, const uint16_t *const rows[CONVERT_TERMS],
                        const ConvertWeights *weights, int width, int depth);
ConvertRow VX_VERSIONS(vx_convert_row);

/* The CUDA kernel */

#define CONVERT_THREADS        128
#define CONVERT_THREAD_ROWS    8
#define CONVERT_THREAD_COLUMNS 4

typedef struct ConvertKernelArgs {
    VxBatchPlanes sources[CONVERT_TERMS], to;
    ConvertFormula formula;
    int nb_sources;
    int log2_w, log2_h; /* by which all sources but the first are smaller */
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
    bool is_clipped;
    int plane;
    int width, height; /* of that plane, with the chroma samples past an odd edge */
    int log2_chroma_w, log2_chroma_h;
} ConvertSpec;

extern const VxFeature vx_convert;

/* Works out the weights of these source planes, for a new plane of this depth. */
ConvertFormula vx_convert_formula(const ConvertSpec *spec, const int sources[CONVERT_TERMS],
                                  int depth);

/* Sets up a pass of vx_convert. It reads the first pass->nb_planes planes of the reference. */
void vx_convert_init(VxPass *pass, const ConvertSpec *spec);
#endif

#endif /* VMAFX_KERNELS_CONVERT_H */
