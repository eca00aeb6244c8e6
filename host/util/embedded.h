/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Files that the build compiles in, through scripts/embed. */

#ifndef VMAFX_HOST_UTIL_EMBEDDED_H
#define VMAFX_HOST_UTIL_EMBEDDED_H

#include <stddef.h>
#include <strings.h>

typedef struct VxEmbedded {
    const char *name; /* without folder and extension; NULL ends a table */
    const void *data; /* followed by a 0, which the size does not count */
    size_t size;
} VxEmbedded;

extern const VxEmbedded vx_embedded_models[];
extern const VxEmbedded vx_embedded_kernels[]; /* fatbins or PTX, if there was a compiler */

static inline const VxEmbedded *vx_embedded_find(const VxEmbedded *table, const char *name)
{
    for (; table->name; table++)
        if (!strcasecmp(table->name, name))
            return table;
    return NULL;
}

#endif /* VMAFX_HOST_UTIL_EMBEDDED_H */
