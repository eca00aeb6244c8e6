/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SpEED's filters and prescaling taps. They are made once, on the host. */

#ifndef VMAFX_KERNELS_SPEED_FILTERS_H
#define VMAFX_KERNELS_SPEED_FILTERS_H

#include "kernels/speed/speed.h"

typedef enum SpeedMethod {
    SPEED_NEAREST,
    SPEED_BILINEAR,
    SPEED_BICUBIC,
    SPEED_LANCZOS
} SpeedMethod;

/* libvmaf has filters for a few widths only. */
bool vx_speed_has_kernel_scale(double kernel_scale);

void vx_speed_make_filters(SpeedSetup *setup, double kernel_scale);

int vx_speed_count_taps(SpeedMethod method);

/* Fills in the taps of each of `length` samples, along an axis that had `source_length`. */
void vx_speed_make_taps(SpeedTap *taps, SpeedMethod method, int source_length, int length);

#endif /* VMAFX_KERNELS_SPEED_FILTERS_H */
