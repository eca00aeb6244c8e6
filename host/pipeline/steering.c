/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/steering.h"

#include "host/pipeline/warn.h"
#include "host/util/message.h"

/* The search looks past a black or still opening for so long. */
#define SEARCH_SECONDS 10
#define SEARCH_FRAMES  (SEARCH_SECONDS * 240) /* for timestamps that stand still */

/* A reading is settled once it has held for so many frames, or at the latest after so long. */
#define STEADY_FRAMES   (3 * VX_TRACKER_BLOCK)
#define STEADY_IN_ORDER 250 /* ffmpeg's -r keeps every frame for a while */
#define READING_SECONDS 30

/* How long after its reference an encode may start on a shared clock, in nanoseconds. */
#define MAX_CLOCK_LEAD (10 * INT64_C(1000000000))

#define PREFETCH 8 /* frames, so that a GPU has taken their prints when they are needed */

static bool is_aligning(const VxRendition *rendition)
{
    return rendition->shared->options.align == VX_ALIGN_AUTO;
}

static bool is_offset_sought(const VxRendition *rendition)
{
    return rendition->shared->options.offset.frames == VX_OFFSET_AUTO;
}

/* A part with a list of timestamps is told what a trial has found, and shown pairs are given. */
static bool is_replayed(const VxRendition *rendition)
{
    const VxTaskFile *task = &rendition->shared->part.task;

    return task->inputs[rendition->index].span.nb_timestamps || task->head.shows_pairs;
}

int vx_steering_init(VxRendition *rendition)
{
    const VxShared *shared = rendition->shared;
    const int offset = vx_rendition_given_offset(rendition);
    const int margin = vx_rendition_reach(rendition) / 2;
    VxAlignment *alignment = &rendition->stats.alignment;

    if (is_replayed(rendition))
        return (int)shared->part.task.inputs[rendition->index].span.offset;
    alignment->nb_courses = 0;
    alignment->uses_leeway = false;
    alignment->is_time_known = alignment->is_time_unsure = alignment->is_unmatched = false;
    if (!is_aligning(rendition) && !is_offset_sought(rendition)) {
        rendition->steering.phase =
            shared->segment ? VX_STEERING_WATCHES : VX_STEERING_BEFORE_PAIRS;
        return offset;
    }
    rendition->steering.phase = VX_STEERING_BEFORE_SEARCH;
    return offset < 0 ? vx_min(offset + margin, 0) : vx_max(offset - margin, 0);
}

static void change_phase(VxSteering *steering, VxSteeringPhase phase)
{
    vx_steering_free(steering);
    steering->phase = phase;
}

static void stop(VxRendition *rendition)
{
    change_phase(&rendition->steering, VX_STEERING_WATCHES);
    rendition->stats.alignment.is_time_known = true;
}

static const VxFrame *first_of(const VxFrameQueue *queue)
{
    return vx_frame_queue_get(queue, queue->nb_taken);
}

static bool has_scarce_frames(const VxRendition *rendition)
{
    return first_of(&rendition->distorted_queue)->is_scarce ||
           first_of(&rendition->reference_queue)->is_scarce;
}

typedef enum Outlook { OUTLOOK_PLAIN, OUTLOOK_UNKNOWN, OUTLOOK_LEEWAY } Outlook;

/* What the next pair will be like. That needs only frames which pairing would ask for anyway. */
static Outlook look_ahead(const VxRendition *rendition)
{
    VxPairing ahead = rendition->pairing;

    /* The frames before a part have no pictures. */
    if (!ahead.reference_used || !first_of(&rendition->reference_queue) ||
        !first_of(&rendition->distorted_queue) || has_scarce_frames(rendition) ||
        vx_reading_moves_on(ahead.course.reading))
        return OUTLOOK_PLAIN;
    vx_frame_queue_feed(&rendition->distorted_queue, &ahead, &ahead.distorted);
    if (ahead.nb_references < 2 &&
        !vx_frame_queue_feed(&rendition->reference_queue, &ahead, &ahead.reference))
        return OUTLOOK_UNKNOWN;
    return ahead.has_leeway ? OUTLOOK_LEEWAY : OUTLOOK_PLAIN;
}

