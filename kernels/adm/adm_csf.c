/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each rounding to binary32 in this file, the constants' too, affects the scores. */

#include "kernels/adm/adm_csf.h"

#include <math.h>

#define DEFAULT_DISTANCE 3240 /* in pixels: three times 1080 */

/*
 * libvmaf's weights for scale 0 at the default distance. They are two or three units above the
 * formula's, and are the largest weights that the kernels take.
 */
static const int32_t default_weights[ADM_BANDS] = { 36453, 36453, 49417 };

static const struct Blend {
    int mode, display_height, distance;
    float weights[2][ADM_SCALES]; /* of H and V, and of D */
} blends[] = {
    /* clang-format off */
    { 2, 1080, 3, { { 0.01183f,  0.025026f, 0.04295f,  0.058621f },
                    { 0.004302f, 0.011778f, 0.023918f, 0.035901f } } },
    { 2, 1080, 5, { { 0.004212f, 0.014809f, 0.029642f, 0.047464f },
                    { 0.000984f, 0.005852f, 0.0146f,   0.027574f } } },
    { 2, 2160, 3, { { 0.00226f,  0.01183f,  0.025026f, 0.04295f  },
                    { 0.000479f, 0.004302f, 0.011778f, 0.023918f } } },
    { 2, 2160, 5, { { 0.000092f, 0.004212f, 0.014809f, 0.029642f },
                    { 0.00005f,  0.000984f, 0.005852f, 0.0146f   } } },
    { 2,  720, 5, { { 0.010144f, 0.022561f, 0.040309f, 0.05672f  },
                    { 0.003463f, 0.010282f, 0.021839f, 0.034641f } } },
    { 3, 1080, 3, { { 0.011249f, 0.022606f, 0.03593f,  0.045673f },
                    { 0.004097f, 0.010921f, 0.02143f,  0.031313f } } },
    { 3, 1080, 5, { { 0.004052f, 0.013939f, 0.026298f, 0.038833f },
                    { 0.000927f, 0.005544f, 0.013415f, 0.024515f } } },
    { 3, 2160, 3, { { 0.002166f, 0.011249f, 0.022606f, 0.03593f  },
                    { 0.000447f, 0.004097f, 0.010921f, 0.02143f  } } },
    { 3, 2160, 5, { { 0.000077f, 0.004052f, 0.013939f, 0.026298f },
                    { 0.000045f, 0.000927f, 0.005544f, 0.013415f } } },
    { 3,  720, 5, { { 0.009689f, 0.020577f, 0.034162f, 0.044523f },
                    { 0.003302f, 0.009579f, 0.019661f, 0.030318f } } },
    /* clang-format on */
};

static const struct Blend *find_blend(const AdmViewing *viewing)
{
    const bool like_1080p = viewing->display_height == 2160 && viewing->distance == 1.5;

    for (int i = 0; i < VX_COUNT(blends); i++)
        if (blends[i].mode == viewing->mode &&
            blends[i].display_height == (like_1080p ? 1080 : viewing->display_height) &&
            blends[i].distance == (like_1080p ? 3 : viewing->distance))
            return &blends[i];
    return NULL;
}

/* Watson et al. 1997: the inverse of the quantiser step that is just visible. */
static float watson(double pixels_per_degree, int scale, bool diagonal)
{
    static const float amplitudes[2][ADM_SCALES] = { { 0.67234f, 0.41317f, 0.22727f, 0.11792f },
                                                     { 0.72709f, 0.49428f, 0.28688f, 0.15214f } };
    const double orientation = diagonal ? 0.534f : 1;
    const float tau = (float)log10(ldexp(0.401f, scale + 1) * orientation / pixels_per_degree);
    const double threshold = pow(10, 0.466f * tau * tau);

    return 1 / (float)(2.0 * 0.495f * threshold / amplitudes[diagonal][scale]);
}

/* Barten's function in the form of HDR-VDP-2, at 100 cd/m^2. */
static float barten(double frequency)
{
    static const float optics[][2] = { { 0.424838603f, 0.028f },
                                       { 0.572435081f, 0.37f },
                                       { 0.000167576232f, 37 },
                                       { 0.00255872356f, 360 } };
    const double low = (float)(frequency / 7);
    const double high = (float)(0.382407725f * frequency);
    const float x = (float)(1 + pow(high, 2.9807415f));
    const float y = (float)(1 / pow(1 - exp(-(low * low)), 1.147156f));
    const float neural = (float)(7.25679541f / sqrt((double)(x * y)));
    float transfer = 0;

    for (int i = 0; i < VX_COUNT(optics); i++)
        transfer =
            (float)(transfer + optics[i][0] * exp((double)-(float)(optics[i][1] * frequency)));
    return neural * transfer * 30.1219521f;
}

static float real_weight(const AdmViewing *viewing, int scale, bool diagonal)
{
    const double pixels_per_degree =
        (float)(viewing->distance * viewing->display_height * VX_PI / 180);

    if (viewing->mode == 0)
        return watson(pixels_per_degree, scale, diagonal);
    if (viewing->mode == 1)
        return (float)(barten(pixels_per_degree / (2 << scale)) *
                       (diagonal ? viewing->diagonal_scale : viewing->scale));
    return find_blend(viewing)->weights[diagonal][scale];
}

static int fraction_bits(int scale, int band)
{
    if (scale)
        return 32;
    return band == ADM_D ? 23 : 21;
}

static bool would_overflow(int scale, int band, float real, double fixed)
{
    if (!scale)
        return fixed > default_weights[band];
    return real > (scale == 1 ? 0.06 : 0.12);
}

int vx_adm_weights(AdmWeights *weights, const AdmViewing *viewing, VxError *error)
{
    const double distance = viewing->distance * viewing->display_height;
    const bool is_default = viewing->mode == 0 && fabs(distance - DEFAULT_DISTANCE) < 1e-8;

    if (distance < DEFAULT_DISTANCE)
        return vx_fail(
            error, "adm_norm_view_dist times adm_ref_display_height is %g, but must be at least %d",
            distance, DEFAULT_DISTANCE);
    if (viewing->mode > 1 && !find_blend(viewing))
        return vx_fail(error,
                       "adm_csf_mode %d has no weights for a display height of %d at distance %g; "
                       "use a height of 720 at distance 5, 1080 at 3 or 5, or 2160 at 1.5, 3 or 5",
                       viewing->mode, viewing->display_height, viewing->distance);

    for (int scale = 0; scale < ADM_SCALES; scale++) {
        for (int band = 0; band < ADM_BANDS; band++) {
            const float real = real_weight(viewing, scale, band == ADM_D);
            const double fixed = trunc(ldexp(real, fraction_bits(scale, band)));

            if (would_overflow(scale, band, real, fixed))
                return vx_fail(error, "the weights of adm_csf_mode 1 would overflow; they fit if "
                                      "adm_csf_scale and adm_csf_diag_scale are at most 0.0044");
            weights->real[scale][band] = real;
            weights->fixed[scale][band] =
                is_default && !scale ? default_weights[band] : (int32_t)fixed;
        }
    }
    return 0;
}
