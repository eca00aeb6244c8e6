/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lets Ctrl-C and its like end a run in good order. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SIGNALS_H
#define VMAFX_HOST_COMMAND_SCORE_SIGNALS_H

#include "host/command/command.h"

/* From now on, the signals that ask us to stop are only noted. Ignored ones stay ignored. */
int vx_catch_signals(VxError *error);

/* Returns VX_INTERRUPTED once such a signal has come. Any thread may ask. */
int vx_check_signals(VxError *error);

/* Whether some are ignored, as under nohup. */
bool vx_ignores_signals(void);

#endif /* VMAFX_HOST_COMMAND_SCORE_SIGNALS_H */
