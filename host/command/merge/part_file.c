/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/merge/part_file.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/merge/part_rows.h"
#include "host/util/message.h"

const VxFileKind vx_part_kind = { "part", { " { \"" VX_PART_KEY "\" :" } };

/* Such a name ends like ".001-of-012.json", with three digits or more in each number. */
bool vx_is_part_name(const char *name)
{
    for (; (name = strchr(name, '.')); name++) {
        int middle = 0, end = 0;

        (void)sscanf(name, ".%*[0-9]%n-of-%*[0-9].json%n", &middle, &end);
        if (middle >= (int)strlen(".001") && end - middle >= (int)strlen("-of-012.json") &&
            !name[end])
            return true;
    }
    return false;
}

static int read_place(VxPart *part, VxError *error)
{
    json_int_t begin, end;
    json_t *labels;
    const int ret =
        vx_json_unpack(part->head, error, "{s:s, s:i, s:i, s:I, s:I, s:o, s:s, s:F, s:i}", "title",
                       &part->title, "part", &part->number, "parts", &part->nb_parts, "begin",
                       &begin, "end", &end, "renditions", &labels, "fail_if", &part->fail_if,
                       "window", &part->window, "log_precision", &part->precision);

    if (ret < 0)
        return ret;
    part->begin = begin;
    part->end = end;
    while (part->nb_labels < VX_MAX_RENDITIONS &&
           (part->labels[part->nb_labels] =
                json_string_value(json_array_get(labels, part->nb_labels))))
        part->nb_labels++;
    if (part->number < 1 || part->number > part->nb_parts || begin < 0 || end <= begin ||
        (part->number == 1 && begin))
        return vx_fail(
            error, "the part is damaged: it claims to be part %d of %d, from frame %lld to %lld",
            part->number, part->nb_parts, (long long)begin, (long long)end);
    return 0;
}

static int read_input(const VxPart *part, const char *role, VxInputInfo *info, VxError *error)
{
    const json_t *input = json_object_get(part->head, role);
    VmafxFormat *format = &info->format;
    json_int_t bitrate = 0;
    const char *name = "";
    const int ret =
        vx_json_unpack(part->head, error, "{s:{s:i, s:i, s:i, s:s, s:s, s:I, s?s, s?F}}", role,
                       "width", &format->width, "height", &format->height, "depth", &format->depth,
                       "pix_fmt", &name, "file", &info->file, "bitrate", &bitrate, "codec",
                       &info->tags.codec, "frame_rate", &info->tags.frame_rate);

    for (int i = 0; i < VX_NB_TAGS; i++)
        info->tags.names[i] = json_string_value(json_object_get(input, vx_tag_keys[i]));
    snprintf(format->name, sizeof(format->name), "%s", name);
    info->bitrate = bitrate;
    info->filter = json_string_value(json_object_get(input, "filter"));
    info->film_grain = json_string_value(json_object_get(input, "film_grain"));
    return ret;
}

static int read_remarks(const VxPart *part, const char *key, VxWarnings *remarks, VxError *error)
{
    const json_t *list = json_object_get(part->head, key);
    int ret = 0;

    if (list && !json_is_array(list))
        return vx_fail(error, "its \"%s\" are not a list", key);
    for (size_t i = 0; i < json_array_size(list) && ret >= 0; i++) {
        const char *code, *text;

        ret = vx_json_unpack(json_array_get(list, i), error, "{s:s, s:s}", "code", &code, "text",
                             &text);
        if (ret >= 0)
            ret = vx_warnings_add(remarks, code, text, VX_FINDING_NONE, error);
    }
    return vx_error_context(ret, error, "its \"%s\"", key);
}

static int read_frame_types(VxPart *part, VxError *error)
{
    const json_t *list = json_object_get(part->head, "frame_types");

    for (int i = 0; list && i < VX_COUNT(part->stats.frame_types); i++) {
        json_int_t left_out, scored;

        if (json_unpack(json_array_get(list, i), "{s:I, s:I}", "left_out", &left_out, "scored",
                        &scored) ||
            left_out < 0 || scored < 0 || left_out > UINT32_MAX || scored > UINT32_MAX)
            return vx_fail(error, "entry %d of its \"frame_types\" is damaged", i + 1);
        part->stats.frame_types[i][0] = left_out;
        part->stats.frame_types[i][1] = scored;
    }
    return 0;
}

