/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fails each allocation and thread of a pipeline in turn. */

#ifndef VMAFX_FAULTS_PIPELINE_H
#define VMAFX_FAULTS_PIPELINE_H

#include <stdbool.h>

/* The ladder runs with offset=auto, or else with align=auto and score_rate=reference. */
bool pipeline_survives_faults(const char *log_path, bool is_aligned);

#endif /* VMAFX_FAULTS_PIPELINE_H */
