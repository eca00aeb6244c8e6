/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/footage/footage.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/footage/coding.h"
#include "host/command/footage/take.h"
#include "host/command/score/machine.h"
#include "host/command/score/process.h"
#include "host/system/runtime.h"

#define MOST_WORKERS 16 /* each has two decoders, and several whole pictures on the disk */

typedef struct Shoot {
    VxShot shots[VX_MAX_RENDITIONS * VX_MAX_MOMENTS];
    VxTake takes[VX_MAX_RENDITIONS * VX_MAX_MOMENTS];
    int nb_shots, nb_takes;
    VxTakeLimits limits;
    int nb_gpus;
    atomic_int next_take, next_worker;
} Shoot;

/* Sets the part that has logged the frame, and its row there. */
static void find_row(VxShot *shot, const VxPartSet *set, double number)
{
    const char *label = shot->title->inputs[shot->rendition].label;

    for (const VxPart *part = set->parts; part < set->parts + set->count; part++) {
        if (strcmp(part->description.label, label) != 0)
            continue;
        for (int64_t i = 0; i < part->nb_rows; i++) {
            const double *row = vx_part_row(part, i);

            if (row[VX_ROW_FRAME] == number && vx_row_is(row, VX_ROW_IS_LOGGED)) {
                shot->part = part;
                shot->row = row;
                return;
            }
        }
    }
}

static int compare_shots(const void *left, const void *right)
{
    const double a = ((const VxShot *)left)->row[VX_ROW_FRAME];
    const double b = ((const VxShot *)right)->row[VX_ROW_FRAME];

    return (a > b) - (a < b);
}

static int add_shots(Shoot *shoot, VxRendition *rendition, const VxTitle *title, int index,
                     const VxPartSet *set, VxError *error)
{
    VxShot *const shots = shoot->shots + shoot->nb_shots;
    VxCoding coding;
    const int ret = vx_coding_read(&coding, title, index, error);
    int count = 0;

    if (coding.count > 1)
        rendition->coding = vx_pack_coding(coding.frames, coding.count);
    for (int i = 0; i < rendition->nb_moments; i++) {
        VxMoment *moment = &rendition->moments[i];
        VxShot *shot = &shots[count];

        *shot = (VxShot){ .title = title, .rendition = index, .footage = &moment->footage };
        find_row(shot, set, rendition->log.numbers[moment->frame]);
        if (!shot->row)
            continue;
        vx_shot_aim(shot, &coding);
        count++;
    }
    free(coding.frames);
    qsort(shots, count, sizeof(*shots), compare_shots);
    shoot->nb_shots += count;
    shoot->nb_takes += vx_plan_takes(shoot->takes + shoot->nb_takes, shots, count);
    return ret;
}

static void *work(void *opaque)
{
    Shoot *shoot = opaque;
    const int worker = shoot->next_worker++;
    VxTakeLimits limits = shoot->limits;

    /* NVDEC is slow to start, so it gets only the takes that would have to wait for a core. */
    if (worker < vx_min(vx_count_cores(), MOST_WORKERS) / 2)
        limits.resources.nvdec_inputs = 0;
    limits.resources.gpu = worker % vx_max(shoot->nb_gpus, 1);
    for (int i; (i = shoot->next_take++) < shoot->nb_takes;)
        vx_take_shoot(&shoot->takes[i], limits);
    return NULL;
}

/* A job that only merges has not looked for a GPU yet, and does so only if one would help. */
static void find_nvdec(Shoot *shoot, const VxTitle *title)
{
    bool is_wanted = false;
    VxMachine machine;
    VxError error;

    for (int i = 0; i < shoot->nb_takes; i++)
        is_wanted |= vx_take_suits_nvdec(&shoot->takes[i]);
    if (!is_wanted || vx_machine_find(&machine, title->options, &error) < 0)
        return;
    shoot->nb_gpus = machine.nb_gpus;
    shoot->limits.resources.nvdec_inputs = vx_choose_workers(&machine, title).nvdec_inputs;
}

/* This thread is a worker too, so the work gets done even if no other can start. */
static void shoot_all(Shoot *shoot, const VxOptions *options)
{
    const int nb_cores = vx_count_cores();
    const int most = vx_min(options->nb_jobs ? options->nb_jobs : nb_cores, MOST_WORKERS);
    const int nb_workers = vx_clamp(shoot->nb_takes, 1, most);
    pthread_t threads[MOST_WORKERS];
    int count = 0;

    shoot->limits.resources.nb_threads = vx_ceil_div(nb_cores, nb_workers);
    while (count < nb_workers - 1 && !pthread_create(&threads[count], NULL, work, shoot))
        count++;
    work(shoot);
    while (count--)
        pthread_join(threads[count], NULL);
}

int vx_add_footage(VxReport *report, VxTitle *title, const VxPartSet *set, VxError *error)
{
    Shoot *shoot = calloc(1, sizeof(*shoot));
    int ret;

    if (!shoot)
        return 0;
    ret = vx_list_frames_again(title, error);
    for (int i = 0; i < report->all.nb_renditions && ret != VX_INTERRUPTED; i++) {
        VxRendition *rendition = &report->all.renditions[i];

        ret = add_shots(shoot, rendition, title, (int)(rendition->source - report->options->logs),
                        set, error);
    }
    if (ret != VX_INTERRUPTED && !title->options->no_pictures) {
        shoot->limits.room = vx_report_room_for_images(report);
        find_nvdec(shoot, title);
        shoot_all(shoot, title->options);
    }
    for (int i = 0; i < shoot->nb_shots; i++)
        vx_shot_describe(&shoot->shots[i]);
    free(shoot);
    return vx_pause(0, error);
}
