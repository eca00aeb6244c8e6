/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* When a decoder may leave out chroma. For ProRes that saves a quarter of the time. */

#ifndef VMAFX_HOST_COMMAND_SCORE_GREY_DECODING_H
#define VMAFX_HOST_COMMAND_SCORE_GREY_DECODING_H

#include "host/command/score/task.h"

/* Whether the input needs its chroma only until a trial has checked the colours. */
bool vx_may_decode_grey(const VxTitle *title, int input);

bool vx_task_decodes_grey(const VxPartTask *task, int input);

#endif /* VMAFX_HOST_COMMAND_SCORE_GREY_DECODING_H */
