/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A list of strings that owns them. */

#ifndef AVFILTER_VMAFX_STRINGS_H
#define AVFILTER_VMAFX_STRINGS_H

#include "libavutil/error.h"
#include "libavutil/mem.h"

typedef struct VmafxStrings {
    char **items;
    int count;
} VmafxStrings;

/* Takes the string, even if it fails. A null one is a failed allocation. */
static inline int ff_vmafx_strings_add(VmafxStrings *list, char *text)
{
    if (text && av_dynarray_add_nofree(&list->items, &list->count, text) >= 0)
        return 0;
    av_free(text);
    return AVERROR(ENOMEM);
}

static inline void ff_vmafx_strings_free(VmafxStrings *list)
{
    while (list->count)
        av_free(list->items[--list->count]);
    av_freep(&list->items);
}

#endif /* AVFILTER_VMAFX_STRINGS_H */
