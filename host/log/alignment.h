/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An alignment as JSON, for the head of a part and for the vmafx command's saved plan. */

#ifndef VMAFX_HOST_LOG_ALIGNMENT_H
#define VMAFX_HOST_LOG_ALIGNMENT_H

#include <jansson.h>

#include "host/align/alignment.h"
#include "kernels/feature.h"

/* Returns a new reference, or NULL if memory is short. */
json_t *vx_alignment_to_json(const VxAlignment *alignment);

/* A member that the object lacks is 0, so NULL stands for inputs that meet as they are. */
int vx_alignment_from_json(VxAlignment *alignment, const json_t *object, VxError *error);

#endif /* VMAFX_HOST_LOG_ALIGNMENT_H */
