/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes HTML in which users' text stays text. */

#ifndef VMAFX_HOST_COMMAND_HTML_H
#define VMAFX_HOST_COMMAND_HTML_H

#include <stdio.h>

#include "host/command/command.h"

/*
 * Works as fprintf(), but escapes the argument of each %s. It also knows %%, %d, %zu, and %f and %g
 * with a precision.
 */
void vx_html(FILE *file, const char *format, ...) VX_PRINTF(2);

/* Writes "1 frame" or "1,200 frames". */
void vx_html_count(FILE *file, double count, const char *noun);

/*
 * Begins a page that may load and run nothing, up to its headline. The first section stays open.
 * `mark` is a comment by which a later run knows the file, and `tone` a class of style.css.
 */
void vx_html_begin_plain_page(FILE *file, const char *mark, const char *tone, const char *headline);
void vx_html_end_plain_page(FILE *file);

#endif /* VMAFX_HOST_COMMAND_HTML_H */
