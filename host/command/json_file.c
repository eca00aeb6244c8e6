/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/json_file.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "host/log/destination.h"
#include "host/util/files.h"

static int parse(json_t **root, const char *text, size_t size, VxError *error)
{
    const size_t mark = vx_measure_mark(text, size);
    const int ret = vx_refuse_utf16(text, size, error);
    json_error_t fault;

    if (ret < 0 || (*root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &fault)))
        return ret;
    return vx_fail(error, "it is not valid JSON in UTF-8: line %d: %s", fault.line, fault.text);
}

int vx_json_load(json_t **root, const char *path, const VxJsonLimits *limits, VxError *error)
{
    char *text;
    size_t size;
    int ret = vx_json_text_read(&text, &size, path, limits, error);

    *root = NULL;
    if (ret >= 0)
        ret = parse(root, text, size, error);
    free(text);
    return vx_error_context(ret, error, "%s", path);
}

int vx_save_file(const char *path, const VxFileKind *kind,
                 bool (*print)(FILE *file, const void *content), const void *content,
                 VxError *error)
{
    VxDestination destination = { 0 };
    int ret = vx_destination_init(&destination, path, kind, error);

    if (ret >= 0)
        ret = vx_destination_begin(&destination, false, error);
    if (ret >= 0 && !print(destination.file, content))
        ret = vx_destination_fail(&destination, error);
    if (ret >= 0)
        ret = vx_destination_commit(&destination, error);
    vx_destination_free(&destination);
    return ret;
}

int vx_make_folders(const char *path, VxError *error)
{
    char folder[VX_PATH_SIZE];

    for (const char *slash = path + vx_root_length(path);
         (slash = strpbrk(slash, VX_SEPARATORS));) {
        snprintf(folder, sizeof(folder), "%.*s", (int)(slash++ - path), path);
        if (vx_access(folder, F_OK) && vx_mkdir(folder) && errno != EEXIST)
            return vx_fail_errno(error, "cannot make the folder %s", folder);
    }
    return 0;
}

static bool print_json(FILE *file, const void *root)
{
    return !json_dumpf(root, file, JSON_COMPACT);
}

int vx_json_save(const json_t *root, const char *path, const VxFileKind *kind, VxError *error)
{
    return vx_save_file(path, kind, print_json, root, error);
}

const char *vx_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

double vx_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

json_t *vx_json_object(const VxJsonMember *members, int count)
{
    json_t *object = json_object();
    bool failed = false;

    for (int i = 0; i < count; i++)
        failed |= json_object_set_new(object, members[i].key, members[i].value) < 0;
    if (failed)
        json_decref(object);
    return failed ? NULL : object;
}

void vx_json_append(json_t **list, json_t *item)
{
    if (json_array_append_new(*list, item)) {
        json_decref(*list);
        *list = NULL;
    }
}

json_t *vx_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

/* Returns the last key in the first `length` characters of the format. All arguments are pointers.
 */
static const char *find_key(const char *format, int length, va_list arguments)
{
    const char *key = NULL;

    for (int i = 0; i < length && format[i]; i++) {
        const char *argument = strchr("sbiIfFoO", format[i]) ? va_arg(arguments, void *) : NULL;

        if (format[i] == 's' && (format[i + 1] == ':' || format[i + 1] == '?'))
            key = argument;
    }
    return key;
}

int vx_json_unpack(json_t *value, VxError *error, const char *format, ...)
{
    json_error_t fault;
    va_list arguments;
    const char *key;
    int ret;

    va_start(arguments, format);
    ret = json_vunpack_ex(value, &fault, 0, format, arguments);
    va_end(arguments);
    if (ret >= 0)
        return 0;

    va_start(arguments, format);
    key = find_key(format, fault.position, arguments);
    va_end(arguments);
    if (key)
        return vx_fail(error, "the key \"%s\" is wrong or missing: %s", key, fault.text);
    return vx_fail(error, "%s", fault.text);
}
