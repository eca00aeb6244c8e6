/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/util/json_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/file.h"
#include "host/util/message.h"

static int read_all(FILE *file, char **text, size_t *size, const VxJsonLimits *limits,
                    VxError *error)
{
    const size_t most = (size_t)limits->mebibytes << 20;

    for (size_t room = 1 << 16; *size <= most; room *= 2) {
        const size_t capacity = room < most ? room : most + 1;
        char *grown = realloc(*text, capacity);

        if (!grown)
            return vx_fail_memory(error);
        *text = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        if (*size < capacity)
            return ferror(file) ? vx_fail_errno(error, "cannot read it") : 0;
    }
    return vx_fail(error, "the file is too large to be a %s; the limit is %d MiB", limits->name,
                   limits->mebibytes);
}

/* Every value but the outermost ends at a comma or a closing bracket. An empty list counts too. */
static size_t count_values(const char *text, size_t size)
{
    bool is_in_string = false;
    size_t count = 0;

    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"')
            is_in_string = !is_in_string;
        else if (is_in_string)
            i += text[i] == '\\';
        else
            count += text[i] == ',' || text[i] == ']' || text[i] == '}';
    }
    return count;
}

int vx_json_text_read(char **text, size_t *size, const char *path, const VxJsonLimits *limits,
                      VxError *error)
{
    FILE *file = vx_fopen(path, "r");
    int ret;

    *text = NULL;
    *size = 0;
    if (!file)
        return vx_fail_errno(error, "cannot open it");
    ret = read_all(file, text, size, limits, error);
    fclose(file);
    if (ret < 0)
        return ret;
    if (count_values(*text, *size) > (size_t)limits->nb_values)
        return vx_fail(error, "the file is too large to be a %s; the limit is %d JSON values",
                       limits->name, limits->nb_values);
    return 0;
}

static bool starts_with(const char *text, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && !memcmp(text, prefix, strlen(prefix));
}

size_t vx_measure_mark(const char *text, size_t size)
{
    return starts_with(text, size, "\xef\xbb\xbf") ? 3 : 0;
}

int vx_refuse_utf16(const char *text, size_t size, VxError *error)
{
    if (starts_with(text, size, "\xff\xfe") || starts_with(text, size, "\xfe\xff"))
        return vx_fail(error, "the file is in UTF-16; save it as UTF-8");
    return 0;
}
