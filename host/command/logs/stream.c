/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/logs/stream.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/merge/part_file.h"

#define NEWEST_FORMAT 1

#define MOTION "integer_motion2"

static void refuse(VxLogStream *stream, int status, const char *reason)
{
    if (stream->scanner.status)
        return;
    vx_fail(stream->scanner.error, "%s", reason);
    stream->scanner.status = status;
}

int vx_log_find_metric(const VxLogInfo *info, const char *name)
{
    for (int i = 0; i < info->metrics.count; i++)
        if (!strcmp(info->metrics.items[i], name))
            return i;
    return -1;
}

static int add_metric(VxLogStream *stream)
{
    VxStrings *names = &stream->info->metrics;
    char *name;

    if (names->count == VX_MAX_LOGGED_METRICS)
        vx_scanner_fail_limit(&stream->scanner, VX_MAX_LOGGED_METRICS, "metrics");
    if (!(name = vx_scan_copy_key(&stream->scanner)))
        return -1;
    if (stream->motion < 0 && !strncmp(name, MOTION, strlen(MOTION)))
        stream->motion = names->count;
    vx_strings_add(names, "%s", name);
    free(name);
    if (names->failed)
        vx_scanner_fail_memory(&stream->scanner);
    return names->failed ? -1 : names->count - 1;
}

/* Frames nearly always list their metrics in the same order, so `place` is tried first. */
static int find_or_add_metric(VxLogStream *stream, int place)
{
    const VxStrings *names = &stream->info->metrics;

    if (place < names->count && !strcmp(names->items[place], stream->scanner.key))
        return place;
    place = vx_log_find_metric(stream->info, stream->scanner.key);
    return place < 0 ? add_metric(stream) : place;
}

static double read_value(VxScanner *scanner)
{
    const double value = vx_scan_number(scanner);

    return fabs(value) <= VX_MAX_LOGGED ? value : NAN;
}

