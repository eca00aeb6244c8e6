/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/message.h"

#define GROUP_FLAGS (VX_OUTPUT_LATE | VX_OUTPUT_AGGREGATE)

static int add_column(VxTable *table, const char *stem, const char *suffix, VmafxMetricKind kind,
                      VxError *error)
{
    VxColumn *column = &table->columns[table->nb_columns];

    if (!(column->name = vx_suffixed_name(stem, suffix)))
        return vx_fail_memory(error);
    table->metrics[table->nb_columns++] = (VmafxMetric){ .name = column->name, .kind = kind };
    /* Once the metrics are counted, aggregates follow. One of them may have a metric's name. */
    for (const VxColumn *other = table->columns + table->nb_metrics; other < column; other++)
        if (!strcmp(other->name, column->name))
            return vx_fail(error, "two metrics would be logged under the name '%s'", column->name);
    return 0;
}

/* Adds the outputs that have exactly these GROUP_FLAGS. */
static int add_outputs(VxTable *table, unsigned group, VxError *error)
{
    const VmafxMetrics *metrics = table->plan->metrics;
    int ret = 0;

    for (int i = 0; i < metrics->nb_requests; i++) {
        const VxRequest *request = &metrics->requests[i];
        const VxTotal *share = table->plan->instances[i].shares;

        for (int k = 0; k < request->feature->nb_outputs && ret >= 0; k++) {
            VxColumn *column = &table->columns[table->nb_columns];
            char name[VX_MAX_NAME];

            if (!(table->plan->instances[i].outputs >> k & 1) ||
                (request->feature->outputs[k].flags & GROUP_FLAGS) != group)
                continue;
            vx_request_output_name(request, k, name);
            column->output = &table->outputs[i][k];
            column->pass = table->plan->instances[i].pass;
            column->is_late = group == VX_OUTPUT_LATE;
            if (group == VX_OUTPUT_AGGREGATE)
                column->share = share++;
            ret = add_column(table, name, "",
                             request->by_user ? VMAFX_METRIC_FEATURE : VMAFX_METRIC_MODEL_INPUT,
                             error);
            if (ret >= 0)
                table->metrics[table->nb_columns - 1].lower_is_better =
                    request->feature->outputs[k].flags & VX_OUTPUT_LOWER_IS_BETTER;
        }
    }
    return ret;
}

/* Connects the next column to the model, and to the feature outputs that the model reads. */
static void wire_model(VxTable *table, const VxModel *model)
{
    VxColumn *column = &table->columns[table->nb_columns];

    column->model = model;
    for (int i = 0; i < model->nb_inputs; i++) {
        const VxModelInput *input = &model->inputs[i];
        const int instance = vx_metrics_find(table->plan->metrics, &input->request);

        column->inputs[i] = &table->outputs[instance][input->output];
    }
}

static int count_columns(const VxModel *model)
{
    return model->nb_members ? 1 + model->nb_members + VX_NB_STATISTICS : 1;
}

static int add_model(VxTable *table, const VxModel *model, VxError *error)
{
    int ret;

    wire_model(table, model);
    ret = add_column(table, model->name, "", VMAFX_METRIC_MODEL, error);
    for (int i = 0; i < model->nb_members && ret >= 0; i++) {
        char number[16];

        snprintf(number, sizeof(number), VX_MEMBER_SUFFIX, i + 1);
        wire_model(table, &model->members[i]);
        ret = add_column(table, model->name, number, VMAFX_METRIC_MEMBER, error);
    }
    for (int i = 0; model->nb_members && i < VX_NB_STATISTICS && ret >= 0; i++)
        ret =
            add_column(table, model->name, vx_statistic_suffixes[i], VMAFX_METRIC_STATISTIC, error);
    return ret;
}

int vx_table_init(VxTable *table, const VxPlan *plan, VxError *error)
{
    const VmafxMetrics *metrics = plan->metrics;
    size_t count = 1;
    int ret;

    for (int i = 0; i < metrics->nb_requests; i++)
        count += __builtin_popcount(plan->instances[i].outputs);
    for (int i = 0; i < metrics->nb_models; i++)
        count += count_columns(&metrics->models[i]);
    *table = (VxTable){ .plan = plan };
    table->columns = calloc(count, sizeof(*table->columns));
    table->metrics = calloc(count, sizeof(*table->metrics));
    table->values = calloc(count, sizeof(*table->values));
    table->shares = calloc(count, sizeof(*table->shares));
    table->outputs = calloc(metrics->nb_requests + 1, sizeof(*table->outputs));
    if (!table->columns || !table->metrics || !table->values || !table->shares || !table->outputs)
        return vx_fail_memory(error);

    if ((ret = add_outputs(table, 0, error)) < 0 ||
        (ret = add_outputs(table, VX_OUTPUT_LATE, error)) < 0)
        return ret;
    for (int i = 0; i < metrics->nb_models; i++)
        if ((ret = add_model(table, &metrics->models[i], error)) < 0)
            return ret;
    table->nb_metrics = table->nb_columns;
    return add_outputs(table, VX_OUTPUT_AGGREGATE, error);
}

static void finish_instance(VxInstance *instance, const VxJob *const *around, double *outputs)
{
    const VxPass *pass = instance->pass;
    VxHistory history = { .frame = around[VX_MAX_LAG]->frame };

    for (int i = 0; i <= VX_MAX_LAG + pass->lag; i++)
        history.sums[i] = around[i] ? around[i]->sums + pass->first_sum : NULL;
    instance->feature->finish(instance, &history, outputs);
}

/* Fills in the model's column, and those of its members and statistics. */
static void predict(const VxColumn *columns, double *values)
{
    const VxModel *model = columns->model;
    double results[VX_MAX_MEMBERS];

    for (int i = 0; i <= model->nb_members; i++) {
        double inputs[VX_MAX_MODEL_INPUTS];

        for (int k = 0; k < columns[i].model->nb_inputs; k++)
            inputs[k] = *columns[i].inputs[k];
        results[i] = vx_model_regress(columns[i].model, inputs);
        values[i] = vx_model_adjust(columns[i].model, results[i]);
    }
    if (model->nb_members)
        vx_model_statistics(model, results + 1, values + 1 + model->nb_members);
}

void vx_table_add_frame(VxTable *table, const VxJob *const *around)
{
    const VxPlan *plan = table->plan;
    const VxJob *job = around[VX_MAX_LAG];

    for (int i = 0; i < plan->metrics->nb_requests; i++)
        if (vx_pass_covers(plan->instances[i].pass, job))
            finish_instance(&plan->instances[i], around, table->outputs[i]);
    for (int i = 0; job->scored && i < table->nb_metrics; i++) {
        if (table->columns[i].output)
            table->values[i] = *table->columns[i].output;
        else if (table->metrics[i].kind == VMAFX_METRIC_MODEL)
            predict(&table->columns[i], &table->values[i]);
    }
    for (int i = table->nb_metrics; i < table->nb_columns; i++) {
        const VxTotal *share = table->columns[i].share;

        table->shares[i - table->nb_metrics] =
            job->logged || share->kind == VX_TOTAL_OF_SQUARES ? *share : vx_total_empty(share);
    }
}

void vx_table_free(VxTable *table)
{
    for (int i = 0; i < table->nb_columns; i++)
        free(table->columns[i].name);
    free(table->shares);
    free(table->columns);
    free(table->metrics);
    free(table->values);
    free(table->outputs);
}
