/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Values that are kept by the metric's name and the frame's index. Each is written once, in any
 * order. Memory grows with the number of values, however large their indices are.
 */

#ifndef VMAFX_HOST_RESULTS_STORE_H
#define VMAFX_HOST_RESULTS_STORE_H

#include "host/results/pool.h"

/* One metric's values. All zeros is an empty column. */
typedef struct VxStoreColumn {
    struct VxStorePage **pages; /* by rising index; none is empty */
    size_t nb_pages, capacity;
    char *name; /* as in logs */
    struct VxStoreColumn *next;
} VxStoreColumn;

typedef struct VxStoredAggregate {
    const char *name; /* the adder keeps it alive */
    VxTotal total;
} VxStoredAggregate;

/* All zeros is an empty store. */
typedef struct VxStore {
    VxStoreColumn *columns; /* a list in log order */
    VxStoredAggregate *aggregates;
    int nb_aggregates;
} VxStore;

/* The multiples of `step` from `low` to `high`, both included. */
typedef struct VxIndices {
    int64_t low, high, step;
} VxIndices;

static inline int64_t vx_first_index(VxIndices indices)
{
    return (indices.low + indices.step - 1) / indices.step * indices.step;
}

/* Returns the value's address, or NULL if there is none. The column may be NULL. */
const double *vx_column_at(const VxStoreColumn *column, int64_t index);

/* Returns the lowest index from `index` on that has a value, or INT64_MAX. */
int64_t vx_column_next(const VxStoreColumn *column, int64_t index);

/* Fails if the column has a value at that index. */
int vx_column_check_empty(const VxStoreColumn *column, int64_t index, VxError *error);
int vx_column_put(VxStoreColumn *column, int64_t index, double value, VxError *error);

void vx_column_free(VxStoreColumn *column);

/* Returns NULL if there is no column of that name. */
VxStoreColumn *vx_store_find(const VxStore *store, const char *name);

/* Finds the column, or adds an empty one at the end. Returns NULL for lack of memory. */
VxStoreColumn *vx_store_add(VxStore *store, const char *name);

/* Returns -ENOENT if there is no such value, and leaves `value` alone. */
int vx_store_get(const VxStore *store, const char *name, int64_t index, double *value,
                 VxError *error);

int vx_store_put(VxStore *store, const char *name, int64_t index, double value, VxError *error);

/* Pools the values at the indices in a zeroed series. Fails if one is missing, or there are none.
 */
int vx_store_gather(const VxStore *store, const char *name, VxIndices indices, VxSeries *series,
                    VxError *error);

int vx_store_add_aggregate(VxStore *store, VxStoredAggregate aggregate, VxError *error);

void vx_store_free(VxStore *store);

#endif /* VMAFX_HOST_RESULTS_STORE_H */
