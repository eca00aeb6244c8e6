/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Crop, padding, scale and orientation, measured on drawn pictures. */

#include "host/align/geometry.h"

#include "fate-tests/unit/landscape.h"
#include "fate-tests/unit/unit.h"

#define NB_FRAMES 24

static const View usual = { .width = 320, .height = 180, .seed = 1 };

typedef struct Picture {
    VxPlane plane;
    VxImage image;
} Picture;

typedef struct Result {
    int check;
    VxGeometry geometry;
} Result;

static Picture draw(View view, Treatment treatment)
{
    Picture picture = { .plane = landscape_draw(view, treatment) };

    assert_int_equal(vx_image_wrap(&picture.image, &picture.plane), 0);
    return picture;
}

static void discard(Picture *picture)
{
    vx_image_free(&picture->image);
    landscape_free(&picture->plane);
}

/* The encode is made from `shown`. */
static Result compare(View source, View shown, Treatment treatment)
{
    Picture distorted = draw(shown, treatment), reference = draw(source, (Treatment){ 0 });
    const VxImagePair pair = { &distorted.image, &reference.image };
    Result result = { .check = vx_geometry_check(&distorted.plane, &reference.plane) };

    assert_int_equal(vx_geometry_refine(&pair, 1, NULL, &result.geometry), 0);
    discard(&distorted);
    discard(&reference);
    return result;
}

static void assert_rect(VxRect got, VxRect wanted)
{
    if (memcmp(&got, &wanted, sizeof(got)) != 0)
        fail_msg("%dx%d at %d,%d is not %dx%d at %d,%d", got.width, got.height, got.x, got.y,
                 wanted.width, wanted.height, wanted.x, wanted.y);
}

static void assert_geometry(const VxGeometry *geometry, Treatment treatment)
{
    assert_int_equal(geometry->verdict, VX_GEOMETRY_FOUND);
    assert_int_equal(geometry->orientation, treatment.orientation);
    assert_rect(geometry->reference, treatment.crop);
    assert_rect(geometry->distorted, treatment.place);
}

static void assert_found(View view, Treatment treatment)
{
    const Result result = compare(view, view, treatment);

    assert_int_equal(result.check, VX_GEOMETRY_MISFIT);
    assert_geometry(&result.geometry, treatment);
}

static void assert_fits(View view, Treatment treatment)
{
    const Result result = compare(view, view, treatment);

    assert_int_equal(result.check, VX_GEOMETRY_FITS);
    assert_int_equal(result.geometry.verdict, VX_GEOMETRY_FITS);
}

static void assert_no_finding(Result result, VxVerdict verdict)
{
    assert_int_equal(result.geometry.verdict, verdict);
    assert_false(result.geometry.is_rough);
    assert_rect(result.geometry.reference, (VxRect){ 0 });
}

static void clean_pairs_fit(void **state)
{
    View letterboxed = usual, periodic = usual;

    letterboxed.bars = 23;
    periodic.period = 32;
    assert_fits(usual, (Treatment){ 0 });
    assert_fits(usual, (Treatment){ .noise = 20 });
    assert_fits(usual, (Treatment){ .blur = 1, .fade = 0.6, .is_deep = true });
    assert_fits(usual, (Treatment){ .width = 214, .height = 120 });
    assert_fits(usual, (Treatment){ .width = 426, .height = 180 });
    assert_fits(letterboxed, (Treatment){ .width = 214, .height = 120, .fade = 0.15 });
    assert_fits(periodic, (Treatment){ .noise = 4 });
}

static void a_bar_that_has_spread_is_no_padding(void **state)
{
    View source = usual, shown = usual;

    source.bars = 2;
    shown.bars = 6;
    assert_no_finding(compare(source, shown, (Treatment){ 0 }), VX_GEOMETRY_FITS);
}

static void one_line_is_told_from_a_scaling(void **state)
{
    const View odd = { .width = 481, .height = 271, .seed = 2 };

    assert_fits(odd, (Treatment){ .width = 480, .height = 270, .noise = 6 });
    assert_found(odd, (Treatment){ .crop = { 0, 0, 480, 270 }, .noise = 6 });
    assert_found(odd, (Treatment){ .crop = { 1, 1, 480, 270 }, .noise = 6 });
}

static void padding_and_shifts_are_found(void **state)
{
    assert_found(usual, (Treatment){ .height = 182, .place = { 0, 0, 320, 180 } });
    assert_found(usual, (Treatment){ .width = 240, .height = 240, .place = { 0, 53, 240, 135 } });
    assert_found(
        usual,
        (Treatment){ .crop = { 0, 0, 319, 180 }, .width = 320, .place = { 1, 0, 319, 180 } });
    /* These bars are drawn over the picture. */
    assert_found(
        usual,
        (Treatment){ .crop = { 0, 20, 320, 140 }, .height = 180, .place = { 0, 20, 320, 140 } });
}

