/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/deinterlacing.h"

#include "host/command/console.h"

/* In dB. Any deinterlacer blurs a little, and by that alone comes nearer to a blurred encode. */
#define LEAST_GAIN 0.2

/* In dB. Going by field gives the frames of going by frame too, and the simpler way is kept. */
#define TIE 0.01

typedef struct Contest {
    const VxTitle *title;
    int rendition;
    const VxTrial *trial;
    VxCorrection best;
    double to_beat; /* a PSNR */
} Contest;

/* An ffmpeg may lack one of the filters, and the others can still be tried. */
static int enter(Contest *contest, VxDeinterlacer deinterlacer, VxParity parity, VxError *error)
{
    VxCorrection correction = contest->best;
    double psnr;
    int ret;

    correction.deinterlacer = deinterlacer;
    correction.parity = parity;
    ret = vx_try_sample(contest->title, contest->rendition, &correction, contest->trial, &psnr,
                        error);
    if (ret == VX_INTERRUPTED)
        return ret;
    if (ret < 0) {
        vx_say("leaving out a deinterlacer that cannot be tried: %s", error->text);
    } else if (psnr > contest->to_beat) {
        contest->best = correction;
        contest->to_beat = psnr + TIE;
    }
    return 0;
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
    ret = vx_try_sample(title, rendition, correction, trial, &contest.to_beat, error);
    contest.to_beat += LEAST_GAIN;
    for (int i = 0; i < VX_COUNT(kinds); i++)
        for (int k = 0; k < VX_COUNT(parities) && ret >= 0; k++)
            ret = enter(&contest, kinds[i], parities[k], error);
    if (ret >= 0 && contest.best.deinterlacer != VX_KEEP_FIELDS)
        ret = enter(&contest, vx_deinterlacer_variant(contest.best.deinterlacer),
                    contest.best.parity, error);
    *correction = contest.best;
    return ret;
}
