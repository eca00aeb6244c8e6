/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The size and colour at which two pictures are compared. */

#ifndef VMAFX_HOST_SCORE_FORM_H
#define VMAFX_HOST_SCORE_FORM_H

#include "host/align/alignment.h"
#include "kernels/convert/convert.h"

enum { VX_DISTORTED, VX_REFERENCE, VX_NB_INPUTS };

/* What is known of an input's colours, for the features that read them. */
typedef struct VxInputColour {
    VxColourSpace space; /* after any conversion */
    int transfer;
    VmafxFormat rgb; /* of the RGB that comes beside its YUV, but for the size; else zeroed */
} VxInputColour;

/*
 * What is done to the pictures before they are scored. Zeroed, it leaves the reference alone. A
 * range or a matrix is converted if both spaces name one, and the two differ.
 */
typedef struct VxForm {
    int width, height;      /* to which both are scaled */
    VxColourSpace from, to; /* of the reference */
    bool is_clipped;        /* another matrix is reached by way of RGB, which clips the colours */
    /* At an odd size the pictures lack the last chroma column and row. They must need no steps. */
    bool chroma_rounds_down;
    bool is_shown; /* chroma is brought to the form even if no metric reads it */

    /* These change no picture, so forms that differ only here are equal. */
    double frame_rate; /* of the pairs, as labelled, or 0 */
    VxInputColour colours[VX_NB_INPUTS];
} VxForm;

/*
 * Returns the form with its size filled in, and with both spaces zeroed unless they call for a
 * conversion. Forms that do the same are then equal. NULL stands for a zeroed form.
 */
VxForm vx_form_settle(const VxForm *form, const VmafxFormat *reference);

/* The remaining functions take a settled form. */

static inline bool vx_form_converts(const VxForm *form)
{
    return form->from.range != VMAFX_RANGE_UNKNOWN;
}

static inline bool vx_form_alters(const VxForm *form, const VmafxFormat *reference)
{
    return vx_form_converts(form) || form->width != reference->width ||
           form->height != reference->height;
}

bool vx_forms_are_equal(const VxForm *a, const VxForm *b);

/* Describes the conversion of one of the reference's planes. */
ConvertSpec vx_form_conversion(const VxForm *form, const VmafxFormat *distorted,
                               const VmafxFormat *reference, int plane);

/* Both inputs are compared at the form's size, with the finer chroma and the higher depth. */
VmafxFormat vx_form_format(const VxForm *form, const VmafxFormat *distorted,
                           const VmafxFormat *reference);

#endif /* VMAFX_HOST_SCORE_FORM_H */
