/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a plane where it lies. Only this file knows sample layouts, alignment and borders. */

#ifndef VMAFX_KERNELS_CUDA_READER_CUH
#define VMAFX_KERNELS_CUDA_READER_CUH

#include "kernels/plane.h"

/*
 * COUNT neighbouring samples. BYTES is 1 for 8-bit samples as they are, 2 for any samples scaled
 * to 16 bits, and 4 for a kernel's own planes.
 */
template <int BYTES, int COUNT> struct alignas(BYTES *COUNT) Samples {
    static constexpr int WORDS = BYTES * COUNT / 4;

    uint32_t word[WORDS];

    __device__ __forceinline__ int operator[](int i) const
    {
        if (BYTES == 4)
            return (int)word[i];
        return (int)__byte_perm(word[i * BYTES / 4], 0,
                                BYTES == 1 ? 0x4440 + i % 4 : 0x4410 + i % 2 * 0x22);
    }

    /* Scaled to 16 bits in either case. */
    __device__ __forceinline__ int scaled(int i) const
    {
        return BYTES == 1 ? (int)__byte_perm(word[i / 4], 0, 0x4404 + i % 4 * 0x10) : (*this)[i];
    }
};

/* Columns x to x + COUNT - 1, row by row. It takes one load where they are inside and aligned. */
template <int BYTES, int COUNT> struct Reader {
    using Row = Samples<BYTES, COUNT>;

    const VxPlane &plane;
    const VxMirror mirror;
    const int x;
    const uint8_t *const start;
    const bool direct;

    __device__ __forceinline__ Reader(const VxPlane &plane, int x, VxMirror mirror)
        : plane(plane), mirror(mirror), x(x), start(plane.data + x * BYTES),
          direct(x >= 0 && x + COUNT <= plane.width && plane.bytes == BYTES &&
                 plane.step == BYTES && ((uintptr_t)start | plane.pitch) % sizeof(Row) == 0)
    {
    }

    __device__ __forceinline__ Row operator[](int y) const
    {
        y = vx_mirror(y, plane.height, mirror);
        return direct ? normalise(plane, load(start + y * plane.pitch)) : gather(y);
    }

    static __device__ __forceinline__ Row load(const uint8_t *address)
    {
        if constexpr (Row::WORDS == 1) {
            return { __ldg((const uint32_t *)address) };
        } else if constexpr (Row::WORDS == 2) {
            const uint2 words = __ldg((const uint2 *)address);
            return { words.x, words.y };
        } else {
            const uint4 words = __ldg((const uint4 *)address);
            return { words.x, words.y, words.z, words.w };
        }
    }

    /* The mask also clears what the shift carries from one sample into the next. */
    static __device__ __forceinline__ Row normalise(const VxPlane &plane, Row row)
    {
        if constexpr (BYTES == 2)
            for (uint32_t &word : row.word)
                word = word << plane.shift & plane.mask * 0x10001u;
        return row;
    }

    __device__ __forceinline__ Row gather(int y) const
    {
        Row row = {};

#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            const int column = vx_mirror(x + i, plane.width, mirror);
            const uint8_t *samples = plane.data + y * plane.pitch;
            const uint32_t value = BYTES == 4   ? ((const uint32_t *)samples)[column]
                                   : BYTES == 2 ? vx_plane_sample(&plane, column, y)
                                                : samples[column * plane.step];

            row.word[i * BYTES / 4] |= value << 8 * (i * BYTES % 4);
        }
        return row;
    }
};

/* Four samples inside a plane that may be one of two interleaved ones, as NV12's chroma is. */
template <int BYTES>
__device__ __forceinline__ Samples<BYTES, 4> read_maybe_interleaved(const VxPlane &plane, int x,
                                                                    int y)
{
    const uint8_t *start = plane.data + y * plane.pitch + x * plane.step;
    const unsigned offset = (uintptr_t)start % (8 * BYTES);

    if (plane.bytes == BYTES && plane.step == 2 * BYTES && (offset == 0 || offset == BYTES) &&
        x + 4 < plane.width) { /* the last sample may have no neighbour after it */
        const Samples<BYTES, 8> both = Reader<BYTES, 8>::load(start - offset);
        const uint32_t select = (BYTES == 1 ? 0x6420 : 0x5410) + offset * 0x1111;
        Samples<BYTES, 4> row;

#pragma unroll
        for (int i = 0; i < BYTES; i++)
            row.word[i] = __byte_perm(both.word[2 * i], both.word[2 * i + 1], select);
        return Reader<BYTES, 4>::normalise(plane, row);
    }
    return Reader<BYTES, 4>(plane, x, VX_MIRROR_PLAIN)[y];
}

template <typename T> __device__ __forceinline__ T *plane_row(const VxPlane &plane, int y)
{
    return (T *)(plane.data + y * plane.pitch);
}

#endif /* VMAFX_KERNELS_CUDA_READER_CUH */
