/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Turns an input's frames into the pictures that a scorer reads. That depends on the input that
 * they are compared with: RGB is converted to the other one's YUV, and a crop moves the pointers.
 * A further reader keeps RGB as it is, for the features that read colour.
 * Renditions that need the reference in the same form share one reader, and so one conversion.
 */

#ifndef VMAFX_HOST_PIPELINE_READER_H
#define VMAFX_HOST_PIPELINE_READER_H

#include "host/pipeline/input.h"

typedef struct VxReader {
    const VxPipelineInput *input;
    int true_depth; /* from the option "depth" if that applies, else 0 */

    /* A reader that crops has its pictures from another, and does nothing else to them. */
    struct VxReader *whole;
    VxRect crop;

    /* For RGB. A reader that keeps it has VMAFX_INPUT_RGB in the flags of `wanted`. */
    VmafxInput wanted, converted;
    void *converter_state;
    bool has_converter, is_announced;
    VxFrame *last; /* the latest conversion, which other renditions will ask for too */

    VmafxScorer *scorer; /* any that reads these pictures as its reference, or NULL */
} VxReader;

/*
 * A rendition starts with two readers. The survey may add one for RGB, and two that crop. Keeping
 * RGB takes up to two more for each input.
 */
typedef struct VxReaders {
    VxReader items[9 * VMAFX_MAX_RENDITIONS];
    int count;
} VxReaders;

/* These three choose a form, and open nothing. `depth` is the option's value. */
VxReader vx_reader_choose(const VxPipelineInput *input, const VxPipelineInput *other, int depth);
VxReader vx_reader_with_space(const VxReader *rgb, VxColourSpace space);
VxReader vx_reader_with_crop(VxReader *whole, VxRect crop);

/* Finds the reader of this form, or opens one. */
int vx_readers_get(VxReaders *readers, const VxReader *wanted, VxReader **result,
                   const VmafxLogger *logger);

/* Finds or opens the reader that gives the same pixels as `yuv` does, but keeps them RGB. */
int vx_readers_get_rgb(VxReaders *readers, const VxReader *yuv, VxReader **result,
                       const VmafxLogger *logger);

void vx_readers_close(VxReaders *readers);

/* Says how RGB is converted, unless that has been said. */
void vx_reader_announce(VxReader *reader, const VmafxLogger *logger);

/* For pictures in device memory, the size is right only once the input has had a frame. */
VmafxFormat vx_reader_format(const VxReader *reader);

/* The caller releases the picture. Errors are logged. */
int vx_reader_read(VxReader *reader, VxFrame *frame, VmafxPicture *picture,
                   const VmafxLogger *logger);

#endif /* VMAFX_HOST_PIPELINE_READER_H */
