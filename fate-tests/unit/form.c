/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The conversion of the reference, against published values, and what scorers then share. */

#include "fate-tests/unit/unit.h"
#include "host/score/scorer.h"

#define SIDE      37 /* odd, so that chroma has a sample past the edge */
#define NB_FRAMES 3

enum { BT709 = 1, BT601 = 6, BT2020 = 9 };

typedef struct Colour {
    int depth;
    VxColourSpace space;
    int samples[VX_MAX_PLANES];
} Colour;

typedef struct Flat {
    uint16_t planes[VX_MAX_PLANES][SIDE * SIDE];
} Flat;

static VmafxMetrics *metrics;
static VmafxBackend *backend;
static bool is_clipped;

static int open_backend(void **state)
{
    return vmafx_metrics_parse(&metrics, NULL, "psnr:enable_mse=true|motion", &logger) ||
           vmafx_backend_open_cpu(&backend, &(VmafxCpuOptions){ .nb_threads = 3 }, &logger);
}

static int close_backend(void **state)
{
    vmafx_backend_close(&backend);
    vmafx_metrics_free(&metrics);
    return 0;
}

/* Samples of any depth fill the top of a word. */
static VmafxFormat format_of(int depth)
{
    VmafxFormat format = { "words", SIDE, SIDE, depth, 16 - depth, VX_MAX_PLANES, 1, 1, { { 0 } } };

    if (depth == 8)
        format.shift = 0;
    for (int i = 0; i < VX_MAX_PLANES; i++)
        format.components[i] = (VmafxComponent){ .plane = i, .offset = depth == 8, .step = 2 };
    return format;
}

static VmafxPicture paint(Flat *flat, const Colour *colour)
{
    VmafxPicture picture = { 0 };

    for (int i = 0; i < VX_MAX_PLANES; i++) {
        for (int k = 0; k < SIDE * SIDE; k++)
            flat->planes[i][k] = (uint16_t)(colour->samples[i] << (16 - colour->depth));
        picture.data[i] = (const uint8_t *)flat->planes[i];
        picture.pitch[i] = SIDE * sizeof(uint16_t);
    }
    return picture;
}

static VmafxScorer *open_scorer(const Colour *from, const Colour *to, VmafxScorer *sibling)
{
    const VmafxScorerOptions options = { .metrics = metrics,
                                         .backend = backend,
                                         .distorted = format_of(to->depth),
                                         .reference = format_of(from->depth),
                                         .sibling = sibling };
    const VxForm form = { .from = from->space, .to = to->space, .is_clipped = is_clipped };
    VmafxScorer *scorer;

    assert_int_equal(vx_scorer_open(&scorer, &options, &form, &logger), 0);
    return scorer;
}

static double value_of(const VmafxScorer *scorer, const VmafxScores *scores, const char *name)
{
    for (int i = 0; i < scorer->table.nb_metrics; i++)
        if (!strcmp(scorer->table.metrics[i].name, name))
            return scores->values[i];
    fail_msg("no metric %s", name);
    return 0;
}

/* Every sample must come within so many levels, of the higher depth. */
static void check_conversion(const Colour *from, const Colour *to, int levels)
{
    static const char *const names[] = { "mse_y", "mse_cb", "mse_cr" };
    static Flat distorted, reference;
    const VmafxPair pair = { .distorted = paint(&distorted, to),
                             .reference = paint(&reference, from) };
    VmafxScorer *scorer = open_scorer(from, to, NULL);
    VmafxScores scores;

    assert_int_equal(vmafx_scorer_send(scorer, &pair), 0);
    vmafx_scorer_end(scorer);
    assert_int_equal(vmafx_scorer_receive(scorer, &scores, true), 0);
    for (int i = 0; i < VX_MAX_PLANES; i++)
        assert_near(value_of(scorer, &scores, names[i]), 0, levels * levels);
    vmafx_scorer_close(&scorer);
}

/* Both sides are rounded, so they may be one level apart. */
static void colour_bars_get_their_published_values(void **state)
{
    static const Colour bars[][4] = {
        { { 8, { BT601, VMAFX_RANGE_LIMITED }, { 81, 90, 240 } }, /* red */
          { 8, { BT709, VMAFX_RANGE_LIMITED }, { 63, 102, 240 } },
          { 8, { BT2020, VMAFX_RANGE_LIMITED }, { 74, 97, 240 } },
          { 8, { BT601, VMAFX_RANGE_FULL }, { 76, 85, 255 } } },
        { { 8, { BT601, VMAFX_RANGE_LIMITED }, { 145, 54, 34 } }, /* green */
          { 8, { BT709, VMAFX_RANGE_LIMITED }, { 173, 42, 26 } },
          { 8, { BT2020, VMAFX_RANGE_LIMITED }, { 164, 47, 25 } },
          { 8, { BT601, VMAFX_RANGE_FULL }, { 150, 44, 21 } } },
        { { 10, { BT601, VMAFX_RANGE_LIMITED }, { 164, 960, 439 } }, /* blue */
          { 10, { BT709, VMAFX_RANGE_LIMITED }, { 127, 960, 471 } },
          { 10, { BT2020, VMAFX_RANGE_LIMITED }, { 116, 960, 476 } },
          { 10, { BT601, VMAFX_RANGE_FULL }, { 117, 1023, 429 } } },
    };

    for (int bar = 0; bar < VX_COUNT(bars); bar++)
        for (int from = 0; from < VX_COUNT(*bars); from++)
            for (int to = 0; to < VX_COUNT(*bars); to++)
                check_conversion(&bars[bar][from], &bars[bar][to], 1);
}

