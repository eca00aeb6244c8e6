/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sweep of faults.c for a whole pipeline: a ladder that searches, skips, warns and logs. */

#include "fate-tests/faults/pipeline.h"

#include <stdio.h>

#include "fate-tests/faults/inject.h"
#include "fate-tests/unit/film.h"

typedef struct Outcome {
    int status, nb_errors, nb_warnings, nb_held;
    double sum;
} Outcome;

static void count_errors(void *outcome, VmafxLevel level, const char *message)
{
    (void)message;
    ((Outcome *)outcome)->nb_errors += level == VMAFX_ERROR;
}

static Outcome play(const char *log_path, bool is_aligned, long failing_call)
{
    const char *const options[] = {
        "renditions",   "late|half",  is_aligned ? "align" : "offset",
        "auto",         "score_rate", is_aligned ? "reference" : "distorted",
        "window",       "0.4",        "fail_if",
        "min(mse_y)>9", "log_fmt",    "jsonl",
        "log_path",     log_path,     NULL
    };
    static Player player;
    Outcome outcome = { 0 };

    player = (Player){ .films = { film(28, 2), film(13, 0), film(30, 0) } };
    player.films[0].error = 3;
    player.films[0].cut_at = 14;
    player.films[0].nb_cut = is_aligned ? 2 : 0;
    player.films[1].step = 2;
    player.films[1].description.frame_rate = (VmafxRational){ 25, 2 };

    inject_at(failing_call);
    outcome.status = player_start(&player, options, &(VmafxLogger){ count_errors, &outcome });
    if (outcome.status >= 0) {
        player_play(&player, FILM_MAX_FRAMES);
        outcome.status = vmafx_pipeline_finish(player.pipeline);
    }
    while (vmafx_pipeline_warning(player.pipeline, 1, outcome.nb_warnings, NULL))
        outcome.nb_warnings++;
    for (int i = 0; i < player.nb_pulled; i++)
        outcome.sum += player.errors[i][0] + player.errors[i][1];
    vmafx_pipeline_free(&player.pipeline);
    outcome.nb_held = player.nb_held;
    return outcome;
}

static const char *find_fault(const Outcome *run, const Outcome *clean)
{
    if (injector.nb_held || run->nb_held)
        return "something was not given back";
    if ((run->status < 0) != (run->nb_errors > 0))
        return "an error and its message did not come together";
    if (run->status >= 0 && (run->sum != clean->sum || run->nb_warnings != clean->nb_warnings))
        return "scores or warnings changed in silence";
    return NULL;
}

bool pipeline_survives_faults(const char *log_path, bool is_aligned)
{
    const Outcome clean = play(log_path, is_aligned, 0);
    long call = 0, nb_failed = 0;

    if (clean.status < 0 || !clean.nb_warnings) {
        printf("# without a failure: status %d, %d warnings\n", clean.status, clean.nb_warnings);
        return false;
    }
    do {
        const Outcome run = play(log_path, is_aligned, ++call);
        const char *fault = find_fault(&run, &clean);

        if (fault) {
            printf("# when call %ld failed, %s\n", call, fault);
            injector.nb_held = 0;
            return false;
        }
        nb_failed += run.status < 0;
    } while (injector.has_struck);
    printf("# %ld calls, of which %ld ended the run\n", call - 1, nb_failed);
    return nb_failed > 0;
}
