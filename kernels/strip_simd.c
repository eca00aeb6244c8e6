/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Row fetching in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/strip.h"

VX_INLINE VecU16 load_samples(const uint8_t *src, int bytes, int step)
{
    VecI32 first, second;

    if (step == bytes)
        return bytes == 1 ? vec_load_widen8(src) : (VecU16)vec_load(src);
    if (bytes == 1)
        return (VecU16)vec_load(src) & 0xff;
    first = vec_load(src) << 16 >> 16;
    second = vec_load(src + VEC_BYTES) << 16 >> 16;
    return (VecU16)vec_narrow(first, second);
}

/* Returns the number of samples done. */
VX_INLINE int fetch_vectors(uint16_t *dst, const VxPlane *plane, int y, int bytes, int step)
{
    const uint8_t *src = plane->data + y * plane->pitch;
    /* An interleaved load also covers the gap after its last sample. */
    const int width = plane->width - (step != bytes), shift = plane->shift;
    const uint16_t mask = plane->mask;
    /* Callers go down the picture, and work on each row long enough for a later one to arrive. */
    const ptrdiff_t ahead = y + 4 < plane->height ? 4 * plane->pitch : 0;
    int x = 0;

    for (; x + VEC_WORDS <= width; x += VEC_WORDS, src += (ptrdiff_t)VEC_WORDS * step) {
        __builtin_prefetch(src + ahead, 0, 2); /* into L2 */
        vec_store(dst + x, (VecI32)(load_samples(src, bytes, step) << shift & mask));
    }
    return x;
}

void VEC_NAME(vx_fetch_row)(uint16_t *dst, const VxPlane *plane, int y)
{
    int x = 0;

    if (plane->bytes == 1 && plane->step == 1)
        x = fetch_vectors(dst, plane, y, 1, 1);
    else if (plane->bytes == 1 && plane->step == 2)
        x = fetch_vectors(dst, plane, y, 1, 2);
    else if (plane->bytes == 2 && plane->step == 2)
        x = fetch_vectors(dst, plane, y, 2, 2);
    else if (plane->bytes == 2 && plane->step == 4)
        x = fetch_vectors(dst, plane, y, 2, 4);

    for (; x < plane->width; x++)
        dst[x] = (uint16_t)vx_plane_sample(plane, x, y);
}
