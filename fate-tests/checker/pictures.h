/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded pictures for the checker, in awkward memory layouts. */

#ifndef VMAFX_CHECKER_PICTURES_H
#define VMAFX_CHECKER_PICTURES_H

#include "host/score/picture.h"

#define NB_LAYOUTS     14 /* of YUV and grey; those of RGB follow */
#define NB_RGB_LAYOUTS 4
#define NB_PATTERNS    9

typedef struct Random {
    uint64_t state;
} Random;

/* From low to high, both included. */
int random_between(Random *random, int low, int high);

/* Each plane has an allocation of its own that ends with its last sample, for memory checkers. */
typedef struct TestPicture {
    VmafxPicture picture;
    uint8_t *memory[VX_MAX_MEMORY_PLANES];
    size_t size[VX_MAX_MEMORY_PLANES];
} TestPicture;

VmafxFormat test_format(int layout, int width, int height);

const char *pattern_name(int pattern);

/* Pictures with one scene number show the same content, before any distortion. */
typedef struct Drawing {
    int pattern, scene;
    bool distorted;
} Drawing;

bool test_picture_draw(TestPicture *picture, const VmafxFormat *format, Drawing drawing,
                       Random *random);

void test_picture_free(TestPicture *picture);

#endif /* VMAFX_CHECKER_PICTURES_H */
