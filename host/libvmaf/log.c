/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a context's values as a log. */

#include <math.h>

#include "host/libvmaf/context.h"
#include "host/libvmaf/messages.h"
#include "host/log/stored.h"
#include "host/util/files.h"

/* Without a pair there is no rate. */
static double count_fps(const VmafContext *context)
{
    if (!context->nb_pairs)
        return NAN;
    return (double)context->nb_pairs / (context->latest_time - context->start_time);
}

static int write_log(VmafContext *context, FILE *file, enum VmafOutputFormat format, VxError *error)
{
    static const VxLogFormat *const formats[] = {
        [VMAF_OUTPUT_FORMAT_XML] = &vx_log_xml,
        [VMAF_OUTPUT_FORMAT_JSON] = &vx_log_json,
        [VMAF_OUTPUT_FORMAT_CSV] = &vx_log_csv,
        [VMAF_OUTPUT_FORMAT_SUB] = &vx_log_sub,
    };
    int ret;

    if ((unsigned)format >= VX_COUNT(formats) || !formats[format])
        return vx_fail(error, "%d is not a log format", (int)format);
    pthread_mutex_lock(&context->lock);
    if ((ret = vx_context_await(context, (VxIndices){ 0, INT64_MAX, 1 }, error)) >= 0) {
        const VxStoredLog log = {
            .format = formats[format],
            .version = vmaf_version(),
            .width = context->format.width,
            .height = context->format.height,
            .fps = count_fps(context),
            .pooled = { 0, context->nb_pairs - 1, context->subsample },
        };

        ret = vx_log_store(file, &context->store, &log, error);
    }
    pthread_mutex_unlock(&context->lock);
    return ret;
}

/* FFmpeg ignores the result, so a log that cannot be opened is reported at any log level. */
static int refuse_path(const char *path)
{
    VxError error;
    char line[VX_PATH_SIZE];

    vx_libvmaf_result(vx_fail_errno(&error, "cannot write the log"), &error);
    snprintf(line, sizeof(line), "could not open file: %s", path);
    vx_make_printable(line);
    fprintf(stderr, "%s\n", line);
    return -EINVAL;
}

int vmaf_write_output(VmafContext *vmaf, const char *output_path, enum VmafOutputFormat fmt)
{
    VxError error;
    FILE *file;
    bool failed;
    int ret;

    VX_LIBVMAF_REQUIRE(vmaf != NULL);
    if (!(file = vx_fopen(output_path ? output_path : "", "w")))
        return refuse_path(output_path ? output_path : "(null)");
    ret = write_log(vmaf, file, fmt, &error);
    failed = ferror(file);
    if ((fclose(file) || failed) && ret >= 0)
        ret = vx_fail_errno(&error, "cannot write the log '%s'", output_path);
    return vx_libvmaf_result(ret, &error);
}
