/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/tags.h"

#include "kernels/common.h"

const char *const vx_tag_keys[VX_NB_TAGS] = {
    [VX_TAG_RANGE] = "range",
    [VX_TAG_MATRIX] = "matrix",
    [VX_TAG_TRANSFER] = "transfer",
    [VX_TAG_PRIMARIES] = "primaries",
    [VX_TAG_FIELD_ORDER] = "field_order",
};

static const char *const ranges[] = { [VMAFX_RANGE_LIMITED] = "tv", [VMAFX_RANGE_FULL] = "pc" };

static const char *const field_orders[] = {
    [VMAFX_FIELDS_PROGRESSIVE] = "progressive",
    [VMAFX_FIELDS_TOP_FIRST] = "tt",
    [VMAFX_FIELDS_BOTTOM_FIRST] = "bb",
};

/* These three are indexed by H.273 code point. */

static const char *const matrices[] = {
    [1] = "bt709",
    [4] = "fcc",
    [5] = "bt470bg",
    [6] = "smpte170m",
    [7] = "smpte240m",
    [8] = "ycgco",
    [9] = "bt2020nc",
    [10] = "bt2020c",
    [11] = "smpte2085",
    [12] = "chroma-derived-nc",
    [13] = "chroma-derived-c",
    [14] = "ictcp",
    [15] = "ipt-c2",
    [16] = "ycgco-re",
    [17] = "ycgco-ro",
};

static const char *const transfers[] = {
    [1] = "bt709",         [4] = "bt470m",     [5] = "bt470bg",       [6] = "smpte170m",
    [7] = "smpte240m",     [8] = "linear",     [9] = "log100",        [10] = "log316",
    [11] = "iec61966-2-4", [12] = "bt1361e",   [13] = "iec61966-2-1", [14] = "bt2020-10",
    [15] = "bt2020-12",    [16] = "smpte2084", [17] = "smpte428",     [18] = "arib-std-b67",
};

static const char *const primaries[] = {
    [1] = "bt709",     [4] = "bt470m",    [5] = "bt470bg",  [6] = "smpte170m",
    [7] = "smpte240m", [8] = "film",      [9] = "bt2020",   [10] = "smpte428",
    [11] = "smpte431", [12] = "smpte432", [22] = "ebu3213",
};

static const char *find_name(const char *const *names, int count, int value)
{
    return value >= 0 && value < count && names[value] ? names[value] : VX_UNKNOWN_TAG;
}

#define NAME(names, value) find_name(names, VX_COUNT(names), (int)(value))

const char *vx_matrix_tag(int matrix)
{
    return NAME(matrices, matrix);
}

VxTags vx_tags_of(const VmafxInput *input)
{
    const VmafxRational rate = input->frame_rate;

    return (VxTags){
        .codec = *input->codec ? input->codec : NULL,
        .frame_rate = rate.num > 0 && rate.den > 0 ? (double)rate.num / rate.den : 0,
        .names = {
            [VX_TAG_RANGE] = NAME(ranges, input->range),
            [VX_TAG_MATRIX] = input->flags & VMAFX_INPUT_RGB ? "gbr" : NAME(matrices, input->matrix),
            [VX_TAG_TRANSFER] = NAME(transfers, input->transfer),
            [VX_TAG_PRIMARIES] = NAME(primaries, input->primaries),
            [VX_TAG_FIELD_ORDER] = NAME(field_orders, input->field_order),
        },
    };
}
