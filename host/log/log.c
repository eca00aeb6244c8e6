/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A log's head depends on the whole run, so its frames wait in a spool file, not in memory. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/clock.h"
#include "host/log/destination.h"
#include "host/log/format.h"
#include "host/message.h"

#define MAX_PRECISION 17

struct VmafxLog {
    VmafxLogger logger;
    const VxLogFormat *format;
    int precision;
    VxDestination destination;
    FILE *spool; /* NULL without a path */
    bool has_frames;
    int failure; /* once a frame is lost, the log must not be written */
};

static const VxLogFormat *const formats[] = { &vx_log_json, &vx_log_xml, &vx_log_csv, &vx_log_sub };

static int choose_format(VmafxLog *log, const VmafxLogOptions *options, VxError *error)
{
    const char *dot = options->path ? strrchr(options->path, '.') : NULL;
    const char *name = options->format ? options->format : dot ? dot + 1 : "";
    char known[64] = "";

    for (int i = 0; i < VX_COUNT(formats); i++) {
        log->format = formats[i];
        if (!strcasecmp(name, formats[i]->name))
            return 0;
        vx_list_append(known, sizeof(known), formats[i]->name);
    }
    log->format = &vx_log_json;
    return options->format ? vx_fail(error, "unknown log format '%s'; there are %s", name, known)
                           : 0;
}

static int init(VmafxLog *log, const VmafxLogOptions *options, VxError *error)
{
    int ret;

    log->precision = options->precision;
    if (log->precision < 0 || log->precision > MAX_PRECISION)
        return vx_fail(error, "a log has 0 to %d decimals, not %d", MAX_PRECISION, log->precision);
    if ((ret = choose_format(log, options, error)) < 0 || !options->path)
        return ret;
    if (!*options->path)
        return vx_fail(error, "the log's path is empty");
    if ((ret = vx_destination_init(&log->destination, options->path, error)) < 0)
        return ret;
    return vx_destination_open_spool(&log->destination, &log->spool, error);
}

int vmafx_log_open(VmafxLog **log, const VmafxLogOptions *options, const VmafxLogger *logger)
{
    VxError error;
    int ret;

    *log = calloc(1, sizeof(**log));
    if (*log && logger)
        (*log)->logger = *logger;
    ret = *log ? init(*log, options, &error) : vx_fail_memory(&error);
    if (ret < 0)
        vmafx_log_close(log);
    return vx_report(logger, ret, &error);
}

int vmafx_log_add(VmafxLog *log, const VmafxScorer *scorer, const VmafxScores *scores)
{
    VxWriter writer = { .file = log->spool, .precision = log->precision, .table = &scorer->table };
    VxError error;

    if (log->failure || !log->spool || !scores->values)
        return log->failure;
    log->format->frame(&writer, scores, !log->has_frames);
    log->has_frames = true;
    if (ferror(log->spool))
        log->failure =
            vx_report(&log->logger, vx_destination_fail(&log->destination, &error), &error);
    return log->failure;
}

static int write_log(VmafxLog *log, const VxSummary *summary, VxError *error)
{
    VxWriter writer = { .precision = log->precision, .table = &summary->scorer->table };
    const int ret = vx_destination_begin(&log->destination, error);

    if (ret < 0)
        return ret;
    writer.file = log->destination.file;
    if (log->format->head)
        log->format->head(&writer, summary);
    if (!vx_copy_file(writer.file, log->spool))
        return vx_destination_fail(&log->destination, error);
    if (log->format->tail)
        log->format->tail(&writer, summary);
    return vx_destination_commit(&log->destination, error);
}

int vmafx_log_finish(VmafxLog *log, VmafxScorer *scorer, const VmafxRunReport *report)
{
    static const VmafxRunReport uneventful = { 0 };
    const double seconds = vx_clock() - scorer->start_time;
    const VxSummary summary = {
        .scorer = scorer,
        .report = report ? report : &uneventful,
        .fps = seconds > 0 ? (double)scorer->received / seconds : 0,
    };
    VxError error;

    if (!log->failure && log->spool)
        log->failure = vx_report(&log->logger, write_log(log, &summary, &error), &error);
    return log->failure;
}

void vmafx_log_close(VmafxLog **log)
{
    if (!*log)
        return;
    if ((*log)->spool)
        fclose((*log)->spool);
    vx_destination_free(&(*log)->destination);
    free(*log);
    *log = NULL;
}
