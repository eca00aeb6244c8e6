/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <errno.h>
#include <jansson.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fate-tests/unit/flat_clip.h"
#include "host/system/file.h"

static const char *contents(const char *path)
{
    static char text[4096];
    FILE *file = vx_fopen(path, "r");

    assert_non_null(file);
    text[fread(text, 1, sizeof(text) - 1, file)] = 0;
    fclose(file);
    return text;
}

/* Two frames, with a PSNR of 48.130804 and 60. */
static int write_log(const char *path, const char *format, const char *warning, bool finish)
{
    const VmafxRunReport report = { .warnings = &warning, .nb_warnings = warning != NULL };
    VmafxScores scores;
    FlatClip clip;
    VmafxLog *log;
    int ret = 0;

    assert_int_equal(
        vmafx_log_open(&log, &(VmafxLogOptions){ .path = path, .format = format, .precision = 6 },
                       &logger),
        0);
    flat_clip_open(&clip, "psnr:enable_apsnr=true", 2, 1);
    flat_clip_send(&clip, 10, 11);
    flat_clip_send(&clip, 10, 10);
    vmafx_scorer_end(clip.scorer);
    while (!vmafx_scorer_receive(clip.scorer, &scores, true))
        assert_int_equal(vmafx_log_add(log, clip.scorer, &scores), 0);
    if (finish)
        ret = vmafx_log_finish(log, clip.scorer, &report);
    vmafx_log_close(&log);
    flat_clip_close(&clip);
    return ret;
}

static void formats_have_libvmafs_layout(void **state)
{
    assert_int_equal(write_log("log", "csv", NULL, true), 0);
    assert_string_equal(contents("log"), "Frame,psnr_y,\n0,48.130804,\n1,60.000000,\n");
    assert_int_equal(write_log("log", "sub", NULL, true), 0);
    assert_string_equal(contents("log"),
                        "{0}{1}frame: 0|psnr_y: 48.130804|\n{1}{2}frame: 1|psnr_y: 60.000000|\n");
    assert_int_equal(write_log("log", "xml", NULL, true), 0);
    assert_contains(contents("log"), "    <frame frameNum=\"1\" psnr_y=\"60.000000\" />\n");
    assert_contains(contents("log"), "  <aggregate_metrics apsnr_y=\"51.141104\" />\n</VMAF>\n");
}

static void json_is_valid_with_any_text(void **state)
{
    const char *warning;
    json_t *root;
    double mean;

    assert_int_equal(write_log("log", NULL, "\"\\\n\xc3\xa9\xe9\xed\xa0", true), 0);
    root = json_load_file("log", JSON_REJECT_DUPLICATES, NULL);
    assert_int_equal(json_unpack(root, "{s:{s:{s:f}}, s:{s:[s]}}", "pooled_metrics", "psnr_y",
                                 "mean", &mean, "vmafx", "warnings", &warning),
                     0);
    assert_near(mean, 54.065402, 0);
    assert_string_equal(warning, "\"\\\n\xc3\xa9\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd");
    json_decref(root);
}

static void a_locale_with_commas_changes_nothing(void **state)
{
    VmafxPool pool;

    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "German"))
        skip();
    assert_int_equal(write_log("log", "csv", NULL, true), 0);
    assert_contains(contents("log"), "0,48.130804,\n");
    assert_int_equal(vmafx_pool_parse(&pool, "p2.5", &logger), 0);
    assert_near(pool.percent, 2.5, 0);
}

static void an_old_log_stays_until_the_new_one_is_whole(void **state)
{
    assert_int_equal(write_log("log", "csv", NULL, false), 0);
    assert_int_not_equal(access("log", F_OK), 0);
    assert_int_equal(write_log("log", "csv", NULL, true), 0);
    assert_int_equal(write_log("log", "xml", NULL, false), 0);
    assert_contains(contents("log"), "Frame,");
    assert_int_equal(write_log("log", "xml", NULL, true), 0);
    assert_contains(contents("log"), "</VMAF>");
}

