/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/evidence.h"

#include <stdlib.h>

#include "host/align/fields.h"

/* Less alike than this, pictures may be different frames, which would look like lost contrast. */
#define SAME_FRAME 0.97

/* An encode with so many more pixels than the reference may be the true reference. */
#define ENLARGED 1.2

#define GEOMETRY_QUESTIONS (VX_MISFIT_CROP | VX_MISFIT_ROTATION)
#define COLOUR_QUESTIONS   (VX_MISFIT_RANGE | VX_MISFIT_MATRIX)

bool vx_evidence_add_depth(VxEvidence *evidence, const VxSamples *distorted,
                           const VxSamples *reference)
{
    if (vx_samples_exceed_depth(distorted->planes))
        evidence->depth_misfits |= VX_MISFIT_DISTORTED_DEPTH;
    if (vx_samples_exceed_depth(reference->planes))
        evidence->depth_misfits |= VX_MISFIT_REFERENCE_DEPTH;
    return !evidence->depth_misfits;
}

static int rect_distance(VxRect a, VxRect b)
{
    return vx_max(vx_max(abs(a.x - b.x), abs(a.width - b.width)),
                  vx_max(abs(a.y - b.y), abs(a.height - b.height)));
}

/* In pixels. */
static int distance(const VxGeometry *a, const VxGeometry *b)
{
    if (a->orientation != b->orientation)
        return INT32_MAX;
    return vx_max(rect_distance(a->distorted, b->distorted),
                  rect_distance(a->reference, b->reference));
}

static bool is_better(const VxGeometry *a, const VxGeometry *b)
{
    return a->is_rough == b->is_rough ? a->residual < b->residual : b->is_rough;
}

static void add_geometry(VxEvidence *evidence, const VxGeometry *geometry)
{
    bool is_sure = geometry->verdict == VX_GEOMETRY_FITS;

    for (int i = 0; i < evidence->nb_sightings; i++) {
        const VxGeometry *other = &evidence->sightings[i];

        is_sure |= !distance(geometry, other) && !(geometry->is_rough && other->is_rough);
    }
    if (is_sure || !evidence->nb_sightings || is_better(geometry, &evidence->geometry))
        evidence->geometry = *geometry;
    evidence->is_geometry_sure = is_sure;
    evidence->geometry.is_rough &= !is_sure;
    if (!is_sure && evidence->nb_sightings < VX_MAX_SIGHTINGS)
        evidence->sightings[evidence->nb_sightings++] = *geometry;
}

/* Sightings that differ by a few pixels are one crop, measured through heavy compression. */
static bool do_sightings_agree(const VxEvidence *evidence)
{
    int count = 0;

    for (int i = 0; i < evidence->nb_sightings; i++)
        count += distance(&evidence->geometry, &evidence->sightings[i]) <= 4;
    return 2 * count > evidence->nb_sightings;
}

/* Returns the misfit of the transfers, if there is one that hides those of range and matrix. */
static int judge_transfer(const VxEvidence *evidence, const VxColourVerdict *verdict)
{
    const VxClues *clues = &evidence->clues;
    const bool is_same = verdict->is_close && verdict->from.range == verdict->to.range &&
                         verdict->from.matrix == verdict->to.matrix;

    if (clues->is_one_hdr && clues->are_both_transfers_tagged)
        return is_same ? VX_MISFIT_TRANSFER_TAG : VX_MISFIT_TRANSFER;
    if (verdict->is_close)
        return 0;
    if (clues->is_one_hdr)
        return VX_MISFIT_TRANSFER;
    if (vx_colour_source_looks_like_pq(&evidence->colours))
        return clues->is_encode_source ? VX_MISFIT_DISTORTED_PQ : VX_MISFIT_REFERENCE_PQ;
    if (vx_colour_result_looks_like_pq(&evidence->colours))
        return clues->is_encode_source ? VX_MISFIT_REFERENCE_PQ : VX_MISFIT_DISTORTED_PQ;
    return 0;
}

