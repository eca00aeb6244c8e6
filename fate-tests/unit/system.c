/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What must be alike on every system, and what Windows' paths add. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "fate-tests/unit/unit.h"
#include "host/util/files.h"
#include "host/util/number.h"

#define ODD_NAME "Zo\xc3\xab's \xe6\x98\xa0\xe7\x94\xbb \xf0\x9f\x8e\xac"

static void put(const char *path, const char *mode, const char *text)
{
    FILE *file = vx_fopen(path, mode);

    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static int count_names(const char *path, const char *start)
{
    VxFolder *folder = vx_folder_open(path);
    int count = 0;

    assert_non_null(folder);
    for (const char *name; (name = vx_folder_next(folder));)
        count += !strncmp(name, start, strlen(start));
    vx_folder_close(folder);
    return count;
}

static void files_have_any_name_and_keep_their_bytes(void **state)
{
    VxFileStatus first, second;

    put(ODD_NAME, "w", "a\n");
    put(ODD_NAME, "a", "\x1a\n");
    assert_int_equal(count_names(".", ODD_NAME), 1);
    put("log", "w", "b");
    assert_int_equal(vx_stat(ODD_NAME, &first), 0);
    assert_int_equal(vx_stat("log", &second), 0);
    assert_int_equal(first.size, 4);
    assert_false(vx_is_same_file(&first, &second));

    assert_int_equal(vx_rename(ODD_NAME, "log"), 0);
    assert_int_equal(vx_stat("log", &second), 0);
    assert_true(vx_is_same_file(&first, &second));
    assert_int_equal(vx_access(ODD_NAME, F_OK), -1);
    assert_int_equal(errno, ENOENT);
}

/* Windows' own limit is 260 characters. */
static void a_path_may_be_long(void **state)
{
    char folder[256], path[512];

    snprintf(folder, sizeof(folder), "%0200d", 0);
    snprintf(path, sizeof(path), "%s/%s", folder, folder);
    assert_int_equal(vx_mkdir(folder), 0);
    put(path, "w", "a");
    assert_int_equal(count_names(folder, folder), 1);
    vx_remove_locked_folder(folder, vx_lock_folder(folder));
    assert_int_equal(vx_access(folder, F_OK), -1);
}

static void only_what_is_unlocked_is_a_leftover(void **state)
{
    char path[VX_PATH_SIZE], folder[VX_PATH_SIZE];
    FILE *file = vx_temporary_file(path, ".", 0600);
    int lock;

    assert_non_null(file);
    assert_true(vx_temporary_template(folder, "."));
    assert_int_equal(vx_mkdir(folder), 0);
    assert_true((lock = vx_lock_folder(folder)) >= 0);
    assert_int_equal(vx_lock_folder(folder), -1);
    assert_int_equal(errno, EBUSY);
    vx_clear_leftovers(".");
    assert_int_equal(count_names(".", ".vmafx-"), 2);

    fclose(file);
    close(lock);
    vx_clear_leftovers(".");
    assert_int_equal(count_names(".", ".vmafx-"), 0);
}

static void a_stream_becomes_a_text(void **state)
{
    VxTextStream stream;
    char *text;

    assert_true(vx_text_stream_open(&stream));
    fprintf(stream.file, "%100000s%c\n", "a", 0);
    assert_non_null(text = vx_text_stream_close(&stream));
    assert_int_equal(stream.size, 100002);
    assert_memory_equal(text + 99999, "a\0\n", 4);
    free(text);
}

static void paths_split_as_the_system_writes_them(void **state)
{
    assert_string_equal(vx_file_name("a/b/c"), "c");
    assert_string_equal(vx_file_name("a\\b"), VX_HAS_DRIVES ? "b" : "a\\b");
    assert_string_equal(vx_file_name("c:b"), VX_HAS_DRIVES ? "b" : "c:b");
    assert_int_equal(vx_root_length("C:\\a"), VX_HAS_DRIVES ? 3 : 0);
    assert_int_equal(vx_root_length("\\\\host\\share"), VX_HAS_DRIVES ? 7 : 0);
    assert_true(vx_is_absolute("/a"));
    assert_false(vx_is_absolute("a/b"));
}

static void a_models_path_may_have_a_drive(void **state)
{
    VmafxMetrics *metrics;

    assert_true(vmafx_metrics_parse(&metrics, "path=Q:\\new\\a\\:b.json:name=a", NULL, &logger) <
                0);
    assert_contains(last_message, VX_HAS_DRIVES ? "Q:\\new\\a:b.json" : "newa:b.json");
}

static void numbers_are_read_exactly(void **state)
{
    const char *text = "0.1,5";
    double value;

    assert_true(vx_read_number(&text, &value));
    assert_true(value == 0.1 && *text == ',');
    assert_true(vx_parse_number("2.2250738585072011e-308", &value));
    assert_true(value == 0x0.fffffffffffffp-1022);
}

/* mingw-w64's own rounds twice, and then plain C and SIMD would differ. */
static void a_fused_multiplication_rounds_once(void **state)
{
    volatile float a = 0x1.001p0f, b = 0x1.001p0f, c = 0x1p-60f;

    assert_true(fmaf(a, b, c) == 0x1.002002p0f);
}

int test_system(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(files_have_any_name_and_keep_their_bytes),
        IN_FOLDER(a_path_may_be_long),
        IN_FOLDER(only_what_is_unlocked_is_a_leftover),
        cmocka_unit_test(a_stream_becomes_a_text),
        cmocka_unit_test(paths_split_as_the_system_writes_them),
        cmocka_unit_test(a_models_path_may_have_a_drive),
        cmocka_unit_test(numbers_are_read_exactly),
        cmocka_unit_test(a_fused_multiplication_rounds_once),
    };

    return cmocka_run_group_tests_name("system", tests, NULL, NULL);
}
