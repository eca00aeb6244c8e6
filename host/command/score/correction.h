/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What --align auto does to the reference for one rendition, beyond what the filter can do. */

#ifndef VMAFX_HOST_COMMAND_SCORE_CORRECTION_H
#define VMAFX_HOST_COMMAND_SCORE_CORRECTION_H

#include <jansson.h>

#include "host/command/text.h"

typedef enum VxDeinterlacer {
    VX_KEEP_FIELDS,
    VX_YADIF_BY_FRAME,
    VX_BWDIF_BY_FRAME,
    VX_YADIF_BY_FIELD,
    VX_BWDIF_BY_FIELD,
    VX_INVERSE_TELECINE,
    VX_INVERSE_TELECINE_WITH_YADIF,
    VX_NB_DEINTERLACERS,
} VxDeinterlacer;

typedef enum VxParity { VX_AS_FLAGGED, VX_TOP_FIRST, VX_BOTTOM_FIRST, VX_NB_PARITIES } VxParity;

/* In milliseconds, which are negative if the slate is the encode's. */
typedef struct VxSlate {
    int length;
    int offset; /* the filter's option for it */
} VxSlate;

/* A zeroed struct corrects nothing. */
typedef struct VxCorrection {
    VxDeinterlacer deinterlacer;
    VxParity parity;
    bool is_in_doubt; /* the encode does not clearly tell yadif from bwdif */
    int orientation;  /* as in a VxFit */
    VxSlate slate;
} VxCorrection;

bool vx_corrections_are_equal(const VxCorrection *a, const VxCorrection *b);

/* Returns the user's chain, which may be NULL, followed by the correction's filters; or NULL. */
const char *vx_correction_chain(const VxCorrection *correction, const char *chain,
                                VxStrings *strings);

/* Puts the correction before the filter's own adjustments in a part's head. */
int vx_correction_describe(const VxCorrection *correction, json_t *head, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_CORRECTION_H */
