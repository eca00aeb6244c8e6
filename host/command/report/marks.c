/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/marks.h"

#include <math.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/results/warnings.h"

#define MAX_MARKS 500

typedef struct Marks {
    const VxReadLog *log;
    json_t *list;
    bool has_jumps;
} Marks;

static void add(Marks *marks, size_t frame, const char *text)
{
    if (json_array_size(marks->list) < MAX_MARKS)
        vx_json_append(&marks->list,
                       json_pack("{s:I, s:s}", "frame", (json_int_t)frame, "text", text));
}

static bool is_about_frames(const char *code)
{
    return code && !strcmp(code, VX_CODE_FRAMES);
}

/* Without such a remark, the frame rates explain every uneven step. */
static bool tells_of_frames(const json_t *run)
{
    json_t *item;
    size_t i;

    json_array_foreach (json_object_get(run, "warning_codes"), i, item)
        if (is_about_frames(json_string_value(item)))
            return true;
    json_array_foreach (json_object_get(run, "adjustments"), i, item)
        if (is_about_frames(vx_text_at(item, "code")))
            return true;
    return false;
}

/* Returns how many reference frames a frame of the log usually moves on. */
static double usual_step(const json_t *run)
{
    const double ratio = vx_number_at(json_object_get(run, "reference"), "frame_rate") /
                         vx_number_at(json_object_get(run, "distorted"), "frame_rate");

    return isnormal(ratio) && strcmp(vx_text_at(run, "score_rate"), "reference") != 0 ? ratio : 1;
}

/* A freeze is one mark, at its start. */
static void mark_jumps(Marks *marks)
{
    const VxReadLog *log = marks->log;
    const double usual = usual_step(log->info.run), slack = 0.01;
    bool is_frozen = false;

    for (size_t i = 1; i < log->nb_frames; i++) {
        const double step = log->references[i] - log->references[i - 1];
        const double expected = usual * (log->numbers[i] - log->numbers[i - 1]);
        const double nb_lost = step - ceil(expected - slack);
        const bool was_frozen = is_frozen;
        char text[96];

        is_frozen = step < floor(expected + slack);
        if (is_frozen && !was_frozen)
            add(marks, i, "the encode repeats or adds frames here");
        if (nb_lost > 0) {
            snprintf(text, sizeof(text),
                     "the encode lacks %.0f frame%s of the reference before this", nb_lost,
                     nb_lost == 1 ? "" : "s");
            add(marks, i, text);
        }
    }
    marks->has_jumps = json_array_size(marks->list);
}

/* Moves past the next time code such as 00:01:30.500, and returns its seconds, or else NaN. */
static double read_time_code(const char **text)
{
    static const char shape[] = "00:00:00.000";
    static const double weights[] = { 36000, 3600, 0, 600, 60, 0, 10, 1, 0, 0.1, 0.01, 0.001 };

    for (; **text; ++*text) {
        double seconds = 0;
        int i = 0;

        for (; shape[i] == '0' ? (*text)[i] >= '0' && (*text)[i] <= '9'
                               : shape[i] && (*text)[i] == shape[i];
             i++)
            seconds += weights[i] * ((*text)[i] - '0');
        if (!shape[i]) {
            *text += i;
            return seconds;
        }
    }
    return NAN;
}

static size_t find_frame(const VxReadLog *log, double time)
{
    size_t low = 0, high = log->nb_frames - 1;

    while (log->times && low < high) {
        const size_t middle = low + (high - low) / 2;

        if (log->times[middle] < time - 0.001)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A fault that was not corrected leaves the pairs even, so only its message has the place. */
static void mark_remark(Marks *marks, const char *code, const char *text, bool is_adjustment)
{
    const char *rest = text;
    double time = read_time_code(&rest);

    if (marks->has_jumps && is_about_frames(code))
        return;
    if (isnan(time) && is_adjustment)
        add(marks, 0, text);
    while (!isnan(time)) {
        add(marks, find_frame(marks->log, time), text);
        time = read_time_code(&rest);
    }
}

json_t *vx_find_marks(const VxReadLog *log)
{
    const json_t *run = log->info.run, *codes = json_object_get(run, "warning_codes");
    Marks marks = { .log = log, .list = json_array() };
    json_t *item;
    size_t i;

    if (tells_of_frames(run))
        mark_jumps(&marks);
    json_array_foreach (json_object_get(run, "adjustments"), i, item)
        mark_remark(&marks, vx_text_at(item, "code"), vx_text_at(item, "text"), true);
    json_array_foreach (json_object_get(run, "warnings"), i, item)
        mark_remark(&marks, json_string_value(json_array_get(codes, i)), json_string_value(item),
                    false);
    return marks.list;
}