#ifndef _WIN32
static void a_new_log_has_the_old_ones_permissions(void **state)
{
    struct stat status;

    assert_int_equal(write_log("log", "csv", NULL, true), 0);
    assert_int_equal(chmod("log", 0640), 0);
    assert_int_equal(write_log("log", "xml", NULL, true), 0);
    assert_int_equal(stat("log", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

static void links_and_devices_are_written_through(void **state)
{
    assert_int_equal(symlink("log", "link"), 0);
    assert_int_equal(write_log("link", "csv", NULL, true), 0);
    assert_contains(contents("log"), "Frame,");
    assert_true(write_log("/dev/full", "csv", NULL, true) < 0);
    assert_contains(last_message, "No space left");
}

static void a_link_keeps_the_old_log_and_stays_a_link(void **state)
{
    struct stat status;

    assert_int_equal(symlink("log", "link"), 0);
    assert_int_equal(write_log("link", "csv", NULL, false), 0);
    assert_int_not_equal(access("log", F_OK), 0);
    assert_int_equal(write_log("link", "csv", NULL, true), 0);
    assert_int_equal(write_log("link", "xml", NULL, false), 0);
    assert_contains(contents("log"), "Frame,");
    assert_int_equal(write_log("link", "xml", NULL, true), 0);
    assert_contains(contents("log"), "</VMAF>");
    assert_int_equal(lstat("link", &status), 0);
    assert_true(S_ISLNK(status.st_mode));
}

static void a_hard_link_gets_the_log_under_both_names(void **state)
{
    assert_int_equal(write_log("log", "xml", NULL, true), 0);
    assert_int_equal(link("log", "link"), 0);
    assert_int_equal(write_log("link", "csv", NULL, true), 0);
    assert_string_equal(contents("log"), "Frame,psnr_y,\n0,48.130804,\n1,60.000000,\n");
}

/* This is what log_path=/dev/stdout meets when stdout is redirected to a file. */
static void a_descriptor_gets_the_log(void **state)
{
    FILE *file = fopen("log", "w+");
    char text[32] = "", path[32];

    assert_non_null(file);
    snprintf(path, sizeof(path), "/dev/fd/%d", fileno(file));
    assert_int_equal(write_log(path, "csv", NULL, true), 0);
    assert_true(pread(fileno(file), text, sizeof(text) - 1, 0) > 0);
    assert_contains(text, "Frame,");
    fclose(file);
}

/* Root may write to any folder, so this test proves more for other users. */
static void a_file_in_a_read_only_folder_gets_the_log(void **state)
{
    int ret;

    assert_int_equal(write_log("log", "xml", NULL, true), 0);
    assert_int_equal(chmod(".", 0500), 0);
    ret = write_log("log", "csv", NULL, true);
    assert_int_equal(chmod(".", 0700), 0);
    assert_int_equal(ret, 0);
    assert_string_equal(contents("log"), "Frame,psnr_y,\n0,48.130804,\n1,60.000000,\n");
}
#endif

static void bad_paths_fail_at_once(void **state)
{
    static const char *const paths[] = { "",         ".",    "missing/log",
                                         "missing/", "link", VX_HAS_DRIVES ? "a<b" : "/" };
    VmafxLog *log;

#ifdef _WIN32
    assert_int_equal(vx_mkdir("link"), 0);
#else
    assert_int_equal(symlink("missing/log", "link"), 0);
#endif
    for (size_t i = 0; i < sizeof(paths) / sizeof(*paths); i++)
        assert_true(
            vmafx_log_open(&log,
                           &(VmafxLogOptions){ .path = paths[i], .format = NULL, .precision = 6 },
                           &logger) < 0);
}

/* Logs one frame of a new clip, and finishes the log. */
static void add_clip(VmafxLog *log, FlatClip *clip, VmafxScores *scores)
{
    flat_clip_open(clip, "psnr", 1, 1);
    flat_clip_send(clip, 10, 11);
    assert_int_equal(vmafx_scorer_receive(clip->scorer, scores, true), 0);
    assert_int_equal(vmafx_log_add(log, clip->scorer, scores), 0);
    assert_int_equal(vmafx_log_finish(log, clip->scorer, NULL), 0);
}

static void assert_finished(VmafxLog *log, const FlatClip *clip, const VmafxScores *scores)
{
    nb_messages = 0;
    assert_int_equal(vmafx_log_finish(log, clip->scorer, NULL), -EINVAL);
    assert_int_equal(vmafx_log_add(log, clip->scorer, scores), -EINVAL);
    assert_int_equal(vmafx_log_warn(log, clip->scorer, "late"), -EINVAL);
    assert_int_equal(nb_messages, 3);
    assert_contains(last_message, "has been finished");
}

static void a_finished_log_takes_nothing_more(void **state)
{
    VmafxScores scores;
    FlatClip clip, other;
    VmafxLog *log;
    json_t *root;

    assert_int_equal(vmafx_log_open(&log, &(VmafxLogOptions){ .path = "log" }, &logger), 0);
    add_clip(log, &clip, &scores);
    assert_finished(log, &clip, &scores);
    flat_clip_open(&other, "psnr", 1, 1);
    assert_finished(log, &other, &scores);
    vmafx_log_close(&log);
    flat_clip_close(&other);
    flat_clip_close(&clip);

    root = json_load_file("log", JSON_REJECT_DUPLICATES, NULL);
    assert_int_equal(json_array_size(json_object_get(root, "frames")), 1);
    json_decref(root);
}

/* Each scorer is closed before the next is opened, and so tends to get the same address. */
static void each_scorer_finishes_a_live_log_once(void **state)
{
    const VmafxLogOptions options = { .path = "log", .format = "jsonl" };
    int nb_lines = 0;
    VmafxLog *log;

    assert_int_equal(vmafx_log_open(&log, &options, &logger), 0);
    for (int i = 0; i < 4; i++) {
        VmafxScores scores;
        FlatClip clip;

        add_clip(log, &clip, &scores);
        assert_finished(log, &clip, &scores);
        flat_clip_close(&clip);
    }
    vmafx_log_close(&log);

    for (const char *c = contents("log"); *c; c++)
        nb_lines += *c == '\n';
    assert_int_equal(nb_lines, 4 * 2); /* a frame and a summary for each */
}

int test_log(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(formats_have_libvmafs_layout),
        IN_FOLDER(json_is_valid_with_any_text),
        IN_FOLDER(a_locale_with_commas_changes_nothing),
        IN_FOLDER(an_old_log_stays_until_the_new_one_is_whole),
#ifndef _WIN32
        IN_FOLDER(a_new_log_has_the_old_ones_permissions),
        IN_FOLDER(links_and_devices_are_written_through),
        IN_FOLDER(a_link_keeps_the_old_log_and_stays_a_link),
        IN_FOLDER(a_hard_link_gets_the_log_under_both_names),
        IN_FOLDER(a_descriptor_gets_the_log),
        IN_FOLDER(a_file_in_a_read_only_folder_gets_the_log),
#endif
        IN_FOLDER(bad_paths_fail_at_once),
        IN_FOLDER(a_finished_log_takes_nothing_more),
        IN_FOLDER(each_scorer_finishes_a_live_log_once),
    };

    return cmocka_run_group_tests_name("log", tests, NULL, NULL);
}
