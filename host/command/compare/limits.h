/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How much worse a new run may be than its baseline. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_LIMITS_H
#define VMAFX_HOST_COMMAND_COMPARE_LIMITS_H

#include "host/command/text.h"

typedef enum VxLimitKind {
    VX_LIMIT_MEAN,
    VX_LIMIT_FRAME,
    VX_LIMIT_BITRATE,
    VX_LIMIT_BD_RATE,
    VX_NB_LIMIT_KINDS,
} VxLimitKind;

/* The flag of each kind, without its dashes. */
extern const char *const vx_limit_flags[VX_NB_LIMIT_KINDS];

typedef struct VxLimit {
    VxLimitKind kind;
    const char *metric; /* as the user has typed it, or NULL for the leading one */
    double amount;      /* in the metric's unit, or in percent */
    const char *name;   /* of its gate, such as "tolerance vmaf=0.1" */
} VxLimit;

/* It starts out zeroed. Without a limit, every value must be equal. */
typedef struct VxLimits {
    VxLimit *items;
    int count;
    VxStrings strings;
} VxLimits;

/* Takes a flag's value, such as vmaf=0.1. */
int vx_limits_add(VxLimits *limits, VxLimitKind kind, const char *text, VxError *error);

/* Sums of rounded values may miss a limit that they meet exactly. NaN exceeds every limit. */
static inline bool vx_limit_is_kept(const VxLimit *limit, double amount)
{
    return amount <= limit->amount + 1e-9 * (limit->amount != 0);
}

void vx_limits_free(VxLimits *limits);

#endif /* VMAFX_HOST_COMMAND_COMPARE_LIMITS_H */
