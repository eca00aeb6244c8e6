/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/moves.h"

#include <math.h>
#include <stdlib.h>

/*
 * A frame that changes so many times more, or less, than the present move begins a new one. So ten
 * damaged frames stand out from the ripples that rate control spreads around them.
 */
#define CONTRAST 8

static void end_move(VxMoves *moves)
{
    VxMove move = moves->open, *kept = moves->kept[move.peak > 0];

    moves->count += move.peak != 0;
    moves->open.peak = 0;
    for (int i = 0; i < VX_MOVES_KEPT && move.peak; i++) {
        const VxMove other = kept[i];

        if (fabs(move.peak) > fabs(other.peak)) {
            kept[i] = move;
            move = other;
        }
    }
}

void vx_moves_add(VxMoves *moves, VxPlace place, double change)
{
    VxMove *open = &moves->open;
    const bool has_moved = fabs(change) > moves->threshold;

    if (open->peak) {
        const double ratio = change / open->peak;

        if (!has_moved || ratio > CONTRAST || ratio < 1.0 / CONTRAST)
            end_move(moves);
    }
    if (!has_moved)
        return;
    if (!open->peak)
        open->first = place;
    open->last = place.number;
    if (fabs(change) > fabs(open->peak))
        open->peak = change;
}

static int compare_starts(const void *left, const void *right)
{
    const double a = ((const VxMove *)left)->first.number,
                 b = ((const VxMove *)right)->first.number;

    return (a > b) - (a < b);
}

/* A changed encoder moves nearly every frame, and then one gain is example enough. */
int vx_moves_list(VxMoves *moves, bool is_up_better, VxMove list[2 * VX_MOVES_KEPT])
{
    int count = 0;

    end_move(moves);
    for (int is_up = 0; is_up < 2; is_up++) {
        const bool is_brief = is_up == is_up_better && moves->count > 2 * VX_MOVES_KEPT;

        for (int i = 0; i < (is_brief ? 1 : VX_MOVES_KEPT) && moves->kept[is_up][i].peak; i++)
            list[count++] = moves->kept[is_up][i];
    }
    qsort(list, count, sizeof(*list), compare_starts);
    return count;
}
