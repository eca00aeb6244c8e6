/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Owns strings, in a list that can serve as a program's arguments. */

#ifndef VMAFX_HOST_COMMAND_TEXT_H
#define VMAFX_HOST_COMMAND_TEXT_H

#include "host/command/command.h"
#include "host/system/path.h"

/* The list remembers a failed allocation, so callers check once, before they use the strings. */
typedef struct VxStrings {
    char **items; /* ends with NULL */
    int count;
    bool failed;
} VxStrings;

/* Returns the new string, or "" once the list has failed. */
const char *vx_strings_add(VxStrings *list, const char *format, ...) VX_PRINTF(2);

/* Adds each word of a constant text. */
void vx_strings_add_words(VxStrings *list, const char *words);

/* Adds the text with a backslash before each of the special characters. */
const char *vx_strings_escape(VxStrings *list, const char *text, const char *special);

/* Adds the text with _ for each byte that is a control, is not UTF-8, or is among the banned. */
const char *vx_strings_clean(VxStrings *list, const char *text, const char *banned);

/* Appends an item to a filter option of the form "a|b|c". The list starts as NULL. */
void vx_append_item(VxStrings *strings, const char **list, const char *item);

int vx_strings_check(const VxStrings *list, VxError *error);

void vx_strings_free(VxStrings *list);

/* Whether the word is in a list that has a space between its words. */
bool vx_is_among(const char *word, const char *words);

#endif /* VMAFX_HOST_COMMAND_TEXT_H */
