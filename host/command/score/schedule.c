/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/schedule.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "host/command/console.h"
#include "host/command/score/cut.h"
#include "host/command/score/raw_part.h"
#include "host/util/clock.h"

#define CONNECTIONS "CUDA_DEVICE_MAX_CONNECTIONS"

/* NVDEC has failed before any part had frames from it, so the plan may still change. */
#define START_OVER (-ECANCELED)

/* Under Slurm, all parts but one are NOT_OURS. */
typedef enum State { NOT_OURS, WAITING, RUNNING, FINISHED } State;

typedef struct Worker {
    VxChild child;
    int part;          /* or -1 while it is idle */
    double not_before; /* the earliest time, by vx_clock(), to start a part */
    bool has_frames;   /* its child has shown where the frames are decoded */
} Worker;

typedef struct Schedule {
    VxTitle *title;
    VxMachine *machine;
    VxPartSet *set;
    State *states;      /* by part */
    VxInputSet *scored; /* by part: the renditions whose turn is over */
    int nb_asked;       /* parts that are ours */
    int nb_left;        /* parts that are waiting or running */

    Worker *workers;
    int nb_workers;
    VxWorkers chosen; /* how many of them may start a part, and with which decoders */
    bool is_announced;
    VxProgress progress;
} Schedule;

static bool belongs_to_plan(const VxPart *found, const VxTitle *title, int part, int rendition)
{
    const VxSpan *span = &title->parts[part].spans[rendition];

    return !strcmp(found->title, title->key) && found->number == part + 1 &&
           found->nb_parts == title->nb_parts &&
           !strcmp(found->description.label, title->inputs[rendition].label) &&
           found->begin == span->begin && (found->end == span->end || title->nb_parts == 1);
}

int vx_collect_part(const VxTitle *title, int part, VxPartSet *set, bool *is_finished,
                    VxError *error)
{
    const int before = set->count;
    VxStrings paths = { 0 };
    int ret = 0;

    *is_finished = title->is_saved;
    for (int i = 0; i < title->nb_renditions && *is_finished; i++) {
        const char *path = vx_title_part_path(title, i, part, &paths);

        ret = vx_strings_check(&paths, error);
        if (ret >= 0)
            ret = vx_part_set_add(set, path, error);
        *is_finished = ret >= 0 && belongs_to_plan(&set->parts[set->count - 1], title, part, i);
    }
    vx_strings_free(&paths);
    if (!*is_finished)
        vx_part_set_shorten(set, before);
    /* A missing or damaged part is no error: it is scored again. */
    return ret == -ENOENT || ret == -EINVAL ? 0 : ret;
}

/* Progress counts the first rendition's frames, and each turn has its share of them. */
static int64_t share_of(const Schedule *schedule, int64_t frames, VxInputSet renditions)
{
    return frames * __builtin_popcountll(renditions) / schedule->title->nb_renditions;
}

static int64_t length_of(const Schedule *schedule, int part)
{
    const VxPartPlan *plan = &schedule->title->parts[part];
    int64_t length = 0;

    for (int i = 0; i < plan->nb_stretches; i++)
        length += plan->stretches[i].spans->end - plan->stretches[i].spans->begin;
    return plan->nb_stretches ? length : plan->spans->end - plan->spans->begin;
}

static int64_t count_frames_in(const Schedule *schedule, State state)
{
    int64_t count = 0;

    for (int i = 0; i < schedule->title->nb_parts; i++)
        count += schedule->states[i] == state ? length_of(schedule, i) : 0;
    return count;
}

static void show_progress(Schedule *schedule)
{
    int64_t done = schedule->progress.done_before;

    for (int i = 0; i < schedule->title->nb_parts; i++)
        done += share_of(schedule, length_of(schedule, i), schedule->scored[i]);
    for (const Worker *worker = schedule->workers;
         worker < schedule->workers + schedule->nb_workers; worker++) {
        if (worker->part >= 0) {
            const int64_t frames = vx_child_count_frames(&worker->child);
            const int64_t length = length_of(schedule, worker->part);

            done += share_of(schedule, frames < length ? frames : length,
                             worker->child.task.renditions);
        }
    }
    vx_progress_draw(&schedule->progress, done);
}