static int read_strictness(VxPart *part, VxError *error)
{
    const char *allow = NULL;
    int strict = 0;
    const int ret =
        vx_json_unpack(part->head, error, "{s?b, s?s}", "strict", &strict, "allow", &allow);

    part->strictness.is_on = strict;
    if (ret < 0)
        return ret;
    return vx_error_context(vx_strictness_allow(&part->strictness, allow, error), error,
                            "its \"allow\"");
}

static int read_notes(VxPart *part, VxError *error)
{
    json_t *settings = json_object_get(part->head, "settings"), *of_metric, *value;
    const char *metric, *key;
    size_t count = 0;
    VxNote *note;

    json_object_foreach (settings, metric, of_metric)
        count += json_object_size(of_metric);
    if (!(part->description.notes = note = calloc(count + 1, sizeof(*note))))
        return vx_fail_memory(error);
    json_object_foreach (settings, metric, of_metric) {
        json_object_foreach (of_metric, key, value) {
            if (!json_is_string(value))
                return vx_fail(error, "one of its \"settings\" is not a string");
            note[part->description.nb_notes++] = (VxNote){ metric, key, json_string_value(value) };
        }
    }
    return 0;
}

/* Parts of the first release have none of these keys. */
static int read_optional_keys(VxPart *part, VxError *error)
{
    VxResults *description = &part->description;
    int ret = vx_json_unpack(part->head, error, "{s?{s:i, s:i}, s?s, s?i, s?s}", "score_size",
                             "width", &description->width, "height", &description->height,
                             "score_rate", &description->score_rate, "n_subsample",
                             &description->subsample, "align", &description->align);

    if (ret >= 0)
        ret = read_notes(part, error);
    if (ret >= 0 && !vx_coverage_read(&part->stats.coverage, part->head))
        ret = vx_fail(error, "its \"coverage\" is not a number from 0 to 1");
    if (ret >= 0)
        ret = read_strictness(part, error);
    if (ret >= 0)
        ret = read_remarks(part, "adjustments", &part->stats.adjustments, error);
    if (ret >= 0)
        ret = read_remarks(part, "choices", &part->stats.choices, error);
    return ret < 0 ? ret : read_frame_types(part, error);
}

/* A part may lack the codes, and its warnings then get VX_CODE_UNKNOWN. */
static int read_warnings(VxPart *part, VxError *error)
{
    VxWarnings *warnings = &part->stats.warnings;
    const char *mismatch = NULL, *mismatch_code = NULL, *doubt = NULL, *doubt_code = NULL;
    json_t *texts, *codes = NULL;
    int ret =
        vx_json_unpack(part->head, error, "{s:o, s?o, s?s, s?s, s?s, s?s}", "warnings", &texts,
                       "warning_codes", &codes, "mismatch", &mismatch, "mismatch_code",
                       &mismatch_code, "doubt", &doubt, "doubt_code", &doubt_code);

    for (size_t i = 0; ret >= 0 && i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        const char *code = json_string_value(json_array_get(codes, i));

        if (!text)
            return vx_fail(error, "entry %zu of its \"warnings\" is not a string", i + 1);
        ret = vx_warnings_add(warnings, code, text, VX_FINDING_NONE, error);
    }
    if (ret >= 0 && mismatch)
        ret = vx_warnings_add(warnings, mismatch_code, mismatch, VX_FINDING_MISMATCH, error);
    if (ret >= 0 && doubt)
        ret = vx_warnings_add(warnings, doubt_code, doubt, VX_FINDING_DOUBT, error);
    return ret;
}

