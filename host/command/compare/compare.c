/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/compare.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/compare/describe.h"
#include "host/command/compare/judge.h"
#include "host/command/compare/page.h"
#include "host/command/compare/telling.h"
#include "host/command/compare/update.h"
#include "host/command/console.h"
#include "host/command/json_file.h"
#include "host/log/destination.h"

typedef struct Comparison {
    const VxCompareOptions *options;
    VxSummary *summary;
    VxMatches matches;
    VxComparedLadder *ladders;
    int nb_ladders;
    int counts[VX_NB_OUTCOME_KINDS];
    int nb_errors;  /* of renditions and of ladders */
    VxError latest; /* of those; the ones before it have been printed */
} Comparison;

/* A page that goes to stdout takes the table's place. */
static bool prints_table(const VxCompareOptions *options)
{
    return !options->out || strcmp(options->out, "-") != 0;
}

/* The other renditions are still compared. */
static void note_error(Comparison *comparison, json_t *title, const VxError *error)
{
    if (comparison->nb_errors++)
        vx_say("%s", comparison->latest.text);
    comparison->latest = *error;
    if (json_is_null(json_object_get(title, "error")))
        vx_summary_fail_title(title, error);
}

static int compare_rendition(Comparison *comparison, VxOutcome *outcome, const VxMatch *match,
                             json_t *title, VxError *error)
{
    const VxCompareOptions *options = comparison->options;
    const VxDifferenceOptions reading = { &options->limits, options->frame_rate, options->out };
    int ret;

    *outcome = (VxOutcome){ .name = match->name, .gates = json_array(), .figures = json_object() };
    for (int run = 0; run < VX_NB_RUNS; run++)
        outcome->difference.logs[run].path = match->exists[run] ? match->paths[run] : NULL;
    ret = vx_difference_read(&outcome->difference, &reading, &outcome->error);
    if (ret >= 0)
        ret = vx_judge_rendition(outcome, &options->limits, &outcome->error);
    if (ret < 0) {
        outcome->kind = VX_NOT_COMPARED;
        json_array_clear(outcome->gates);
        note_error(comparison, title, &outcome->error);
    }
    vx_describe_outcome(outcome, &options->limits);
    ret = options->out ? vx_draw_outcome(outcome, &options->limits, error) : 0;
    vx_difference_forget_changes(&outcome->difference);
    return ret;
}

static int tell_of_ladder(Comparison *comparison, VxComparedLadder *ladder, json_t *title,
                          VxError *error)
{
    int ret = 0;

    for (int i = 0; i < ladder->count && ret >= 0; i++) {
        comparison->counts[ladder->outcomes[i].kind]++;
        ret = vx_outcome_check(&ladder->outcomes[i], error);
    }
    if (ret >= 0 && prints_table(comparison->options)) {
        if (comparison->nb_ladders > 1)
            putchar('\n');
        ret = vx_print_compared_ladder(ladder, error);
    }
    if (ret >= 0 && comparison->summary->paths->count)
        ret = vx_summarise_compared_ladder(title, ladder, error);
    return ret >= 0 && comparison->options->out ? vx_draw_ladder(ladder, error) : ret;
}

/* The ladder keeps only its words and its charts. */
static int compare_ladder(Comparison *comparison, const VxMatch *matches, int count, VxError *error)
{
    VxComparedLadder *ladder = &comparison->ladders[comparison->nb_ladders++];
    json_t *title;
    VxError fault;
    int ret = vx_summary_add_title(comparison->summary, *matches->folder ? matches->folder : NULL,
                                   NULL, &title, error);

    ladder->name = matches->folder;
    if (!(ladder->outcomes = calloc(count, sizeof(*ladder->outcomes))))
        return vx_fail_memory(error);
    for (; ladder->count < count && ret >= 0; ladder->count++)
        ret = compare_rendition(comparison, &ladder->outcomes[ladder->count],
                                &matches[ladder->count], title, error);
    if (ret >= 0 && vx_judge_ladder(ladder, &comparison->options->limits, &fault) < 0)
        note_error(comparison, title, &fault);
    if (ret >= 0)
        ret = tell_of_ladder(comparison, ladder, title, error);
    for (int i = 0; i < ladder->count; i++)
        vx_difference_free(&ladder->outcomes[i].difference);
    return ret;
}