bool vx_steering_is_ready(const VxRendition *rendition)
{
    const VxSteering *steering = &rendition->steering;

    if (steering->phase == VX_STEERING_STEERS)
        return steering->tracker.steps.count;
    return steering->phase == VX_STEERING_WATCHES && look_ahead(rendition) == OUTLOOK_PLAIN;
}

static int start_tracking(VxRendition *rendition, VxSteeringPhase phase, VxTrackerOptions options)
{
    VxSteering *steering = &rendition->steering;

    options.lists_steps = phase == VX_STEERING_STEERS;
    steering->phase = phase;
    vx_tracker_init(&steering->tracker, &options, &steering->review);
    return vx_scout_init(&steering->scout, rendition);
}

/* Says whether the timestamps allow more than one reading. */
static void find_readings(const VxRendition *rendition, VxTrackerOptions *options)
{
    const VxPairing *pairing = &rendition->pairing;
    const int64_t shift =
        vx_pairing_clock_shift(pairing, first_of(&rendition->distorted_queue)->time,
                               first_of(&rendition->reference_queue)->time);

    options->clock_shift = shift > MAX_CLOCK_LEAD ? 0 : shift;
    options->reads = options->clock_shift || vx_pairing_may_be_converted(pairing);
}

static int start_search(VxRendition *rendition)
{
    const int skipped = vx_rendition_given_offset(rendition) - rendition->pairing.offset;
    VxTrackerOptions options = vx_rendition_tracking(rendition);

    if (has_scarce_frames(rendition)) {
        vx_message(&rendition->logger, VMAFX_ERROR,
                   "%s must hold several seconds of frames, but with -hwaccel_flags +unsafe_output "
                   "the decoder has only a few; remove that flag%s",
                   is_aligning(rendition) ? "align=auto" : "offset=auto",
                   is_aligning(rendition) ? "" : ", or give the offset as a number");
        return -EINVAL;
    }
    options.shift = skipped * options.reference_period;
    if (!skipped)
        find_readings(rendition, &options);
    options.follows = true;
    return start_tracking(rendition, VX_STEERING_SEARCHES, options);
}

static int start_steering(VxRendition *rendition)
{
    VxTrackerOptions options = vx_rendition_tracking(rendition);

    find_readings(rendition, &options);
    options.follows = (is_aligning(rendition) && !rendition->survey.explains_times) ||
                      rendition->steering.seeks_offset;
    if (!options.follows && (!options.reads || has_scarce_frames(rendition))) {
        stop(rendition);
        return 0;
    }
    rendition->content.is_off = options.follows && is_aligning(rendition);
    return start_tracking(rendition, VX_STEERING_STEERS, options);
}

static int watch(VxRendition *rendition)
{
    VxTrackerOptions options = vx_rendition_tracking(rendition);

    if (look_ahead(rendition) == OUTLOOK_UNKNOWN) {
        rendition->state = VX_WANTS_REFERENCE;
        return 0;
    }
    options.shift = rendition->pairing.course.shift;
    options.reading = rendition->pairing.course.reading;
    options.is_past_opening = options.is_under_way = true;
    return start_tracking(rendition, VX_STEERING_STEERS, options);
}

static bool has_searched_enough(const VxReview *review)
{
    return review->last.is_confirmed || review->last.time - review->first_time > SEARCH_SECONDS ||
           review->nb_steps > SEARCH_FRAMES;
}

/* The frames that the margin has left out cannot come back. */
static int find_offset(const VxRendition *rendition)
{
    const int start = rendition->pairing.offset, found = rendition->steering.review.last.offset;

    if (rendition->steering.review.last.is_lag && is_aligning(rendition))
        return start;
    if (start < 0)
        return start + vx_min(found, 0);
    return start ? vx_max(found, start) : found;
}