static VxResources resources_of(const Schedule *schedule, int worker)
{
    const VxMachine *machine = schedule->machine;
    const int nb_sharing = vx_max(vx_min(schedule->chosen.count, schedule->nb_left), 1);
    const int gpu = machine->nb_gpus ? worker % machine->nb_gpus : -1;

    return (VxResources){ .gpu = gpu,
                          .nvdec_inputs = schedule->chosen.nvdec_inputs,
                          .nb_threads = (machine->nb_cores + nb_sharing - 1) / nb_sharing };
}

/* Returns -1 if no part is waiting. */
static int find_waiting_part(const Schedule *schedule)
{
    for (int i = 0; i < schedule->title->nb_parts; i++)
        if (schedule->states[i] == WAITING)
            return i;
    return -1;
}

static int start_next(Schedule *schedule, int index, VxError *error)
{
    const VxTitle *title = schedule->title;
    Worker *worker = &schedule->workers[index];
    const int part = vx_clock() < worker->not_before ? -1 : find_waiting_part(schedule);
    VxPartTask task = { .title = title, .matches = title->matches };
    const VxPartPlan *plan;

    if (part < 0)
        return 0;
    plan = &title->parts[part];
    task.renditions =
        vx_title_first_turn(title, vx_title_all_renditions(title) & ~schedule->scored[part]);
    task.spans = plan->spans;
    task.stretches = plan->stretches;
    task.nb_stretches = plan->nb_stretches;
    task.is_listed = plan->stretches || title->nb_parts > 1;
    task.is_first = plan->stretches ? plan->is_control : !part;
    task.is_last = plan->stretches ? plan->is_control : part == title->nb_parts - 1;
    task.resources = resources_of(schedule, index);
    worker->part = part;
    schedule->states[part] = RUNNING;
    return vx_child_start(&worker->child, &task, error);
}

/* With NVDEC this waits for the first decoded frames, because only they show that it works. */
static void announce(Schedule *schedule)
{
    const int nb_kept = schedule->nb_asked - schedule->nb_left;
    const char *decoder = schedule->chosen.nvdec_inputs ? "with NVDEC" : "in software";

    if (schedule->is_announced)
        return;
    schedule->is_announced = true;
    if (nb_kept)
        vx_say("keeping %d of %d parts from an earlier run", nb_kept, schedule->nb_asked);
    if (schedule->nb_left == 1)
        vx_say("scoring 1 part, decoded %s", decoder);
    else if (schedule->nb_left)
        vx_say("scoring %d parts, %d at a time, decoded %s", schedule->nb_left,
               vx_min(schedule->nb_workers, schedule->nb_left), decoder);
}

/*
 * Takes inputs away from NVDEC, and puts the worker's part back. If NVDEC has worked for some
 * part, the parts that are running go on, and no more workers than software needs take new ones.
 */
static int switch_to_software(Schedule *schedule, const Worker *worker, VxInputSet inputs)
{
    schedule->machine->software_inputs |= inputs;
    if (!schedule->is_announced)
        return START_OVER;
    schedule->chosen = vx_choose_workers(schedule->machine, schedule->title);
    schedule->chosen.count = vx_min(schedule->chosen.count, schedule->nb_workers);
    schedule->states[worker->part] = WAITING;
    return 0;
}

/*
 * Returns the child's error, unless the part is to be tried again in software. The GPU may lack the
 * memory, or ffmpeg may lack CUDA. Any other fault will show again in software.
 */