static int read_run(VxPart *part, VxError *error)
{
    VxResults *description = &part->description;
    VxStats *stats = &part->stats;
    json_int_t pairs, scored, repeated, skipped, unpaired, offset;
    const char *pair;
    int ret = vx_json_unpack(part->head, error,
                             "{s:s, s:s, s:s, s:F, s:I, s:{s:I, s:I, s:I, s:I}, s:s, s:I}",
                             "rendition", &description->label, "backend", &description->backend,
                             "scale", &description->scaler, "fps", &part->fps, "pairs", &pairs,
                             "frames", "scored", &scored, "repeated", &repeated, "skipped",
                             &skipped, "unpaired", &unpaired, "pair", &pair, "offset", &offset);

    if (ret >= 0)
        ret = read_input(part, "distorted", &description->distorted, error);
    if (ret >= 0)
        ret = read_input(part, "reference", &description->reference, error);
    if (ret < 0)
        return ret;
    part->nb_pairs = pairs;
    part->nb_scored = scored;
    stats->repeated = repeated;
    stats->skipped = skipped;
    stats->unpaired = unpaired;
    stats->offset = offset;
    stats->by_index = !strcmp(pair, "index");
    /* The label goes into the name of a log. */
    if (vx_has_folder(description->label))
        return vx_fail(error, "the part is damaged: its rendition's name '%s' has a slash",
                       description->label);
    if (pairs <= 0 || scored > pairs || pairs > part->end - part->begin)
        return vx_fail(
            error,
            "the part is damaged: it claims %lld scored frames and %lld pairs in %lld frames",
            (long long)scored, (long long)pairs, (long long)(part->end - part->begin));
    return 0;
}

static int read_models(VxPart *part, VxError *error)
{
    const json_t *list = json_object_get(part->head, "models");
    const int count = part->description.nb_models = (int)json_array_size(list);
    VxModelInfo *models = calloc(count + 1, sizeof(*models));
    int ret = 0;

    if (!models)
        return vx_fail_memory(error);
    part->description.models = models;
    for (int i = 0; i < count && ret >= 0; i++) {
        int transform = 0, clip = 0;

        ret = vx_json_unpack(json_array_get(list, i), error, "{s:s, s:s, s:s, s:b, s:b}", "name",
                             &models[i].name, "source", &models[i].source, "sha256",
                             &models[i].sha256, "transform", &transform, "clip", &clip);
        models[i].transform = transform;
        models[i].clip = clip;
    }
    return ret;
}

static int read_metric(json_t *entry, VmafxMetric *metric, VxError *error)
{
    const char *kind;
    int lower_is_better;
    const int ret = vx_json_unpack(entry, error, "{s:s, s:s, s:b}", "name", &metric->name, "kind",
                                   &kind, "lower_is_better", &lower_is_better);

    if (ret < 0)
        return ret;
    metric->lower_is_better = lower_is_better;
    for (metric->kind = 0; metric->kind < VX_NB_METRIC_KINDS; metric->kind++)
        if (!strcmp(kind, vx_metric_kinds[metric->kind]))
            return 0;
    return vx_fail(error, "the metric %s has the unknown kind '%s'", metric->name, kind);
}

static int read_total(const VxPart *part, json_t *entry, VmafxMetric *metric, VxTotal *total,
                      VxError *error)
{
    const bool is_of_roots = json_object_get(entry, vx_total_keys[VX_TOTAL_OF_ROOTS]);
    const char *digits;
    char high[17] = "";
    int ret;

    total->kind = is_of_roots ? VX_TOTAL_OF_ROOTS : VX_TOTAL_OF_SQUARES;
    total->nb_frames = is_of_roots ? part->nb_scored : part->nb_pairs;
    ret = vx_json_unpack(entry, error, "{s:s, s:s, s:F, s:F}", "name", &metric->name,
                         vx_total_keys[total->kind], &digits, "peak", &total->peak, "samples",
                         &total->samples);
    if (ret < 0)
        return ret;
    if (strspn(digits, "0123456789abcdef") != 32 || digits[32])
        return vx_fail(error, "the total of %s is not 32 hexadecimal digits", metric->name);
    total->high = strtoull(memcpy(high, digits, 16), NULL, 16);
    total->low = strtoull(digits + 16, NULL, 16);
    return 0;
}

static int read_metrics(VxPart *part, VxError *error)
{
    const json_t *list = json_object_get(part->head, "metrics");
    const json_t *totals = json_object_get(part->head, "totals");
    const int count = part->description.nb_metrics = (int)json_array_size(list);
    const int nb_totals = part->description.nb_aggregates = (int)json_array_size(totals);
    VmafxMetric *metrics = calloc(count + nb_totals + 1, sizeof(*metrics));
    int ret = count ? 0 : vx_fail(error, "the part is damaged: it lists no metrics");

    part->description.metrics = metrics;
    if (!metrics || !(part->totals = calloc(nb_totals + 1, sizeof(*part->totals))))
        return vx_fail_memory(error);
    for (int i = 0; i < count && ret >= 0; i++)
        ret = read_metric(json_array_get(list, i), &metrics[i], error);
    for (int i = 0; i < nb_totals && ret >= 0; i++)
        ret = read_total(part, json_array_get(totals, i), &metrics[count + i], &part->totals[i],
                         error);
    return ret;
}

