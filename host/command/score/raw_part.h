/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A raw part is what the filter writes for one rendition: a JSON head, and then the rows. The
 * command checks its length and completes its head, which makes it a part.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_RAW_PART_H
#define VMAFX_HOST_COMMAND_SCORE_RAW_PART_H

#include "host/command/score/child.h"

typedef struct VxRawPart {
    FILE *file; /* positioned at the rows */
    json_t *head;
    json_int_t nb_distorted, nb_reference;
    int offset;
} VxRawPart;

/* The child must have succeeded. The caller closes the raw part, also after an error. */
int vx_raw_part_open(VxRawPart *raw_part, VxChild *child, int rendition, VxError *error);
/* Reads the rows, with the columns of host/log/part.h, into a new list. */
int vx_raw_part_read_rows(VxRawPart *raw_part, json_t **rows, VxError *error);

void vx_raw_part_close(VxRawPart *raw_part);

/* Saves the raw parts of a child that has succeeded, and the title's plan if that is new. */
int vx_keep_raw_parts(VxTitle *title, int part, VxChild *child, VxError *error);

/* Fails if NVDEC has left out film grain, which may begin after the frame that probing saw. */
int vx_check_grain(VxChild *child, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_RAW_PART_H */