static int handle_failure(Schedule *schedule, const Worker *worker, int status, VxError *error)
{
    const VxInputSet nvdec_inputs = worker->child.task.resources.nvdec_inputs;

    if (vx_pause(0, error) < 0)
        return VX_INTERRUPTED;
    if (vx_child_was_stopped(&worker->child))
        return vx_error_context(status, error, "part %d of %d", worker->part + 1,
                                schedule->title->nb_parts);
    if (status == VX_CANNOT_CUT || !nvdec_inputs ||
        schedule->title->options->decoder == VX_DECODER_NVDEC)
        return status;
    if (schedule->chosen.nvdec_inputs)
        vx_say("switching to software decoding, because a part failed with NVDEC: %s", error->text);
    return switch_to_software(schedule, worker, nvdec_inputs);
}

/*
 * Stops a child whose ffmpeg has gone on in software for these inputs. It would do so with the few
 * threads that suit NVDEC, and its complaints about NVDEC would pass for damage.
 */
static int handle_missing_nvdec(Schedule *schedule, Worker *worker, VxInputSet inputs,
                                VxError *error)
{
    const VxTitle *title = schedule->title;
    char names[200] = "";
    VxError reason;

    vx_process_kill(&worker->child.process);
    vx_process_first_complaint(&worker->child.process, &reason);
    if (!*reason.text)
        vx_fail(&reason, "ffmpeg gives no reason, and may be built without NVDEC for the codec");
    for (int i = 0; i <= title->nb_renditions; i++)
        if (inputs >> i & 1)
            vx_list_append(names, sizeof(names), title->inputs[i].file);
    if (title->options->decoder == VX_DECODER_NVDEC)
        return vx_fail(error,
                       "NVDEC does not start for %s: %s; leave out --decoder nvdec to decode in "
                       "software",
                       names, reason.text);
    if (schedule->chosen.nvdec_inputs & inputs)
        vx_say("switching to software decoding for %s, because NVDEC does not start: %s", names,
               reason.text);
    return switch_to_software(schedule, worker, inputs);
}

static int end_part(Schedule *schedule, Worker *worker, VxError *error)
{
    VxTitle *title = schedule->title;
    bool is_finished;
    int ret = vx_child_result(&worker->child, error);

    if (ret >= 0 && title->options->decoder != VX_DECODER_NVDEC)
        ret = vx_check_grain(&worker->child, error);
    if (ret < 0)
        return handle_failure(schedule, worker, ret, error);
    if ((ret = vx_keep_raw_parts(title, worker->part, &worker->child, error)) < 0)
        return ret;
    schedule->scored[worker->part] |= worker->child.task.renditions;
    if (schedule->scored[worker->part] != vx_title_all_renditions(title)) {
        schedule->states[worker->part] = WAITING;
        return 0;
    }
    if ((ret = vx_collect_part(title, worker->part, schedule->set, &is_finished, error)) < 0)
        return ret;
    if (!is_finished)
        return vx_fail(error, "part %d was written to %s, but cannot be read back",
                       worker->part + 1, title->folder);
    schedule->states[worker->part] = FINISHED;
    schedule->nb_left--;
    return 0;
}

/* Follows the worker's child, and makes the worker idle once that is done with. */
static int poll_child(Schedule *schedule, Worker *worker, VxError *error)
{
    const bool has_ended = vx_process_has_ended(&worker->child.process);
    VxChildReply reply;
    int ret;

    if (!has_ended && worker->has_frames)
        return 0;
    if ((ret = vx_child_read_reply(&worker->child, &reply, error)) < 0)
        return ret;
    worker->has_frames = reply.has_started;
    if (reply.has_started && !reply.without_nvdec)
        announce(schedule);
    if (*reply.gpu_fault.text)
        vx_explain_unused_gpu(reply.gpu_fault.text);

    if (reply.without_nvdec)
        ret = handle_missing_nvdec(schedule, worker, reply.without_nvdec, error);
    else if (has_ended)
        ret = end_part(schedule, worker, error);
    else
        return 0;
    vx_child_close(&worker->child);
    *worker = (Worker){ .part = -1 };
    return ret;
}

