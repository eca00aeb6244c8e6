/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns the command's flags into options of the vmafx filter. */

#ifndef VMAFX_HOST_COMMAND_SCORE_FILTER_OPTIONS_H
#define VMAFX_HOST_COMMAND_SCORE_FILTER_OPTIONS_H

#include "host/command/score/title.h"

/* What a run of the filter is for. Only the scores of the first are kept. */
typedef enum VxPurpose {
    VX_TO_SCORE,
    VX_TO_REHEARSE, /* with the same options */
    VX_TO_ALIGN,    /* with only PSNR, which takes little time */
    VX_TO_SAMPLE,   /* likewise, and without subsampling */
    VX_TO_SHOW,     /* it scores a few given pairs again, and saves their pictures */
} VxPurpose;

/* Adds names and values in turn, for a filter that takes the renditions whose bits are set. */
void vx_list_filter_options(VxStrings *list, const VxTitle *title, VxInputSet renditions,
                            VxSlate slate, VxPurpose purpose);

/* Adds those that the first release lacked, as far as they differ from their defaults. */
void vx_list_newer_options(VxStrings *list, const VxOptions *options);

#endif /* VMAFX_HOST_COMMAND_SCORE_FILTER_OPTIONS_H */
