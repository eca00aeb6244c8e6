/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/dictionary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/libvmaf/messages.h"
#include "host/util/number.h"

int vx_dictionary_set(VmafFeatureDictionary **dictionary, const char *key, const char *value,
                      VxError *error)
{
    VmafFeatureDictionary **entry = dictionary;
    const size_t key_size = strlen(key) + 1;
    char *copy = strdup(value);

    while (*entry && strcmp((*entry)->key, key) != 0)
        entry = &(*entry)->next;
    if (copy && !*entry && (*entry = calloc(1, sizeof(**entry) + key_size)))
        memcpy((*entry)->key, key, key_size);
    if (!copy || !*entry) {
        free(copy);
        return vx_fail_memory(error);
    }
    free((*entry)->value);
    (*entry)->value = copy;
    return 0;
}

int vmaf_feature_dictionary_set(VmafFeatureDictionary **dict, const char *key, const char *val)
{
    VxError error;

    VX_LIBVMAF_REQUIRE(dict && key && val);
    return vx_libvmaf_result(vx_dictionary_set(dict, key, val, &error), &error);
}

int vmaf_feature_dictionary_free(VmafFeatureDictionary **dict)
{
    VX_LIBVMAF_REQUIRE(dict != NULL);
    while (*dict) {
        VmafFeatureDictionary *entry = *dict;

        *dict = entry->next;
        free(entry->value);
        free(entry);
    }
    return 0;
}

static const VxOption *find_option(const VxFeature *feature, const char *name)
{
    for (int i = 0; i < feature->nb_options; i++)
        if (!strcmp(feature->options[i].name, name))
            return &feature->options[i];
    return NULL;
}

/* libvmaf reads a number from the start of the text, and drops an integer's fraction. */
static const char *cut_number(VxNumberText *buffer, const VxSetting *setting, bool is_integer,
                              const VmafxLogger *logger)
{
    const char *rest = setting->value;
    double number;

    if (!vx_read_number(&rest, &number) ||
        !vx_parse_number(vx_format_general(buffer, number), &number))
        return setting->value;
    vx_format_general(buffer, is_integer ? trunc(number) : number);
    if (*rest || (is_integer && number != trunc(number)))
        vx_message(logger, VMAFX_WARNING, "%s is '%s', which counts as %s", setting->key,
                   setting->value, buffer->text);
    return buffer->text;
}

int vx_dictionary_apply(const VmafFeatureDictionary *entry, VxRequest *request,
                        const VmafxLogger *logger, VxError *error)
{
    const VxOption *option = find_option(request->feature, entry->key);
    VxSetting setting = { entry->key, entry->value };
    VxNumberText number;

    if (option && (option->type == VX_OPTION_REAL || option->type == VX_OPTION_INT))
        setting.value = cut_number(&number, &setting, option->type == VX_OPTION_INT, logger);
    else if (option && option->type != VX_OPTION_CHOICE && strcmp(entry->value, "true") != 0 &&
             strcmp(entry->value, "false") != 0)
        return vx_fail(error, "%s is '%s', but must be true or false", entry->key, entry->value);
    return vx_tolerate(logger, vx_request_set(request, &setting, false, error), error);
}
