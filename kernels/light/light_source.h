/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides how each input's samples become light. */

#ifndef VMAFX_KERNELS_LIGHT_SOURCE_H
#define VMAFX_KERNELS_LIGHT_SOURCE_H

#include "kernels/feature.h"
#include "kernels/light/light.h"

/* A feature in linear light has these two options first, and these choices. */
enum { LIGHT_OPTION_TRANSFER, LIGHT_OPTION_MATRIX };
enum { LIGHT_AUTO_MATRIX = LIGHT_BT1886 + 1, LIGHT_NB_CHOICES = LIGHT_AUTO_MATRIX + 4 };

extern const char *const vx_light_choices[LIGHT_NB_CHOICES];

/* clang-format off */
#define LIGHT_OPTIONS                                                                              \
    { "transfer", NULL, VX_OPTION_CHOICE, LIGHT_SRGB, LIGHT_SRGB, LIGHT_BT1886 },                  \
    { "matrix", NULL, VX_OPTION_CHOICE, LIGHT_AUTO_MATRIX, LIGHT_AUTO_MATRIX, LIGHT_NB_CHOICES - 1 }
/* clang-format on */

/*
 * Describes both sides, and writes what it has decided into the instance's notes. It refuses HDR,
 * and layouts and matrices that have no definition.
 */
int vx_light_describe(LightSource sources[VX_NB_SIDES], const VxPass *pass, VxInstance *instance,
                      VxError *error);

#endif /* VMAFX_KERNELS_LIGHT_SOURCE_H */
