/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The grammar of the `model` and `feature` options: key=value:key=value|key=value. */

#ifndef VMAFX_HOST_UTIL_ITEM_LIST_H
#define VMAFX_HOST_UTIL_ITEM_LIST_H

#include "kernels/feature.h"

#define VX_MAX_SETTINGS 64

typedef struct VxSetting {
    const char *key, *value;
} VxSetting;

typedef struct VxItem {
    const char *bare; /* a first word without a key, or NULL */
    VxSetting settings[VX_MAX_SETTINGS];
    int nb_settings; /* each key once, with its last value */
} VxItem;

typedef int VxItemFn(void *opaque, const VxItem *item, VxError *error);

/* Calls fn for each item that is not empty, until it fails. The list may be NULL. */
int vx_for_each_item(const char *list, VxItemFn *fn, void *opaque, VxError *error);

/* Returns NULL if the item has no such key. */
const char *vx_item_value(const VxItem *item, const char *key);

int vx_parse_bool(const VxSetting *setting, bool *value, VxError *error);

#endif /* VMAFX_HOST_UTIL_ITEM_LIST_H */
