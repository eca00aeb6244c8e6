/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry.h"

int vx_geometry_check(const VxPlane *distorted, const VxPlane *reference)
{
    (void)distorted, (void)reference;
    return VX_GEOMETRY_UNKNOWN;
}

int vx_geometry_search(const VxImage *distorted, const VxImage *const *candidates,
                       int nb_candidates, VxMatch *matches, int max_matches)
{
    (void)distorted, (void)candidates, (void)nb_candidates, (void)matches, (void)max_matches;
    return 0;
}

int vx_geometry_refine(const VxImagePair *pairs, int nb_pairs, const VxMatch *start,
                       VxGeometry *geometry)
{
    (void)pairs, (void)nb_pairs, (void)start;
    *geometry = (VxGeometry){ .residual = 1 };
    return 0;
}
