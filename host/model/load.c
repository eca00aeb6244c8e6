/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the model that an item of the `model` option names, and applies the item's settings. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/util/embedded.h"
#include "host/util/json_text.h"
#include "host/util/message.h"
#include "host/model/catalogue.h"
#include "host/model/model.h"
#include "host/system/file.h"
#include "host/util/sha256.h"

static const VxJsonLimits limits = { "model", .mebibytes = 16, .nb_values = 200000 };

static int load_text(VxModel *model, const char *text, size_t size, VxError *error)
{
    vx_sha256(model->sha256, text, size);
    return vx_model_parse(model, text, size, error);
}

static int load_builtin(VxModel *model, const char *version, VxError *error)
{
    const VxEmbedded *file = vx_embedded_find(vx_embedded_models, version);
    const char *twin;
    char known[400] = "";

    if (file)
        return load_text(model, file->data, file->size, error);
    if ((twin = vx_model_integer_twin(version)))
        return vx_fail(error, "vmafx has no floating-point models; use its integer twin, %s", twin);
    for (file = vx_embedded_models; file->name; file++)
        vx_list_append(known, sizeof(known), file->name);
    return vx_fail(error, "not a built-in model; give the path of a model file%s%s",
                   *known ? ", or one of " : "", known);
}

static const char *extension(const char *path)
{
    const char *dot = strrchr(vx_file_name(path), '.');

    return dot ? dot : "";
}

static int load_file(VxModel *model, const char *path, VxError *error)
{
    char *text;
    size_t size;
    int ret;

    if (!strcmp(extension(path), ".pkl"))
        return vx_fail(error, "pickled models cannot be read; use the model's .json file");
    ret = vx_json_text_read(&text, &size, path, &limits, error);
    if (ret >= 0)
        ret = load_text(model, text, size, error);
    free(text);
    return ret;
}

static bool is_path(const char *word)
{
    return !vx_embedded_find(vx_embedded_models, word) &&
           (vx_has_folder(word) || !strcmp(extension(word), ".json") || !vx_access(word, F_OK));
}

/* Applies a setting of the form <feature>.<option>=<value> to the model's inputs. */
static int override_option(VxModel *model, const VxSetting *setting, bool as_libvmaf,
                           VxError *error)
{
    const char *dot = strchr(setting->key, '.');
    const VxSetting option = { dot + 1, setting->value };
    const VxFeature *feature;
    bool used = false;
    char name[64];
    int ret;

    snprintf(name, sizeof(name), "%.*s", (int)(dot - setting->key), setting->key);
    if ((ret = vx_find_feature(&feature, name, error)) < 0)
        return vx_ignorable(ret, error);
    for (int i = 0; i < model->nb_inputs; i++) {
        if (model->inputs[i].request.feature != feature)
            continue;
        if ((ret = vx_request_set(&model->inputs[i].request, &option, !as_libvmaf, error)) < 0)
            return ret;
        used = true;
    }
    if (used)
        return 0;
    ret = vx_fail(error, "%s has no effect: the model reads no %s", setting->key, name);
    return vx_ignorable(ret, error);
}

/* Parses a model's boolean setting. libvmaf takes anything but "true" for false, even "1". */
static int parse_switch(const VxSetting *setting, bool as_libvmaf, bool *on, VxError *error)
{
    const int ret = vx_parse_bool(setting, on, error);

    if (!as_libvmaf || strcmp(setting->value, "1") != 0)
        return vx_ignorable(ret, error);
    *on = false;
    return vx_ignorable(vx_fail(error, "%s is '1', but must be true or false", setting->key),
                        error);
}

static int apply_setting(VxModel *model, const VxSetting *setting, bool as_libvmaf, VxError *error)
{
    const char *key = setting->key;
    bool on;
    int ret;

    if (!strcmp(key, "version") || !strcmp(key, "path"))
        return 0;
    if (!strcmp(key, "name"))
        return (model->name = strdup(setting->value)) ? 0 : vx_fail_memory(error);
    for (int i = 0; i < model->nb_members; i++)
        if ((ret = apply_setting(&model->members[i], setting, as_libvmaf, error)) < 0)
            return ret;
    if (!strcmp(key, "enable_transform")) {
        ret = parse_switch(setting, as_libvmaf, &on, error);
        model->transform.enabled |= on;
        return ret;
    }
    if (!strcmp(key, "disable_clip")) {
        ret = parse_switch(setting, as_libvmaf, &on, error);
        model->clip &= !on;
        return ret;
    }
    if (strchr(key, '.'))
        return override_option(model, setting, as_libvmaf, error);
    return vx_ignorable(
        vx_fail(error,
                "unknown setting '%s'; there are version, path, name, enable_transform, "
                "disable_clip and <feature>.<option>",
                key),
        error);
}

int vx_model_load(VxModel *model, const VxItem *item, const VmafxLogger *lenient, VxError *error)
{
    const char *version = vx_item_value(item, "version"), *path = vx_item_value(item, "path");
    const char *source = version ? version : path;
    int ret;

    if (!source)
        source = item->bare;

    if (!source)
        return vx_fail(error, "a model needs a version or a path");
    if (item->bare && source != item->bare)
        return vx_fail(error, "'%s' and '%s' are two models: put | between them", item->bare,
                       source);
    if (!(model->source = strdup(source)))
        return vx_fail_memory(error);

    if (!version && (path || is_path(source)))
        ret = load_file(model, source, error);
    else
        ret = load_builtin(model, source, error);
    for (int i = 0; i < item->nb_settings && ret >= 0; i++)
        ret = vx_tolerate(lenient, apply_setting(model, &item->settings[i], lenient, error), error);
    return vx_error_context(ret, error, "model '%s'", source);
}
