/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A block's part of one picture in shared memory, with the border that the windows need. */

#ifndef VMAFX_KERNELS_VIF_TILE_CUH
#define VMAFX_KERNELS_VIF_TILE_CUH

#include <type_traits>

#include "kernels/cuda/reader.cuh"
#include "kernels/vif/vif_cuda.h"

/* What lies beyond the picture's border is left as it is: no pixel that counts depends on it. */
template <int BYTES> struct alignas(16) Tile {
    static constexpr int BORDER = VIF_MAX_RADIUS;
    static constexpr int WIDTH = VIF_TILE_ROW_BYTES / BYTES + 2 * BORDER;
    static constexpr int HEIGHT = VIF_TILE_HEIGHT + 2 * BORDER;
    /* An odd multiple of 16 bytes spreads eight rows over all banks. */
    static constexpr int PITCH = WIDTH * BYTES | 16;

    /* A thread keeps to one chunk of columns. */
    static constexpr int CHUNK = 8, CHUNKS = WIDTH / CHUNK, ROWS_AT_ONCE = VIF_THREADS / CHUNKS;
    static constexpr int LOADS = (HEIGHT + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    using Chunk = Samples<BYTES, CHUNK>;

    uint8_t rows[HEIGHT][PITCH];

    /* Copies the tile to shared memory, except for the columns left and right of the picture. */
    __device__ __forceinline__ void stage(const VxPlane &plane, int left, int top)
    {
        const int x = threadIdx.x % CHUNKS * CHUNK, first = threadIdx.x / CHUNKS;
        const Reader<BYTES, CHUNK> reader(plane, left - BORDER + x, VX_MIRROR_PLAIN);
        Chunk chunks[LOADS];

        if (first >= ROWS_AT_ONCE || reader.x < 0 || reader.x >= plane.width)
            return;
        if (!reader.direct) {
#pragma unroll 2
            for (int y = first; y < HEIGHT; y += ROWS_AT_ONCE)
                *(Chunk *)&rows[y][x * BYTES] = reader.gather(top - BORDER + y);
            return;
        }
        /* All loads start before the first is waited for. */
        if (top >= BORDER && top - BORDER + LOADS * ROWS_AT_ONCE <= plane.height) {
            Cursor<BYTES, CHUNK, true> cursor(reader, top - BORDER + first, ROWS_AT_ONCE);

#pragma unroll
            for (int i = 0; i < LOADS; i++)
                chunks[i] = cursor.next();
        } else {
#pragma unroll
            for (int i = 0; i < LOADS; i++)
                chunks[i] = reader.read_direct(top - BORDER + first + i * ROWS_AT_ONCE);
        }
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            if (first + i * ROWS_AT_ONCE < HEIGHT)
                *(Chunk *)&rows[first + i * ROWS_AT_ONCE][x * BYTES] = chunks[i];
    }

    /* Mirrors the picture's edge, which is at `column` of the tile, in `direction` 1 or -1. */
    __device__ __forceinline__ void mirror(int column, int direction)
    {
        using Sample = std::conditional_t<BYTES == 1, uint8_t, uint16_t>;
        const int distance = direction * (1 + (int)threadIdx.x % BORDER);

        if (column + distance >= WIDTH)
            return;
        for (int y = threadIdx.x / BORDER; y < HEIGHT; y += VIF_THREADS / BORDER)
            ((Sample *)rows[y])[column + distance] = ((Sample *)rows[y])[column - distance];
    }
};

/* This function ends with a barrier. */
template <int BYTES>
__device__ __forceinline__ void stage_tiles(Tile<BYTES> (&tiles)[2], const VxPlane &ref,
                                            const VxPlane &dis, int left, int top)
{
    const int last = ref.width - 1 - left + Tile<BYTES>::BORDER;

    tiles[0].stage(ref, left, top);
    tiles[1].stage(dis, left, top);
    __syncthreads();
    if (left && last + 1 >= Tile<BYTES>::WIDTH)
        return;

    /* A level may be narrower than the border, but never than its own window's radius. */
    for (Tile<BYTES> &tile : tiles)
        tile.mirror(last, 1);
    __syncthreads();
    for (Tile<BYTES> &tile : tiles)
        if (!left)
            tile.mirror(Tile<BYTES>::BORDER, -1);
    __syncthreads();
}

#endif /* VMAFX_KERNELS_VIF_TILE_CUH */
