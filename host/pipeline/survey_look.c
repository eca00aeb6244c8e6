/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/survey_look.h"

#include <math.h>
#include <stdlib.h>

#include "host/align/fields.h"
#include "host/util/message.h"

#define NB_REFINED 3 /* of the search's best matches */

#define NB_EVEN_LOOKS  6  /* at frames that are not flat; after these, the gaps double */
#define MAX_DETAILED   11 /* such looks in all */
#define TELECINE_CYCLE 20 /* frames after which its phase recurs, before and after undoing it */

void vx_survey_plan_next_look(VxSurvey *survey, int64_t frame)
{
    int64_t gap = VX_LOOK_GAP;

    if (survey->evidence.nb_deinterlaced == 1)
        gap = TELECINE_CYCLE;
    else if (survey->nb_detailed >= NB_EVEN_LOOKS)
        gap = (VX_LOOK_GAP << (survey->nb_detailed - NB_EVEN_LOOKS + 1)) - 1;
    else if (!survey->nb_detailed && frame > 4 * VX_LOOK_GAP)
        gap = frame / 4;
    survey->nb_looks++;
    survey->wants_search = false;
    survey->last_frame = frame;
    survey->next_frame = frame + gap;
}

bool vx_survey_has_seen_enough(const VxSurvey *survey)
{
    return !vx_evidence_questions(&survey->evidence) || survey->nb_detailed >= MAX_DETAILED ||
           survey->next_frame > VX_LAST_LOOK;
}

bool vx_survey_may_be_motion(const VxRendition *rendition, const VxGeometry *geometry)
{
    const VmafxFormat *dis = &rendition->distorted->input->description.format;
    const VmafxFormat *ref = &rendition->reference->input->description.format;

    return (geometry->distorted.width || geometry->reference.width) && !geometry->orientation &&
           fabs((double)dis->height * ref->width / ref->height - dis->width) <= 2;
}

static int take_distorted(VxRendition *rendition, VxFrame *frame)
{
    VxSurvey *survey = &rendition->survey;

    return vx_snapshot_take(&survey->distorted, survey->distorted_reader, frame,
                            &rendition->logger);
}

static int take_reference(VxRendition *rendition, VxFrame *frame)
{
    VxSurvey *survey = &rendition->survey;

    return vx_snapshot_take(&survey->reference, survey->reference_reader, frame,
                            &rendition->logger);
}

static bool has_pair(const VxSurvey *survey)
{
    return survey->distorted.samples.nb_planes && survey->reference.samples.nb_planes;
}

static int release(VxSurvey *survey, int status)
{
    vx_snapshot_release(&survey->distorted);
    vx_snapshot_release(&survey->reference);
    return status;
}

/* Checks whether the two snapshots fit as they are. */
static int check(VxRendition *rendition, VxGeometry *geometry)
{
    const VxPlane *dis = rendition->survey.distorted.samples.planes;
    const VxPlane *ref = rendition->survey.reference.samples.planes;
    int verdict;

    *geometry = (VxGeometry){ .verdict = VX_GEOMETRY_UNKNOWN };
    if (vx_samples_are_flat(dis))
        return 0;
    verdict = vx_samples_are_flat(ref) ? VX_GEOMETRY_MISFIT : vx_geometry_check(dis, ref);
    if (verdict < 0)
        return vx_log_out_of_memory(&rendition->logger);

    /* In a pan, one field lies beside the mean of both, which is no shift of the picture. */
    if (verdict == VX_GEOMETRY_MISFIT && dis->width == ref->width && dis->height == ref->height &&
        vx_fields_compare(dis, ref) == VX_FIELDS_DEINTERLACED)
        verdict = VX_GEOMETRY_FITS;
    geometry->verdict = verdict;
    return 0;
}

static void add_evidence(VxSurvey *survey, const VxGeometry *geometry)
{
    vx_evidence_add(&survey->evidence, &survey->distorted.samples, &survey->reference.samples,
                    geometry);
}