static int end_search(VxRendition *rendition, bool is_cut_short)
{
    const VxReview *review = &rendition->steering.review;
    const bool is_found = review->last.is_confirmed;
    const int offset = is_found ? find_offset(rendition) : vx_rendition_given_offset(rendition);
    VxSteering *steering = &rendition->steering;

    rendition->stats.alignment.is_unmatched =
        !is_found && (review->unmatched.nb_frames > vx_rendition_reach(rendition) ||
                      2 * review->nb_unmatched > review->nb_steps);
    steering->seeks_offset = is_cut_short && !is_found && !is_aligning(rendition);
    if (offset != rendition->pairing.offset)
        vx_survey_reopen(rendition);
    vx_pairing_set_offset(&rendition->pairing, offset);
    change_phase(steering, VX_STEERING_BEFORE_PAIRS);
    if (!is_offset_sought(rendition) || steering->seeks_offset || !review->nb_steps)
        return 0;
    return vx_tell_search_result(rendition, offset);
}

static int review_search(VxRendition *rendition)
{
    const VxReview *review = &rendition->steering.review;

    if (has_searched_enough(review) || review->unmatched.nb_frames > vx_rendition_reach(rendition))
        return end_search(rendition, false);
    return 0;
}

/* With no room for the frame that it needs, the tracker must decide on those that it has. */
static int do_without(VxRendition *rendition, VxRenditionState wants)
{
    const int count = vx_tracker_decide(&rendition->steering.tracker, true);

    if (count < 0)
        return vx_log_out_of_memory(&rendition->logger);
    if (rendition->steering.phase == VX_STEERING_SEARCHES)
        return count ? review_search(rendition) : end_search(rendition, true);
    if (!count)
        rendition->state = wants;
    return 0;
}

static int feed_tracker(VxRendition *rendition)
{
    VxSteering *steering = &rendition->steering;
    const VxRenditionState wants = steering->tracker.need == VX_TRACKER_NEEDS_DISTORTED
                                       ? VX_WANTS_DISTORTED
                                       : VX_WANTS_REFERENCE;
    const bool is_crowded = vx_rendition_is_crowded(rendition);
    const int nb_spare = steering->phase == VX_STEERING_STEERS && !is_crowded ? PREFETCH : 0;
    const int ret = vx_scout_feed(&steering->scout, &steering->tracker, nb_spare);

    if (ret != -EAGAIN)
        return ret;
    if (is_crowded)
        return do_without(rendition, wants);
    rendition->state = wants;
    return 0;
}

static int track(VxRendition *rendition)
{
    VxTracker *tracker = &rendition->steering.tracker;
    const bool is_searching = rendition->steering.phase == VX_STEERING_SEARCHES;
    const int count = vx_tracker_decide(tracker, false);

    if (count < 0)
        return vx_log_out_of_memory(&rendition->logger);
    if (count)
        return is_searching ? review_search(rendition) : 0;
    if (tracker->need == VX_TRACKER_IS_DONE) /* only a search sees the end before pairing does */
        return end_search(rendition, false);
    return feed_tracker(rendition);
}

int vx_steering_advance(VxRendition *rendition)
{
    const VxSteeringPhase phase = rendition->steering.phase;

    if (phase == VX_STEERING_SEARCHES || phase == VX_STEERING_STEERS)
        return track(rendition);
    if (phase == VX_STEERING_WATCHES)
        return watch(rendition);
    if (!first_of(&rendition->reference_queue) && !rendition->reference_queue.ended)
        rendition->state = VX_WANTS_REFERENCE;
    else if (!first_of(&rendition->reference_queue))
        stop(rendition);
    else if (phase == VX_STEERING_BEFORE_PAIRS)
        return start_steering(rendition);
    else
        return start_search(rendition);
    return 0;
}

