/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which reference frame each distorted frame will meet, by the filter's own pairing. */

#ifndef VMAFX_HOST_COMMAND_FORECAST_H
#define VMAFX_HOST_COMMAND_FORECAST_H

#include "host/command/title.h"

typedef struct VxForecast {
    int64_t begin, end;    /* the distorted frames that are paired */
    int64_t *reference_of; /* by distorted frame; it never falls */
} VxForecast;

/* Both inputs must have timestamps. The caller frees reference_of in any case. */
int vx_forecast(VxForecast *forecast, const VxTitle *title, int rendition, VxError *error);

/* The first paired frame that meets this reference frame or a later one; else the end. */
int64_t vx_forecast_find(const VxForecast *forecast, int64_t reference_frame);

#endif /* VMAFX_HOST_COMMAND_FORECAST_H */
