/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A running program, whose stdout and stderr are copied from pipes into files. It could write to
 * the files itself, but ffprobe ignores a full disk and succeeds.
 *
 * A spawn belongs to the thread that started it, and is served only within vx_serve_spawns().
 * Errors are libuv's codes.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_SPAWN_H
#define VMAFX_HOST_COMMAND_SCORE_SPAWN_H

#include <stdbool.h>
#include <stdio.h>

typedef struct VxSpawn VxSpawn;

typedef struct VxEnding {
    int exit_status, signal;
    int write_error; /* why a file is incomplete, or 0 */
} VxEnding;

/* `files` are for stdin, stdout and stderr. The positions of the last two do not move. */
int vx_spawn_start(VxSpawn **spawn, char **arguments, FILE *const files[3]);

/* Serves this thread's spawns for that long, or else sleeps. */
void vx_serve_spawns(double seconds);

/* Whether the program has ended, and all that it has printed is in the files. */
bool vx_spawn_has_ended(const VxSpawn *spawn);

/* Kills the program if it still runs, waits for its end, and frees the spawn. */
VxEnding vx_spawn_finish(VxSpawn *spawn);

#endif /* VMAFX_HOST_COMMAND_SCORE_SPAWN_H */
