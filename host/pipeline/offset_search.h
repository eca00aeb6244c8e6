/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * offset=auto runs the content check over the first frames of both inputs, paired with no offset.
 * The frames stay in their queues meanwhile, and are scored once the search has an answer.
 */

#ifndef VMAFX_HOST_PIPELINE_OFFSET_SEARCH_H
#define VMAFX_HOST_PIPELINE_OFFSET_SEARCH_H

#include "host/pipeline/content_check.h"
#include "host/pipeline/fingerprinter.h"
#include "host/pipeline/frame_queue.h"

typedef enum VxSearchState {
    VX_SEARCH_RUNNING,
    VX_SEARCH_WANTS_DISTORTED,
    VX_SEARCH_WANTS_REFERENCE,
    VX_SEARCH_FOUND,
    VX_SEARCH_UNDECIDED, /* the content does not tell */
    VX_SEARCH_EMPTY,     /* an input has no frame */
} VxSearchState;

typedef struct VxSearchInput {
    const VxFrameQueue *queue;
    VxFingerprinter *fingerprinter;
} VxSearchInput;

typedef struct VxOffsetSearch {
    VxSearchState state;
    int offset; /* 0 unless one was found */

    VxSearchInput distorted, reference;
    VxPairing pairing;
    VxContentCheck check;
    int64_t nb_references; /* frames that the check has seen */
} VxOffsetSearch;

/* Copies the pairing, which must be new. Returns 0 or -ENOMEM. */
int vx_offset_search_init(VxOffsetSearch *search, const VxPairing *pairing, VxSearchInput distorted,
                          VxSearchInput reference, int reach);

/* Goes on as far as the queued frames allow, and leaves the reason for stopping in its state. */
int vx_offset_search_advance(VxOffsetSearch *search);

/* The length of the distorted frames that it has looked at. */
static inline double vx_offset_search_seconds(const VxOffsetSearch *search)
{
    return (double)search->pairing.distorted.time / 1e9;
}

void vx_offset_search_free(VxOffsetSearch *search);

#endif /* VMAFX_HOST_PIPELINE_OFFSET_SEARCH_H */
