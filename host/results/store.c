/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PAGE_LENGTH 32

typedef struct VxStorePage {
    int64_t number;  /* its first index, divided by PAGE_LENGTH */
    uint32_t filled; /* a bit for each value */
    double values[PAGE_LENGTH];
} VxStorePage;

/* Returns the position of the index's page, or of the next one if that does not exist. */
static size_t find_position(const VxStoreColumn *column, int64_t index)
{
    size_t low = 0, high = column->nb_pages;

    while (low < high) {
        const size_t middle = (low + high) / 2;

        if (column->pages[middle]->number < index / PAGE_LENGTH)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static VxStorePage *find_page(const VxStoreColumn *column, int64_t index)
{
    const size_t position = find_position(column, index);

    if (position >= column->nb_pages || column->pages[position]->number != index / PAGE_LENGTH)
        return NULL;
    return column->pages[position];
}

/* Returns NULL for lack of memory. */
static VxStorePage *add_page(VxStoreColumn *column, int64_t index)
{
    const size_t position = find_position(column, index);
    VxStorePage *page;

    if (column->nb_pages == column->capacity) {
        const size_t capacity = 2 * column->capacity + 1;
        VxStorePage **grown = realloc(column->pages, capacity * sizeof(VxStorePage *));

        if (!grown)
            return NULL;
        column->pages = grown;
        column->capacity = capacity;
    }
    if (!(page = calloc(1, sizeof(*page))))
        return NULL;
    page->number = index / PAGE_LENGTH;
    memmove(column->pages + position + 1, column->pages + position,
            (column->nb_pages++ - position) * sizeof(VxStorePage *));
    return column->pages[position] = page;
}

const double *vx_column_at(const VxStoreColumn *column, int64_t index)
{
    const VxStorePage *page = column ? find_page(column, index) : NULL;
    const int cell = (int)(index % PAGE_LENGTH);

    return page && page->filled >> cell & 1 ? &page->values[cell] : NULL;
}

int64_t vx_column_next(const VxStoreColumn *column, int64_t index)
{
    for (size_t i = find_position(column, index); i < column->nb_pages; i++) {
        const int64_t first = column->pages[i]->number * PAGE_LENGTH;
        const int nb_passed = first < index ? (int)(index - first) : 0;
        const uint32_t filled = column->pages[i]->filled >> nb_passed;

        if (filled)
            return first + nb_passed + __builtin_ctz(filled);
    }
    return INT64_MAX;
}

int vx_column_check_empty(const VxStoreColumn *column, int64_t index, VxError *error)
{
    if (vx_column_at(column, index))
        return vx_fail(error, "%s has a value at index %" PRId64 " already", column->name, index);
    return 0;
}

int vx_column_put(VxStoreColumn *column, int64_t index, double value, VxError *error)
{
    VxStorePage *page = find_page(column, index);
    const int ret = vx_column_check_empty(column, index, error);

    if (ret < 0)
        return ret;
    if (!page && !(page = add_page(column, index)))
        return vx_fail_memory(error);
    page->values[index % PAGE_LENGTH] = value;
    page->filled |= 1u << index % PAGE_LENGTH;
    return 0;
}

void vx_column_free(VxStoreColumn *column)
{
    for (size_t i = 0; i < column->nb_pages; i++)
        free(column->pages[i]);
    free(column->pages);
    free(column->name);
}

VxStoreColumn *vx_store_find(const VxStore *store, const char *name)
{
    VxStoreColumn *column = store->columns;

    while (column && strcmp(column->name, name) != 0)
        column = column->next;
    return column;
}

VxStoreColumn *vx_store_add(VxStore *store, const char *name)
{
    VxStoreColumn **link = &store->columns, *column;

    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (*link)
        return *link;
    if (!(column = calloc(1, sizeof(*column))) || !(column->name = strdup(name))) {
        free(column);
        return NULL;
    }
    return *link = column;
}

static int fail_missing(const char *name, int64_t index, VxError *error)
{
    vx_fail(error, "%s has no value at index %" PRId64, name, index);
    return -ENOENT;
}

int vx_store_get(const VxStore *store, const char *name, int64_t index, double *value,
                 VxError *error)
{
    const double *stored = vx_column_at(vx_store_find(store, name), index);

    if (!stored)
        return fail_missing(name, index, error);
    *value = *stored;
    return 0;
}

int vx_store_put(VxStore *store, const char *name, int64_t index, double value, VxError *error)
{
    VxStoreColumn *column = vx_store_add(store, name);

    return column ? vx_column_put(column, index, value, error) : vx_fail_memory(error);
}

int vx_store_gather(const VxStore *store, const char *name, VxIndices indices, VxSeries *series,
                    VxError *error)
{
    const VxStoreColumn *column = vx_store_find(store, name);

    if (vx_first_index(indices) > indices.high)
        return vx_fail(error, "there is no frame to pool from index %" PRId64 " to %" PRId64,
                       indices.low, indices.high);
    for (int64_t index = vx_first_index(indices); index <= indices.high; index += indices.step) {
        const double *value = vx_column_at(column, index);

        if (!value)
            return fail_missing(name, index, error);
        vx_series_add(series, *value, 0);
    }
    return 0;
}

int vx_store_add_aggregate(VxStore *store, VxStoredAggregate aggregate, VxError *error)
{
    VxStoredAggregate *grown =
        realloc(store->aggregates, (store->nb_aggregates + 1) * sizeof(*grown));

    if (!grown)
        return vx_fail_memory(error);
    store->aggregates = grown;
    store->aggregates[store->nb_aggregates++] = aggregate;
    return 0;
}

void vx_store_free(VxStore *store)
{
    while (store->columns) {
        VxStoreColumn *column = store->columns;

        store->columns = column->next;
        vx_column_free(column);
        free(column);
    }
    free(store->aggregates);
}
