/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a plane where it lies. Only this file knows sample layouts, alignment and borders. */

#ifndef VMAFX_KERNELS_CUDA_READER_CUH
#define VMAFX_KERNELS_CUDA_READER_CUH

#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/warp.cuh"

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

    /* Returns sample i scaled to 16 bits, whether BYTES is 1 or 2. */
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

    /* Whether the whole warp can read these rows with an EASY cursor. */
    __device__ __forceinline__ bool is_easy(int first, int last) const
    {
        return __all_sync(ALL_LANES, direct) && first >= 0 && last < plane.height;
    }

    __device__ __forceinline__ Row read(int y) const
    {
        return direct ? read_direct(y) : gather(y);
    }

    __device__ __forceinline__ Row read_direct(int y) const
    {
        return normalise(
            plane, load(offset_rows(start, vx_mirror(y, plane.height, mirror), (int)plane.pitch)));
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
        const uint8_t *samples = plane.data + vx_mirror(y, plane.height, mirror) * plane.pitch;
        Row row = {};

#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            const int column = vx_mirror(x + i, plane.width, mirror);
            const uint32_t value = BYTES == 4 ? ((const uint32_t *)samples)[column]
                                   : BYTES == 2
                                       ? vx_plane_scaled(&plane, samples + column * plane.step)
                                       : samples[column * plane.step];

            row.word[i * BYTES / 4] |= value << 8 * (i * BYTES % 4);
        }
        return row;
    }
};

/*
 * Goes down a reader's columns, `stride` rows at a time. EASY is the fast path, for direct loads of
 * rows inside the plane. OWN says that a kernel wrote the plane, so its samples are already scaled.
 */
template <int BYTES, int COUNT, bool EASY, bool OWN = false> struct Cursor {
    using Source = Reader<BYTES, COUNT>;

    const Source &reader;
    const int stride;
    int y;
    const uint8_t *address;

    __device__ __forceinline__ Cursor(const Source &reader, int y, int stride = 1)
        : reader(reader), stride(stride), y(y),
          address(offset_rows(reader.start, y, (int)reader.plane.pitch))
    {
    }

    __device__ __forceinline__ Samples<BYTES, COUNT> next()
    {
        const Samples<BYTES, COUNT> row = EASY ? Source::load(address) : reader.read(y);

        y += stride;
        address += stride * reader.plane.pitch;
        return EASY && !OWN ? Source::normalise(reader.plane, row) : row;
    }
};

template <typename T> __device__ __forceinline__ T *plane_row(const VxPlane &plane, int y)
{
    return (T *)offset_rows(plane.data, y, (int)plane.pitch);
}

#endif /* VMAFX_KERNELS_CUDA_READER_CUH */
