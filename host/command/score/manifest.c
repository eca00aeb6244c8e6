/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/manifest.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/score/chain.h"
#include "host/command/score/title_options.h"

#define MAX_TITLES       20000
#define NB_REQUIRED_KEYS 3 /* of a title */

static const VxJsonLimits limits = { "manifest", .mebibytes = 16, .nb_values = 500000 };

typedef struct Reader {
    VxManifest *manifest;
    const VxOptions *options;
    json_t *numbers; /* of the titles so far, by name */
} Reader;

static const char *keep(const Reader *reader, const char *text)
{
    return text ? vx_strings_add(&reader->manifest->strings, "%s", text) : NULL;
}

/* The keys end with NULL. */
static int check_keys(json_t *object, const char *const *keys, VxError *error)
{
    for (void *entry = json_object_iter(object); entry;
         entry = json_object_iter_next(object, entry)) {
        const char *key = json_object_iter_key(entry);
        char known[320] = "";
        int i;

        for (i = 0; keys[i] && strcmp(key, keys[i]) != 0; i++)
            vx_list_append(known, sizeof(known), keys[i]);
        if (!keys[i])
            return vx_fail(error, "unknown key \"%.60s\"; the keys are %s", key, known);
    }
    return 0;
}

/* Leaves the text as it is if the key is absent. */
static int read_string(json_t *object, const char *key, const char **text, VxError *error)
{
    const json_t *value = json_object_get(object, key);

    if (value && !json_is_string(value))
        return vx_fail(error, "the value of \"%s\" must be a string, in quotes", key);
    if (value)
        *text = json_string_value(value);
    return 0;
}

static int read_rate(const Reader *reader, json_t *object, const char **rate, VxError *error)
{
    const json_t *value = json_object_get(object, "rate");

    if (json_is_string(value))
        *rate = json_string_value(value);
    else if (json_number_value(value) > 0)
        *rate = vx_strings_add(&reader->manifest->strings, "%.15g", json_number_value(value));
    else if (value)
        return vx_fail(error,
                       "the value of \"rate\" must be a frame rate, such as 25 or \"30000/1001\"");
    return 0;
}

static int read_source_object(const Reader *reader, json_t *object, VxSource *source,
                              VxError *error)
{
    static const char *const keys[] = { "path", "name", "size", "pix_fmt", "filter", "rate", NULL };
    const char **const texts[] = { &source->path, &source->name, &source->size, &source->pix_fmt,
                                   &source->filter };
    int ret = check_keys(object, keys, error);

    for (int i = 0; i < VX_COUNT(texts) && ret >= 0; i++)
        ret = read_string(object, keys[i], texts[i], error);
    if (ret >= 0)
        ret = read_rate(reader, object, &source->rate, error);
    if (ret >= 0 && source->filter)
        ret = vx_error_context(vx_chain_check(source->filter, error), error, "\"filter\"");
    return ret;
}

/*
 * A video is a path, or an object that says more about it. Paths are relative to the manifest.
 * `filter` is the chain that the command line gives it.
 */
static int read_source(const Reader *reader, json_t *value, const char *filter, VxSource *source,
                       VxError *error)
{
    const char *manifest = reader->options->manifest;
    VxSource given = reader->options->latest;
    int ret = 0;

    given.filter = filter;
    given.path = json_string_value(value);
    if (json_is_object(value))
        ret = read_source_object(reader, value, &given, error);
    if (ret < 0)
        return ret;
    if (!given.path || !*given.path)
        return vx_fail(error, "a video must be a path in quotes, or an object with a \"path\"");
    *source = (VxSource){
        .path = vx_strings_add(
            &reader->manifest->strings, "%.*s%s",
            vx_is_absolute(given.path) ? 0 : (int)(vx_file_name(manifest) - manifest), manifest,
            given.path),
        .size = keep(reader, given.size),
        .pix_fmt = keep(reader, given.pix_fmt),
        .rate = keep(reader, given.rate),
        .filter = keep(reader, given.filter),
        .name = keep(reader, given.name),
    };
    return 0;
}