/* Where the samples are not clear, range tags that differ are believed unless they fit worse. */
static VxFit judge_conversion(const VxClues *clues, const VxColourVerdict *verdict, int *unknowns)
{
    const bool follows_tags =
        clues->do_range_tags_differ && (verdict->from.range == VMAFX_RANGE_FULL) ==
                                           (clues->colour.source.range == VMAFX_RANGE_FULL);
    VxFit fit = { .from = verdict->from, .to = verdict->to };

    *unknowns = (verdict->is_range_sure ? 0 : VX_MISFIT_RANGE) |
                (verdict->is_matrix_sure ? 0 : VX_MISFIT_MATRIX);
    if (!verdict->is_range_sure && !follows_tags)
        fit.to.range = fit.from.range;
    if (!verdict->is_close || !(verdict->is_matrix_sure || clues->is_matrix_free))
        fit.to.matrix = fit.from.matrix;
    fit.is_clipped = verdict->is_clipped && fit.from.matrix != fit.to.matrix;
    if (!vx_fit_misfits(&fit))
        fit = (VxFit){ 0 };
    if (clues->do_range_tags_differ && fit.from.range == fit.to.range)
        fit.other_misfits = VX_MISFIT_RANGE_TAG;
    return fit;
}

static VxFit judge_colour(const VxEvidence *evidence, int *unknowns)
{
    const VxClues *clues = &evidence->clues;
    const bool is_blank = !evidence->nb_colour_pairs;
    VxColourVerdict verdict = { 0 };
    VxFit fit = { 0 };

    *unknowns = clues->has_no_colour_space ? 0 : COLOUR_QUESTIONS;
    if (!is_blank || evidence->nb_blank_pairs)
        verdict = vx_colour_judge(is_blank ? &evidence->blank_colours : &evidence->colours,
                                  &clues->colour);
    if (is_blank && clues->is_one_hdr && clues->are_both_transfers_tagged)
        fit.other_misfits = VX_MISFIT_TRANSFER;
    else if (!is_blank)
        fit.other_misfits = judge_transfer(evidence, &verdict);

    if (fit.other_misfits)
        *unknowns = 0;
    else if (!clues->has_no_colour_space && (!is_blank || verdict.is_close))
        fit = judge_conversion(clues, &verdict, unknowns);
    return fit;
}

static bool is_colour_settled(const VxEvidence *evidence)
{
    int unknowns;
    const VxFit fit = judge_colour(evidence, &unknowns);

    if (evidence->clues.has_no_colour_space)
        return true;
    return !unknowns && evidence->nb_colour_pairs >= (vx_fit_misfits(&fit) ? 2 : 1);
}

static void add_colours(VxColourSums *sums, const VxClues *clues, const VxColourCells *distorted,
                        const VxColourCells *reference)
{
    if (clues->is_encode_source)
        vx_colour_add(sums, distorted, reference);
    else
        vx_colour_add(sums, reference, distorted);
}

static void add_fields(VxEvidence *evidence, VxFields fields, const VxColourCells *reference)
{
    evidence->nb_fields_kept += fields == VX_FIELDS_KEPT;
    evidence->nb_deinterlaced += fields == VX_FIELDS_DEINTERLACED;
    evidence->nb_moving += vx_colour_has_moved(&evidence->last_reference, reference);
    evidence->last_reference = *reference;
}

static void add_detail(VxEvidence *evidence, const VxPlane *distorted, const VxPlane *reference)
{
    if ((double)distorted->width * distorted->height <
            ENLARGED * reference->width * reference->height ||
        distorted->width < reference->width || distorted->height < reference->height)
        return;
    evidence->nb_enlarged++;
    evidence->nb_sharper += vx_samples_have_more_detail(distorted, reference);
}

static void compare(VxEvidence *evidence, VxSamples distorted, VxSamples reference, bool is_placed)
{
    const bool wants_colour = !is_colour_settled(evidence);
    VxColourCells dis, ref;

    vx_colour_measure(&dis, distorted.planes, wants_colour ? distorted.nb_planes : 1);
    vx_colour_measure(&ref, reference.planes, wants_colour ? reference.nb_planes : 1);
    if (vx_samples_are_flat(distorted.planes) && vx_samples_are_flat(reference.planes)) {
        if (wants_colour) {
            add_colours(&evidence->blank_colours, &evidence->clues, &dis, &ref);
            evidence->nb_blank_pairs++;
        }
        return;
    }
    if (!is_placed && vx_colour_likeness(&dis, &ref) < SAME_FRAME)
        return;
    if (wants_colour) {
        add_colours(&evidence->colours, &evidence->clues, &dis, &ref);
        evidence->nb_colour_pairs++;
    }
    add_fields(evidence, vx_fields_compare(distorted.planes, reference.planes), &ref);
    if (evidence->nb_enlarged < 2)
        add_detail(evidence, distorted.planes, reference.planes);
}

