/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/runtime.h"
#include "host/util/utf8.h"

static const char *keep(VxStrings *list, char *text)
{
    const size_t nb_used = list->count + 1; /* with the NULL; the room is a power of two */
    char **grown = text && !list->failed ? list->items : NULL;

    if (text && !list->failed && !(nb_used & (nb_used - 1)))
        grown = realloc(list->items, 2 * nb_used * sizeof(*grown));
    if (!grown) {
        free(text);
        list->failed = true;
        return "";
    }
    list->items = grown;
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
    return text;
}

const char *vx_strings_add(VxStrings *list, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    return keep(list, text);
}

void vx_strings_add_words(VxStrings *list, const char *words)
{
    for (size_t length; *words; words += length + (words[length] != 0)) {
        length = strcspn(words, " ");
        keep(list, strndup(words, length));
    }
}

const char *vx_strings_escape(VxStrings *list, const char *text, const char *special)
{
    char *escaped = calloc(strlen(text) + 1, 2);

    for (char *out = escaped; out && *text; text++) {
        if (strchr(special, *text))
            *out++ = '\\';
        *out++ = *text;
    }
    return keep(list, escaped);
}

const char *vx_strings_clean(VxStrings *list, const char *text, const char *banned)
{
    char *clean = strdup(text);

    for (char *c = clean; c && *c; c += vx_utf8_length(c))
        if (!vx_utf8_length(c) || (uint8_t)*c < ' ' || strchr(banned, *c))
            *c = '_';
    return keep(list, clean);
}

void vx_append_item(VxStrings *strings, const char **list, const char *item)
{
    *list = *list ? vx_strings_add(strings, "%s|%s", *list, item) : item;
}

int vx_strings_check(const VxStrings *list, VxError *error)
{
    return list->failed ? vx_fail_memory(error) : 0;
}

void vx_strings_free(VxStrings *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (VxStrings){ 0 };
}

bool vx_is_among(const char *word, const char *words)
{
    for (const char *found = words; *word && (found = strstr(found, word)); found++)
        if ((found == words || found[-1] == ' ') && strchr(" ", found[strlen(word)]))
            return true;
    return false;
}
