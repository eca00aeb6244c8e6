/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/score_size.h"

#include <math.h>
#include <stdio.h>

#include "host/model/catalogue.h"
#include "host/score/scorer.h"

/* Pictures that are this close to the model's size, such as 1920x1088, are not resampled. */
#define CLOSE_ENOUGH 0.01

/* From this factor on, a size is nearer to the other kind of screen than to the model's own. */
#define MISFIT_FACTOR 1.5

static VxModelScreen screen_of(const VxShared *shared, int model)
{
    return vx_model_screen(shared->metrics->models[model].source);
}

/* The factor by which a picture grows to fill the screen, which is turned for an upright one. */
static double zoom_to_fill(const VxModelScreen *screen, double width, double height)
{
    return fmin(screen->width / fmax(width, height), screen->height / fmin(width, height));
}

static int round_to_even(double length)
{
    return 2 * vx_max((int)lround(length / 2), 1);
}

static bool is_close(int length, int other)
{
    return fabs((double)length / other - 1) <= CLOSE_ENOUGH;
}

static VxScoreSize size_on_screen(const VxReader *reference, const VxModelScreen *screen)
{
    const VmafxFormat format = vx_reader_format(reference);
    const double pixel = vx_rational_value(reference->input->description.sample_aspect_ratio);
    const double shown_width = format.width * (pixel ? pixel : 1);
    const double zoom = zoom_to_fill(screen, shown_width, format.height);
    const VxScoreSize size = { .width = round_to_even(shown_width * zoom),
                               .height = round_to_even(format.height * zoom) };

    if (is_close(size.width, format.width) && is_close(size.height, format.height))
        return (VxScoreSize){ .width = format.width, .height = format.height };
    return size;
}

int vx_score_size_check(const VxShared *shared, VxError *error)
{
    if (!shared->options.score_size.is_of_model)
        return 0;
    if (!shared->metrics->nb_models)
        return vx_fail(error, "score_size=model needs a model; give a size instead, such as "
                              "score_size=1920x1080");
    if (!screen_of(shared, 0).width)
        return vx_fail(error,
                       "score_size=model does not know the size that %.300s was trained for; give "
                       "that size instead, such as score_size=1920x1080",
                       shared->metrics->models->source);
    return 0;
}

VxScoreSize vx_score_size(const VxRendition *rendition)
{
    VxModelScreen screen;

    if (!rendition->shared->options.score_size.is_of_model)
        return rendition->shared->options.score_size;
    screen = screen_of(rendition->shared, 0);
    return size_on_screen(rendition->reference, &screen);
}

/* No model is made for less than 1080p, so pictures with fewer pixels suit those for that size. */
static bool suits(const VxModelScreen *screen, const VxResults *results)
{
    const double zoom = zoom_to_fill(screen, results->width, results->height);

    if (!screen->width)
        return true;
    if (screen->height > 1080)
        return zoom < MISFIT_FACTOR;
    return zoom * MISFIT_FACTOR > 1 ||
           results->width * results->height <= screen->width * screen->height;
}

/* Whoever scores with several models, of which one suits, has the others for comparison. */
int vx_warn_about_model_size(VxRendition *rendition)
{
    const VxShared *shared = rendition->shared;
    const VxResults *results = &rendition->scorer->results;
    const bool is_libvmaf = shared->dialect != VMAFX_DIALECT_OWN;
    char other_model[128] = "", text[768];
    VxModelScreen screen = { 0 };
    VxScoreSize size;

    for (int i = results->nb_models - 1; i >= 0; i--) {
        screen = screen_of(shared, i);
        if (suits(&screen, results))
            return 0;
    }
    if (!screen.width)
        return 0;

    size = size_on_screen(rendition->reference, &screen);
    if (screen.counterpart)
        snprintf(other_model, sizeof(other_model), "model=%s%s, or ", is_libvmaf ? "version=" : "",
                 screen.counterpart);
    snprintf(text, sizeof(text),
             "the pictures are scored at %dx%d, but %.300s was trained for %dx%d, so it judges "
             "their flaws at the wrong size; use %s%sscore_size=model to score at %dx%d",
             results->width, results->height, results->models->source, screen.width, screen.height,
             other_model, is_libvmaf ? "the vmafx filter with " : "", size.width, size.height);
    return vx_rendition_warn_common(rendition, VX_CODE_MODEL_SIZE, text);
}
