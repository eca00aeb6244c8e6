/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/frame_queue.h"

void vx_frame_queue_init(VxFrameQueue *queue, const VxTaskInput *task)
{
    *queue = (VxFrameQueue){ .task = task, .frames.element_size = sizeof(VxFrame *) };
}

static int64_t first_with_picture(const VxFrameQueue *queue)
{
    return queue->task->span.first;
}

int vx_frame_queue_add(VxFrameQueue *queue, VxFrame *frame)
{
    VxFrame **slot;

    if (!frame) {
        queue->ended = true;
        return 0;
    }
    if (!(slot = vx_fifo_push(&queue->frames)))
        return -ENOMEM;
    *slot = vx_frame_ref(frame);
    return 0;
}

VxFrame *vx_frame_queue_get(const VxFrameQueue *queue, int64_t number)
{
    const int64_t first = first_with_picture(queue);
    const int64_t oldest = queue->nb_taken > first ? queue->nb_taken : first;
    VxFrame **slot = number < oldest ? NULL : vx_fifo_at(&queue->frames, number - oldest);

    return slot ? *slot : NULL;
}

VxFrame *vx_frame_queue_take(VxFrameQueue *queue)
{
    if (queue->nb_taken++ < first_with_picture(queue))
        return NULL;
    return *(VxFrame **)vx_fifo_pop(&queue->frames);
}

bool vx_frame_queue_feed(const VxFrameQueue *queue, VxPairing *pairing, VxTimeline *line)
{
    const int64_t number = line->nb_frames;
    const VxFrame *frame = vx_frame_queue_get(queue, number);

    if (frame)
        vx_pairing_add(pairing, line, frame->time, frame->duration);
    else if (number < first_with_picture(queue))
        vx_pairing_add(pairing, line, vx_task_time(queue->task, number), 0);
    else if (queue->ended)
        line->ended = true;
    else
        return false;
    return true;
}

void vx_frame_queue_free(VxFrameQueue *queue)
{
    while (queue->frames.count)
        vx_frame_unref(*(VxFrame **)vx_fifo_pop(&queue->frames));
    vx_fifo_free(&queue->frames);
}
