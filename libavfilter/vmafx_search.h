/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * offset=auto: runs the content check over the first frames of both inputs, paired with no offset.
 * They stay in their feeds meanwhile, to be scored once it has an answer.
 */

#ifndef AVFILTER_VMAFX_SEARCH_H
#define AVFILTER_VMAFX_SEARCH_H

#include "vmafx_feed.h"
#include "vmafx_run.h"

#define VMAFX_OFFSET_AUTO INT_MIN

typedef struct VmafxSearch VmafxSearch;

enum { VMAFX_SEARCH_WANTS_DISTORTED, VMAFX_SEARCH_WANTS_REFERENCE, VMAFX_SEARCH_OVER };

/* It works on a copy of the pairing, which must be new. */
int ff_vmafx_search_open(VmafxSearch **search, VmafxRun *run, const VmafxPairing *pairing,
                         const VmafxFeed *distorted, const VmafxFeed *reference);

/* Goes on as far as it can. Once it is over it says what it found, and sets the offset. */
int ff_vmafx_search_advance(VmafxSearch *search, int *offset);

void ff_vmafx_search_close(VmafxSearch **search);

#endif /* AVFILTER_VMAFX_SEARCH_H */
