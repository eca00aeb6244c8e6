/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR on the GPU. A block takes some rows of one plane, and a warp one row at a time. */

#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/psnr/psnr.h"

constexpr int CHUNK = 16; /* bytes */

template <int BYTES> using Chunk = Reader<BYTES, CHUNK / BYTES>;

/* Bytes from the start of a chunk to the plane's first sample in it. */
__device__ __forceinline__ int phase_of(const VxPlane &plane)
{
    return (uintptr_t)plane.data % CHUNK;
}

/*
 * Counts the samples at the start of each row that can be read in whole chunks. Both planes must
 * have the same layout, either planar or interleaved with one other, as NV12's chroma is. The
 * memory after a row's last sample may not exist.
 */
template <int BYTES>
__device__ __forceinline__ int count_chunked(const VxPlane &a, const VxPlane &b)
{
    const bool alike = a.bytes == BYTES && b.bytes == BYTES && a.step == b.step &&
                       phase_of(a) == phase_of(b) && (a.pitch | b.pitch) % CHUNK == 0;

    if (alike && a.step == BYTES && !phase_of(a))
        return a.width & -(CHUNK / BYTES);
    if (alike && a.step == 2 * BYTES && (!phase_of(a) || phase_of(a) == BYTES))
        return (a.width - !phase_of(a)) & -(CHUNK / BYTES / 2);
    return 0;
}

/* Returns a chunk's squared error at 16 bits. `keep` selects the plane's bits in each word. */
template <int BYTES>
__device__ __forceinline__ uint64_t chunk_error(const VxPlane &ref, const VxPlane &dis, int offset,
                                                int y, uint32_t keep)
{
    const auto read = [&](const VxPlane &plane) {
        return Chunk<BYTES>::normalise(plane,
                                       Chunk<BYTES>::load(plane_row<uint8_t>(plane, y) + offset));
    };
    const auto p = read(ref), q = read(dis);
    uint64_t sum = 0;
    uint32_t of_bytes = 0;

#pragma unroll
    for (int i = 0; i < CHUNK / 4; i++) {
        const uint32_t errors = keep & (BYTES == 1 ? __vabsdiffu4(p.word[i], q.word[i])
                                                   : __vabsdiffu2(p.word[i], q.word[i]));

        of_bytes = __dp4a(errors, errors, of_bytes);
        sum += (uint64_t)(errors >> 16) * (errors >> 16) +
               (uint64_t)(errors & 0xffff) * (errors & 0xffff);
    }
    return BYTES == 1 ? (uint64_t)of_bytes << 16 : sum;
}

template <int BYTES> __device__ __forceinline__ void measure(const PsnrKernelArgs &args)
{
    const VxPlane &ref = args.ref[blockIdx.x].frame[blockIdx.z];
    const VxPlane &dis = args.dis[blockIdx.x].frame[blockIdx.z];
    const int top = blockIdx.y * PSNR_BLOCK_ROWS, bottom = min(top + PSNR_BLOCK_ROWS, ref.height);
    const int chunked = count_chunked<BYTES>(ref, dis), phase = phase_of(ref);
    const uint32_t keep =
        ref.step == BYTES ? ~0u : (BYTES == 1 ? 0x00ff00ffu : 0xffffu) << 8 * (phase & BYTES);
    uint64_t sum = 0;

    for (int y = top + warp_index(); y < bottom; y += PSNR_THREADS / VX_WARP) {
#pragma unroll 4
        for (int offset = CHUNK * lane_index(); offset < chunked * ref.step;
             offset += CHUNK * VX_WARP)
            sum += chunk_error<BYTES>(ref, dis, offset - phase, y, keep);
        for (int x = chunked + lane_index(); x < ref.width; x += VX_WARP) {
            const int error = (int)vx_plane_sample(&ref, x, y) - (int)vx_plane_sample(&dis, x, y);

            sum += (int64_t)error * error;
        }
    }
    add_to_total(args.sums.frame[blockIdx.z] + blockIdx.x, sum);
}

KERNEL(psnr_8bit, PsnrKernelArgs, PSNR_THREADS, 4)
{
    measure<1>(args);
}

KERNEL(psnr_16bit, PsnrKernelArgs, PSNR_THREADS, 4)
{
    measure<2>(args);
}