static int glance(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
{
    VxSurvey *survey = &rendition->survey;
    VxGeometry geometry = { .verdict = VX_GEOMETRY_UNKNOWN };
    int ret;

    if ((ret = take_distorted(rendition, distorted)) < 0 ||
        (ret = take_reference(rendition, reference)) < 0)
        return ret;
    if (!has_pair(survey) || !vx_evidence_add_depth(&survey->evidence, &survey->distorted.samples,
                                                    &survey->reference.samples))
        return 0;
    if (!survey->evidence.is_geometry_sure && (ret = check(rendition, &geometry)) < 0)
        return ret;
    survey->nb_detailed += !vx_samples_are_flat(survey->distorted.samples.planes);
    survey->wants_search = geometry.verdict == VX_GEOMETRY_MISFIT;
    survey->has_seen_misfit |= survey->wants_search;
    add_evidence(survey, &geometry);
    return 0;
}

int vx_survey_glance(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
{
    return release(&rendition->survey, glance(rendition, distorted, reference));
}

typedef struct Search {
    VxRendition *rendition;
    VxCandidates *candidates;
    VxImage distorted;
    VxImage *thumbnails;
    const VxImage **list; /* of those */
    VxGeometry geometry;  /* of the candidates' match */
} Search;

/* The list ends before a frame that cannot be read. */
static int make_thumbnails(Search *search)
{
    const VxSamples *samples = &search->rendition->survey.reference.samples;
    VxCandidates *candidates = search->candidates;

    for (int i = 0; i < candidates->count; i++) {
        const int ret = take_reference(search->rendition, candidates->frames[i]);

        if (ret < 0)
            return ret;
        if (!samples->nb_planes)
            candidates->count = i;
        else if (vx_image_thumbnail(&search->thumbnails[i], samples->planes) < 0)
            return vx_log_out_of_memory(&search->rendition->logger);
        search->list[i] = &search->thumbnails[i];
    }
    return 0;
}

/* Most often only the time is wrong. That explanation also goes before a shift, as in a pan. */
static int try_as_it_is(Search *search)
{
    VxColourCells distorted, reference;
    double most = -INFINITY;
    int best = 0, ret;

    vx_colour_measure(&distorted, search->rendition->survey.distorted.samples.planes, 1);
    for (int i = 0; i < search->candidates->count; i++) {
        double likeness;

        vx_colour_measure(&reference, &search->thumbnails[i].levels->plane, 1);
        likeness = vx_colour_likeness(&distorted, &reference);
        if (likeness > most) {
            most = likeness;
            best = i;
        }
    }
    if ((ret = take_reference(search->rendition, search->candidates->frames[best])) < 0 ||
        (ret = check(search->rendition, &search->geometry)) < 0)
        return ret;
    if (search->geometry.verdict == VX_GEOMETRY_FITS)
        search->candidates->match = best;
    return 0;
}

/* In a pan, many frames fit equally well, each in another place. Only the timestamps can tell. */
static double cost_of(const Search *search, int candidate, const VxGeometry *geometry)
{
    return candidate == search->candidates->expected ? geometry->residual
                                                     : 1.25 * geometry->residual + 0.01;
}

/* Returns 0 or -ENOMEM. */
static int refine_on(Search *search, int candidate, const VxMatch *start, const VxPlane *luma)
{
    int *match = &search->candidates->match;
    VxImage reference;
    VxGeometry geometry;
    int ret = vx_image_wrap(&reference, luma);

    if (ret >= 0)
        ret = vx_geometry_refine(&(VxImagePair){ &search->distorted, &reference }, 1, start,
                                 &geometry);
    vx_image_free(&reference);
    if (ret >= 0 && vx_evidence_is_placed(&geometry) &&
        (*match < 0 ||
         cost_of(search, candidate, &geometry) < cost_of(search, *match, &search->geometry))) {
        *match = candidate;
        search->geometry = geometry;
    }
    return ret;
}

/* A deinterlaced encode lies on one of the two fields, and beside their mean. */
static int refine_on_fields(Search *search, int candidate, const VxMatch *start,
                            const VxPlane *luma)
{
    uint8_t *samples = malloc((size_t)luma->width * luma->height);
    int ret = samples ? 0 : -ENOMEM;

    for (int field = 0; field < 2 && ret >= 0; field++) {
        const VxPlane plane = vx_fields_extract(samples, luma, field);

        ret = refine_on(search, candidate, start, &plane);
    }
    free(samples);
    return ret;
}

/* `start` may be NULL. */
static int refine(Search *search, int candidate, const VxMatch *start)
{
    VxRendition *rendition = search->rendition;
    const VxPlane *luma = rendition->survey.reference.samples.planes;
    const int ret = take_reference(rendition, search->candidates->frames[candidate]);

    if (ret < 0)
        return ret;
    if (refine_on(search, candidate, start, luma) < 0 ||
        (vx_fields_are_combed(luma) && refine_on_fields(search, candidate, start, luma) < 0))
        return vx_log_out_of_memory(&rendition->logger);
    return 0;
}

static int try_any_geometry(Search *search)
{
    VxRendition *rendition = search->rendition;
    const VxCandidates *candidates = search->candidates;
    VxMatch matches[NB_REFINED];
    int count = vx_image_wrap(&search->distorted, rendition->survey.distorted.samples.planes);
    bool lacks_expected = candidates->expected < candidates->count;
    int ret = 0;

    if (count >= 0)
        count = vx_geometry_search(&search->distorted, search->list, candidates->count, matches,
                                   NB_REFINED);
    if (count < 0)
        return vx_log_out_of_memory(&rendition->logger);
    for (int i = 0; i < count && ret >= 0; i++) {
        ret = refine(search, matches[i].candidate, &matches[i]);
        lacks_expected &= matches[i].candidate != candidates->expected;
    }
    if (ret >= 0 && lacks_expected && candidates->match >= 0)
        ret = refine(search, candidates->expected, NULL);
    return ret;
}

/* Whether all that lies outside a region is blank. A border of two pixels may ring. */
static bool is_padded(const VxSamples *samples, VxRect region)
{
    const int width = samples->planes->width, height = samples->planes->height;
    const int right = region.x + region.width + 2, bottom = region.y + region.height + 2;
    const VxRect margins[] = {
        { 0, 0, region.x - 2, height },
        { 0, 0, width, region.y - 2 },
        { right, 0, width - right, height },
        { 0, bottom, width, height - bottom },
    };
    int count = 0;

    for (int i = 0; i < VX_COUNT(margins); i++) {
        VxSamples margin;

        if (margins[i].width <= 0 || margins[i].height <= 0)
            continue;
        margin = vx_samples_crop(samples, margins[i]);
        if (!vx_samples_are_flat(margin.planes))
            return false;
        count++;
    }
    return count;
}

/* With no other frames to try, a picture that goes on beyond the reference's may be a pan's next.
 */
static bool is_doubtful(const Search *search)
{
    const VxRendition *rendition = search->rendition;
    const VxGeometry *geometry = &search->geometry;

    return search->candidates->count == 1 && !rendition->reference_queue.ended &&
           vx_survey_may_be_motion(rendition, geometry) && geometry->distorted.width &&
           geometry->reference.width &&
           !is_padded(&rendition->survey.distorted.samples, geometry->distorted);
}

static int run_search(Search *search, VxFrame *distorted)
{
    VxRendition *rendition = search->rendition;
    VxCandidates *candidates = search->candidates;
    int ret;

    if ((ret = take_distorted(rendition, distorted)) < 0 || (ret = make_thumbnails(search)) < 0)
        return ret;
    if (!rendition->survey.distorted.samples.nb_planes || !candidates->count)
        return 0;
    if (candidates->count > 1 && (ret = try_as_it_is(search)) < 0)
        return ret;
    if (candidates->match < 0 && (ret = try_any_geometry(search)) < 0)
        return ret;
    if (candidates->match < 0 || is_doubtful(search))
        return 0;
    if ((ret = take_reference(rendition, candidates->frames[candidates->match])) >= 0)
        add_evidence(&rendition->survey, &search->geometry);
    return ret;
}

int vx_survey_search(VxRendition *rendition, VxFrame *distorted, VxCandidates *candidates)
{
    Search search = {
        .rendition = rendition,
        .candidates = candidates,
        .thumbnails = calloc(candidates->count, sizeof(VxImage)),
        .list = calloc(candidates->count, sizeof(VxImage *)),
    };
    int ret;

    candidates->match = -1;
    rendition->survey.nb_searches++;
    if (search.thumbnails && search.list)
        ret = run_search(&search, distorted);
    else
        ret = vx_log_out_of_memory(&rendition->logger);
    for (int i = 0; i < candidates->count && search.thumbnails; i++)
        vx_image_free(&search.thumbnails[i]);
    vx_image_free(&search.distorted);
    free(search.thumbnails);
    free(search.list);
    return release(&rendition->survey, ret);
}
