/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/correction.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/score/chain.h"
#include "host/results/warnings.h"

/* The parity's name goes between the two. */
static const struct {
    const char *before, *after;
} deinterlacers[VX_NB_DEINTERLACERS] = {
    [VX_YADIF_BY_FRAME] = { "yadif=mode=send_frame:parity=", "" },
    [VX_BWDIF_BY_FRAME] = { "bwdif=mode=send_frame:parity=", "" },
    [VX_YADIF_BY_FIELD] = { "yadif=mode=send_field:parity=", "" },
    [VX_BWDIF_BY_FIELD] = { "bwdif=mode=send_field:parity=", "" },
    [VX_INVERSE_TELECINE] = { "fieldmatch=order=", ",decimate" },
    [VX_INVERSE_TELECINE_WITH_YADIF] = { "fieldmatch=combmatch=full:order=",
                                         ",yadif=deint=interlaced,decimate" },
};

static const struct {
    const char *chain, *words;
} orientations[VX_NB_ORIENTATIONS] = {
    [VX_FLIP_HORIZONTALLY] = { "hflip", "flipped horizontally" },
    [VX_FLIP_VERTICALLY] = { "vflip", "flipped vertically" },
    [VX_FLIP_HORIZONTALLY | VX_FLIP_VERTICALLY] = { "hflip,vflip", "rotated by 180 degrees" },
    [VX_TRANSPOSE] = { "transpose=cclock_flip",
                       "rotated by 90 degrees counterclockwise and flipped vertically" },
    [VX_TRANSPOSE |
        VX_FLIP_HORIZONTALLY] = { "transpose=clock", "rotated by 90 degrees clockwise" },
    [VX_TRANSPOSE |
        VX_FLIP_VERTICALLY] = { "transpose=cclock", "rotated by 90 degrees counterclockwise" },
    [VX_NB_ORIENTATIONS - 1] = { "transpose=clock_flip",
                                 "rotated by 90 degrees clockwise and flipped vertically" },
};

bool vx_corrections_are_equal(const VxCorrection *a, const VxCorrection *b)
{
    return a->deinterlacer == b->deinterlacer && a->parity == b->parity &&
           a->orientation == b->orientation && a->slate.length == b->slate.length &&
           a->slate.offset == b->slate.offset;
}

static const char *deinterlacer_chain(const VxCorrection *correction, VxStrings *strings)
{
    static const char *const parities[VX_NB_PARITIES] = { "auto", "tff", "bff" };

    if (correction->deinterlacer == VX_KEEP_FIELDS)
        return NULL;
    return vx_strings_add(strings, "%s%s%s", deinterlacers[correction->deinterlacer].before,
                          parities[correction->parity],
                          deinterlacers[correction->deinterlacer].after);
}

/* The fields are rows only until the picture is rotated. */
const char *vx_correction_chain(const VxCorrection *correction, const char *chain,
                                VxStrings *strings)
{
    chain = vx_chain_join(chain, deinterlacer_chain(correction, strings), strings);
    return vx_chain_join(chain, orientations[correction->orientation].chain, strings);
}

static bool add(json_t *list, const char *code, const char *text)
{
    return !json_array_append_new(list, json_pack("{s:s, s:s}", "code", code, "text", text));
}

static const char *describe_slate(int slate, json_int_t offset, VxStrings *strings)
{
    return vx_strings_add(strings,
                          "the first %.1f s of the %s are not in the %s, and are left out with an "
                          "offset of %lld frames",
                          abs(slate) / 1000.0, slate > 0 ? "reference" : "encode",
                          slate > 0 ? "encode" : "reference", (long long)offset);
}

static const char *describe_deinterlacer(const VxCorrection *correction, VxStrings *strings)
{
    const char *kind = correction->deinterlacer >= VX_INVERSE_TELECINE ? "telecined" : "interlaced";
    const char *doubt = "; the encode does not clearly tell yadif from bwdif, so if you know which "
                        "it went through, name that with --reference-filter";

    return vx_strings_add(
        strings,
        "the reference is %s and the encode is not, so the reference is filtered with %s%s", kind,
        deinterlacer_chain(correction, strings), correction->is_in_doubt ? doubt : "");
}

static const char *describe_orientation(int orientation, VxStrings *strings)
{
    return vx_strings_add(strings, "the encode is %s, so the reference is filtered with %s",
                          orientations[orientation].words, orientations[orientation].chain);
}

/* The filter has only made a slate's length exact, so its own word on the offset would mislead. */
static bool add_those_of_the_filter(json_t *list, const json_t *own, bool has_slate)
{
    bool is_good = true;

    for (size_t i = 0; i < json_array_size(own) && is_good; i++) {
        json_t *adjustment = json_array_get(own, i);
        const char *code = json_string_value(json_object_get(adjustment, "code"));

        if (!has_slate || !code || strcmp(code, VX_CODE_OFFSET) != 0)
            is_good = !json_array_append(list, adjustment);
    }
    return is_good;
}

int vx_correction_describe(const VxCorrection *correction, json_t *head, VxError *error)
{
    const json_int_t offset = json_integer_value(json_object_get(head, "offset"));
    json_t *list = json_array();
    VxStrings strings = { 0 };
    bool is_good = true;

    if (correction->slate.length)
        is_good &=
            add(list, VX_CODE_OFFSET, describe_slate(correction->slate.length, offset, &strings));
    if (correction->deinterlacer != VX_KEEP_FIELDS)
        is_good &= add(list, VX_CODE_INTERLACE, describe_deinterlacer(correction, &strings));
    if (correction->orientation)
        is_good &=
            add(list, VX_CODE_ROTATION, describe_orientation(correction->orientation, &strings));
    is_good &= add_those_of_the_filter(list, json_object_get(head, "adjustments"),
                                       correction->slate.length);
    is_good &= !json_object_set_new(head, "adjustments", list) && !strings.failed;
    vx_strings_free(&strings);
    return is_good ? 0 : vx_fail_memory(error);
}
