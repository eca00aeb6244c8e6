/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Gathers what sampled pairs show about the fit, and tells when they have shown enough. One pair
 * can show that the inputs fit. A misfit needs two, unless there are no more to be had.
 */

#ifndef VMAFX_HOST_ALIGN_EVIDENCE_H
#define VMAFX_HOST_ALIGN_EVIDENCE_H

#include "host/align/colour.h"
#include "host/align/geometry.h"
#include "host/align/samples.h"

#define VX_MAX_SIGHTINGS 4

/* What the inputs say of themselves. */
typedef struct VxClues {
    VxColourTags colour; /* the source is the reference, unless only the encode is RGB */
    bool is_encode_source;
    bool has_no_colour_space; /* both inputs are RGB */
    bool is_matrix_free;      /* RGB meets YUV without a tag, so any matrix is a guess */
    bool do_range_tags_differ;
    bool is_one_hdr; /* only one input is tagged PQ, or only one HLG */
    bool are_both_transfers_tagged;
    bool suggests_fields; /* by their field orders or their frame rates */
    bool suggests_crop;   /* by their sizes */
    bool do_aspects_differ;
} VxClues;

/* It starts out zeroed but for the clues. */
typedef struct VxEvidence {
    VxClues clues;
    int depth_misfits;

    VxGeometry geometry; /* the best so far */
    bool is_geometry_sure;
    VxGeometry sightings[VX_MAX_SIGHTINGS];
    int nb_sightings;

    /* Blank pairs count only if there are no others, since they need not show the same frame. */
    VxColourSums colours, blank_colours;
    int nb_colour_pairs, nb_blank_pairs;

    VxColourCells last_reference;
    int nb_moving, nb_fields_kept, nb_deinterlaced;
    int nb_enlarged, nb_sharper; /* pairs whose encode is the larger, and has more detail too */
} VxEvidence;

/* Whether a pair's geometry says where the encode lies on the reference, at least roughly. */
static inline bool vx_evidence_is_placed(const VxGeometry *geometry)
{
    return geometry->verdict == VX_GEOMETRY_FITS || geometry->verdict == VX_GEOMETRY_FOUND ||
           geometry->is_rough;
}

/* Call it first with each pair. Returns false if the samples make no sense, which settles all. */
bool vx_evidence_add_depth(VxEvidence *evidence, const VxSamples *distorted,
                           const VxSamples *reference);

/* `geometry` is this pair's own. Its verdict is VX_GEOMETRY_UNKNOWN if it was not measured. */
void vx_evidence_add(VxEvidence *evidence, const VxSamples *distorted, const VxSamples *reference,
                     const VxGeometry *geometry);

/* The VX_MISFIT_* that further pairs may yet show or rule out. */
int vx_evidence_questions(const VxEvidence *evidence);

/* The fit, as far as it is settled. The questions in `forced` get the best answer that there is. */
VxFit vx_evidence_judge(const VxEvidence *evidence, int forced);

/* Which of the correctable misfits not even a forced answer can tell. */
int vx_evidence_unknowns(const VxEvidence *evidence);

/* All that a fit names, as VX_MISFIT_*. */
int vx_fit_misfits(const VxFit *fit);

#endif /* VMAFX_HOST_ALIGN_EVIDENCE_H */
