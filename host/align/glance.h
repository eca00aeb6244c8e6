/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the partners of a window's frames look like beside their neighbours, on its course. */

#ifndef VMAFX_HOST_ALIGN_GLANCE_H
#define VMAFX_HOST_ALIGN_GLANCE_H

#include "host/align/window.h"

typedef struct VxGlance {
    double doubt;       /* the evidence for the neighbours, in bits */
    double leads[2];    /* means over the earlier and the later neighbours, in bits */
    double level, peak; /* the mean and the greatest error */
    bool is_unmatched;  /* some frame does not look like its partner */
} VxGlance;

/* A distance as a multiple of the frame's noise, which leaves the picture's contrast out of it. */
double vx_error_of(const VxFrameWindow *window, int frame, double distance);

/* Looks at the first `size` frames. */
VxGlance vx_glance_at(const VxFrameWindow *window, int size);

#endif /* VMAFX_HOST_ALIGN_GLANCE_H */
