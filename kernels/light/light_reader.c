/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/light/light_reader.h"

#include <string.h>

LightReader vx_light_reader_take(VxArena *arena, const VxSetup *setup, const LightSource *source)
{
    LightReader reader = {
        .source = source,
        .fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row),
        .mix = VX_SELECT(setup->cpu_flags, vx_light_mix),
        .widen = VX_SELECT(setup->cpu_flags, vx_light_widen),
        .convert = VX_SELECT(setup->cpu_flags, vx_light_convert),
        .row.width = setup->width,
    };

    reader.row.luma = vx_row_take(arena, setup->width, sizeof(uint16_t));
    reader.narrow = vx_row_take(arena, source->chroma_width, sizeof(int32_t));
    for (int i = 0; i < 2; i++) {
        reader.row.chroma[i] = vx_row_take(arena, setup->width, sizeof(int32_t));
        reader.chroma[i] = vx_ring_take(arena, source->chroma_width, source->chroma_height,
                                        sizeof(uint16_t), LIGHT_TAPS, VX_MIRROR_PLAIN);
    }
    return reader;
}

/* The chroma rows that make up one row of the picture. */
typedef struct Mixture {
    int rows[LIGHT_TAPS], taps[LIGHT_TAPS];
} Mixture;

/* Where no horizontal filter follows, these taps bring its gain as well. */
static Mixture find_mixture(const LightSource *source, int y)
{
    const int gain = source->log2_chroma_w ? 1 : LIGHT_ROW_GAIN;
    Mixture mixture = { { y, y, y, y }, { gain * LIGHT_COLUMN_GAIN } };

    for (int k = 0; source->log2_chroma_h && k < LIGHT_TAPS; k++) {
        mixture.rows[k] = vx_clamp(light_first_chroma_row(y) + k, 0, source->chroma_height - 1);
        mixture.taps[k] = gain * light_column_tap(y, k);
    }
    return mixture;
}

static void fetch_chroma(LightReader *reader, const VxPlane *planes, int first, int last)
{
    for (int y = vx_max(first, reader->next_chroma_row); y <= last; y++) {
        for (int i = 0; i < 2; i++) {
            VxPlane whole = planes[1 + i];

            whole.width = reader->source->chroma_width;
            reader->fetch_row(vx_ring_row(&reader->chroma[i], y), &whole, y);
        }
    }
    reader->next_chroma_row = last + 1;
}

static void upsample(const LightReader *reader, int plane, const Mixture *mixture)
{
    const int width = reader->source->chroma_width;
    int32_t *wide = reader->row.chroma[plane], *narrow = reader->narrow;
    const uint16_t *rows[LIGHT_TAPS];

    for (int k = 0; k < LIGHT_TAPS; k++)
        rows[k] = vx_ring_row(&reader->chroma[plane], mixture->rows[k]);
    if (!reader->source->log2_chroma_w) {
        reader->mix(wide, rows, mixture->taps, width);
        return;
    }
    reader->mix(narrow, rows, mixture->taps, width);
    /* A plane whose size was rounded down needs one more column than the taps' reach. */
    narrow[-1] = narrow[0];
    narrow[width] = narrow[width + 1] = narrow[width + 2] = narrow[width - 1];
    reader->widen(wide, narrow, vx_ceil_div(reader->row.width, 2));
}

void vx_light_read_row(LightReader *reader, float *const *rgb, const VxPlane *planes, int y)
{
    const Mixture mixture = find_mixture(reader->source, y);
    const bool is_grey = reader->source->components == VX_GREY;

    reader->fetch_row(reader->row.luma, &planes[0], y);
    if (!is_grey)
        fetch_chroma(reader, planes, mixture.rows[0], mixture.rows[LIGHT_TAPS - 1]);
    for (int i = 0; i < 2; i++) {
        if (is_grey)
            memset(reader->row.chroma[i], 0, reader->row.width * sizeof(int32_t));
        else
            upsample(reader, i, &mixture);
    }
    reader->convert(rgb, &reader->row, reader->source);
}