static void change_course(VxRendition *rendition, const VxCourse *course)
{
    VxAlignment *alignment = &rendition->stats.alignment;

    if (alignment->nb_courses < VX_MAX_COURSES)
        alignment->courses[alignment->nb_courses] = *course;
    alignment->nb_courses += alignment->nb_courses <= VX_MAX_COURSES;
    vx_pairing_steer(&rendition->pairing, course);
    rendition->steering.nb_steady = 0;
}

static bool is_settled(const VxRendition *rendition)
{
    const VxReview *review = &rendition->steering.review;
    const bool is_in_order = review->last.course.reading == VX_READ_INDEX;

    if (review->last.time - review->first_time > READING_SECONDS ||
        rendition->stats.alignment.is_unmatched)
        return true;
    return review->last.is_confirmed && !vx_pairing_may_drift(&rendition->pairing) &&
           rendition->steering.nb_steady >= (is_in_order ? STEADY_IN_ORDER : STEADY_FRAMES);
}

static void settle(VxRendition *rendition)
{
    VxTrackerOptions *options = &rendition->steering.tracker.options;
    VxAlignment *alignment = &rendition->stats.alignment;
    const VxPathStep *last = &rendition->steering.review.last;

    /* The usual course is listed too where it had a rival, so that the log names the choice. */
    if (options->clock_shift && !alignment->nb_courses && last->is_confirmed)
        change_course(rendition, &(VxCourse){ .first_frame = last->frame });
    alignment->is_time_known = true;
    alignment->is_time_unsure = !last->is_confirmed;
    options->reads = false;
}

static int end_late_search(VxRendition *rendition)
{
    rendition->steering.seeks_offset = rendition->steering.tracker.options.follows = false;
    return vx_tell_search_result(rendition, rendition->steering.review.last.offset);
}

int vx_steering_guide(VxRendition *rendition)
{
    VxSteering *steering = &rendition->steering;
    VxTrackerOptions *options = &steering->tracker.options;
    const VxPathStep *step;
    int ret = 0;

    if (steering->phase != VX_STEERING_STEERS || !steering->tracker.steps.count)
        return 0;
    if (steering->tracker.uses_leeway && is_replayed(rendition)) {
        vx_message(&rendition->logger, VMAFX_ERROR,
                   "the reference has a variable frame rate, and only the content shows which of "
                   "its frames the encode has kept");
        return VX_CANNOT_CUT;
    }
    rendition->stats.alignment.uses_leeway |= steering->tracker.uses_leeway;
    step = vx_fifo_pop(&steering->tracker.steps);
    steering->nb_steady++;
    if (step->course.first_frame == step->frame)
        change_course(rendition, &step->course);
    if (step->is_picked)
        vx_pairing_pick(&rendition->pairing, step->reference_frame);
    if (steering->tracker.steps.count || options->is_under_way)
        return 0;

    if (steering->seeks_offset && has_searched_enough(&rendition->steering.review))
        ret = end_late_search(rendition);
    options->follows &= !rendition->survey.explains_times;
    if (!rendition->stats.alignment.is_time_known && !steering->seeks_offset &&
        is_settled(rendition))
        settle(rendition);
    if (rendition->stats.alignment.is_time_known && !options->follows &&
        !steering->tracker.uses_leeway)
        stop(rendition);
    return ret;
}

/* After a forced decision, pairing may need reference frames that the tracker has not asked for. */
int vx_steering_keep_up(VxRendition *rendition)
{
    if (rendition->steering.phase != VX_STEERING_STEERS || rendition->pairing.distorted.ended)
        return 0;
    return vx_scout_see_reference(&rendition->steering.scout,
                                  rendition->pairing.reference.nb_frames);
}

int vx_steering_conclude(VxRendition *rendition)
{
    if (rendition->steering.phase != VX_STEERING_STEERS ||
        rendition->steering.tracker.options.is_under_way)
        return 0;
    if (!rendition->stats.alignment.is_time_known)
        settle(rendition);
    return rendition->steering.seeks_offset ? end_late_search(rendition) : 0;
}

void vx_steering_free(VxSteering *steering)
{
    vx_scout_free(&steering->scout);
    vx_tracker_free(&steering->tracker);
}
