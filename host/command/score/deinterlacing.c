/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/deinterlacing.h"

#include <math.h>

#include "host/command/console.h"

/*
 * In dB, over the simpler ways that were tried before. Any deinterlacer blurs a little, and by that
 * alone comes nearer to a blurred encode. And going by field gives the frames of going by frame
 * too.
 */
#define LEAST_GAIN 0.2

/*
 * In dB. bwdif keeps more detail than yadif, and an encoder removes it. In coarse encodes of
 * bwdif's pictures, yadif's have been seen to lead by up to this much. They also give the higher
 * score.
 */
#define LEAD_OF_YADIF 0.5

typedef struct Contest {
    const VxTitle *title;
    int rendition;
    const VxTrial *trial;
    VxCorrection best;
    double psnr; /* the highest among the best and its variant */
} Contest;

/* An ffmpeg may lack one of the filters. Its PSNR is then 0, and the others can still be tried. */
static int measure(const Contest *contest, const VxCorrection *correction, double *psnr,
                   VxError *error)
{
    const int ret =
        vx_try_sample(contest->title, contest->rendition, correction, contest->trial, psnr, error);

    if (ret >= 0 || ret == VX_INTERRUPTED)
        return ret;
    vx_say("leaving out a deinterlacer that cannot be tried: %s", error->text);
    *psnr = 0;
    return 0;
}

static int enter(Contest *contest, VxDeinterlacer deinterlacer, VxParity parity, double margin,
                 VxError *error)
{
    VxCorrection correction = contest->best;
    double psnr;
    int ret;

    correction.deinterlacer = deinterlacer;
    correction.parity = parity;
    ret = measure(contest, &correction, &psnr, error);
    if (ret >= 0 && psnr > contest->psnr + margin) {
        contest->best = correction;
        contest->best.is_in_doubt = false;
        contest->psnr = psnr;
    }
    return ret;
}

static int weigh_bwdif(Contest *contest, VxDeinterlacer bwdif, VxError *error)
{
    VxCorrection correction = contest->best;
    double psnr, lead;
    int ret;

    correction.deinterlacer = bwdif;
    if ((ret = measure(contest, &correction, &psnr, error)) < 0)
        return ret;
    lead = contest->psnr - psnr;
    if (lead < LEAD_OF_YADIF)
        contest->best = correction;
    contest->best.is_in_doubt = lead >= 0 && lead < 2 * LEAD_OF_YADIF;
    contest->psnr = fmax(contest->psnr, psnr);
    return 0;
}

static int try_variant(Contest *contest, VxError *error)
{
    switch (contest->best.deinterlacer) {
    case VX_YADIF_BY_FRAME:
        return weigh_bwdif(contest, VX_BWDIF_BY_FRAME, error);
    case VX_YADIF_BY_FIELD:
        return weigh_bwdif(contest, VX_BWDIF_BY_FIELD, error);
    case VX_INVERSE_TELECINE:
        return enter(contest, VX_INVERSE_TELECINE_WITH_YADIF, contest->best.parity, 0, error);
    default:
        return 0;
    }
}

/* The field order is tried both ways, since a wrong flag is common, and so is overriding it. */
int vx_choose_deinterlacer(const VxTitle *title, int rendition, const VxTrial *trial,
                           VxCorrection *correction, VxError *error)
{
    static const VxDeinterlacer kinds[] = { VX_YADIF_BY_FRAME, VX_INVERSE_TELECINE,
                                            VX_YADIF_BY_FIELD };
    const bool is_bottom_first = vx_title_reference(title)->stream.is_bottom_first;
    const VxParity parities[] = { VX_AS_FLAGGED, is_bottom_first ? VX_TOP_FIRST : VX_BOTTOM_FIRST };
    Contest contest = { title, rendition, trial, *correction, 0 };
    int ret;

    vx_say("%s: trying deinterlacers on the reference", title->inputs[rendition].label);
    ret = vx_try_sample(title, rendition, correction, trial, &contest.psnr, error);
    for (int i = 0; i < VX_COUNT(kinds); i++) {
        for (int k = 0; k < VX_COUNT(parities) && ret >= 0; k++)
            ret = enter(&contest, kinds[i], parities[k], LEAST_GAIN, error);
        if (ret >= 0 && contest.best.deinterlacer == kinds[i])
            ret = try_variant(&contest, error);
    }
    *correction = contest.best;
    return ret;
}
