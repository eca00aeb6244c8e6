/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A log's head depends on the whole run, so its frames wait in a spool file, not in memory. */

#include "host/log/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/log/destination.h"
#include "host/log/part.h"
#include "host/util/message.h"
#include "host/score/scorer.h"
#include "host/system/file.h"

#define MAX_PRECISION 17

/* A closed scorer's address may be reused, so its results are known by their start time as well. */
typedef struct Finisher {
    uintptr_t address;
    double start_time;
} Finisher;

struct VmafxLog {
    VmafxLogger logger;
    const VxLogFormat *format;
    int precision;
    bool is_plain;
    VxDestination destination;
    FILE *frames, *windows; /* spools */
    bool has_frames, has_windows;
    int failure;         /* once a frame is lost, the log must not be written */
    Finisher *finishers; /* the results that have finished the log */
    int nb_finishers;
};

static const VxLogFormat *const formats[] = { &vx_log_json, &vx_log_xml, &vx_log_csv, &vx_log_sub,
                                              &vx_log_jsonl };

static int choose_format(VmafxLog *log, const VmafxLogOptions *options, VxError *error)
{
    const char *dot = options->path ? strrchr(options->path, '.') : NULL;
    const char *extension = dot ? dot + 1 : "";
    const char *name = options->format ? options->format : extension;
    char known[64] = "";

    log->format = &vx_log_part;
    if (options->is_part)
        return 0;
    for (int i = 0; i < VX_COUNT(formats); i++) {
        log->format = formats[i];
        if (!strcasecmp(name, formats[i]->name))
            return 0;
        vx_list_append(known, sizeof(known), formats[i]->name);
    }
    log->format = &vx_log_json;
    if (options->format)
        return vx_fail(error, "unknown log format '%s'; there are %s", name, known);
    return 0;
}

static int init(VmafxLog *log, const VmafxLogOptions *options, VxError *error)
{
    int ret;

    log->is_plain = options->dialect != VMAFX_DIALECT_OWN;
    log->precision = options->precision;
    if (log->precision < 0 || log->precision > MAX_PRECISION)
        return vx_fail(error, "a log has 0 to %d decimals, not %d", MAX_PRECISION, log->precision);
    if ((ret = choose_format(log, options, error)) < 0)
        return ret;
    if (!options->path)
        return 0;
    if (!*options->path)
        return vx_fail(error, "the log's path is empty");
    if ((ret = vx_destination_init(&log->destination, options->path, &vx_log_kind, error)) < 0)
        return ret;
    if (log->format->is_live)
        return 0;
    return vx_destination_open_spool(&log->destination, &log->frames, error);
}

int vmafx_log_open(VmafxLog **log, const VmafxLogOptions *options, const VmafxLogger *logger)
{
    VxError error;
    int ret;

    VX_REQUIRE(logger, log != NULL);
    *log = NULL;
    VX_REQUIRE(logger, options != NULL);
    VX_REQUIRE(logger, (unsigned)options->dialect <= VMAFX_DIALECT_LIBVMAF_CUDA);
    if (!(*log = calloc(1, sizeof(**log))))
        return vx_log_error(logger, vx_fail_memory(&error), &error);

    if (logger)
        (*log)->logger = *logger;
    ret = init(*log, options, &error);
    if (ret < 0)
        vmafx_log_close(log);
    return vx_log_error(logger, ret, &error);
}

bool vmafx_log_is_live(const VmafxLog *log)
{
    return log && log->format->is_live;
}

bool vmafx_log_takes_windows(const VmafxLog *log)
{
    return log && log->destination.path && log->format->window;
}

static bool is_finished_for(const VmafxLog *log, const VxResults *results)
{
    const bool can_be_shared = log->format->is_live || !log->destination.path;

    if (!can_be_shared)
        return log->nb_finishers > 0;
    for (int i = 0; i < log->nb_finishers; i++)
        if (log->finishers[i].address == (uintptr_t)results &&
            log->finishers[i].start_time == results->start_time)
            return true;
    return false;
}

/* Using a finished log is an error, but not a failure of the log: other scorers may go on. */
static int check_open(const VmafxLog *log, const VxResults *results)
{
    if (log->failure)
        return log->failure;
    if (!is_finished_for(log, results))
        return 0;
    vx_message(&log->logger, VMAFX_ERROR,
               "the log has been finished, and cannot be added to or finished again");
    return -EINVAL;
}

