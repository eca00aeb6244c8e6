/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads and writes whole JSON files, with Jansson. */

#ifndef VMAFX_HOST_COMMAND_JSON_FILE_H
#define VMAFX_HOST_COMMAND_JSON_FILE_H

#include <jansson.h>

#include "host/command/command.h"
#include "host/log/file_kind.h"
#include "host/system/path.h"
#include "host/util/json_text.h"

/* The error names the file. It is -ENOENT for a missing file, and -EINVAL for bad JSON. */
int vx_json_load(json_t **root, const char *path, const VxJsonLimits *limits, VxError *error);

/*
 * The file appears whole, or not at all, and replaces only one of its kind. `print` returns false,
 * with errno set, if it fails.
 */
int vx_save_file(const char *path, const VxFileKind *kind,
                 bool (*print)(FILE *file, const void *content), const void *content,
                 VxError *error);

/* Makes every folder that the path names before its last slash. */
int vx_make_folders(const char *path, VxError *error);

int vx_json_save(const json_t *root, const char *path, const VxFileKind *kind, VxError *error);

/* These return "" and 0 unless the key holds a string, or a number. */
const char *vx_text_at(const json_t *object, const char *key);
double vx_number_at(const json_t *object, const char *key);

typedef struct VxJsonMember {
    const char *key;
    json_t *value;
} VxJsonMember;

/* Takes ownership of the values. Returns NULL if one of them is NULL, or without memory. */
json_t *vx_json_object(const VxJsonMember *members, int count);

/* Takes ownership of the item. After a failure the list is NULL, which makes json_pack() fail. */
void vx_json_append(json_t **list, json_t *item);

/* Returns null for NaN and infinity, which JSON cannot hold. */
json_t *vx_json_number(double value);

/* As json_unpack(), with an error that names the key. Each key needs a : or ? after it. */
int vx_json_unpack(json_t *value, VxError *error, const char *format, ...);

#endif /* VMAFX_HOST_COMMAND_JSON_FILE_H */
