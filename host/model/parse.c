/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads libvmaf's JSON model files. */

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/json_text.h"
#include "host/util/message.h"
#include "host/model/catalogue.h"
#include "host/model/model.h"
#include "host/util/number.h"

#define LACKS_FLOAT                                                                                \
    "it needs the floating-point feature '%s', and vmafx has only the integer ones; "

/* A key that is null counts as absent. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    return json_is_null(value) ? NULL : value;
}

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && !strcmp(json_string_value(value), text);
}

static bool is_numbers(const json_t *array, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!json_is_number(json_array_get(array, i)))
            return false;
    return json_array_size(array) == count;
}

static double number_at(const json_t *array, size_t index)
{
    return json_number_value(json_array_get(array, index));
}

/* `source` is the model's path, or NULL. */
static int refuse_input(const char *name, const char *source, VxError *error)
{
    const VxOutput *twin = vx_find_integer_twin(name);
    const char *model = source ? vx_model_integer_twin(source) : NULL;

    if (!twin)
        return vx_fail(error, "it needs the feature '%s', which vmafx does not have", name);
    if (model)
        return vx_fail(error, LACKS_FLOAT "use its integer twin, version=%s", name, model);
    return vx_fail(error,
                   LACKS_FLOAT "use a built-in model, or put their names, such as '%s', in its "
                               "feature_names, which changes the scores slightly",
                   name, vx_output_key(twin));
}

static int find_input(VxModelInput *input, const char *name, const char *source, VxError *error)
{
    const VxFeature *feature;
    const VxOutput *output = vx_find_output(name, &feature);

    if (!output)
        return refuse_input(name, source, error);
    input->output = (int)(output - feature->outputs);
    input->request = vx_request(feature);
    input->request.model_inputs = 1u << input->output;
    return 0;
}

static int parse_input_options(VxRequest *request, json_t *options, VxError *error)
{
    VxSetting setting;
    json_t *value;

    if (!json_is_object(options))
        return vx_fail(error, "feature_opts_dicts must hold objects");
    json_object_foreach (options, setting.key, value) {
        VxNumberText number;
        int ret;

        if (json_is_number(value)) /* libvmaf rounds these to float first */
            setting.value = vx_format_general(&number, (float)json_number_value(value));
        else if (json_is_boolean(value))
            setting.value = json_is_true(value) ? "true" : "false";
        else if (!(setting.value = json_string_value(value)))
            return vx_fail(error, "%s must be a number, a boolean or a string", setting.key);
        if ((ret = vx_request_set(request, &setting, true, error)) < 0)
            return ret;
    }
    return 0;
}

static int parse_inputs(VxModel *model, const json_t *dict, VxError *error)
{
    const json_t *names = member(dict, "feature_names");
    const json_t *options = member(dict, "feature_opts_dicts");
    const size_t count = json_array_size(names);

    if (!count || count > VX_MAX_MODEL_INPUTS)
        return vx_fail(error, "feature_names must list 1 to %d features", VX_MAX_MODEL_INPUTS);
    if (options && json_array_size(options) != count)
        return vx_fail(error, "feature_opts_dicts must have one entry per feature");

    model->nb_inputs = (int)count;
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        VxModelInput *input = &model->inputs[i];
        int ret;

        if (!name)
            return vx_fail(error, "feature_names must hold strings");
        if ((ret = find_input(input, name, model->source, error)) < 0)
            return ret;
        if (options &&
            (ret = parse_input_options(&input->request, json_array_get(options, i), error)) < 0)
            return ret;
    }
    return 0;
}

