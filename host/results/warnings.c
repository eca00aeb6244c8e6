/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/warnings.h"

#include <stdlib.h>
#include <string.h>

int vx_warnings_add(VxWarnings *warnings, const char *code, const char *text, VxFinding finding,
                    VxError *error)
{
    VxWarning *items = realloc(warnings->items, (warnings->count + 1) * sizeof(*items));
    VxWarning warning;

    if (!items)
        return vx_fail_memory(error);
    warnings->items = items;
    warning = (VxWarning){ strdup(code ? code : VX_CODE_UNKNOWN), strdup(text), finding };
    if (!warning.code || !warning.text) {
        free(warning.code);
        free(warning.text);
        return vx_fail_memory(error);
    }
    items[warnings->count++] = warning;
    return 0;
}

bool vx_warnings_contain(const VxWarnings *warnings, const char *text)
{
    for (int i = 0; i < warnings->count; i++)
        if (!strcmp(warnings->items[i].text, text))
            return true;
    return false;
}

const VxWarning *vx_warnings_find(const VxWarnings *warnings, VxFinding finding)
{
    for (int i = 0; i < warnings->count; i++)
        if (warnings->items[i].finding == finding)
            return &warnings->items[i];
    return NULL;
}

void vx_warnings_free(VxWarnings *warnings)
{
    for (int i = 0; i < warnings->count; i++) {
        free(warnings->items[i].code);
        free(warnings->items[i].text);
    }
    free(warnings->items);
    *warnings = (VxWarnings){ 0 };
}
