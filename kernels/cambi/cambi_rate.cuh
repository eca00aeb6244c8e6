/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The strengths of a tile, on the GPU. Only the keys that meet in its windows are counted, one at a
 * time: along the rows by ballots, and then down the columns. A thread has a few rows of one
 * column.
 */

#ifndef VMAFX_KERNELS_CAMBI_RATE_CUH
#define VMAFX_KERNELS_CAMBI_RATE_CUH

#include "kernels/cambi/cambi.h"
#include "kernels/cuda/warp.cuh"

constexpr int TILE_WARPS = CAMBI_THREADS / VX_WARP, OWN_ROWS = CAMBI_TILE / TILE_WARPS;
constexpr int MAX_SPAN = CAMBI_TILE + CAMBI_MAX_WINDOW - 1;
constexpr int MAX_WORDS = (MAX_SPAN + VX_WARP - 1) / VX_WARP;
constexpr int KEY_WORDS = CAMBI_MAX_KEYS / 32 + 1;
constexpr int STEP_GROUP = 4; /* steps whose counts a thread keeps at once */

static_assert(CAMBI_TILE == VX_WARP);

struct Tile {
    uint16_t keys[MAX_SPAN][MAX_WORDS * VX_WARP];  /* with the windows around */
    uint8_t row_counts[2][MAX_SPAN][CAMBI_TILE];   /* for two keys in turn */
    uint32_t present[KEY_WORDS], rated[KEY_WORDS]; /* sets of keys: of all pixels, and the tile's */
    uint16_t needed[CAMBI_MAX_KEYS];
    int nb_needed;
};

__device__ __forceinline__ void add_key(uint32_t *set, int key, int nb_keys)
{
    const int before = from_left(key);

    if (key < nb_keys && (lane_index() == 0 || key != before))
        atomicOr(&set[key / 32], 1u << key % 32);
}

__device__ __forceinline__ bool has_key(const uint32_t *set, int key)
{
    return (unsigned)key < CAMBI_MAX_KEYS && set[key / 32] >> key % 32 & 1;
}

/* Lists the keys at either end of a step from `first` on. */
__device__ __forceinline__ void list_needed(Tile &tile, const CambiSetup &setup, int first)
{
    __syncthreads();
    if (threadIdx.x == 0)
        tile.nb_needed = 0;
    __syncthreads();
    for (int key = threadIdx.x; key < setup.nb_keys; key += CAMBI_THREADS) {
        const uint32_t *partners = has_key(tile.rated, key) ? tile.present : tile.rated;
        bool needed = false;

        for (int step = first; has_key(tile.present, key) && step < first + STEP_GROUP; step++)
            needed |= has_key(partners, key - step) || has_key(partners, key + step);
        if (needed)
            tile.needed[atomicAdd(&tile.nb_needed, 1)] = key;
    }
    __syncthreads();
}

/* The columns of a word of the span that lie in this lane's window. */
__device__ __forceinline__ uint32_t window_bits(int word, int radius)
{
    const int begin = lane_index() - word * VX_WARP, end = begin + 2 * radius + 1;

    return __funnelshift_lc(~0u, 0, max(end, 0)) & ~__funnelshift_lc(~0u, 0, max(begin, 0));
}

template <int WORDS>
__device__ __forceinline__ void count_rows(Tile &tile, int turn, int key, int radius)
{
    for (int y = warp_index(); y < CAMBI_TILE + 2 * radius; y += TILE_WARPS) {
        int count = 0;

#pragma unroll
        for (int word = 0; word < WORDS; word++)
            count += __popc(
                __ballot_sync(ALL_LANES, tile.keys[y][word * VX_WARP + lane_index()] == key) &
                window_bits(word, radius));
        tile.row_counts[turn][y][lane_index()] = count;
    }
}

struct Pixel {
    int key, own, others[STEP_GROUP];
    float strength;
};

/*
 * Counts one key in the windows of the thread's pixels, and stores the count in those whose own key
 * is that one or a step away from it.
 */
__device__ __forceinline__ void count_columns(Pixel (&pixels)[OWN_ROWS], const uint8_t *column,
                                              int key, int radius, int first)
{
    bool wanted = false;
    int count = 0;

#pragma unroll
    for (const Pixel &pixel : pixels)
        wanted |= abs(pixel.key - key) < first + STEP_GROUP;
    if (!wanted)
        return;
#pragma unroll 4
    for (int y = 0; y < 2 * radius; y++)
        count += column[y * CAMBI_TILE];
#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++) {
        const int distance = abs(pixels[i].key - key);

        count += column[(i + 2 * radius) * CAMBI_TILE];
        if (!distance)
            pixels[i].own = count;
#pragma unroll
        for (int k = 0; k < STEP_GROUP; k++)
            if (distance == first + k)
                pixels[i].others[k] = max(pixels[i].others[k], count);
        count -= column[i * CAMBI_TILE];
    }
}