static int set_name(const Reader *reader, int index, const char *name, VxError *error)
{
    VxManifest *manifest = reader->manifest;
    const int earlier = (int)json_integer_value(json_object_get(reader->numbers, name));

    if (!*name || *name == '.' || strpbrk(name, VX_NOT_IN_NAMES))
        return vx_fail(error,
                       "the name '%s' cannot be a folder's; it must not be empty, start with a dot "
                       "or contain a slash",
                       name);
    if (earlier)
        return vx_fail(error, "the name '%s' is already used by title %d", name, earlier);
    if (json_object_set_new(reader->numbers, name, json_integer(index + 1)))
        return vx_fail_memory(error);
    manifest->names[index] = keep(reader, name);
    manifest->titles[index].out =
        vx_strings_add(&manifest->strings, "%s/%s", reader->options->arguments.out, name);
    return 0;
}

static int read_title(const Reader *reader, int index, json_t *title, VxError *error)
{
    VxTitleArguments *arguments = &reader->manifest->titles[index];
    static const char *const keys[] = { "name", "reference", "renditions", VX_TITLE_OPTIONS, NULL };
    json_t *reference = json_object_get(title, "reference");
    json_t *renditions = json_object_get(title, "renditions");
    const char *name = "";
    int ret = check_keys(title, keys, error);

    if (!json_is_object(title))
        return vx_fail(error,
                       "a title must be an object with \"name\", \"reference\" and \"renditions\"");
    for (int i = 0; i < NB_REQUIRED_KEYS && ret >= 0; i++)
        if (!json_object_get(title, keys[i]))
            ret = vx_fail(error, "the key \"%s\" is missing", keys[i]);
    if (ret >= 0)
        ret = read_string(title, "name", &name, error);
    if (ret >= 0)
        ret = set_name(reader, index, name, error);
    if (ret >= 0)
        ret =
            vx_title_options_read(&reader->manifest->options[index], title, reader->options, error);
    if (ret < 0)
        return ret;
    if (!json_array_size(renditions) || json_array_size(renditions) > VX_MAX_RENDITIONS)
        return vx_fail(error, "\"renditions\" must be a list of 1 to %d videos", VX_MAX_RENDITIONS);
    arguments->nb_renditions = (int)json_array_size(renditions);
    for (int i = 0; i < arguments->nb_renditions; i++) {
        ret = read_source(reader, json_array_get(renditions, i), reader->options->latest.filter,
                          &arguments->renditions[i], error);
        if (ret < 0)
            return vx_error_context(ret, error, "entry %d of \"renditions\"", i + 1);
    }
    ret = read_source(reader, reference, reader->options->reference_filter, &arguments->reference,
                      error);
    return vx_error_context(ret, error, "\"reference\"");
}

static int read_titles(const Reader *reader, const json_t *titles, VxError *error)
{
    VxManifest *manifest = reader->manifest;
    const char *path = reader->options->manifest;
    int ret = 0;

    manifest->count = (int)json_array_size(titles);
    if (!manifest->count)
        return vx_fail(error,
                       "%s must be a JSON list of titles, such as [{\"name\": \"film\", "
                       "\"reference\": \"film.mov\", \"renditions\": [\"720p.mp4\"]}]",
                       path);
    if (manifest->count > MAX_TITLES)
        return vx_fail(error, "%s has %d titles; the limit is %d", path, manifest->count,
                       MAX_TITLES);
    manifest->titles = calloc(manifest->count, sizeof(*manifest->titles));
    manifest->names = calloc(manifest->count, sizeof(*manifest->names));
    manifest->options = calloc(manifest->count, sizeof(VxOptions *));
    if (!manifest->titles || !manifest->names || !manifest->options || !reader->numbers)
        return vx_fail_memory(error);
    for (int i = 0; i < manifest->count && ret >= 0; i++)
        ret = vx_error_context(read_title(reader, i, json_array_get(titles, i), error), error,
                               "%s, title %d", path, i + 1);
    return ret < 0 ? ret : vx_strings_check(&manifest->strings, error);
}

int vx_manifest_read(VxManifest *manifest, const VxOptions *options, VxError *error)
{
    const Reader reader = { manifest, options, json_object() };
    json_t *titles;
    int ret = vx_json_load(&titles, options->manifest, &limits, error);

    *manifest = (VxManifest){ 0 };
    if (ret >= 0)
        ret = read_titles(&reader, titles, error);
    json_decref(reader.numbers);
    json_decref(titles);
    return ret;
}

void vx_manifest_free(VxManifest *manifest)
{
    for (int i = 0; manifest->options && i < manifest->count; i++)
        vx_title_options_free(manifest->options[i]);
    free(manifest->options);
    free(manifest->titles);
    free(manifest->names);
    vx_strings_free(&manifest->strings);
}