static int compare_ladders(Comparison *comparison, VxError *error)
{
    const VxMatch *first = comparison->matches.items, *end = first + comparison->matches.count;
    int ret = 0;

    if (!(comparison->ladders = calloc(comparison->matches.count, sizeof(*comparison->ladders))))
        return vx_fail_memory(error);
    for (const VxMatch *next; first < end && ret >= 0; first = next) {
        next = first + 1;
        while (next < end && !strcmp(next->folder, first->folder))
            next++;
        ret = compare_ladder(comparison, first, (int)(next - first), error);
    }
    return ret;
}

static int count_failed(const Comparison *comparison)
{
    const int *counts = comparison->counts;

    return counts[VX_DIFFERS] + counts[VX_REGRESSED] + counts[VX_MISSING];
}

static void make_headline(const Comparison *comparison, char *text, size_t size)
{
    const int count = comparison->matches.count, nb_better = comparison->counts[VX_BETTER];
    const char *plural = count == 1 ? "" : "s";

    if (comparison->nb_errors)
        snprintf(text, size, "No verdict, because of an error");
    else if (count_failed(comparison))
        snprintf(text, size, "Regression in %d of %d rendition%s", count_failed(comparison), count,
                 plural);
    else if (nb_better)
        snprintf(text, size, "No regression, and better in %d of %d rendition%s", nb_better, count,
                 plural);
    else
        snprintf(text, size, "No regression in %d rendition%s", count, plural);
}

static int conclude(const Comparison *comparison, VxError *error)
{
    const VxCompareOptions *options = comparison->options;
    char headline[256];
    const VxComparisonPage page = {
        .runs = options->runs,
        .headline = headline,
        .has_passed = !count_failed(comparison) && !comparison->nb_errors,
        .ladders = comparison->ladders,
        .nb_ladders = comparison->nb_ladders,
    };

    make_headline(comparison, headline, sizeof(headline));
    if (prints_table(options) && !options->updates)
        printf("%s%s\n", comparison->nb_ladders > 1 ? "\n" : "", headline);
    if (!options->out)
        return 0;
    return vx_save_file(options->out, &vx_comparison_kind, vx_print_comparison_page, &page, error);
}

/* Whatever the comparison has shown, the user has chosen to accept it. */
static int update(const Comparison *comparison, VxError *error)
{
    const char *const *runs = comparison->options->runs;
    int ret;

    if (comparison->nb_errors)
        vx_say("%s", comparison->latest.text);
    if ((ret = vx_update_baseline(&comparison->matches, error)) >= 0)
        vx_say("the baseline %s now has the scores of %s", runs[VX_BASELINE], runs[VX_NEW]);
    return ret;
}

static int run(Comparison *comparison, VxError *error)
{
    const VxCompareOptions *options = comparison->options;
    int ret = options->out ? vx_destination_check(options->out, &vx_comparison_kind, error) : 0;

    if (ret >= 0)
        ret = vx_matches_find(&comparison->matches, options->runs, options->updates, error);
    if (ret >= 0 && options->updates)
        ret = vx_update_check(&comparison->matches, error);
    if (ret >= 0)
        ret = compare_ladders(comparison, error);
    if (ret >= 0)
        ret = conclude(comparison, error);
    if (ret < 0)
        return ret;
    if (options->updates)
        return update(comparison, error);
    if (comparison->nb_errors)
        return vx_fail(error, "%s", comparison->latest.text);
    return count_failed(comparison) ? VX_EXIT_GATE_FAILED : 0;
}

int vx_compare(const VxCompareOptions *options, VxSummary *summary, VxError *error)
{
    Comparison comparison = { .options = options, .summary = summary };
    const int ret = run(&comparison, error);

    for (int i = 0; i < comparison.nb_ladders; i++)
        vx_compared_ladder_free(&comparison.ladders[i]);
    free(comparison.ladders);
    vx_matches_free(&comparison.matches);
    return ret;
}