static void removed_bars_are_found(void **state)
{
    View view = usual;

    view.bars = 23;
    assert_found(view, (Treatment){ .crop = { 0, 23, 320, 134 }, .width = 256, .height = 108 });
    assert_found(view, (Treatment){ .crop = { 0, 10, 320, 160 } });
}

static void each_orientation_is_found(void **state)
{
    for (int orientation = 1; orientation < VX_NB_ORIENTATIONS; orientation++)
        assert_found(usual, (Treatment){ .orientation = orientation, .noise = 4 });
}

static void a_large_picture_is_measured_to_the_pixel(void **state)
{
    const View view = { .width = 1920, .height = 1080, .seed = 3, .zoom = 0.75 };

    assert_found(
        view,
        (Treatment){ .crop = { 3, 139, 1916, 801 }, .width = 640, .height = 268, .noise = 4 });
}

/* The encode's edges lie in the middle of the reference's rows, so it gives up a row at each. */
static void a_crop_after_scaling_is_met_at_whole_pixels(void **state)
{
    View shown = usual;

    shown.y = 10.5;
    shown.height = 150;
    assert_geometry((VxGeometry[]){ compare(usual, shown, (Treatment){ .height = 100 }).geometry },
                    (Treatment){ .crop = { 0, 12, 320, 147 }, .place = { 0, 1, 320, 98 } });
}

static void content_that_cannot_tell_is_unknown(void **state)
{
    const View tiny = { .width = 16, .height = 16 };
    View periodic = usual;
    Result result = compare(usual, usual, (Treatment){ .crop = { 0, 2, 320, 174 }, .fade = 1 });

    assert_int_equal(result.check, VX_GEOMETRY_UNKNOWN);
    assert_no_finding(result, VX_GEOMETRY_UNKNOWN);

    result = compare(tiny, tiny, (Treatment){ 0 });
    assert_int_equal(result.check, VX_GEOMETRY_UNKNOWN);
    assert_no_finding(result, VX_GEOMETRY_UNKNOWN);

    periodic.period = 64;
    assert_no_finding(compare(periodic, periodic, (Treatment){ .crop = { 70, 0, 180, 180 } }),
                      VX_GEOMETRY_UNKNOWN);
}

static void other_frames_are_no_finding(void **state)
{
    View source = usual, shown = usual;
    Result result;

    shown.seed++;
    result = compare(source, shown, (Treatment){ 0 });
    assert_int_equal(result.check, VX_GEOMETRY_MISFIT);
    assert_no_finding(result, VX_GEOMETRY_MISFIT);
    assert_true(result.geometry.residual > 0.9);

    /* A pan brings in new content where a shift has padding, also behind bars. */
    shown = source;
    shown.y = 3;
    assert_no_finding(compare(source, shown, (Treatment){ 0 }), VX_GEOMETRY_MISFIT);
    source.bars = shown.bars = 20;
    assert_no_finding(compare(source, shown, (Treatment){ 0 }), VX_GEOMETRY_MISFIT);
}

/* Finds the encode of one of the views, and asserts that no other view gives another finding. */
static void assert_searched(const View views[NB_FRAMES], int shown, Treatment treatment)
{
    Picture distorted = draw(views[shown], treatment);
    const bool is_clean = !treatment.crop.width;
    VxImage thumbnails[NB_FRAMES];
    const VxImage *list[NB_FRAMES];
    VxMatch matches[4];
    int count;

    for (int i = 0; i < NB_FRAMES; i++) {
        VxPlane plane = landscape_draw(views[i], (Treatment){ 0 });

        assert_int_equal(vx_image_thumbnail(&thumbnails[i], &plane), 0);
        list[i] = &thumbnails[i];
        landscape_free(&plane);
    }
    count = vx_geometry_search(&distorted.image, list, NB_FRAMES, matches, VX_COUNT(matches));
    assert_in_range(count, 1, VX_COUNT(matches));
    assert_int_equal(matches[0].candidate, shown);
    for (int i = 0; i < count; i++) {
        Picture reference = draw(views[matches[i].candidate], (Treatment){ 0 });
        VxGeometry geometry;

        assert_int_equal(vx_geometry_refine(&(VxImagePair){ &distorted.image, &reference.image }, 1,
                                            &matches[i], &geometry),
                         0);
        if (!i && is_clean)
            assert_int_equal(geometry.verdict, VX_GEOMETRY_FITS);
        else if (!i || geometry.verdict == VX_GEOMETRY_FOUND)
            assert_geometry(&geometry, treatment);
        discard(&reference);
    }
    for (int i = 0; i < NB_FRAMES; i++)
        vx_image_free(&thumbnails[i]);
    discard(&distorted);
}