static int take_rows(VxPart *part, VxPartRows *rows, VxError *error)
{
    const int width = VX_ROW_VALUES + part->description.nb_metrics;
    int64_t nb_logged = 0;

    part->rows = rows->values;
    rows->values = NULL;
    /* Only the rows of the seam check may lie past the part's end. */
    for (; part->nb_rows < rows->count && rows->width == width; part->nb_rows++) {
        const double *row = vx_part_row(part, part->nb_rows);
        const bool is_logged = vx_row_is(row, VX_ROW_IS_LOGGED);

        if (row[VX_ROW_FRAME] < (double)part->begin ||
            (is_logged && row[VX_ROW_FRAME] >= (double)part->end))
            break;
        nb_logged += is_logged;
    }
    if (part->nb_rows < rows->count || rows->is_damaged)
        return vx_fail(error, "row %lld of its \"frames\" is damaged",
                       (long long)part->nb_rows + 1);
    if (nb_logged != part->nb_scored)
        return vx_fail(error, "the part is damaged: it has %lld scored frames, but claims %lld",
                       (long long)nb_logged, (long long)part->nb_scored);
    return 0;
}

static int read_head(VxPart *part, VxError *error)
{
    int format, ret;

    if (!part->head)
        return vx_fail(error, "it is not a part; parts are in the folder that vmafx score makes "
                              "for them, such as qa/parts");
    if ((ret = vx_json_unpack(part->head, error, "{s:i}", "format", &format)) < 0)
        return ret;
    if (format != VX_PART_FORMAT)
        return vx_fail(
            error, "the part has format %d, which needs a newer vmafx; this one reads format %d",
            format, VX_PART_FORMAT);
    ret = read_place(part, error);
    if (ret >= 0)
        ret = read_run(part, error);
    if (ret >= 0)
        ret = read_optional_keys(part, error);
    if (ret >= 0)
        ret = read_warnings(part, error);
    if (ret >= 0)
        ret = read_models(part, error);
    return ret < 0 ? ret : read_metrics(part, error);
}

/* The head may come after the rows, as it does once a tool has sorted the keys. */
static void scan(VxPart *part, VxPartRows *rows, VxScanner *scanner)
{
    if (vx_scan_peek(scanner) != '{')
        return;
    vx_scan_enter(scanner, '{');
    while (vx_scan_member(scanner)) {
        const bool is_head = !strcmp(scanner->key, VX_PART_KEY);

        if (is_head && part->head)
            vx_scanner_fail(scanner, "a second \"" VX_PART_KEY "\" begins");
        else if (is_head)
            part->head = vx_scan_value(scanner);
        else if (!strcmp(scanner->key, "frames") && vx_scan_peek(scanner) == '[')
            vx_part_rows_scan(rows, scanner);
        else
            vx_scan_skip(scanner);
    }
    if (part->head && vx_scan_peek(scanner) != EOF)
        vx_scanner_fail(scanner, "there is more text after the end of the part");
}

int vx_part_load(VxPart *part, const char *path, VxError *error)
{
    VxScanner scanner = { .kind = "part", .is_exact = true, .error = error };
    VxPartRows rows = { 0 };
    int ret;

    *part = (VxPart){ .path = path };
    vx_scanner_open(&scanner, path);
    scan(part, &rows, &scanner);
    ret = vx_scanner_close(&scanner);
    if (ret >= 0)
        ret = read_head(part, error);
    if (ret >= 0)
        ret = take_rows(part, &rows, error);
    free(rows.values);
    return vx_error_context(ret, error, "%s", path);
}

void vx_part_free(VxPart *part)
{
    free((void *)part->description.models);
    free((void *)part->description.notes);
    free((void *)part->description.metrics);
    vx_stats_free(&part->stats);
    free(part->totals);
    free(part->rows);
    json_decref(part->head);
    *part = (VxPart){ 0 };
}
