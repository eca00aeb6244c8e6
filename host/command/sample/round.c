/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/sample/round.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/score/schedule.h"
#include "host/command/temporary.h"
#include "host/util/files.h"

#define NB_CHECKED 2 /* stretches that the control part scores again */

typedef struct Round {
    const VxStretches *stretches;
    VxPartPlan *parts, *plans; /* the plans of the stretches, part by part */
    int nb_parts, nb_plans;
} Round;

static int compare_numbers(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static VxPartPlan *add_part(Round *round)
{
    VxPartPlan *part = &round->parts[round->nb_parts++];

    part->stretches = &round->plans[round->nb_plans];
    return part;
}

/* A part's own spans reach from its first stretch to its last. */
static VxPartPlan *add_stretch(Round *round, VxPartPlan *part, int number)
{
    VxPartPlan *plan = &round->plans[round->nb_plans++];

    vx_stretch_plan(round->stretches, number, plan);
    if (!part->nb_stretches++)
        memcpy(part->spans, plan->spans, sizeof(part->spans));
    for (int i = 0; i < VX_MAX_INPUTS; i++) {
        part->spans[i].stop = plan->spans[i].stop;
        part->spans[i].end = plan->spans[i].end;
    }
    return plan;
}

/*
 * It scores the title's opening, as a first part does, and then some drawn stretches together with
 * the stretch before each. If those come out as after a seek, the keyframes start cleanly.
 */
static void add_control(Round *round, const int *numbers, int count)
{
    VxPartPlan *part = add_part(round);
    int last = 0;

    part->is_control = true;
    add_stretch(round, part, 0);
    for (int i = 1; i <= NB_CHECKED; i++) {
        const int number = numbers[count * i / (NB_CHECKED + 1)];

        if (number - 1 > last)
            add_stretch(round, part, number - 1);
        add_stretch(round, part, last = number);
    }
}

/* The workers take turns, so that each gets its share of the scenes that are slow to decode. */
static void add_workers(Round *round, const int *numbers, int count, int nb_workers)
{
    for (int worker = 0; worker < nb_workers; worker++) {
        VxPartPlan *part = add_part(round);

        for (int i = worker; i < count; i += nb_workers)
            add_stretch(round, part, numbers[i]);
    }
}

/* The title's own plan is set aside meanwhile, and its folder of parts stays as it is. */
static int run_parts(VxTitle *title, VxMachine *machine, const Round *round, VxPartSet *set,
                     VxError *error)
{
    VxPartPlan *const parts = title->parts;
    const int nb_parts = title->nb_parts;
    const char *const own_folder = title->folder;
    char folder[VX_PATH_SIZE];
    const int lock = vx_make_temporary_folder(folder, error);
    int ret;

    if (lock < 0)
        return lock;
    title->folder = vx_strings_add(&title->strings, "%s/", folder);
    title->parts = round->parts;
    title->nb_parts = round->nb_parts;
    title->is_saved = true;
    ret = vx_strings_check(&title->strings, error);
    if (ret >= 0)
        ret = vx_run_parts(title, machine, VX_ALL_PARTS, set, error);
    title->folder = own_folder;
    title->parts = parts;
    title->nb_parts = nb_parts;
    title->is_saved = false;
    vx_remove_locked_folder(folder, lock);
    return ret;
}

/* Leaves the control part with nothing that a log would count. */
static int check_control(VxPart *control, const VxPartSet *set, VxError *error)
{
    for (const VxPart *part = set->parts; part < set->parts + set->count; part++) {
        bool has_common_frame;
        int64_t frame;

        if (part == control || strcmp(part->description.label, control->description.label) != 0)
            continue;
        if ((frame = vx_find_differing_frame(control, part, &has_common_frame)) >= 0) {
            vx_fail(error, "frame %lld of %s decodes differently after a seek", (long long)frame,
                    part->description.label);
            return VX_CANNOT_CUT;
        }
    }
    control->nb_rows = control->nb_pairs = 0;
    for (int i = 0; i < control->description.nb_aggregates; i++)
        control->totals[i] = vx_total_empty(&control->totals[i]);
    return 0;
}

int vx_score_round(VxTitle *title, VxMachine *machine, const VxStretches *stretches,
                   const int *numbers, int count, VxPartSet *set, VxError *error)
{
    const int nb_workers = vx_min(vx_choose_workers(machine, title).count, count);
    const bool is_first = !set->count;
    Round round = { .stretches = stretches,
                    .parts = calloc(nb_workers + 1, sizeof(VxPartPlan)),
                    .plans = calloc(count + 1 + 2 * NB_CHECKED, sizeof(VxPartPlan)) };
    int *sorted = calloc(count, sizeof(*sorted));
    int ret = round.parts && round.plans && sorted ? 0 : vx_fail_memory(error);

    if (round.parts && round.plans && sorted) {
        qsort(memcpy(sorted, numbers, count * sizeof(*sorted)), count, sizeof(*sorted),
              compare_numbers);
        if (is_first)
            add_control(&round, sorted, count);
        add_workers(&round, sorted, count, nb_workers);
        for (int i = 0; i < VX_MAX_INPUTS; i++)
            round.parts->spans[i].begin = 0; /* a first part that begins later counts as damaged */
        ret = run_parts(title, machine, &round, set, error);
    }
    for (int i = 0; is_first && i < set->count && ret >= 0; i++)
        if (set->parts[i].number == 1)
            ret = check_control(&set->parts[i], set, error);
    free(sorted);
    free(round.plans);
    free(round.parts);
    return ret;
}
