/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/naming.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/util/message.h"

#define EXTENSION ".json"

typedef struct Span {
    const char *text;
    size_t length;
} Span;

static Span whole(const char *text)
{
    return (Span){ text, strlen(text) };
}

static bool equal(Span a, Span b)
{
    return a.length == b.length && !memcmp(a.text, b.text, a.length);
}

static Span folder_of(const VxRendition *rendition)
{
    const char *path = rendition->source->path, *slash;

    while (!strncmp(path, "./", 2))
        path += 2;
    slash = strrchr(path, '/');
    if (!slash)
        return whole(".");
    if (slash == path)
        return whole("/");
    return (Span){ path, slash - path };
}

static Span last_part(Span path)
{
    size_t start = path.length;

    while (start && path.text[start - 1] != '/')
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
    const char *label = json_string_value(json_object_get(rendition->log.run, "rendition"));

    return label && *label ? whole(label) : last_part(without_extension(rendition->source->path));
}

static bool share_folder(const VxRendition *a, const VxRendition *b)
{
    return !a->source->ladder && !b->source->ladder && equal(folder_of(a), folder_of(b));
}

/* If each log has a folder to itself, as in 360p/vmaf.json, the folders are the renditions. */
static bool folders_are_ladders(const VxLadders *all)
{
    for (int i = 0; i < all->nb_renditions; i++)
        for (int k = 0; k < i; k++)
            if (share_folder(&all->renditions[i], &all->renditions[k]))
                return true;
    return false;
}

static bool share_ladder(const VxRendition *a, const VxRendition *b, bool by_folder)
{
    const char *named_a = a->source->ladder, *named_b = b->source->ladder;

    if (named_a || named_b)
        return named_a && named_b && !strcmp(named_a, named_b);
    return !by_folder || share_folder(a, b);
}

/* A ladder is named after its folder, with the whole path if two folders have the same name. */
static Span ladder_name(const VxLadders *all, const VxRendition *member, bool by_folder)
{
    const Span folder = folder_of(member);

    if (member->source->ladder)
        return whole(member->source->ladder);
    if (!by_folder)
        return whole("unnamed");
    for (int i = 0; i < all->nb_renditions; i++) {
        const Span other = folder_of(&all->renditions[i]);

        if (!equal(other, folder) && equal(last_part(other), last_part(folder)))
            return folder;
    }
    return last_part(folder);
}

static Span rendition_name(const VxLadders *all, const VxRendition *rendition)
{
    for (int i = 0; i < all->nb_renditions; i++) {
        const VxRendition *other = &all->renditions[i];

        if (other != rendition && other->ladder == rendition->ladder &&
            equal(label_of(other), label_of(rendition)))
            return without_extension(rendition->source->path);
    }
    return label_of(rendition);
}

static char *copy(Span span)
{
    return strndup(span.text, span.length);
}

int vx_group_and_name(VxLadders *all, VxError *error)
{
    VxRendition *const end = all->renditions + all->nb_renditions;
    const bool by_folder = folders_are_ladders(all);

    if (!(all->ladders = calloc(all->nb_renditions, sizeof(*all->ladders))))
        return vx_fail_memory(error);
    for (VxRendition *rendition = all->renditions; rendition < end; rendition++) {
        const VxRendition *first = all->renditions;

        while (first < rendition && !share_ladder(first, rendition, by_folder))
            first++;
        if (first < rendition) {
            rendition->ladder = first->ladder;
            continue;
        }
        rendition->ladder = all->nb_ladders++;
        all->ladders[rendition->ladder].name = copy(ladder_name(all, rendition, by_folder));
        if (!all->ladders[rendition->ladder].name)
            return vx_fail_memory(error);
    }
    for (VxRendition *rendition = all->renditions; rendition < end; rendition++)
        if (!(rendition->name = copy(rendition_name(all, rendition))))
            return vx_fail_memory(error);
    return 0;
}

static bool is_called(const VxRendition *rendition, const char *name)
{
    const Span wanted = without_extension(name), path = without_extension(rendition->source->path);

    return equal(whole(name), label_of(rendition)) || equal(wanted, path) ||
           equal(wanted, last_part(path));
}

static bool matches_name(const VxRendition *rendition, const char *ladder, const char *name)
{
    const size_t length = strlen(ladder);

    return is_called(rendition, name) || (!strncmp(name, ladder, length) && name[length] == '/' &&
                                          is_called(rendition, name + length + 1));
}

int vx_assign_bitrate(VxLadders *all, const VxReportBitrate *bitrate, VxError *error)
{
    char known[320] = "";
    bool found = false;

    for (int i = 0; i < all->nb_renditions; i++) {
        VxRendition *rendition = &all->renditions[i];

        vx_list_append(known, sizeof(known), rendition->name);
        if (matches_name(rendition, all->ladders[rendition->ladder].name, bitrate->name)) {
            rendition->bitrate = bitrate->rate;
            found = true;
        }
    }
    if (!found)
        return vx_fail(error, "--bitrate: no rendition is called '%s'; the names are %s",
                       bitrate->name, known);
    return 0;
}
