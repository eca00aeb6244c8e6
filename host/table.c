/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/table.h"

#include <stdlib.h>
#include <string.h>

#include "host/message.h"

#define GROUP_FLAGS (VX_OUTPUT_LATE | VX_OUTPUT_AGGREGATE)

/* Adds the outputs that have exactly these GROUP_FLAGS. */
static void add_outputs(VxTable *table, unsigned group)
{
    const VmafxMetrics *metrics = table->plan->metrics;

    for (int i = 0; i < metrics->nb_requests; i++) {
        const VxRequest *request = &metrics->requests[i];

        for (int k = 0; k < request->feature->nb_outputs; k++) {
            VxColumn *column = &table->columns[table->nb_columns];

            if (!(table->plan->instances[i].outputs >> k & 1) ||
                (request->feature->outputs[k].flags & GROUP_FLAGS) != group)
                continue;
            vx_request_output_name(request, k, column->name);
            column->output = &table->outputs[i][k];
            table->metrics[table->nb_columns++] = (VmafxMetric){
                column->name,
                request->by_user ? VMAFX_METRIC_FEATURE : VMAFX_METRIC_MODEL_INPUT,
            };
        }
    }
}

static int add_model(VxTable *table, const VxModel *model, VxError *error)
{
    VxColumn *column = &table->columns[table->nb_columns];

    for (int i = 0; i < table->nb_columns; i++)
        if (!strcmp(table->columns[i].name, model->name))
            return vx_fail(error, "two results would be called '%s'", model->name);
    column->model = model;
    column->series.ranked = true;
    for (int i = 0; i < model->nb_inputs; i++) {
        const VxModelInput *input = &model->inputs[i];
        const int instance = vx_metrics_find(table->plan->metrics, &input->request);

        column->inputs[i] = &table->outputs[instance][input->output];
    }
    table->metrics[table->nb_columns++] = (VmafxMetric){ model->name, VMAFX_METRIC_MODEL };
    return 0;
}

int vx_table_init(VxTable *table, const VxPlan *plan, VxError *error)
{
    const VmafxMetrics *metrics = plan->metrics;
    size_t count = metrics->nb_models + 1;
    int ret;

    for (int i = 0; i < metrics->nb_requests; i++)
        count += __builtin_popcount(plan->instances[i].outputs);
    *table = (VxTable){ .plan = plan };
    table->columns = calloc(count, sizeof(*table->columns));
    table->metrics = calloc(count, sizeof(*table->metrics));
    table->values = calloc(count, sizeof(*table->values));
    table->outputs = calloc(metrics->nb_requests + 1, sizeof(*table->outputs));
    if (!table->columns || !table->metrics || !table->values || !table->outputs)
        return vx_fail_memory(error);

    add_outputs(table, 0);
    add_outputs(table, VX_OUTPUT_LATE);
    for (int i = 0; i < metrics->nb_models; i++)
        if ((ret = add_model(table, &metrics->models[i], error)) < 0)
            return ret;
    table->nb_metrics = table->nb_columns;
    add_outputs(table, VX_OUTPUT_AGGREGATE);
    return 0;
}

static void finish_instance(VxInstance *instance, const VxJob *const *around, double *outputs)
{
    const VxPass *pass = instance->pass;
    VxHistory history = { .frame = around[VX_MAX_LAG]->frame };

    for (int i = 0; i <= VX_MAX_LAG + pass->lag; i++)
        history.sums[i] = around[i] ? around[i]->sums + pass->first_sum : NULL;
    instance->feature->finish(instance, &history, outputs);
}

static double column_value(const VxColumn *column)
{
    double inputs[VX_MAX_MODEL_INPUTS];

    if (!column->model)
        return *column->output;
    for (int i = 0; i < column->model->nb_inputs; i++)
        inputs[i] = *column->inputs[i];
    return vx_model_predict(column->model, inputs);
}

int vx_table_add_frame(VxTable *table, const VxJob *const *around, VxError *error)
{
    const VxPlan *plan = table->plan;
    const VxJob *job = around[VX_MAX_LAG];
    int ret;

    for (int i = 0; i < table->nb_metrics; i++)
        if ((ret = vx_series_reserve(&table->columns[i].series, error)) < 0)
            return ret;
    for (int i = 0; i < plan->metrics->nb_requests; i++)
        if (vx_pass_covers(plan->instances[i].pass, job))
            finish_instance(&plan->instances[i], around, table->outputs[i]);
    for (int i = 0; job->scored && i < table->nb_metrics; i++) {
        table->values[i] = column_value(&table->columns[i]);
        vx_series_add(&table->columns[i].series, table->values[i]);
    }
    return 0;
}

void vx_table_free(VxTable *table)
{
    for (int i = 0; i < table->nb_columns; i++)
        vx_series_free(&table->columns[i].series);
    free(table->columns);
    free(table->metrics);
    free(table->values);
    free(table->outputs);
}