static int add_finisher(VmafxLog *log, const VxResults *results, VxError *error)
{
    Finisher *grown = realloc(log->finishers, (log->nb_finishers + 1) * sizeof(*grown));

    if (!grown)
        return vx_fail_memory(error);
    log->finishers = grown;
    log->finishers[log->nb_finishers++] = (Finisher){ (uintptr_t)results, results->start_time };
    return 0;
}

/*
 * Points the writer at the spool, or at the log's own file if the log is live or `spool` is NULL.
 * It opens that file on first use.
 */
static int begin_entry(VmafxLog *log, const VxResults *results, FILE **spool, VxWriter *writer,
                       VxError *error)
{
    const bool is_spooled = spool && !log->format->is_live;
    FILE **file = is_spooled ? spool : &log->destination.file;
    int ret = 0;

    if (!*file && is_spooled)
        ret = vx_destination_open_spool(&log->destination, spool, error);
    else if (!*file)
        ret = vx_destination_begin(&log->destination, log->format->is_live, error);
    *writer = (VxWriter){
        .file = *file, .precision = log->precision, .is_plain = log->is_plain, .results = results
    };
    return ret;
}

static int end_entry(const VmafxLog *log, const VxWriter *writer, VxError *error)
{
    if (!writer->failed && !(log->format->is_live && fflush(writer->file)) && !ferror(writer->file))
        return 0;
    if (writer->file != log->destination.file)
        return vx_destination_fail_spool(&log->destination, error);
    return vx_destination_fail(&log->destination, error);
}

static int add_closed_window(VmafxLog *log, const VxResults *results, VxError *error)
{
    VxWriter writer;
    int ret;

    if (!results->windows.has_closed || !log->format->window)
        return 0;
    if ((ret = begin_entry(log, results, &log->windows, &writer, error)) < 0)
        return ret;
    log->format->window(&writer, &results->windows.closed, !log->has_windows);
    log->has_windows = true;
    return end_entry(log, &writer, error);
}

static int add_frame(VmafxLog *log, const VxResults *results, const VmafxScores *scores,
                     VxError *error)
{
    const bool has_row = scores->values || (scores->witnessed && log->format->takes_seam_frames);
    VxWriter writer;
    int ret;

    if ((ret = add_closed_window(log, results, error)) < 0)
        return ret;
    if (!has_row)
        return 0;
    if ((ret = begin_entry(log, results, &log->frames, &writer, error)) < 0)
        return ret;
    vx_flockfile(
        writer.file); /* One lock for the frame is cheaper than one for each small write. */
    log->format->frame(&writer, scores, !log->has_frames);
    vx_funlockfile(writer.file);
    log->has_frames = true;
    return end_entry(log, &writer, error);
}

int vx_log_add(VmafxLog *log, const VxResults *results, const VmafxScores *scores)
{
    const int ret = check_open(log, results);
    VxError error;

    if (ret < 0 || !log->destination.path)
        return ret;
    log->failure = vx_log_error(&log->logger, add_frame(log, results, scores, &error), &error);
    return log->failure;
}

int vmafx_log_add(VmafxLog *log, const VmafxScorer *scorer, const VmafxScores *scores)
{
    VX_REQUIRE(NULL, log != NULL);
    VX_REQUIRE(&log->logger, scorer != NULL);
    VX_REQUIRE(&log->logger, scores != NULL);
    return vx_log_add(log, &scorer->results, scores);
}

static int add_warning(VmafxLog *log, const VxResults *results, const char *code, const char *text,
                       VxError *error)
{
    VxWriter writer;
    const int ret = begin_entry(log, results, NULL, &writer, error);

    if (ret < 0)
        return ret;
    log->format->warning(&writer, code, text);
    return end_entry(log, &writer, error);
}

int vx_log_warn(VmafxLog *log, const VxResults *results, const char *code, const char *text)
{
    const int ret = check_open(log, results);
    VxError error;

    if (ret < 0 || !log->destination.path || !log->format->warning)
        return ret;
    log->failure =
        vx_log_error(&log->logger, add_warning(log, results, code, text, &error), &error);
    return log->failure;
}

