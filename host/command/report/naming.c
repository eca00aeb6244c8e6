/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/naming.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/command/text.h"
#include "host/system/runtime.h"

#define EXTENSION ".json"

typedef struct Span {
    const char *text;
    size_t length;
} Span;

static Span whole(const char *text)
{
    return (Span){ text, strlen(text) };
}

static Span folder_of(const VxRendition *rendition)
{
    const char *path = rendition->source->path, *name;

    while (*path == '.' && vx_is_separator(path[1]))
        path += 2;
    name = vx_file_name(path);
    return name == path ? whole(".") : (Span){ path, vx_max((int)(name - path) - 1, 1) };
}

static Span last_part(Span path)
{
    size_t start = path.length;

    while (start && !vx_is_separator(path.text[start - 1]))
        start--;
    return start < path.length ? (Span){ path.text + start, path.length - start } : path;
}

static Span without_extension(const char *path)
{
    const size_t length = strlen(path), extension = strlen(EXTENSION);
    const bool has_it = length > extension && !strcasecmp(path + length - extension, EXTENSION);

    return (Span){ path, has_it ? length - extension : length };
}

static Span label_of(const VxRendition *rendition)
{
    const char *label = json_string_value(vx_rendition_logged(rendition, "rendition"));

    return label && *label ? whole(label) : last_part(without_extension(rendition->source->path));
}

static char *copy(Span span)
{
    return strndup(span.text, span.length);
}

/*
 * Finds renditions by a key, so that a report of thousands of logs compares no two of them. It
 * remembers a failed allocation, and its user checks once.
 */
typedef struct Index {
    json_t *lists; /* of the renditions' numbers, by key */
    VxStrings keys;
} Index;

static const char *make_key(Index *index, const char *kind, Span text)
{
    return vx_strings_add(&index->keys, "%s: %.*s", kind, (int)text.length, text.text);
}

static json_t *look_up(const Index *index, const char *key)
{
    return json_object_get(index->lists, key);
}

/* Returns how many renditions have the key now. */
static size_t enter(Index *index, const char *key, int rendition)
{
    if (!look_up(index, key))
        json_object_set_new_nocheck(index->lists, key, json_array());
    index->keys.failed |= json_array_append_new(look_up(index, key), json_integer(rendition)) < 0;
    return json_array_size(look_up(index, key));
}

static bool is_shared(const Index *index, const char *key)
{
    return json_array_size(look_up(index, key)) > 1;
}

static int close_index(Index *index, VxError *error)
{
    const int ret = vx_strings_check(&index->keys, error);

    json_decref(index->lists);
    vx_strings_free(&index->keys);
    return ret;
}

/*
 * Returns whether the folders are ladders. If each log has a folder to itself, as in
 * 360p/vmaf.json, they are the renditions.
 */
static bool enter_folders(Index *index, const VxLadders *all)
{
    bool are_ladders = false;

    for (int i = 0; i < all->nb_renditions; i++) {
        const Span folder = folder_of(&all->renditions[i]);

        if (enter(index, make_key(index, "folder", folder), i) == 1)
            enter(index, make_key(index, "folder's name", last_part(folder)), i);
        if (!all->renditions[i].source->ladder)
            are_ladders |= enter(index, make_key(index, "ungrouped", folder), i) > 1;
    }
    return are_ladders;
}

static const char *ladder_key(Index *index, const VxRendition *member, bool by_folder)
{
    if (member->source->ladder)
        return make_key(index, "named ladder", whole(member->source->ladder));
    return make_key(index, "ladder", by_folder ? folder_of(member) : whole(""));
}

/* A ladder is named after its folder, with the whole path if two folders have the same name. */
static Span ladder_name(Index *index, const VxRendition *member, bool by_folder)
{
    const Span folder = folder_of(member), name = last_part(folder);

    if (member->source->ladder)
        return whole(member->source->ladder);
    if (!by_folder)
        return whole("unnamed");
    return is_shared(index, make_key(index, "folder's name", name)) ? folder : name;
}

