/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/stored.h"

#include <stdlib.h>

/* The store in the form that log formats read. Columns without any value are left out. */
typedef struct Sheet {
    VxResults results;
    VmafxMetric *metrics;
    const VxStoreColumn **columns;
    double *values;
    bool *lacks;
} Sheet;

static int fill_sheet(Sheet *sheet, const VxStore *store, VxError *error)
{
    VxResults *results = &sheet->results;
    size_t count = store->nb_aggregates + 1;

    for (const VxStoreColumn *column = store->columns; column; column = column->next)
        count++;
    results->metrics = sheet->metrics = calloc(count, sizeof(*sheet->metrics));
    results->series = calloc(count, sizeof(*results->series));
    results->totals = calloc(count, sizeof(*results->totals));
    sheet->columns = calloc(count, sizeof(VxStoreColumn *));
    sheet->values = calloc(count, sizeof(*sheet->values));
    sheet->lacks = calloc(count, sizeof(*sheet->lacks));
    if (!sheet->metrics || !results->series || !results->totals || !sheet->columns ||
        !sheet->values || !sheet->lacks)
        return vx_fail_memory(error);

    for (const VxStoreColumn *column = store->columns; column; column = column->next) {
        if (!column->nb_pages)
            continue;
        sheet->columns[results->nb_metrics] = column;
        sheet->metrics[results->nb_metrics++].name = column->name;
    }
    for (int i = 0; i < store->nb_aggregates; i++) {
        sheet->metrics[results->nb_metrics + i].name = store->aggregates[i].name;
        results->totals[i] = store->aggregates[i].total;
    }
    results->nb_aggregates = store->nb_aggregates;
    return 0;
}

/* Returns the lowest index from `index` on that has any value, or INT64_MAX. */
static int64_t find_row(const Sheet *sheet, int64_t index)
{
    int64_t lowest = INT64_MAX;

    for (int i = 0; i < sheet->results.nb_metrics && lowest > index; i++) {
        const int64_t next = vx_column_next(sheet->columns[i], index);

        if (next < lowest)
            lowest = next;
    }
    return lowest;
}

static void write_frames(VxWriter *writer, const Sheet *sheet, const VxStoredLog *log)
{
    bool is_first = true;

    for (int64_t row = find_row(sheet, 0); row < INT64_MAX; row = find_row(sheet, row + 1)) {
        if (row % log->pooled.step)
            continue;
        for (int i = 0; i < sheet->results.nb_metrics; i++) {
            const double *value = vx_column_at(sheet->columns[i], row);

            sheet->lacks[i] = !value;
            sheet->values[i] = value ? *value : 0;
        }
        log->format->frame(writer, &(VmafxScores){ .origin.frame = row, .values = sheet->values },
                           is_first);
        is_first = false;
    }
}

static void write_sheet(FILE *file, const Sheet *sheet, const VxStore *store,
                        const VxStoredLog *log)
{
    const VxLogEnd end = { .libvmaf_version = log->version, .fps = log->fps };
    VxWriter writer = {
        .file = file,
        .precision = VX_LIBVMAF_PRECISION,
        .is_plain = true,
        .results = &sheet->results,
        .lacks = sheet->lacks,
    };
    VxError gap;

    if (log->format->head)
        log->format->head(&writer, &end);
    write_frames(&writer, sheet, log);
    if (!log->format->tail)
        return;
    for (int i = 0; i < sheet->results.nb_metrics; i++)
        sheet->lacks[i] = vx_store_gather(store, sheet->metrics[i].name, log->pooled,
                                          &sheet->results.series[i], &gap) < 0;
    log->format->tail(&writer, &end);
}

int vx_log_store(FILE *file, const VxStore *store, const VxStoredLog *log, VxError *error)
{
    Sheet sheet = { .results = { .width = log->width, .height = log->height } };
    const int ret = fill_sheet(&sheet, store, error);

    if (ret >= 0)
        write_sheet(file, &sheet, store, log);
    vx_results_free(&sheet.results);
    free(sheet.metrics);
    free(sheet.columns);
    free(sheet.values);
    free(sheet.lacks);
    return ret;
}