void vx_evidence_add(VxEvidence *evidence, const VxSamples *distorted, const VxSamples *reference,
                     const VxGeometry *geometry)
{
    const bool is_placed = vx_evidence_is_placed(geometry);

    if (is_placed)
        add_geometry(evidence, geometry);
    else if (geometry->verdict == VX_GEOMETRY_UNKNOWN)
        geometry = &evidence->geometry;
    if (geometry->verdict != VX_GEOMETRY_MISFIT && !geometry->orientation)
        compare(evidence, vx_samples_crop(distorted, geometry->distorted),
                vx_samples_crop(reference, geometry->reference), is_placed);
}

/* Telecine leaves three frames of five without combs, so one frame without proves little. */
static bool are_fields_settled(const VxEvidence *evidence)
{
    if (evidence->nb_deinterlaced)
        return evidence->nb_deinterlaced >= 2;
    return evidence->nb_moving >= (evidence->clues.suggests_fields ? 6 : 3);
}

int vx_evidence_questions(const VxEvidence *evidence)
{
    int questions = 0;

    if (evidence->depth_misfits || (evidence->is_geometry_sure && evidence->geometry.orientation))
        return 0;
    if (!evidence->is_geometry_sure)
        questions |= GEOMETRY_QUESTIONS | VX_MISFIT_ASPECT;
    if (!is_colour_settled(evidence))
        questions |= COLOUR_QUESTIONS;
    if (!are_fields_settled(evidence))
        questions |= VX_MISFIT_INTERLACE;
    if (evidence->nb_enlarged == 1)
        questions |= VX_MISFIT_SWAPPED;
    return questions;
}

static bool has_geometry(const VxEvidence *evidence)
{
    return evidence->is_geometry_sure || do_sightings_agree(evidence);
}

VxFit vx_evidence_judge(const VxEvidence *evidence, int forced)
{
    const int answered = ~vx_evidence_questions(evidence) | forced;
    VxFit fit = { 0 };
    int unknowns;

    if (evidence->depth_misfits)
        return (VxFit){ .other_misfits = evidence->depth_misfits };
    if (answered & COLOUR_QUESTIONS)
        fit = judge_colour(evidence, &unknowns);
    if (answered & GEOMETRY_QUESTIONS && has_geometry(evidence)) {
        fit.distorted = evidence->geometry.distorted;
        fit.reference = evidence->geometry.reference;
        fit.is_rough = evidence->geometry.is_rough;
        fit.orientation = evidence->geometry.orientation;
    }
    if (answered & VX_MISFIT_ASPECT && !has_geometry(evidence) && evidence->clues.do_aspects_differ)
        fit.other_misfits |= VX_MISFIT_ASPECT;
    if (answered & VX_MISFIT_INTERLACE)
        fit.is_deinterlaced = evidence->nb_deinterlaced >= (evidence->nb_fields_kept ? 2 : 1);
    if (answered & VX_MISFIT_SWAPPED && 2 * evidence->nb_sharper > evidence->nb_enlarged)
        fit.other_misfits |= VX_MISFIT_SWAPPED;
    return fit;
}

int vx_evidence_unknowns(const VxEvidence *evidence)
{
    int unknowns;
    const VxFit fit = judge_colour(evidence, &unknowns);

    if (!has_geometry(evidence))
        unknowns |= VX_MISFIT_CROP;
    return unknowns & ~vx_fit_misfits(&fit) & vx_evidence_questions(evidence);
}

int vx_fit_misfits(const VxFit *fit)
{
    int misfits = fit->other_misfits;

    if (fit->distorted.width || fit->reference.width)
        misfits |= VX_MISFIT_CROP;
    if (fit->from.range != fit->to.range)
        misfits |= VX_MISFIT_RANGE;
    if (fit->from.matrix != fit->to.matrix)
        misfits |= VX_MISFIT_MATRIX;
    if (fit->orientation)
        misfits |= VX_MISFIT_ROTATION;
    if (fit->is_deinterlaced)
        misfits |= VX_MISFIT_INTERLACE;
    return misfits;
}
