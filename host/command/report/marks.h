/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The places on a timeline where frames were lost or added, or something was adjusted. */

#ifndef VMAFX_HOST_COMMAND_REPORT_MARKS_H
#define VMAFX_HOST_COMMAND_REPORT_MARKS_H

#include "host/command/report/log_reader.h"

/*
 * Returns a new list of objects with the index of a `frame` and a `text`, or NULL without memory.
 */
json_t *vx_find_marks(const VxReadLog *log);

#endif /* VMAFX_HOST_COMMAND_REPORT_MARKS_H */
