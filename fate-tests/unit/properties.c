/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What must hold for any input, tried on seeded random ones. */

#include <math.h>
#include <stdio.h>

#include "fate-tests/fuzz/parsers.h"
#include "fate-tests/unit/unit.h"
#include "host/results/pool.h"

#define MAX_INPUT 4096
#define MAX_COUNT 300

static unsigned pick(unsigned below)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33) % below;
}

/* Replaces a piece of the input, but not its first byte, with a word or with another piece. */
static size_t mutate(char *input, size_t size)
{
    static const char *const words[] = { "",    "0", "-1",   "1e999", "1e-320", "99999999999",
                                         "nan", "|", ":",    "=",     "'",      "\\",
                                         "(",   ")", "[",    "{",     "\"",     ",",
                                         "\n",  " ", "null", "\xff" };
    const size_t at = 1 + pick(size - 1), cut = pick(vx_min((int)(size - at), 8) + 1),
                 from = pick(size);
    char piece[64] = "";
    size_t length;

    if (pick(4))
        snprintf(piece, sizeof(piece), "%s", words[pick(VX_COUNT(words))]);
    else
        memcpy(piece, input + from, pick(vx_min((int)(size - from), sizeof(piece))));
    length = strlen(piece);
    memmove(input + at + length, input + at + cut, size - at - cut);
    memcpy(input + at, piece, length);
    return size - cut + length;
}

static void parsers_accept_or_explain(void **state)
{
    static const char *const names[] = {
        "parsers/model",    "parsers/collection", "parsers/svr",  "parsers/models",
        "parsers/features", "parsers/gates",      "packets/list", "y4m/odd-420",
        "y4m/mono-10-bits", "y4m/alpha",
    };

    for (int i = 0; i < VX_COUNT(names); i++) {
        char seed[MAX_INPUT], input[MAX_INPUT];
        int nb_accepted = 0;
        size_t size;
        FILE *file;

        snprintf(input, sizeof(input), FUZZ_SEEDS "/%s", names[i]);
        assert_non_null(file = fopen(input, "rb"));
        size = fread(seed, 1, sizeof(seed) / 2, file);
        fclose(file);
        assert_true(fuzz_parser(seed, size));
        for (int trial = 0; trial < 1000; trial++) {
            size_t length = size;

            memcpy(input, seed, size);
            for (int k = 0; k <= trial % 3; k++)
                length = mutate(input, length);
            nb_accepted += fuzz_parser(input, length);
        }
        assert_in_range(nb_accepted, 1, 900);
    }
}

static double pool_of(VxSeries *series, VmafxPoolMethod method, double percent)
{
    return vx_series_pool(series, (VmafxPool){ method, percent });
}

/* Pools are taken after each value, so that values join a list that has been sorted. */
static void pools_keep_their_definitions(void **state)
{
    for (int trial = 0; trial < 40; trial++) {
        VxSeries series = { .ranked = true };
        double values[MAX_COUNT];
        VxError error;

        for (int count = 1; count <= MAX_COUNT; count++) {
            const int percent = (int)pick(101);
            int below = 0, up_to = 0;
            double rank;

            values[count - 1] = pick(trial % 2 ? 10 : 100000) / 1000.0;
            assert_int_equal(vx_series_reserve(&series, &error), 0);
            vx_series_add(&series, values[count - 1], count - 1);
            rank = pool_of(&series, VMAFX_POOL_PERCENTILE, percent);
            for (int i = 0; i < count; i++) {
                below += values[i] < rank;
                up_to += values[i] <= rank;
            }
            assert_true(up_to > below && 100 * up_to >= percent * count);
            assert_true(!below || 100 * below < percent * count);
            assert_near(pool_of(&series, VMAFX_POOL_PERCENTILE, 0), values[(int)series.min_time],
                        0);
            assert_near(pool_of(&series, VMAFX_POOL_PERCENTILE, 100),
                        pool_of(&series, VMAFX_POOL_MAX, 0), 0);
            assert_true(pool_of(&series, VMAFX_POOL_MIN, 0) <=
                        pool_of(&series, VMAFX_POOL_HARMONIC_MEAN, 0) + 1e-12);
            assert_true(pool_of(&series, VMAFX_POOL_HARMONIC_MEAN, 0) <=
                        pool_of(&series, VMAFX_POOL_MEAN, 0) + 1e-12);
        }
        vx_series_free(&series);
    }
}

int test_properties(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsers_accept_or_explain),
        cmocka_unit_test(pools_keep_their_definitions),
    };

    return cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
