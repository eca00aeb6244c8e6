/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What concerns a whole process. It is for our own programs, and never for the libraries. */

#ifndef VMAFX_HOST_SYSTEM_PROGRAM_H
#define VMAFX_HOST_SYSTEM_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

/* An apostrophe between single quotes, in PowerShell and in POSIX's shell. */
#ifdef _WIN32
#define VX_QUOTED_APOSTROPHE "''"
#else
#define VX_QUOTED_APOSTROPHE "'\\''"
#endif

/*
 * main() calls this first. It keeps files off the descriptors of closed streams, and makes a limit
 * on file sizes give an error, as a full disk does. On Windows it gives the arguments in UTF-8,
 * with wildcards expanded, and lets the streams take UTF-8 and bare line feeds.
 */
bool vx_begin_program(int *argc, char ***argv);

/* Returns the columns of the terminal on stderr, or 0 if that is no terminal. */
int vx_terminal_width(void);

/* The signals that ask a program to stop. The list ends with 0. */
extern const int vx_stop_signals[];

bool vx_is_signal_ignored(int number);

/* From now on, a kill of this process also ends the programs that libuv has started for it. */
void vx_tie_children(void);

/* Raises the limit on open files, which children inherit, towards `wanted`, and returns it. */
int64_t vx_allow_open_files(int64_t wanted);

long vx_user_id(void);

#endif /* VMAFX_HOST_SYSTEM_PROGRAM_H */
