/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/time.h"

#include "avfilter_internal.h"
#include "filters.h"
#include "vmafx_ending.h"

#define LINGER_MICROSECONDS 250000

int ff_vmafx_run_downstream(AVFilterLink *link)
{
    AVFilterContext *next = link->dst;
    int ret = next->nb_outputs ? ff_filter_activate(next) : 0;

    for (unsigned i = 0; i < next->nb_outputs && ret >= 0; i++)
        ret = ff_vmafx_run_downstream(next->outputs[i]);

    /* On the way back, each filter hands on the end of its output. */
    if (ret >= 0 && next->nb_outputs && ff_outlink_get_status(next->outputs[0]))
        ret = ff_filter_activate(next);
    return ret;
}

/* A sink asks for a frame only once it has handed out all that it had. */
bool ff_vmafx_is_delivered(AVFilterLink *link)
{
    return ff_outlink_get_status(link) || ff_outlink_frame_wanted(link);
}

void ff_vmafx_linger(void)
{
    av_usleep(LINGER_MICROSECONDS);
}
