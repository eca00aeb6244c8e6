/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Turns an input's frames into the pictures that a scorer reads. That depends on the input that
 * they are compared with: RGB is converted to the other one's YUV. Renditions that need the
 * reference in the same form share one reader, and so one conversion.
 */

#ifndef VMAFX_HOST_PIPELINE_READER_H
#define VMAFX_HOST_PIPELINE_READER_H

#include "host/pipeline/input.h"

typedef struct VxReader {
    const VxPipelineInput *input;
    int true_depth; /* from the option "depth" if that applies, else 0 */

    /* For RGB. */
    VmafxInput wanted, converted;
    void *converter_state;
    bool has_converter;
    VxFrame *last; /* the latest conversion, which other renditions will ask for too */

    VmafxScorer *scorer; /* any that reads these pictures as its reference, or NULL */
} VxReader;

/* Chooses the form, and opens nothing. `depth` is the option's value. */
VxReader vx_reader_choose(const VxPipelineInput *input, const VxPipelineInput *other, int depth);

bool vx_reader_is_same(const VxReader *a, const VxReader *b);

/* The caller closes the reader in any case. */
int vx_reader_open(VxReader *reader, const VmafxLogger *logger);
void vx_reader_close(VxReader *reader);

/* For pictures in device memory, the size is right only once the input has had a frame. */
VmafxFormat vx_reader_format(const VxReader *reader);

/* The caller releases the picture. Errors are logged. */
int vx_reader_read(VxReader *reader, VxFrame *frame, VmafxPicture *picture,
                   const VmafxLogger *logger);

#endif /* VMAFX_HOST_PIPELINE_READER_H */
