/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/signals.h"

#include <pthread.h>
#include <uv.h>

#include "host/command/temporary.h"
#include "host/system/program.h"

#define MAX_SIGNALS 4

/* Whoever asks runs the loop, so no answer lags behind the death of a child from the same Ctrl-C.
 */
static struct {
    pthread_mutex_t mutex;
    uv_loop_t loop;
    uv_signal_t watchers[MAX_SIGNALS];
    bool is_watching, is_ignoring, is_interrupted;
} signals = { .mutex = PTHREAD_MUTEX_INITIALIZER };

static void note_signal(uv_signal_t *watcher, int number)
{
    (void)watcher, (void)number;
    signals.is_interrupted = true;
}

int vx_catch_signals(VxError *error)
{
    int ret = uv_loop_init(&signals.loop);

    for (int i = 0; vx_stop_signals[i] && ret >= 0; i++) {
        if (vx_is_signal_ignored(vx_stop_signals[i]))
            signals.is_ignoring = true;
        else if ((ret = uv_signal_init(&signals.loop, &signals.watchers[i])) >= 0)
            ret = uv_signal_start(&signals.watchers[i], note_signal, vx_stop_signals[i]);
    }
    if (ret < 0)
        return vx_fail(error, "cannot watch for signals: %s", vx_libuv_reason(ret));
    signals.is_watching = true;
    vx_tie_children();
    return 0;
}

int vx_check_signals(VxError *error)
{
    bool is_interrupted;

    pthread_mutex_lock(&signals.mutex);
    if (signals.is_watching)
        uv_run(&signals.loop, UV_RUN_NOWAIT);
    is_interrupted = signals.is_interrupted;
    pthread_mutex_unlock(&signals.mutex);
    if (!is_interrupted)
        return 0;
    vx_fail(error, "interrupted; run the same command again to resume from the finished parts");
    return VX_INTERRUPTED;
}

bool vx_ignores_signals(void)
{
    return signals.is_ignoring;
}
