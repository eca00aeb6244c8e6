/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/merge/part_set.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMED 4 /* missing parts, in one message */

int vx_part_set_add(VxPartSet *set, const char *path, VxError *error)
{
    VxPart *grown = realloc(set->parts, (set->count + 1) * sizeof(*grown));
    int ret;

    if (grown)
        set->parts = grown;
    path = vx_strings_add(&set->paths, "%s", path);
    if (!grown || set->paths.failed)
        return vx_fail_memory(error);
    ret = vx_part_load(&set->parts[set->count++], path, error);
    if (ret < 0)
        vx_part_set_shorten(set, set->count - 1);
    return ret;
}

void vx_part_set_shorten(VxPartSet *set, int count)
{
    while (set->count > count)
        vx_part_free(&set->parts[--set->count]);
}

static int check_same_run(const VxPart *part, const VxPart *first, VxError *error)
{
    /* Sorting relies on every part listing the same renditions. */
    if (strcmp(part->title, first->title) != 0 ||
        !json_equal(json_object_get(part->head, "renditions"),
                    json_object_get(first->head, "renditions")))
        return vx_fail(
            error, "%s does not match %s: it was scored from other inputs or with other options",
            part->path, first->path);
    if (part->nb_parts != first->nb_parts)
        return vx_fail(error, "%s does not match %s: it is one of %d parts, not of %d", part->path,
                       first->path, part->nb_parts, first->nb_parts);
    return 0;
}

static int place_of_rendition(const VxPart *part)
{
    int place = 0;

    while (place < part->nb_labels && strcmp(part->labels[place], part->description.label) != 0)
        place++;
    return place;
}

static int compare_parts(const void *a, const void *b)
{
    const VxPart *first = a, *second = b;
    int order = place_of_rendition(first) - place_of_rendition(second);

    if (!order)
        order = strcmp(first->description.label, second->description.label);
    if (!order)
        order = first->number - second->number;
    return order ? order : strcmp(first->path, second->path);
}

void vx_part_set_sort(VxPartSet *set)
{
    qsort(set->parts, set->count, sizeof(*set->parts), compare_parts);
}

static bool is_same_rendition(const VxPart *a, const VxPart *b)
{
    return !strcmp(a->description.label, b->description.label);
}

/* The missing parts: how many there are, and the names of the first few. */
typedef struct Missing {
    VxStrings strings;
    const char *names;
    int64_t count;
} Missing;

static void note_missing(Missing *missing, const VxPart *neighbour, int from, int to)
{
    const int64_t count = missing->count + (to - from + 1);

    for (int64_t number = from; number <= to && missing->count < MOST_NAMED; number++)
        missing->names = vx_strings_add(&missing->strings, "%s%s" VX_PART_NAME, missing->names,
                                        missing->count++ ? ", " : "", neighbour->description.label,
                                        (int)number, neighbour->nb_parts);
    missing->count = count;
}

static int check_numbers(const VxPartSet *set, VxError *error)
{
    const VxPart *end = set->parts + set->count;
    Missing missing = { .names = "" };
    int ret = 0;

    for (const VxPart *part = set->parts; part < end && ret >= 0; part++) {
        const int before =
            part > set->parts && is_same_rendition(part, part - 1) ? part[-1].number : 0;

        if (part->number == before)
            ret = vx_fail(error, "part %d of %s is given twice: %s and %s", before,
                          part->description.label, part[-1].path, part->path);
        else
            note_missing(&missing, part, before + 1, part->number - 1);
        if ((part + 1 == end || !is_same_rendition(part, part + 1)) &&
            part->number < part->nb_parts)
            note_missing(&missing, part, part->number + 1, part->nb_parts);
    }
    if (ret >= 0 && missing.count == 1)
        ret = vx_fail(error, "a part is missing: %s", missing.names);
    else if (ret >= 0 && missing.count)
        ret = vx_fail(error, "%" PRId64 " parts are missing: %s%s", missing.count, missing.names,
                      missing.count > MOST_NAMED ? " and more" : "");
    vx_strings_free(&missing.strings);
    return ret;
}

static bool is_same_picture(const VmafxFormat *a, const VmafxFormat *b)
{
    return a->width == b->width && a->height == b->height && a->depth == b->depth;
}

