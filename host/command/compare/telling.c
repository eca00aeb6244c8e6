/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/telling.h"

#include <string.h>

#include "host/command/console.h"
#include "host/command/json_file.h"
#include "host/command/report/utf8.h"
#include "host/command/summary/entry.h"

#define FIRST_NUMBER 2 /* from this column on, all but the last are aligned to the right */
#define WIDEST_CELL  60

static int count_characters(const char *text)
{
    int count = 0;

    for (; *text; text++)
        count += ((uint8_t)*text & 0xc0) != 0x80;
    return count;
}

static void print_row(const char *const *cells, const char *last, const int *widths,
                      VxStrings *strings)
{
    const char *line = "";

    for (int i = 0; i < VX_NB_OUTCOME_COLUMNS - 1; i++) {
        const int padding = vx_max(widths[i] - count_characters(cells[i]), 0);

        line = vx_strings_add(strings, "%s%*s%s%*s  ", line, i < FIRST_NUMBER ? 0 : padding, "",
                              cells[i], i < FIRST_NUMBER ? padding : 0, "");
    }
    vx_print("%s%s", line, last);
}

static void print_table(const VxComparedLadder *ladder, VxStrings *strings)
{
    int widths[VX_NB_OUTCOME_COLUMNS - 1];

    for (int i = 0; i < VX_COUNT(widths); i++) {
        widths[i] = count_characters(vx_outcome_columns[i]);
        for (int k = 0; k < ladder->count; k++)
            widths[i] = vx_clamp(count_characters(ladder->outcomes[k].cells.items[i]), widths[i],
                                 WIDEST_CELL);
    }
    print_row(vx_outcome_columns, vx_outcome_columns[VX_COUNT(widths)], widths, strings);
    for (int i = 0; i < ladder->count; i++)
        print_row((const char *const *)ladder->outcomes[i].cells.items,
                  vx_outcome_word(ladder->outcomes[i].kind), widths, strings);
}

int vx_print_compared_ladder(const VxComparedLadder *ladder, VxError *error)
{
    VxStrings strings = { 0 };
    int ret;

    if (*ladder->name)
        vx_print("%s", ladder->name);
    print_table(ladder, &strings);
    for (int i = 0; i < ladder->count; i++) {
        const int first = strings.count;

        vx_outcome_list_findings(&strings, &ladder->outcomes[i]);
        for (int k = first; k < strings.count; k++)
            vx_print("%s: %s", ladder->outcomes[i].name, strings.items[k]);
    }
    for (int i = 0; i < ladder->findings.count; i++)
        vx_print("%s", ladder->findings.items[i]);
    ret = vx_strings_check(&strings, error);
    vx_strings_free(&strings);
    return ret;
}

static json_t *describe_comparison(const VxOutcome *outcome, const VxComparedLadder *ladder)
{
    json_t *moves = json_array();

    for (int i = 0; i < outcome->moves.count; i++)
        vx_json_append(&moves, vx_json_text(outcome->moves.items[i]));
    return json_pack("{s:s, s:O, s:o, s:O?}", "verdict", vx_outcome_word(outcome->kind), "metrics",
                     outcome->figures, "moves", moves, "bd_rates", ladder->bd_rates);
}

static int summarise(json_t *title, const VxOutcome *outcome, const VxComparedLadder *ladder,
                     VxError *error)
{
    const VxLogInfo *new = &outcome->difference.logs[VX_NEW].info;
    const VxEntrySource source = {
        .name = outcome->name,
        .metric = outcome->cells.items[1],
        .nb_frames = (int64_t) new->frames.count,
        .bitrate = vx_number_at(json_object_get(new->run, "distorted"), "bitrate"),
        .run = new->run ? json_copy(new->run) : json_object(),
        .pools = new->pools,
        .aggregates = new->aggregates,
        .comparison = describe_comparison(outcome, ladder),
    };
    int ret;

    if (!source.comparison || json_object_set(source.run, "gates", outcome->gates))
        ret = vx_fail_memory(error);
    else
        ret = vx_entry_add(title, &source, error);
    json_decref(source.run);
    json_decref(source.comparison);
    return ret;
}

int vx_summarise_compared_ladder(json_t *title, const VxComparedLadder *ladder, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < ladder->count && ret >= 0; i++)
        if (ladder->outcomes[i].kind != VX_NOT_COMPARED)
            ret = summarise(title, &ladder->outcomes[i], ladder, error);
    return ret;
}
