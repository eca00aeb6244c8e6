/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/title_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/file.h"

#define REPEATABLE "model feature fail_if allow"
#define MAX_VALUES 100 /* in a list */

/* A model's file is relative to the manifest, as its videos are. */
static void add_model(VxStrings *values, const char *model, const char *manifest)
{
    static const char key[] = "path=";
    VxStrings strings = { 0 };
    const char *folder =
        vx_strings_add(&strings, "%.*s", (int)(vx_file_name(manifest) - manifest), manifest);
    const char *beside = vx_strings_add(&strings, "%s%s", folder, model);

    if (!strncmp(model, key, strlen(key)) && !vx_is_absolute(model + strlen(key)))
        vx_strings_add(values, "%s%s%s", key, vx_strings_escape(&strings, folder, ":='\\ "),
                       model + strlen(key));
    else
        vx_strings_add(values, "%s",
                       *model && !vx_is_absolute(model) && !vx_access(beside, F_OK) ? beside
                                                                                    : model);
    values->failed |= strings.failed;
    vx_strings_free(&strings);
}

static int add_value(VxStrings *values, const char *key, const json_t *value, const char *manifest,
                     VxError *error)
{
    const char *text = json_string_value(value);

    if (json_is_number(value))
        vx_strings_add(values, "%.15g", json_number_value(value));
    else if (!text)
        return vx_fail(error, "the value must be %s",
                       vx_is_among(key, REPEATABLE) ? "a string, or a list of strings"
                                                    : "a string or a number");
    else if (strcmp(key, "model") != 0)
        vx_strings_add(values, "%s", text);
    else if (strcmp(text, "list") != 0)
        add_model(values, text, manifest);
    else
        return vx_fail(error, "'list' is no model; vmafx score --model list shows them");
    return 0;
}

static int list_values(VxStrings *values, const char *key, const json_t *value,
                       const char *manifest, VxError *error)
{
    int ret = 0;

    if (!strcmp(key, "strict")) {
        if (json_is_true(value))
            vx_strings_add(values, "%s", "");
        return json_is_boolean(value) ? 0 : vx_fail(error, "the value must be true or false");
    }
    if (!json_is_array(value) || !vx_is_among(key, REPEATABLE))
        return add_value(values, key, value, manifest, error);
    if (json_array_size(value) > MAX_VALUES)
        return vx_fail(error, "the list has %zu entries; the limit is %d", json_array_size(value),
                       MAX_VALUES);
    for (size_t i = 0; i < json_array_size(value) && ret >= 0; i++)
        ret = add_value(values, key, json_array_get(value, i), manifest, error);
    return ret;
}

static int read_option(VxOptions *own, const char *key, const json_t *value, VxError *error)
{
    VxStrings values = { 0 };
    char flag[32];
    int ret = list_values(&values, key, value, own->manifest, error);

    snprintf(flag, sizeof(flag), "%s", key);
    for (char *underscore = flag; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    if (ret >= 0)
        ret = vx_options_override(own, flag, &values, error);
    vx_strings_free(&values);
    return vx_error_context(ret, error, "\"%s\"", key);
}

int vx_title_options_read(VxOptions **own, const json_t *title, const VxOptions *common,
                          VxError *error)
{
    static const char *const keys[] = { VX_TITLE_OPTIONS };
    int ret = 0;

    *own = NULL;
    for (int i = 0; i < VX_COUNT(keys) && ret >= 0; i++) {
        const json_t *value = json_object_get(title, keys[i]);

        if (!value)
            continue;
        if (!*own) {
            if (!(*own = malloc(sizeof(**own))))
                return vx_fail_memory(error);
            vx_options_copy(*own, common);
        }
        ret = read_option(*own, keys[i], value, error);
    }
    return ret;
}

void vx_title_options_free(VxOptions *own)
{
    if (own)
        vx_options_free(own);
    free(own);
}
