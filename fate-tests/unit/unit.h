/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the unit tests share. */

#ifndef VMAFX_UNIT_H
#define VMAFX_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "host/vmafx_engine.h"

/* It keeps the last message, and counts them. */
extern const VmafxLogger logger;
extern char last_message[1024];
extern int nb_messages;

/* A list of strings that ends with NULL. */
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' is not in '%s'", part, text);                                           \
    } while (0)

/* cmocka's own compares floats only. */
#define assert_near(a, b, limit)                                                                   \
    do {                                                                                           \
        if (!((a) - (b) <= (limit) && (b) - (a) <= (limit)))                                       \
            fail_msg("%.17g is not %.17g", (double)(a), (double)(b));                              \
    } while (0)

/* Runs a test in an empty folder. It fails if it leaves any file but "log" and "link" behind. */
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
int enter_folder(void **state);
int leave_folder(void **state);

/* Each returns the number of tests that failed. */
int test_alignment(void);
int test_arguments(void);
int test_colour(void);
int test_cores(void);
int test_cut(void);
int test_estimate(void);
int test_form(void);
int test_fields(void);
int test_geometry(void);
int test_ladder(void);
int test_libvmaf_objects(void);
int test_libvmaf_process(void);
int test_libvmaf_scores(void);
int test_loader(void);
int test_log(void);
int test_model(void);
int test_numbers(void);
int test_options(void);
int test_pairing(void);
int test_pipeline(void);
int test_pipeline_arguments(void);
int test_plan(void);
int test_properties(void);
int test_recovery(void);
int test_scorer(void);
int test_steering(void);
int test_survey(void);
int test_system(void);
int test_threads(void);
int test_tracker(void);

#endif /* VMAFX_UNIT_H */
