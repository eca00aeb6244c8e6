/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sections of the page. They are whole without scripts, which add only the charts. */

#ifndef VMAFX_HOST_COMMAND_REPORT_SECTIONS_H
#define VMAFX_HOST_COMMAND_REPORT_SECTIONS_H

#include "host/command/report/phrases.h"
#include "host/command/summary/tally.h"

/*
 * Each of these returns a new object, or NULL without memory. Its keys are sentences, and each has
 * a list of the indices of the renditions that it is about.
 */
json_t *vx_collect_warnings(const VxLadders *all);
json_t *vx_collect_remarks(const VxLadders *all, const char *key); /* "adjustments" or "choices" */

/* Returns the title that was given, or else the name of the only reference, or else "". */
const char *vx_page_title(const VxPage *page);

void vx_put_verdict(const VxPage *page, const VxTally *tally, size_t nb_warnings);
void vx_put_warnings(const VxPage *page, json_t *warnings);
void vx_put_alignment(const VxPage *page, json_t *adjustments, json_t *choices);
void vx_put_renditions(const VxPage *page);
void vx_put_timelines(const VxPage *page);
void vx_put_bitrates(const VxPage *page);

/* Returns false without memory. */
bool vx_put_details(const VxPage *page);

/* Explains one of the rung's worst moments. vx_put_timelines() links to it. */
void vx_put_moment(const VxPage *page, const VxRendition *rung, int rank, bool is_open);

/* A rendition's duration, in seconds if all logs have times, and else in frames. */
double vx_rendition_duration(const VxLadders *all, const VxRendition *rendition);

#endif /* VMAFX_HOST_COMMAND_REPORT_SECTIONS_H */
