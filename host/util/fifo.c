/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/util/fifo.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 8 /* a power of two, like every later one */

void *vx_fifo_push(VxFifo *fifo)
{
    if (fifo->count == fifo->capacity) {
        const size_t capacity = fifo->capacity ? 2 * fifo->capacity : FIRST_CAPACITY;
        char *elements = realloc(fifo->elements, capacity * fifo->element_size);

        if (!elements)
            return NULL;
        /* The elements that had wrapped around move behind the others. */
        memcpy(elements + fifo->capacity * fifo->element_size, elements,
               fifo->first * fifo->element_size);
        fifo->elements = elements;
        fifo->capacity = capacity;
    }
    return vx_fifo_at(fifo, fifo->count++);
}

void *vx_fifo_at(const VxFifo *fifo, size_t index)
{
    if (index >= fifo->count)
        return NULL;
    return fifo->elements + ((fifo->first + index) & (fifo->capacity - 1)) * fifo->element_size;
}

void *vx_fifo_pop(VxFifo *fifo)
{
    void *oldest = vx_fifo_at(fifo, 0);

    fifo->first = (fifo->first + 1) & (fifo->capacity - 1);
    fifo->count--;
    return oldest;
}

void vx_fifo_free(VxFifo *fifo)
{
    free(fifo->elements);
    *fifo = (VxFifo){ .element_size = fifo->element_size };
}