static void the_search_finds_time_and_place_together(void **state)
{
    View views[NB_FRAMES];

    for (int i = 0; i < NB_FRAMES; i++)
        views[i] = (View){ .width = 240, .height = 136, .seed = i };
    assert_searched(views, 5,
                    (Treatment){ .orientation = VX_TRANSPOSE, .crop = { 31, 97, 70, 90 } });

    for (int i = 0; i < NB_FRAMES; i++)
        views[i] = (View){ .width = 240, .height = 136, .x = 2 * i };
    assert_searched(views, 17, (Treatment){ .noise = 6 });
    assert_searched(views, 17, (Treatment){ .crop = { 0, 2, 240, 130 }, .noise = 6 });

    for (int i = 0; i < NB_FRAMES; i++)
        views[i] =
            (View){ .width = 240, .height = 136, .x = 3 * i, .y = 1.7 * i, .zoom = i / 40.0 };
    assert_searched(views, 12, (Treatment){ .noise = 6 });
    assert_searched(views, 12, (Treatment){ .crop = { 0, 2, 240, 130 }, .noise = 6 });
}

static void one_telling_pair_is_enough(void **state)
{
    const Treatment crop = { .crop = { 1, 2, 316, 176 } };
    Picture pictures[] = { draw(usual, crop), draw(usual, (Treatment){ 0 }),
                           draw(usual, (Treatment){ .crop = crop.crop, .fade = 1 }),
                           draw(usual, (Treatment){ .fade = 1 }) };
    const VxImagePair pairs[] = { { &pictures[2].image, &pictures[3].image },
                                  { &pictures[0].image, &pictures[1].image } };
    VxGeometry geometry;

    assert_int_equal(vx_geometry_refine(pairs, 2, NULL, &geometry), 0);
    assert_geometry(&geometry, crop);
    for (int i = 0; i < VX_COUNT(pictures); i++)
        discard(&pictures[i]);
}

/* The digits are those of x86-64. A change to the method may change them, and a machine may not. */
static void every_machine_measures_the_same(void **state)
{
    const Treatment treatment = {
        .crop = { 7, 9, 300, 160 }, .width = 200, .height = 120, .noise = 9
    };

    assert_near(compare(usual, usual, treatment).geometry.residual, 0.20806839199641403, 0);
}

static int pick(int low, int high)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (int)((state >> 33) % (high - low + 1));
}

/* Picks the crop, the scale and the padding along one axis. */
static void pick_axis(int size, int percent, bool is_padded, int *crop_at, int *crop_size,
                      int *place_at, int *place_size, int *total)
{
    const int cut = pick(0, 1) ? pick(2, 6) : pick(2, size / 2);

    *crop_at = pick(0, cut);
    *crop_size = size - cut;
    *place_size = *crop_size * percent / 100;
    *place_at = is_padded ? pick(0, 20) : 0;
    *total = *place_at + *place_size + (is_padded ? pick(1, 20) : 0);
}

static void random_geometries_are_recovered(void **state)
{
    for (int trial = 0; trial < 40; trial++) {
        View view = { .seed = trial };
        Treatment made = { .orientation = pick(0, 1) ? pick(1, 7) : 0 };
        const bool is_scaled = pick(0, 1), is_padded = pick(0, 1);
        const bool is_transposed = made.orientation & VX_TRANSPOSE;

        /* The order in which initializers are evaluated is open, so each pick is a statement. */
        view.width = pick(176, 400);
        view.height = pick(144, 240);
        made.noise = pick(0, 6);
        made.is_deep = pick(0, 1);
        pick_axis(is_transposed ? view.height : view.width, is_scaled ? pick(60, 95) : 100,
                  is_padded, &made.crop.x, &made.crop.width, &made.place.x, &made.place.width,
                  &made.width);
        pick_axis(is_transposed ? view.width : view.height, is_scaled ? pick(60, 140) : 100,
                  is_padded, &made.crop.y, &made.crop.height, &made.place.y, &made.place.height,
                  &made.height);
        if (!is_padded)
            made.place = (VxRect){ 0 };
        assert_found(view, made);
        assert_fits(view,
                    (Treatment){ .width = made.width, .height = made.height, .noise = made.noise });
    }
}

int test_geometry(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_pairs_fit),
        cmocka_unit_test(a_bar_that_has_spread_is_no_padding),
        cmocka_unit_test(one_line_is_told_from_a_scaling),
        cmocka_unit_test(padding_and_shifts_are_found),
        cmocka_unit_test(removed_bars_are_found),
        cmocka_unit_test(each_orientation_is_found),
        cmocka_unit_test(a_large_picture_is_measured_to_the_pixel),
        cmocka_unit_test(a_crop_after_scaling_is_met_at_whole_pixels),
        cmocka_unit_test(content_that_cannot_tell_is_unknown),
        cmocka_unit_test(other_frames_are_no_finding),
        cmocka_unit_test(the_search_finds_time_and_place_together),
        cmocka_unit_test(one_telling_pair_is_enough),
        cmocka_unit_test(every_machine_measures_the_same),
        cmocka_unit_test(random_geometries_are_recovered),

    };

    return cmocka_run_group_tests_name("geometry", tests, NULL, NULL);
}
