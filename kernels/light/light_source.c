/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/light/light_source.h"

#define NARROWEST_HD 1280
#define TALLEST_SD   576

/* The limited range, at 16 bits. */
#define BLACK        (16 << 8)
#define LUMA_SWING   (219 << 8)
#define CHROMA_SWING (224 << 8)

const char *const vx_light_choices[LIGHT_NB_CHOICES] = {
    "srgb", "bt709", "bt1886", "auto", "bt709", "bt601", "bt2020",
};

/* The polynomials are within 1.2e-5 of the standards' curves. */
static const LightCurve curves[] = {
    [LIGHT_SRGB] = {
        .knee = 0.04045f,
        .slope = (float)(1 / 12.92),
        .coefficients = { 0.000853150617f, 0.0353177898f, 0.485985965f, 0.851095796f, -0.79537791f,
                          0.741227508f, -0.42428267f, 0.105191343f },
    },
    [LIGHT_BT709] = {
        .knee = 0.080999993f, /* the float below 0.081, which belongs to the curve */
        .slope = (float)(1 / 4.5),
        .coefficients = { 0.00477630692f, 0.105853423f, 0.671101868f, 0.385386318f, -0.327360809f,
                          0.264399379f, -0.13450031f, 0.0303452779f },
    },
    [LIGHT_BT1886] = {
        .is_of_root = true,
        .coefficients = { 0.0324172676f, 1.36399412f, -0.889653265f, 0.892215908f, -0.534562528f,
                          0.135600314f },
    },
};

static const struct {
    const char *input, *matrix_key, *range_key;
} side_names[VX_NB_SIDES] = {
    { "the reference", "reference_matrix", "reference_range" },
    { "the distorted input", "distorted_matrix", "distorted_range" },
};

static int check_input(const VxColour *colour, const char *input, VxError *error)
{
    if (vx_transfer_is_hdr(colour->transfer))
        return vx_fail(error,
                       "%s is HDR (%s), but this metric is defined only for SDR; tone-map both "
                       "inputs first, for example with zscale=t=linear,tonemap=hable,"
                       "zscale=t=bt709:p=bt709:m=bt709,format=yuv444p10le",
                       input, colour->transfer == VX_TRANSFER_PQ ? "PQ" : "HLG");
    if (colour->log2_chroma_w > 1 || colour->log2_chroma_h > 1)
        return vx_fail(error,
                       "%s is %s, and the metric has no definition for chroma that is subsampled "
                       "by 4; convert it with format=yuv444p first",
                       input, colour->pix_fmt);
    return 0;
}

/* Returns the input whose tag gives this side's matrix. */
static int find_tagged_side(const VxVideo *video, int side)
{
    return video->colours[side].matrix ? side : !side;
}

static int choose_matrix(const VxMatrix **matrix, const VxPass *pass, int side, int choice,
                         VxError *error)
{
    static const int chosen[] = { 0, VX_MATRIX_BT709, VX_MATRIX_BT601, VX_MATRIX_BT2020 };
    const bool is_hd = pass->setup->width >= NARROWEST_HD || pass->setup->height > TALLEST_SD;
    const int tagged = find_tagged_side(pass->video, side);
    int code = chosen[choice - LIGHT_AUTO_MATRIX];

    if (!code)
        code = pass->video->colours[tagged].matrix;
    if (!code)
        code = is_hd ? VX_MATRIX_BT709 : VX_MATRIX_BT601;
    if ((*matrix = vx_matrix(code)))
        return 0;
    return vx_fail(error,
                   "%s has the matrix %s, for which the metric has no definition; convert it with "
                   "zscale,format=gbrp16le first, or if the tag is wrong set the option matrix",
                   side_names[tagged].input, pass->video->colours[tagged].matrix_tag);
}

static double full_swing(const VxColour *colour)
{
    return ((1 << colour->depth) - 1) << (16 - colour->depth);
}

static void set_matrix(LightSource *source, const VxColour *colour, const VxMatrix *matrix)
{
    const double unit = LIGHT_GAIN * (colour->is_full ? full_swing(colour) : CHROMA_SWING);
    const double red = matrix->red, blue = matrix->blue, green = 1 - red - blue;

    source->red_v = (float)(2 * (1 - red) / unit);
    source->green_u = (float)(-2 * blue * (1 - blue) / green / unit);
    source->green_v = (float)(-2 * red * (1 - red) / green / unit);
    source->blue_u = (float)(2 * (1 - blue) / unit);
}

static int describe_side(LightSource *source, const VxPass *pass, VxInstance *instance, int side,
                         VxError *error)
{
    const VxColour *colour = &pass->video->colours[side];
    const char *matrix_name = colour->components == VX_RGB ? "rgb" : "grey";
    const VxMatrix *matrix;
    int ret = check_input(colour, side_names[side].input, error);

    if (ret < 0)
        return ret;
    *source = (LightSource){
        .components = colour->components,
        .log2_chroma_w = colour->log2_chroma_w,
        .log2_chroma_h = colour->log2_chroma_h,
        .chroma_width = colour->chroma_width,
        .chroma_height = colour->chroma_height,
        .black = colour->is_full ? 0 : BLACK,
        .scale = (float)(1 / (colour->is_full ? full_swing(colour) : LUMA_SWING)),
        .curve = curves[(int)instance->options[LIGHT_OPTION_TRANSFER]],
    };
    if (colour->components == VX_YUV) {
        ret =
            choose_matrix(&matrix, pass, side, (int)instance->options[LIGHT_OPTION_MATRIX], error);
        if (ret < 0)
            return ret;
        set_matrix(source, colour, matrix);
        matrix_name = matrix->name;
    }
    vx_instance_note(instance, side_names[side].matrix_key, matrix_name);
    vx_instance_note(instance, side_names[side].range_key, colour->is_full ? "pc" : "tv");
    return 0;
}

int vx_light_describe(LightSource sources[VX_NB_SIDES], const VxPass *pass, VxInstance *instance,
                      VxError *error)
{
    int ret = 0;

    vx_instance_note(instance, "transfer",
                     vx_light_choices[(int)instance->options[LIGHT_OPTION_TRANSFER]]);
    for (int side = VX_NB_SIDES - 1; side >= 0 && ret >= 0; side--)
        ret = describe_side(&sources[side], pass, instance, side, error);
    return ret;
}