__device__ __forceinline__ void rate_steps(Pixel (&pixels)[OWN_ROWS], Tile &tile,
                                           const CambiKernelArgs &args, int first)
{
    const int radius = args.geometry.radius;

    list_needed(tile, args.setup, first);
    for (int i = 0; i < tile.nb_needed; i++) {
        if (CAMBI_TILE + 2 * radius <= 2 * VX_WARP)
            count_rows<2>(tile, i % 2, tile.needed[i], radius);
        else
            count_rows<MAX_WORDS>(tile, i % 2, tile.needed[i], radius);
        __syncthreads();
        count_columns(pixels, &tile.row_counts[i % 2][OWN_ROWS * warp_index()][lane_index()],
                      tile.needed[i], radius, first);
    }
#pragma unroll
    for (Pixel &pixel : pixels) {
#pragma unroll
        for (int k = 0; k < STEP_GROUP; k++) {
            if (pixel.others[k] && args.tables->steps[pixel.key] >> (first + k - 1) & 1)
                pixel.strength = fmaxf(pixel.strength, cambi_strength(args.tables, first + k,
                                                                      pixel.own, pixel.others[k]));
            pixel.others[k] = 0;
        }
    }
}

/* Appends the strengths that are not 0. Their order changes no sum. */
__device__ __forceinline__ void append(float *list, int *length, const Pixel (&pixels)[OWN_ROWS])
{
    uint32_t lanes[OWN_ROWS];
    int total = 0, place = 0;

#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++)
        total += __popc(lanes[i] = __ballot_sync(ALL_LANES, pixels[i].strength > 0));
    if (lane_index() == 0 && total)
        place = atomicAdd(length, total);
    place = __shfl_sync(ALL_LANES, place, 0);
#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++) {
        if (pixels[i].strength > 0)
            list[place + __popc(lanes[i] & ((1u << lane_index()) - 1))] = pixels[i].strength;
        place += __popc(lanes[i]);
    }
}

__device__ __forceinline__ void rate_tile(Tile &tile, const CambiKernelArgs &args,
                                          const CambiScale &scale, int index, const uint16_t *plane,
                                          float *list, int *length)
{
    constexpr int UNRATED = 2 * CAMBI_MAX_KEYS; /* further from any key than a step */
    const int across = vx_ceil_div(scale.width, CAMBI_TILE), radius = args.geometry.radius;
    const int left = index % across * CAMBI_TILE, top = index / across * CAMBI_TILE;
    const int nb_keys = args.setup.nb_keys, span = CAMBI_TILE + 2 * radius;
    const auto key_at = [&](int x, int y) {
        const bool inside =
            (unsigned)x < (unsigned)scale.width && (unsigned)y < (unsigned)scale.height;

        return inside ? cambi_key(&args.setup, __ldg(plane + y * scale.width + x)) : nb_keys;
    };
    Pixel pixels[OWN_ROWS] = {};
    bool any = false;

#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++) {
        const int key = key_at(left + lane_index(), top + OWN_ROWS * warp_index() + i);

        pixels[i].key = args.tables->steps[key] ? key : UNRATED;
        any |= pixels[i].key != UNRATED;
    }
    if (threadIdx.x < KEY_WORDS)
        tile.present[threadIdx.x] = tile.rated[threadIdx.x] = 0;
    if (!__syncthreads_or(any))
        return;

#pragma unroll
    for (const Pixel &pixel : pixels)
        add_key(tile.rated, pixel.key, nb_keys);
    for (int y = warp_index(); y < span; y += TILE_WARPS) {
        for (int word = 0; word * VX_WARP < span; word++) {
            const int x = word * VX_WARP + lane_index();
            const int key = x < span ? key_at(left - radius + x, top - radius + y) : nb_keys;

            tile.keys[y][x] = key;
            add_key(tile.present, key, nb_keys);
        }
    }
    for (int first = 1; first <= args.setup.max_step; first += STEP_GROUP)
        rate_steps(pixels, tile, args, first);
    append(list, length, pixels);
}

#endif /* VMAFX_KERNELS_CAMBI_RATE_CUH */
