/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A queue of elements of one size, which grows as needed. */

#ifndef VMAFX_HOST_UTIL_FIFO_H
#define VMAFX_HOST_UTIL_FIFO_H

#include <stddef.h>

/* The caller sets element_size, and zeroes the rest. */
typedef struct VxFifo {
    size_t element_size;
    size_t count, first, capacity;
    char *elements;
} VxFifo;

/* Returns room for a new last element, or NULL if memory is short. Earlier pointers become void. */
void *vx_fifo_push(VxFifo *fifo);

/* The element at this distance from the oldest, or NULL. */
void *vx_fifo_at(const VxFifo *fifo, size_t index);

/* Removes the oldest element, which must exist. Its memory stays valid until the next push. */
void *vx_fifo_pop(VxFifo *fifo);

void vx_fifo_free(VxFifo *fifo);

#endif /* VMAFX_HOST_UTIL_FIFO_H */
