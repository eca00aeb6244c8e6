/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The writers of summaries, and what they share. Each takes a summary's list of titles. */

#ifndef VMAFX_HOST_COMMAND_SUMMARY_FORMATS_H
#define VMAFX_HOST_COMMAND_SUMMARY_FORMATS_H

#include <stdio.h>

#include "host/command/json_file.h"
#include "host/command/summary/tally.h"
#include "host/command/text.h"

/* A later run knows the files by these, so a released one never changes. */
#define VX_SUMMARY_KEY      "vmafx_summary"
#define VX_CSV_OPENING      "rendition,title,verdict,coverage,"
#define VX_MARKDOWN_OPENING "<!-- vmafx summary -->"
#define VX_JUNIT_OPENING    "<?xml version=\"1.0\" encoding=\"UTF-8\"?> <testsuites name=\"vmafx\""
#define VX_INDEX_MARK       "vmafx index"

/* These are for vx_save_file(). */
bool vx_print_json_summary(FILE *file, const void *titles);
bool vx_print_csv_summary(FILE *file, const void *titles);
bool vx_print_markdown_summary(FILE *file, const void *titles);
bool vx_print_junit_summary(FILE *file, const void *titles);
bool vx_print_index(FILE *file, const void *titles);

/* Enough for every decimal of a log, up to 12, and few enough that 0.1 is written as 0.1. */
#define VX_SUMMARY_DIGITS 15

/* These add their text to the list. */

/* "the value is 71.5 and the limit 93", or for the strict gate the warnings' codes. */
const char *vx_gate_text(VxStrings *strings, const json_t *rendition, const json_t *gate);

/* The columns in which people see a rendition. */
#define VX_NB_COLUMNS   9
#define VX_FIRST_NUMBER 4 /* from this column on, cells are aligned to the right */
extern const char *const vx_column_names[VX_NB_COLUMNS];
void vx_list_cells(VxStrings *cells, const json_t *rendition);

/* Adds a sentence for each failed gate, each change from a baseline, and each warning. */
void vx_list_findings(VxStrings *findings, const json_t *rendition);

/* Frees the list. Returns false, with errno set, if it has failed. */
bool vx_finish_strings(VxStrings *strings);

#endif /* VMAFX_HOST_COMMAND_SUMMARY_FORMATS_H */