int vmafx_log_warn(VmafxLog *log, const VmafxScorer *scorer, const char *text)
{
    VX_REQUIRE(NULL, log != NULL);
    VX_REQUIRE(&log->logger, scorer != NULL);
    VX_REQUIRE(&log->logger, text != NULL);
    return vx_log_warn(log, &scorer->results, VX_CODE_UNKNOWN, text);
}

static int write_log(VmafxLog *log, VxResults *results, VxLogEnd *end, VxError *error)
{
    VxWriter writer;
    int ret;

    vx_windows_close(&results->windows);
    if ((ret = add_closed_window(log, results, error)) < 0)
        return ret;
    if ((log->frames && fflush(log->frames)) || (log->windows && fflush(log->windows)))
        return vx_destination_fail_spool(&log->destination, error);
    if ((ret = begin_entry(log, results, NULL, &writer, error)) < 0)
        return ret;
    end->windows = log->windows;
    if (log->format->head)
        log->format->head(&writer, end);
    if (log->frames && !vx_copy_file(writer.file, log->frames))
        return vx_destination_fail(&log->destination, error);
    if (log->format->tail)
        log->format->tail(&writer, end);
    if ((ret = end_entry(log, &writer, error)) < 0 || log->format->is_live)
        return ret;
    return vx_destination_commit(&log->destination, error);
}

int vx_log_finish(VmafxLog *log, VxResults *results, const VxStats *stats, double fps)
{
    VxLogEnd end = { .stats = stats, .fps = fps };
    int ret = check_open(log, results);
    VxError error;

    if (ret < 0)
        return ret;
    end.verdicts = vx_gate_state_conclude(&results->gate_state, &stats->warnings, &end.nb_verdicts);
    ret = add_finisher(log, results, &error);
    if (ret >= 0 && log->destination.path)
        ret = write_log(log, results, &end, &error);
    log->failure = vx_log_error(&log->logger, ret, &error);
    return log->failure;
}

/* The caller frees the warnings, also after a failure. */
static int read_report(VxStats *stats, const VmafxRunReport *report, VxError *error)
{
    int ret = 0;

    *stats = (VxStats){
        .repeated = report->repeated,
        .skipped = report->skipped,
        .unpaired = report->unpaired,
        .offset = report->offset,
        .by_index = report->by_index,
        .nb_distorted = report->nb_distorted,
        .nb_reference = report->nb_reference,
    };
    for (int i = 0; i < report->nb_warnings && ret >= 0; i++) {
        const char *text = report->warnings[i];
        VxFinding finding = VX_FINDING_NONE;

        if (text == report->mismatch)
            finding = VX_FINDING_MISMATCH;
        else if (text == report->doubt)
            finding = VX_FINDING_DOUBT;
        ret = vx_warnings_add(&stats->warnings, VX_CODE_UNKNOWN, text, finding, error);
    }
    return ret;
}

int vmafx_log_finish(VmafxLog *log, VmafxScorer *scorer, const VmafxRunReport *report)
{
    static const VmafxRunReport empty_report = { 0 };
    VxStats stats;
    VxError error;
    int ret;

    if (!report)
        report = &empty_report;
    VX_REQUIRE(NULL, log != NULL);
    VX_REQUIRE(&log->logger, scorer != NULL);
    VX_REQUIRE(&log->logger, report->nb_warnings >= 0);
    VX_REQUIRE(&log->logger, report->warnings != NULL || report->nb_warnings == 0);
    for (int i = 0; i < report->nb_warnings; i++)
        VX_REQUIRE(&log->logger, report->warnings[i] != NULL);

    ret = read_report(&stats, report, &error);

    if (vx_log_error(&log->logger, ret, &error) >= 0)
        ret = vx_log_finish(log, &scorer->results, &stats, vx_scorer_fps(scorer));
    vx_warnings_free(&stats.warnings);
    return ret;
}

void vmafx_log_close(VmafxLog **log)
{
    if (!log || !*log)
        return;
    if ((*log)->frames)
        fclose((*log)->frames);
    if ((*log)->windows)
        fclose((*log)->windows);
    vx_destination_free(&(*log)->destination);
    free((*log)->finishers);
    free(*log);
    *log = NULL;
}