static int clip(void **state)
{
    is_clipped = true;
    return 0;
}

static int stop_clipping(void **state)
{
    is_clipped = false;
    return 0;
}

static void clipping_leaves_colours_in_the_gamut_alone(void **state)
{
    colour_bars_get_their_published_values(state);
}

/* This colour is red with R = 1.06, G = -0.06 and B = -0.17. */
static void clipping_brings_other_colours_into_the_gamut(void **state)
{
    check_conversion(&(Colour){ 8, { BT709, VMAFX_RANGE_LIMITED }, { 53, 87, 255 } },
                     &(Colour){ 8, { BT601, VMAFX_RANGE_LIMITED }, { 81, 90, 240 } }, 0);
}

static void black_and_white_are_exact_at_any_depth(void **state)
{
    const VxColourSpace limited = { BT709, VMAFX_RANGE_LIMITED },
                        full = { BT601, VMAFX_RANGE_FULL };

    for (int from = 8; from <= 12; from += 2) {
        for (int to = 8; to <= 12; to += 2) {
            const int from_grey = 1 << (from - 1), to_grey = 1 << (to - 1);

            check_conversion(&(Colour){ from, full, { 2 * from_grey - 1, from_grey, from_grey } },
                             &(Colour){ to, limited, { 235 << (to - 8), to_grey, to_grey } }, 0);
            check_conversion(
                &(Colour){ from, limited, { 235 << (from - 8), from_grey, from_grey } },
                &(Colour){ to, full, { 2 * to_grey - 1, to_grey, to_grey } }, 0);
            /* What lies below black is clipped. */
            check_conversion(&(Colour){ from, limited, { 3, from_grey, from_grey } },
                             &(Colour){ to, full, { 0, to_grey, to_grey } }, 0);
        }
    }
}

/* The reference grows brighter by 51 levels a frame, which are 43.8 in the limited range. */
static void only_scorers_of_one_form_share_their_motion(void **state)
{
    static Flat flats[NB_FRAMES];
    const Colour full = { .depth = 8, .space.range = VMAFX_RANGE_FULL };
    const Colour limited = { .depth = 8, .space.range = VMAFX_RANGE_LIMITED };
    VmafxScorer *scorers[4];
    VmafxScores scores;

    for (int i = 0; i < VX_COUNT(scorers); i++)
        scorers[i] = open_scorer(&full, i % 2 ? &limited : &full, i ? scorers[i - 1] : NULL);
    for (int frame = 0; frame < NB_FRAMES; frame++) {
        const VmafxPicture picture =
            paint(&flats[frame], &(Colour){ .depth = 8, .samples = { 51 * frame, 128, 128 } });
        const VmafxPair pair = { .distorted = picture,
                                 .reference = picture,
                                 .origin.reference_frame = frame };

        for (int i = 0; i < VX_COUNT(scorers); i++) {
            assert_int_equal(vmafx_scorer_send(scorers[i], &pair), 0);
            assert_int_equal(scorers[i]->jobs[frame].borrows, frame && i >= 2);
        }
    }
    for (int i = 0; i < VX_COUNT(scorers); i++) {
        for (int frame = 0; frame < 2; frame++)
            assert_int_equal(vmafx_scorer_receive(scorers[i], &scores, true), 0);
        assert_near(value_of(scorers[i], &scores, "integer_motion2"), i % 2 ? 44 : 51, 0);
    }
    for (int i = 0; i < VX_COUNT(scorers); i++)
        vmafx_scorer_close(&scorers[i]);
}

int test_form(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_bars_get_their_published_values),
        cmocka_unit_test_setup_teardown(clipping_leaves_colours_in_the_gamut_alone, clip,
                                        stop_clipping),
        cmocka_unit_test_setup_teardown(clipping_brings_other_colours_into_the_gamut, clip,
                                        stop_clipping),
        cmocka_unit_test(black_and_white_are_exact_at_any_depth),
        cmocka_unit_test(only_scorers_of_one_form_share_their_motion),
    };

    return cmocka_run_group_tests_name("form", tests, open_backend, close_backend);
}