static int poll_worker(Schedule *schedule, int index, VxError *error)
{
    Worker *worker = &schedule->workers[index];
    const int ret = worker->part < 0 ? 0 : poll_child(schedule, worker, error);

    if (ret < 0 || worker->part >= 0 || index >= schedule->chosen.count)
        return ret;
    return start_next(schedule, index, error);
}

static int run(Schedule *schedule, VxError *error)
{
    const int64_t done = count_frames_in(schedule, FINISHED);
    const double stagger = schedule->chosen.nvdec_inputs ? VX_STAGGER : 0;
    int ret = 0;

    schedule->progress = vx_progress_start(done + count_frames_in(schedule, WAITING), done);
    for (int i = 0; i < schedule->nb_workers; i++)
        schedule->workers[i] = (Worker){ .part = -1, .not_before = vx_clock() + i * stagger };
    while (ret >= 0 && schedule->nb_left) {
        for (int i = 0; i < schedule->nb_workers && ret >= 0; i++)
            ret = poll_worker(schedule, i, error);
        if (ret >= 0 && vx_progress_is_due(&schedule->progress))
            show_progress(schedule);
        /* Ctrl-C also makes ffmpeg fail. The interruption is then the error to report. */
        if (vx_pause(ret >= 0 && schedule->nb_left ? VX_POLL_SECONDS : 0, error) < 0)
            ret = VX_INTERRUPTED;
    }
    vx_progress_erase();
    for (int i = 0; i < schedule->nb_workers; i++)
        vx_child_close(&schedule->workers[i].child);
    return ret;
}

static int find_work(Schedule *schedule, int first, VxError *error)
{
    const VxTitle *title = schedule->title;

    schedule->chosen = vx_choose_workers(schedule->machine, title);
    schedule->chosen.count += title->parts->is_control; /* it is short, and must hold up no other */
    schedule->nb_workers = schedule->chosen.count;
    schedule->workers = calloc(schedule->nb_workers, sizeof(*schedule->workers));
    schedule->states = calloc(title->nb_parts, sizeof(*schedule->states));
    schedule->scored = calloc(title->nb_parts, sizeof(*schedule->scored));
    if (!schedule->workers || !schedule->states || !schedule->scored)
        return vx_fail_memory(error);
    for (int i = first; i < first + schedule->nb_asked; i++) {
        bool is_finished;
        const int ret = vx_collect_part(title, i, schedule->set, &is_finished, error);

        if (ret < 0)
            return ret;
        schedule->states[i] = is_finished ? FINISHED : WAITING;
        schedule->nb_left += !is_finished;
    }
    return 0;
}

static int try_parts(VxTitle *title, VxMachine *machine, int part, VxPartSet *set, VxError *error)
{
    Schedule schedule = { .title = title,
                          .machine = machine,
                          .set = set,
                          .nb_asked = part == VX_ALL_PARTS ? title->nb_parts : 1 };
    int ret = find_work(&schedule, part == VX_ALL_PARTS ? 0 : part, error);

    if (ret >= 0 && (!schedule.chosen.nvdec_inputs || !schedule.nb_left))
        announce(&schedule);
    if (ret >= 0)
        ret = run(&schedule, error);
    free(schedule.workers);
    free(schedule.scored);
    free(schedule.states);
    return ret;
}

int vx_run_parts(VxTitle *title, VxMachine *machine, int part, VxPartSet *set, VxError *error)
{
    const int nb_earlier = set->count;
    int ret;

    /* The children start sooner with one connection to the GPU each than with CUDA's default. */
    if (!getenv(CONNECTIONS) && uv_os_setenv(CONNECTIONS, "1"))
        return vx_fail_memory(error);
    /* Each round takes at least one input away from NVDEC. */
    while ((ret = try_parts(title, machine, part, set, error)) == START_OVER) {
        const VxWorkers workers = vx_choose_workers(machine, title);

        vx_part_set_shorten(set, nb_earlier);
        if (!title->is_saved && title->nb_parts > 1 &&
            (ret = vx_cut(title, vx_choose_split(title, &workers), error)) < 0)
            return ret;
    }
    return ret;
}