static void read_metrics(VxLogStream *stream)
{
    vx_scan_enter(&stream->scanner, '{');
    for (int place = 0; vx_scan_member(&stream->scanner); place++) {
        const int metric = find_or_add_metric(stream, place);

        if (metric >= 0)
            stream->frame.values[metric] = read_value(&stream->scanner);
        stream->nb_values++;
    }
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void count_frame(VxLogStream *stream, double previous_number)
{
    const VxLoggedFrame *frame = &stream->frame;
    VxCensus *census = &stream->info->frames;

    if (census->count)
        census->step = common_divisor(census->step, (int64_t)(frame->number - previous_number));
    else
        census->first_time = frame->time;
    census->last_time = frame->time;
    census->reference_sum += isnan(frame->reference) ? frame->number : frame->reference;
    census->motion_sums[census->count++ % VX_MOTION_SUMS] +=
        stream->motion < 0 ? NAN : frame->values[stream->motion];
}

static void read_frame(VxLogStream *stream)
{
    VxScanner *scanner = &stream->scanner;
    VxLoggedFrame *frame = &stream->frame;
    const double previous_number = frame->number;

    frame->number = frame->reference = frame->time = NAN;
    for (int i = 0; i < stream->info->metrics.count; i++)
        frame->values[i] = NAN;
    vx_scan_enter(scanner, '{');
    while (vx_scan_member(scanner)) {
        if (!strcmp(scanner->key, "frameNum"))
            frame->number = read_value(scanner);
        else if (!strcmp(scanner->key, "metrics"))
            read_metrics(stream);
        else if (!strcmp(scanner->key, "time"))
            frame->time = read_value(scanner);
        else if (!strcmp(scanner->key, "refFrameNum"))
            frame->reference = read_value(scanner);
        else
            vx_scan_skip(scanner);
    }
    if (!(frame->number >= 0) || frame->number != floor(frame->number))
        vx_scanner_fail(scanner, "a frame's frameNum is missing or not a whole number");
    else if (stream->info->frames.count && frame->number <= previous_number)
        vx_scanner_fail(scanner, "the frames are out of order");
    else
        count_frame(stream, previous_number);
}

static void read_windows(VxLogStream *stream)
{
    VxScanner *scanner = &stream->scanner;

    vx_scan_enter(scanner, '[');
    while (vx_scan_element(scanner)) {
        vx_scan_enter(scanner, '{');
        while (vx_scan_member(scanner)) {
            if (!stream->add_window || strcmp(scanner->key, "firstFrameNum") != 0)
                vx_scan_skip(scanner);
            else if (!stream->add_window(stream->opaque, read_value(scanner)))
                vx_scanner_fail_memory(scanner);
        }
    }
}

static void read_run(VxLogStream *stream)
{
    VxScanner *scanner = &stream->scanner;

    vx_scan_enter(scanner, '{');
    while (vx_scan_member(scanner)) {
        char *key;

        if (!strcmp(scanner->key, "windows")) {
            read_windows(stream);
            continue;
        }
        key = vx_scan_copy_key(scanner);
        if (json_object_set_new(stream->info->run, key, vx_scan_value(scanner)))
            vx_scanner_fail_memory(scanner);
        free(key);
    }
}

/*
 * Reads numbers that lie `depth` objects deep, which Jansson cannot if libvmaf has written a bare
 * nan. Anything else becomes null.
 */
static json_t *read_figures(VxScanner *scanner, int depth)
{
    const int first = vx_scan_peek(scanner);
    json_t *object;

    if (!depth && (first == '-' || isdigit(first))) {
        const double value = vx_scan_number(scanner);

        return isfinite(value) ? json_real(value) : json_null();
    }
    if (!depth || first != '{') {
        vx_scan_skip(scanner);
        return json_null();
    }
    object = json_object();
    vx_scan_enter(scanner, '{');
    while (vx_scan_member(scanner)) {
        char *key = vx_scan_copy_key(scanner);

        if (json_object_set_new(object, key, read_figures(scanner, depth - 1)))
            vx_scanner_fail_memory(scanner);
        free(key);
    }
    return object;
}

/* Reads a member of the outermost object. Of the list of frames, it reads only the bracket. */
static void read_member(VxLogStream *stream)
{
    VxScanner *scanner = &stream->scanner;
    VxLogInfo *info = stream->info;

    if (!strcmp(scanner->key, VX_PART_KEY)) {
        refuse(stream, VX_NOT_A_LOG,
               "it is a part, not a log; join the parts with `vmafx merge` first");
    } else if (!strcmp(scanner->key, "frames") && vx_scan_peek(scanner) == '[') {
        stream->has_frames = stream->is_in_frames = true;
        vx_scan_enter(scanner, '[');
    } else if (!strcmp(scanner->key, "vmafx")) {
        read_run(stream);
    } else if (!strcmp(scanner->key, "version") && !info->version) {
        info->version = vx_scan_value(scanner);
    } else if (!strcmp(scanner->key, "pooled_metrics") && !info->pools) {
        info->pools = read_figures(scanner, 2);
    } else if (!strcmp(scanner->key, "aggregate_metrics") && !info->aggregates) {
        info->aggregates = read_figures(scanner, 1);
    } else {
        stream->has_type |= !strcmp(scanner->key, "type");
        vx_scan_skip(scanner);
    }
}

static bool is_gate(json_t *gate)
{
    return json_is_string(json_object_get(gate, "fail_if")) &&
           json_is_boolean(json_object_get(gate, "passed"));
}

static bool is_warning(json_t *warning)
{
    return json_is_string(warning);
}

static bool is_remark(json_t *remark)
{
    return json_is_string(json_object_get(remark, "text"));
}

/* An unreadable gate or warning is an error, because a verdict would leave it out. */
static void check_list(VxLogStream *stream, const char *key, bool (*is_valid)(json_t *))
{
    json_t *list = json_object_get(stream->info->run, key);
    bool valid = !list || json_is_array(list);

    for (size_t i = 0; valid && i < json_array_size(list); i++)
        valid = is_valid(json_array_get(list, i));
    if (!valid && !stream->scanner.status)
        stream->scanner.status =
            vx_fail(stream->scanner.error, "its list vmafx.%s is damaged", key);
}

static void check_end(VxLogStream *stream)
{
    if (json_number_value(json_object_get(stream->info->run, "format")) > NEWEST_FORMAT)
        refuse(stream, -EINVAL, "its format is newer than this vmafx can read");
    if (vx_scan_peek(&stream->scanner) != EOF)
        refuse(stream, -EINVAL,
               stream->has_type ? "it is in JSON Lines; score with log_fmt=json"
                                : "there is more text after the end of the log");
    if (!stream->has_frames)
        refuse(stream, VX_NOT_A_LOG,
               "it is not a log of vmafx or libvmaf, since it has no list of frames");
    if (!stream->info->metrics.count)
        refuse(stream, -EINVAL, "it holds no scores");
    check_list(stream, "gates", is_gate);
    check_list(stream, "adjustments", is_remark);
    check_list(stream, "choices", is_remark);
    check_list(stream, "warnings", is_warning);
}

void vx_log_stream_open(VxLogStream *stream, VxLogInfo *info, const char *path, VxError *error)
{
    VxScanner *scanner = &stream->scanner;
    int first;

    *info = (VxLogInfo){ .run = json_object() };
    *stream =
        (VxLogStream){ .info = info, .scanner = { .kind = "log", .error = error }, .motion = -1 };
    vx_scanner_open(scanner, path);
    if (!info->run)
        vx_scanner_fail_memory(scanner);
    if ((first = vx_scan_peek(scanner)) == EOF)
        refuse(stream, -EINVAL, "it is empty");
    if (first != '{')
        refuse(stream, first == '[' ? VX_NOT_A_LOG : -EINVAL,
               "it is not a JSON log; score with log_fmt=json");
    vx_scan_enter(scanner, '{');
}

bool vx_log_stream_next(VxLogStream *stream)
{
    while (!stream->has_ended) {
        if (stream->is_in_frames && vx_scan_element(&stream->scanner)) {
            read_frame(stream);
            return !stream->scanner.status;
        }
        stream->is_in_frames = false;
        stream->has_ended = !vx_scan_member(&stream->scanner);
        if (stream->has_ended)
            check_end(stream);
        else
            read_member(stream);
    }
    return false;
}

int vx_log_stream_close(VxLogStream *stream)
{
    return vx_scanner_close(&stream->scanner);
}

void vx_log_info_free(VxLogInfo *info)
{
    vx_strings_free(&info->metrics);
    json_decref(info->version);
    json_decref(info->pools);
    json_decref(info->aggregates);
    json_decref(info->run);
    *info = (VxLogInfo){ 0 };
}