static void form_ladders(Index *index, VxLadders *all)
{
    const bool by_folder = enter_folders(index, all);

    for (int i = 0; i < all->nb_renditions; i++) {
        VxRendition *rendition = &all->renditions[i];
        const char *key = ladder_key(index, rendition, by_folder);
        VxLadder *ladder = &all->ladders[all->nb_ladders];

        if (enter(index, key, i) > 1) {
            const json_int_t first = json_integer_value(json_array_get(look_up(index, key), 0));

            rendition->ladder = all->renditions[first].ladder;
            continue;
        }
        rendition->ladder = all->nb_ladders++;
        ladder->name = copy(ladder_name(index, rendition, by_folder));
        index->keys.failed |= !ladder->name;
    }
}

static const char *label_key(Index *index, const VxRendition *rendition)
{
    const char *kind = vx_strings_add(&index->keys, "label in ladder %d", rendition->ladder);

    return make_key(index, kind, label_of(rendition));
}

/* A rendition is named by its label, or by its path if its ladder has that label twice. */
static void name_renditions(Index *index, VxLadders *all)
{
    for (int i = 0; i < all->nb_renditions; i++)
        enter(index, label_key(index, &all->renditions[i]), i);
    for (int i = 0; i < all->nb_renditions; i++) {
        VxRendition *rendition = &all->renditions[i];

        rendition->name = copy(is_shared(index, label_key(index, rendition))
                                   ? without_extension(rendition->source->path)
                                   : label_of(rendition));
        index->keys.failed |= !rendition->name;
    }
}

int vx_group_and_name(VxLadders *all, VxError *error)
{
    Index index = { 0 };

    if (!(all->ladders = calloc(all->nb_renditions, sizeof(*all->ladders))))
        return vx_fail_memory(error);
    index.lists = json_object();
    form_ladders(&index, all);
    name_renditions(&index, all);
    return close_index(&index, error);
}

/* Enters the name by itself, and as "ladder/name". */
static void enter_name(Index *index, const char *kind, const char *ladder, Span name, int rendition)
{
    const char *longer =
        vx_strings_add(&index->keys, "%s/%.*s", ladder, (int)name.length, name.text);

    enter(index, make_key(index, kind, name), rendition);
    enter(index, make_key(index, kind, whole(longer)), rendition);
}

static void enter_names(Index *index, const VxLadders *all)
{
    for (int i = 0; i < all->nb_renditions; i++) {
        const VxRendition *rendition = &all->renditions[i];
        const char *ladder = all->ladders[rendition->ladder].name;
        const Span path = without_extension(rendition->source->path);

        enter_name(index, "label", ladder, label_of(rendition), i);
        enter_name(index, "file", ladder, path, i);
        enter_name(index, "file", ladder, last_part(path), i);
    }
}

/* Returns whether any rendition has the key. */
static bool set_bitrate(VxLadders *all, const Index *index, const char *key, double rate)
{
    const json_t *list = look_up(index, key);

    for (size_t i = 0; i < json_array_size(list); i++) {
        VxRendition *rendition = &all->renditions[json_integer_value(json_array_get(list, i))];

        rendition->bitrate = rate;
        rendition->cost = (VxCost){ .bits = rate };
    }
    return list;
}

static int fail_name(const VxLadders *all, const char *name, VxError *error)
{
    char known[320] = "";

    for (int i = 0; i < all->nb_renditions; i++)
        vx_list_append(known, sizeof(known), all->renditions[i].name);
    return vx_fail(error, "--bitrate: no rendition is called '%s'; the names are %s", name, known);
}

int vx_assign_bitrates(VxLadders *all, const VxReportBitrate *bitrates, int count, VxError *error)
{
    Index index = { .lists = json_object() };
    const char *unknown = NULL;
    int ret;

    if (count)
        enter_names(&index, all);
    for (const VxReportBitrate *given = bitrates; count-- && !unknown; given++) {
        const char *as_label = make_key(&index, "label", whole(given->name));
        const char *as_file = make_key(&index, "file", without_extension(given->name));
        const bool is_label = set_bitrate(all, &index, as_label, given->rate);

        if (!set_bitrate(all, &index, as_file, given->rate) && !is_label)
            unknown = given->name;
    }
    if ((ret = close_index(&index, error)) < 0)
        return ret;
    return unknown ? fail_name(all, unknown, error) : 0;
}