/*
 * Returns what two neighbouring parts differ in, or NULL. Their pixel formats may differ, because
 * NVDEC gives NV12 where a software decoder gives planar YUV.
 */
static const char *find_difference(const VxPart *a, const VxPart *b)
{
    static const char *const keys[] = { "fail_if", "window", "log_precision", "models",
                                        "metrics", "scale",  "pair",          "offset" };
    const VxResults *first = &a->description, *second = &b->description;

    for (int i = 0; i < VX_COUNT(keys); i++)
        if (!json_equal(json_object_get(a->head, keys[i]), json_object_get(b->head, keys[i])))
            return keys[i];
    if (!is_same_picture(&first->distorted.format, &second->distorted.format) ||
        !is_same_picture(&first->reference.format, &second->reference.format))
        return "picture size or bit depth";
    if (first->width != second->width || first->height != second->height)
        return "the size that was scored";
    if ((first->nb_notes || second->nb_notes) &&
        !json_equal(json_object_get(a->head, "settings"), json_object_get(b->head, "settings")))
        return "settings";
    if (first->nb_aggregates != second->nb_aggregates)
        return "totals";
    return a->end != b->begin ? "where they are cut" : NULL;
}

static bool is_same_row(const double *a, const double *b, int nb_metrics)
{
    for (int i = 0; i < VX_ROW_VALUES + nb_metrics; i++)
        if (i != VX_ROW_USE && a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            return false;
    return true;
}

int64_t vx_find_differing_frame(const VxPart *earlier, const VxPart *later, bool *has_common_frame)
{
    int64_t i = 0, k = 0;

    *has_common_frame = false;
    while (i < earlier->nb_rows && k < later->nb_rows) {
        const double *a = vx_part_row(earlier, i), *b = vx_part_row(later, k);

        if (a[VX_ROW_FRAME] < b[VX_ROW_FRAME]) {
            i++;
        } else if (a[VX_ROW_FRAME] > b[VX_ROW_FRAME]) {
            k++;
        } else if (is_same_row(a, b, earlier->description.nb_metrics)) {
            *has_common_frame = true;
            i++;
            k++;
        } else {
            return (int64_t)a[VX_ROW_FRAME];
        }
    }
    return -1;
}

static int check_seam(const VxPart *earlier, const VxPart *later, VxError *error)
{
    const char *difference = find_difference(earlier, later);
    bool has_common_frame;
    int64_t frame;

    if (difference) {
        vx_fail(error, "%s does not match %s: they differ in %s", later->path, earlier->path,
                difference);
        return VX_CANNOT_CUT;
    }
    /* The two checks may end at different frames, but they must have at least one in common. */
    frame = vx_find_differing_frame(earlier, later, &has_common_frame);
    if (frame < 0 && !has_common_frame)
        frame = earlier->end;
    if (frame >= 0) {
        vx_fail(error,
                "%s does not match %s: their scores differ for frame %" PRId64
                ", which both have scored",
                later->path, earlier->path, frame);
        return VX_CANNOT_CUT;
    }
    return 0;
}

int vx_part_set_check(VxPartSet *set, VxError *error)
{
    int nb_renditions, ret = 0;

    for (int i = 1; i < set->count && ret >= 0; i++)
        ret = check_same_run(&set->parts[i], set->parts, error);
    if (ret < 0)
        return ret;
    vx_part_set_sort(set);
    ret = check_numbers(set, error);
    nb_renditions = set->count / set->parts->nb_parts;
    if (ret >= 0 && nb_renditions > VX_MAX_RENDITIONS)
        return vx_fail(error, "the parts are of %d renditions, but a run has at most %d",
                       nb_renditions, VX_MAX_RENDITIONS);
    for (const VxPart *part = set->parts; part < set->parts + set->count && ret >= 0; part++)
        if (part->number > 1)
            ret = check_seam(part - 1, part, error);
    return ret;
}

void vx_part_set_free(VxPartSet *set)
{
    vx_part_set_shorten(set, 0);
    free(set->parts);
    vx_strings_free(&set->paths);
    *set = (VxPartSet){ 0 };
}
