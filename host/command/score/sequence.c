/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/sequence.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/file.h"

#define LARGEST_NUMBER 999999999

typedef struct Pattern {
    const char *name;    /* after the folder */
    const char *percent; /* NULL if the name is no pattern */
    const char *suffix;
    int width;
} Pattern;

static Pattern parse(const char *text)
{
    Pattern pattern = { .name = vx_file_name(text) };
    const char *percent = strchr(pattern.name, '%');
    const size_t nb_digits = percent ? strspn(percent + 1, "0123456789") : 0;

    if (!percent || nb_digits > 2 || percent[1 + nb_digits] != 'd' || strchr(percent + 1, '%'))
        return pattern;
    pattern.percent = percent;
    pattern.suffix = percent + nb_digits + 2;
    pattern.width = (int)strtol(percent + 1, NULL, 10);
    return pattern;
}

void vx_sequence_path(char path[VX_PATH_SIZE], const char *text, int number)
{
    const Pattern pattern = parse(text);

    snprintf(path, VX_PATH_SIZE, "%.*s%0*d%s", (int)(pattern.percent - text), text, pattern.width,
             number, pattern.suffix);
}

/* Returns the number in a file's name, or -1 if the pattern does not give that name. */
static int number_of(const Pattern *pattern, const char *name)
{
    const int start = (int)(pattern->percent - pattern->name);
    const int length = (int)strlen(name) - start - (int)strlen(pattern->suffix);
    char expected[VX_PATH_SIZE];
    int number = 0;

    for (int i = 0; i < length; i++) {
        if (!isdigit((uint8_t)name[start + i]) || number > LARGEST_NUMBER / 10)
            return -1;
        number = 10 * number + (name[start + i] - '0');
    }
    vx_sequence_path(expected, pattern->name, number);
    return strcmp(name, expected) != 0 ? -1 : number;
}

/* The count runs from the lowest number to the highest, so a gap shows as a missing file. */
int vx_sequence_find(VxSequence *sequence, const char *text, VxError *error)
{
    const Pattern pattern = parse(text);
    int first = INT_MAX, last = -1;
    char path[VX_PATH_SIZE];
    VxFolder *folder;

    *sequence = (VxSequence){ 0 };
    if (!pattern.percent || !vx_access(text, F_OK))
        return 0;
    snprintf(path, sizeof(path), "%.*s.", (int)(pattern.name - text), text);
    if (!(folder = vx_folder_open(path)))
        return vx_fail_errno(error, "cannot read the folder of %s", text);
    for (const char *entry; (entry = vx_folder_next(folder));) {
        const int number = number_of(&pattern, entry);

        if (number >= 0)
            first = vx_min(first, number);
        last = vx_max(last, number);
    }
    vx_folder_close(folder);
    if (last < 0)
        return vx_fail(error, "no file has a name like %s", text);
    *sequence = (VxSequence){ first, last - first + 1 };
    return 0;
}

/* ffmpeg would take a % in the folder's name for a pattern too. */
void vx_sequence_add_url(VxStrings *arguments, const char *text)
{
    const char *name = vx_file_name(text);
    char folder[2 * VX_PATH_SIZE], *end = folder;

    for (; text < name; *end++ = *text++)
        if (*text == '%')
            *end++ = '%';
    vx_strings_add(arguments, "file:%.*s%s", (int)(end - folder), folder, name);
}