static int parse_normalisation(VxModel *model, const json_t *dict, VxError *error)
{
    const json_t *slopes = member(dict, "slopes"), *intercepts = member(dict, "intercepts");
    const bool rescale = is_text(member(dict, "norm_type"), "linear_rescale");
    const size_t count = (size_t)model->nb_inputs + 1;

    if (!rescale && !is_text(member(dict, "norm_type"), "none"))
        return vx_fail(error, "norm_type must be linear_rescale or none");
    if (rescale && (!is_numbers(slopes, count) || !is_numbers(intercepts, count)))
        return vx_fail(error, "slopes and intercepts must be %zu numbers each", count);

    for (size_t i = 0; i < count; i++) {
        VxLinear *line = i ? &model->inputs[i - 1].normalise : &model->normalise;

        line->slope = rescale ? number_at(slopes, i) : 1;
        line->intercept = rescale ? number_at(intercepts, i) : 0;
    }
    return model->normalise.slope ? 0 : vx_fail(error, "the score's slope is 0");
}

static int parse_knots(VxTransform *transform, const json_t *knots, VxError *error)
{
    const size_t count = json_array_size(knots);

    if (count < 2 || count > VX_MAX_KNOTS)
        return vx_fail(error, "knots must be 2 to %d points", VX_MAX_KNOTS);
    for (size_t i = 0; i < count; i++) {
        const json_t *knot = json_array_get(knots, i);

        if (!is_numbers(knot, 2))
            return vx_fail(error, "each knot must be two numbers");
        transform->knots[i].x = number_at(knot, 0);
        transform->knots[i].y = number_at(knot, 1);
        if (i && (transform->knots[i].x <= transform->knots[i - 1].x ||
                  transform->knots[i].y < transform->knots[i - 1].y))
            return vx_fail(error, "from one knot to the next, x must rise and y must not fall");
    }
    transform->nb_knots = (int)count;
    return 0;
}

static int parse_bound(bool *on, const json_t *object, const char *key, VxError *error)
{
    const json_t *value = member(object, key);

    *on = is_text(value, "true");
    if (value && !json_is_string(value))
        return vx_fail(error, "%s must be the string \"true\" or \"false\"", key);
    return 0;
}

static int parse_transform(VxTransform *transform, const json_t *object, VxError *error)
{
    static const char *const terms[] = { "p0", "p1", "p2" };
    const json_t *enabled = member(object, "enabled"), *knots = member(object, "knots");
    int ret;

    if (!object)
        return 0;
    if (!json_is_object(object))
        return vx_fail(error, "not an object");
    if (enabled && !json_is_boolean(enabled))
        return vx_fail(error, "enabled must be true or false");
    transform->present = true;
    transform->enabled = json_is_true(enabled);

    for (int i = 0; i < VX_COUNT(terms); i++) {
        const json_t *term = member(object, terms[i]);

        if (term && !json_is_number(term))
            return vx_fail(error, "%s must be a number", terms[i]);
        transform->has_polynomial |= term != NULL;
        transform->polynomial[i] = json_number_value(term);
    }
    if ((ret = parse_bound(&transform->at_most_input, object, "out_lte_in", error)) < 0 ||
        (ret = parse_bound(&transform->at_least_input, object, "out_gte_in", error)) < 0)
        return ret;
    return knots ? parse_knots(transform, knots, error) : 0;
}

static int parse_clip(VxModel *model, const json_t *clip, VxError *error)
{
    model->clip = clip != NULL;
    model->clip_low = number_at(clip, 0);
    model->clip_high = number_at(clip, 1);
    if (clip && (!is_numbers(clip, 2) || model->clip_low > model->clip_high))
        return vx_fail(error, "score_clip must be two numbers, the lower one first");
    return 0;
}

static int find_only_input(int *index, const json_t *dict, const char *part, VxError *error)
{
    const json_t *names = member(dict, "feature_names");
    int count = 0;

    for (size_t i = 0; i < json_array_size(names); i++) {
        if (strstr(json_string_value(json_array_get(names, i)), part)) {
            *index = (int)i;
            count++;
        }
    }
    if (count != 1)
        return vx_fail(error, "chroma correction needs one %s feature, not %d", part, count);
    return 0;
}

static int parse_correction(VxChromaCorrection *correction, const json_t *dict, VxError *error)
{
    const json_t *factor = member(dict, "chroma_correction_parameter");
    int ret;

    if (!factor)
        return 0;
    if (!(correction->factor = json_number_value(factor)))
        return vx_fail(error, "chroma_correction_parameter must be a number other than 0");
    ret = find_only_input(&correction->chroma, dict, "speed_chroma", error);
    return ret < 0 ? ret : find_only_input(&correction->adm, dict, "adm3", error);
}

