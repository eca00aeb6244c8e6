/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/model.h"

#include <stdlib.h>
#include <string.h>

#include "host/libvmaf/dictionary.h"
#include "host/libvmaf/messages.h"

static void free_overloaded(VxOverloadedModel *overloaded)
{
    vx_model_free(&overloaded->model);
    vmaf_feature_dictionary_free(&overloaded->faults);
}

void vmaf_model_destroy(VmafModel *model)
{
    if (model)
        free_overloaded(&model->single);
    free(model);
}

void vmaf_model_collection_destroy(VmafModelCollection *model_collection)
{
    if (model_collection)
        free_overloaded(&model_collection->group);
    free(model_collection);
}

/* Moves the model's members, if it has any, into a new collection. */
static int split_off_members(VxModel *model, VmafModelCollection **result, VxError *error)
{
    VmafModelCollection *collection = NULL;

    if (model->nb_members) {
        if (!(collection = calloc(1, sizeof(*collection))) ||
            !(collection->group.model.name = strdup(model->name))) {
            free(collection);
            return vx_fail_memory(error);
        }
        collection->group.model.members = model->members;
        collection->group.model.nb_members = model->nb_members;
        model->members = NULL;
        model->nb_members = 0;
    }
    *result = collection;
    return 0;
}

int vx_libvmaf_load(VmafModel **result, VmafModelCollection **collection,
                    const VmafModelConfig *config, VxSetting source, VxError *error)
{
    const VxItem item = {
        .settings = {
            source,
            { "name", config->name ? config->name : "vmaf" },
            { "disable_clip", config->flags & VMAF_MODEL_FLAG_DISABLE_CLIP ? "true" : "false" },
            { "enable_transform", config->flags & VMAF_MODEL_FLAG_ENABLE_TRANSFORM ? "true" : "false" },
        },
        .nb_settings = 4,
    };
    VmafModel *model = calloc(1, sizeof(*model));
    int ret;

    if (!model)
        return vx_fail_memory(error);
    if ((ret = vx_model_load(&model->single.model, &item, NULL, error)) < 0 ||
        (ret = split_off_members(&model->single.model, collection, error)) < 0) {
        vmaf_model_destroy(model);
        return ret;
    }
    model->name = model->single.model.name;
    *result = model;
    return 0;
}

/* Loads a collection if there is a place for one, and else a single model. */
static int load_one_kind(VmafModel **model_result, VmafModelCollection **collection_result,
                         const VmafModelConfig *config, VxSetting source)
{
    VmafModelCollection *collection = NULL;
    VmafModel *model = NULL;
    VxError error;
    const int ret = vx_libvmaf_load(&model, &collection, config, source, &error);

    if (ret < 0)
        return vx_libvmaf_result(ret, &error);
    if (!collection != !collection_result) {
        vx_message(&vx_libvmaf_logger, VMAFX_ERROR, "model '%s' is %s", source.value,
                   collection ? "a collection, not a single model"
                              : "a single model, not a collection");
        vmaf_model_destroy(model);
        vmaf_model_collection_destroy(collection);
        return -EINVAL;
    }
    *model_result = model;
    if (collection)
        *collection_result = collection;
    return 0;
}

int vmaf_model_load(VmafModel **model, VmafModelConfig *cfg, const char *version)
{
    VX_LIBVMAF_REQUIRE(model && cfg && version);
    return load_one_kind(model, NULL, cfg, (VxSetting){ "version", version });
}

int vmaf_model_load_from_path(VmafModel **model, VmafModelConfig *cfg, const char *path)
{
    VX_LIBVMAF_REQUIRE(model && cfg && path);
    return load_one_kind(model, NULL, cfg, (VxSetting){ "path", path });
}

int vmaf_model_collection_load(VmafModel **model, VmafModelCollection **model_collection,
                               VmafModelConfig *cfg, const char *version)
{
    VX_LIBVMAF_REQUIRE(model && model_collection && cfg && version);
    return load_one_kind(model, model_collection, cfg, (VxSetting){ "version", version });
}

int vmaf_model_collection_load_from_path(VmafModel **model, VmafModelCollection **model_collection,
                                         VmafModelConfig *cfg, const char *path)
{
    VX_LIBVMAF_REQUIRE(model && model_collection && cfg && path);
    return load_one_kind(model, model_collection, cfg, (VxSetting){ "path", path });
}

/* One option of an overload, on its way through a model's inputs. */
typedef struct Overload {
    const char *extractor;
    const VmafFeatureDictionary *option;
    const VmafxLogger *logger; /* it is muted after the first input, so that a warning comes once */
    bool has_matched;
    VxError fault;
} Overload;

static void apply_to_inputs(Overload *overload, VxModel *model)
{
    static const VmafxLogger muted = { 0 };

    for (int i = 0; i < model->nb_inputs; i++) {
        VxRequest *request = &model->inputs[i].request;
        VxError error;

        if (strcmp(request->feature->name, overload->extractor) != 0)
            continue;
        if (vx_dictionary_apply(overload->option, request, overload->logger, &error) < 0)
            overload->fault = error;
        overload->logger = &muted;
        overload->has_matched = true;
    }
    for (int i = 0; i < model->nb_members; i++)
        apply_to_inputs(overload, &model->members[i]);
}

static int apply_option(VxOverloadedModel *target, Overload *overload, VxError *error)
{
    char key[VX_MAX_NAME];

    overload->fault.text[0] = 0;
    apply_to_inputs(overload, &target->model);
    snprintf(key, sizeof(key), "%s.%s", overload->extractor, overload->option->key);
    return vx_dictionary_set(&target->faults, key, overload->fault.text, error);
}

/* Callers name the floating-point twins too, to serve either kind of model. That is no mistake. */
static int overload_all(VmafModel *model, VmafModelCollection *collection, const char *extractor,
                        VmafFeatureDictionary *options)
{
    VxError error;

    for (const VmafFeatureDictionary *option = options; option; option = option->next) {
        Overload overload = { extractor, option, .logger = &vx_libvmaf_logger };
        int ret = apply_option(&model->single, &overload, &error);

        if (ret >= 0 && collection)
            ret = apply_option(&collection->group, &overload, &error);
        if (ret < 0)
            return vx_libvmaf_result(ret, &error);
        if (!overload.has_matched && strncmp(extractor, "float_", strlen("float_")) != 0)
            vx_message(&vx_libvmaf_logger, VMAFX_WARNING,
                       "%s.%s has no effect: the model reads no %s", extractor, option->key,
                       extractor);
    }
    return vmaf_feature_dictionary_free(&options);
}

int vmaf_model_feature_overload(VmafModel *model, const char *feature_name,
                                VmafFeatureDictionary *opts_dict)
{
    VX_LIBVMAF_REQUIRE(model && feature_name && opts_dict);
    return overload_all(model, NULL, feature_name, opts_dict);
}

int vmaf_model_collection_feature_overload(VmafModel *model, VmafModelCollection **model_collection,
                                           const char *feature_name,
                                           VmafFeatureDictionary *opts_dict)
{
    VX_LIBVMAF_REQUIRE(model && model_collection && *model_collection && feature_name && opts_dict);
    return overload_all(model, *model_collection, feature_name, opts_dict);
}

int vx_libvmaf_check_overloads(const VxOverloadedModel *model, VxError *error)
{
    for (const VmafFeatureDictionary *fault = model->faults; fault; fault = fault->next)
        if (*fault->value)
            return vx_fail(error, "model '%s': %s", model->model.name, fault->value);
    return 0;
}
