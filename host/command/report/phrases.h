/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The ways in which every section of the page writes things. */

#ifndef VMAFX_HOST_COMMAND_REPORT_PHRASES_H
#define VMAFX_HOST_COMMAND_REPORT_PHRASES_H

#include "host/command/html.h"
#include "host/command/report/ladder.h"

typedef struct VxPage {
    FILE *file;
    const VxLadders *all;
    const char *title; /* or NULL */
} VxPage;

#define VX_NO_VALUE "–"

/* Writes the name, after that of its ladder if there are several. */
void vx_put_name(const VxPage *page, const VxRendition *rendition);

/* Writes the dot of the rendition's colour. */
void vx_put_swatch(const VxPage *page, int index);

void vx_put_score(const VxPage *page, double score, int decimals);

/* In a sentence, the last decimal is only noise. */
static inline int vx_brief_decimals(const VxPage *page)
{
    return page->all->decimals - 1;
}

/* Writes the time code of the log's frame with this index, or else its number. */
void vx_put_place(const VxPage *page, const VxRendition *rendition, size_t frame);

/* These write whole sentences. */
void vx_put_waste(const VxPage *page, const VxRendition *rung);
void vx_put_bd_rate(const VxPage *page, const VxLadder *ladder);

/* Writes "a, b and c" of the renditions that pass the test. There must be one. */
typedef bool VxRenditionTest(const VxRendition *rendition);
int vx_count_renditions_that(const VxLadders *all, VxRenditionTest *test);
void vx_put_names_that(const VxPage *page, VxRenditionTest *test);

/* Writes one name of such a list, which has `count` of them. */
void vx_put_listed_name(const VxPage *page, const VxRendition *rendition, int index, int count);

#endif /* VMAFX_HOST_COMMAND_REPORT_PHRASES_H */