static int parse_model(VxModel *model, const json_t *root, VxError *error)
{
    const json_t *dict = member(root, "model_dict"), *type = member(dict, "model_type");
    const char *svr = json_string_value(member(dict, "model"));
    int ret;

    if (!json_is_object(dict))
        return vx_fail(error, "it has no model_dict, so it is not a VMAF model");
    if (type && !is_text(type, "LIBSVMNUSVR") && !is_text(type, "BOOTSTRAP_LIBSVMNUSVR") &&
        !is_text(type, "RESIDUEBOOTSTRAP_LIBSVMNUSVR"))
        return vx_fail(error, "model_type must be LIBSVMNUSVR or one of its bootstrap kinds");
    if ((ret = parse_inputs(model, dict, error)) < 0 ||
        (ret = parse_normalisation(model, dict, error)) < 0 ||
        (ret = parse_clip(model, member(dict, "score_clip"), error)) < 0 ||
        (ret = parse_correction(&model->correction, dict, error)) < 0)
        return ret;
    if ((ret = parse_transform(&model->transform, member(dict, "score_transform"), error)) < 0)
        return vx_error_context(ret, error, "score_transform");
    if (!svr)
        return vx_fail(error, "model_dict has no 'model' text");
    ret = vx_svr_parse(&model->svr, svr, model->nb_inputs, error);
    return vx_error_context(ret, error, "libsvm text");
}

static const json_t *numbered(const json_t *root, int index)
{
    char key[16];

    snprintf(key, sizeof(key), "%d", index);
    return member(root, key);
}

static int parse_collection(VxModel *model, json_t *root, VxError *error)
{
    const char *key;
    json_t *value;
    int count = 0, nb_vectors = 0, ret = 0;

    json_object_foreach (root, key, value)
        count += *key && !key[strspn(key, "0123456789")];
    if (count < 2 || count > VX_MAX_MEMBERS)
        return vx_fail(error, "a collection must have 2 to %d members", VX_MAX_MEMBERS);
    if (!(model->members = calloc(count - 1, sizeof(*model->members))))
        return vx_fail_memory(error);
    model->nb_members = count - 1;
    for (int i = 0; i < count && ret >= 0; i++) {
        VxModel *target = i ? &model->members[i - 1] : model;

        if (numbered(root, i))
            ret = parse_model(target, numbered(root, i), error);
        else
            ret = vx_fail(error, "it is missing");
        vx_error_context(ret, error, "member %d", i);
        nb_vectors += target->svr.nb_vectors;
        if (ret >= 0)
            ret = vx_svr_check_count(nb_vectors, error);
    }
    return ret;
}

/*
 * When Jansson cannot grow its buffer, it silently drops a character. Parsing the text a second
 * time reveals that.
 */
static bool parses_alike_twice(json_t *root, const char *json, size_t size)
{
    json_t *again = json_loadb(json, size, JSON_DECODE_INT_AS_REAL, NULL);
    const bool is_same = json_equal(root, again);

    json_decref(again);
    return is_same;
}

int vx_model_parse(VxModel *model, const char *json, size_t size, VxError *error)
{
    const size_t mark = vx_measure_mark(json, size);
    json_error_t fault;
    json_t *root;
    int ret;

    if ((ret = vx_refuse_utf16(json, size, error)) < 0)
        return ret;
    if (!(root = json_loadb(json + mark, size - mark, JSON_DECODE_INT_AS_REAL, &fault)))
        return vx_fail(error, "not JSON: line %d: %s", fault.line, fault.text);
    if (!parses_alike_twice(root, json + mark, size - mark))
        ret = vx_fail_memory(error);
    else if (!member(root, "model_dict") && numbered(root, 0))
        ret = parse_collection(model, root, error);
    else
        ret = parse_model(model, root, error);
    json_decref(root);
    return ret;
}
