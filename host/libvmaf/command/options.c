/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/command/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "host/libvmaf/command/console.h"

enum {
    FLAG_FEATURE = 256,
    FLAG_AOM_CTC,
    FLAG_NFLX_CTC,
    FLAG_XML,
    FLAG_JSON,
    FLAG_CSV,
    FLAG_SUB,
    FLAG_THREADS,
    FLAG_SUBSAMPLE,
    FLAG_FRAME_COUNT,
    FLAG_SKIP_REFERENCE,
    FLAG_SKIP_DISTORTED,
    FLAG_CPUMASK,
    FLAG_GPUMASK,
};

/* The - hands over the words that are no flags, so that POSIXLY_CORRECT cannot end the list early.
 */
#define SHORT_FLAGS "-r:d:w:h:p:b:m:o:c:nqv"

/* Scripts shorten these, as in --thread. A new flag must not make any prefix ambiguous. */
static const struct {
    struct option option;
    const char *value, *meaning;
} flags[] = {
    /* clang-format off */
    { { "reference", 1, NULL, 'r' }, "PATH", "the source, as Y4M or raw video" },
    { { "distorted", 1, NULL, 'd' }, "PATH", "the encode, in the same form" },
    { { "width", 1, NULL, 'w' }, "N", "of raw video, which needs this flag and the next three" },
    { { "height", 1, NULL, 'h' }, "N", "of raw video" },
    { { "pixel_format", 1, NULL, 'p' }, "420|422|444", "of raw video" },
    { { "bitdepth", 1, NULL, 'b' }, "8|10|12|16", "of raw video" },
    { { "model", 1, NULL, 'm' }, "SETTINGS", "add a model, such as version=vmaf_4k_v0.6.1:name=uhd" },
    { { "feature", 1, NULL, FLAG_FEATURE }, "NAME", "add a feature, such as psnr or psnr=enable_mse=true" },
    { { "aom_ctc", 1, NULL, FLAG_AOM_CTC }, "VERSION", "add the metrics of AOM's test conditions, v1.0 to v7.0" },
    { { "nflx_ctc", 1, NULL, FLAG_NFLX_CTC }, "VERSION", "add those of Netflix's, v1.0" },
    { { "no_prediction", 0, NULL, 'n' }, "", "log only features, and load no default model" },
    { { "output", 1, NULL, 'o' }, "PATH", "write a log" },
    { { "xml", 0, NULL, FLAG_XML }, "", "as XML, the default" },
    { { "json", 0, NULL, FLAG_JSON }, "", "as JSON" },
    { { "csv", 0, NULL, FLAG_CSV }, "", "as CSV" },
    { { "sub", 0, NULL, FLAG_SUB }, "", "as MicroDVD subtitles" },
    { { "threads", 1, NULL, FLAG_THREADS }, "N", "score on at most N threads; by default one for each core" },
    { { "subsample", 1, NULL, FLAG_SUBSAMPLE }, "N", "score every Nth pair" },
    { { "frame_cnt", 1, NULL, FLAG_FRAME_COUNT }, "N", "read at most N pairs" },
    { { "frame_skip_ref", 1, NULL, FLAG_SKIP_REFERENCE }, "N", "drop the source's first N frames" },
    { { "frame_skip_dist", 1, NULL, FLAG_SKIP_DISTORTED }, "N", "drop the encode's first N frames" },
    { { "cpumask", 1, NULL, FLAG_CPUMASK }, "BITS", "forbid instruction sets; -1 leaves plain C" },
    { { "gpumask", 1, NULL, FLAG_GPUMASK }, "BITS", "anything but 0 forbids the GPU" },
    { { "quiet", 0, NULL, 'q' }, "", "show no progress" },
    { { "version", 0, NULL, 'v' }, "", "print the version" },
    /* clang-format on */
};

static void print_usage(const char *program)
{
    vx_tell("%s", "");
    vx_tell("Usage: %s [options]", program);
    for (int i = 0; i < VX_COUNT(flags); i++) {
        const struct option *option = &flags[i].option;
        char letter[8] = "", name[64];

        if (option->val < FLAG_FEATURE)
            snprintf(letter, sizeof(letter), "-%c,", option->val);
        snprintf(name, sizeof(name), "--%s %s", option->name, flags[i].value);
        vx_tell("  %-4s%-28s%s", letter, name, flags[i].meaning);
    }
}

static bool refuse_value(int flag, const char *text, const char *expected)
{
    int i = 0;

    while (flags[i].option.val != flag)
        i++;
    return vx_refuse("--%s is '%s', but must be %s", flags[i].option.name, text, expected);
}

/* A number is C's, cut to 32 bits, so -1 sets all of them. */
static bool read_number(int flag, const char *text, unsigned *value)
{
    char *end;

    *value = (unsigned)strtoull(text, &end, 0);
    return (end > text && !*end) || refuse_value(flag, text, "a whole number");
}

static bool read_mask(int flag, const char *text, uint64_t *mask)
{
    unsigned bits;
    const bool is_valid = read_number(flag, text, &bits);

    *mask = bits;
    return is_valid;
}

static bool read_raw_flag(VxClipFormat *raw, int flag, const char *text)
{
    if (flag == 'w' || flag == 'h')
        return read_number(flag, text, flag == 'w' ? &raw->width : &raw->height);
    if (flag == 'b')
        return read_number(flag, text, &raw->depth) &&
               (raw->depth == 8 || raw->depth == 10 || raw->depth == 12 || raw->depth == 16 ||
                refuse_value(flag, text, "8, 10, 12 or 16"));
    for (raw->layout = VMAF_PIX_FMT_YUV420P; raw->layout < VX_NB_CLIP_LAYOUTS; raw->layout++)
        if (!strcmp(text, vx_clip_layouts[raw->layout]))
            return true;
    return refuse_value(flag, text, "420, 422 or 444");
}

static bool read_flag(VxVmafOptions *options, int flag, const char *text)
{
    switch (flag) {
    case 'r':
    case 'd':
        options->paths[flag == 'r' ? VX_REFERENCE_CLIP : VX_DISTORTED_CLIP] = text;
        return true;
    case 'w':
    case 'h':
    case 'p':
    case 'b':
        options->is_raw = true;
        return read_raw_flag(&options->raw, flag, text);
    case 'm':
        return vx_vmaf_add_model(&options->requests, text);
    case FLAG_FEATURE:
        return vx_vmaf_add_feature(&options->requests, text);
    case FLAG_AOM_CTC:
        return vx_vmaf_add_preset(&options->requests, "aom_ctc", text);
    case FLAG_NFLX_CTC:
        return vx_vmaf_add_preset(&options->requests, "nflx_ctc", text);
    case 'o':
        options->log_path = text;
        return true;
    case FLAG_XML:
    case FLAG_JSON:
    case FLAG_CSV:
    case FLAG_SUB:
        options->log_format = VMAF_OUTPUT_FORMAT_XML + flag - FLAG_XML;
        return true;
    case FLAG_THREADS:
        return read_number(flag, text, &options->config.n_threads);
    case FLAG_SUBSAMPLE:
        return read_number(flag, text, &options->config.n_subsample);
    case FLAG_FRAME_COUNT:
        return read_number(flag, text, &options->max_pairs);
    case FLAG_SKIP_REFERENCE:
        return read_number(flag, text, &options->nb_skipped[VX_REFERENCE_CLIP]);
    case FLAG_SKIP_DISTORTED:
        return read_number(flag, text, &options->nb_skipped[VX_DISTORTED_CLIP]);
    case FLAG_CPUMASK:
        return read_mask(flag, text, &options->config.cpumask);
    case FLAG_GPUMASK:
        return read_mask(flag, text, &options->config.gpumask);
    case 'n':
        return options->no_prediction = true;
    case 'q':
        return options->is_quiet = true;
    case 'v':
        return options->wants_version = true;
    case '?': /* getopt has said what is wrong with it */
        vx_tell("that flag is ignored, and the run goes on without it");
        return true;
    default:
        return true;
    }
}

static bool complete(VxVmafOptions *options)
{
    const VxClipFormat *raw = &options->raw;

    if (!options->paths[VX_REFERENCE_CLIP] || !options->paths[VX_DISTORTED_CLIP])
        return vx_refuse("both clips must be named, with --reference and --distorted");
    if (options->is_raw && (!raw->width || !raw->height || !raw->layout || !raw->depth))
        return vx_refuse("raw video needs all of --width, --height, --pixel_format and --bitdepth");
    if (!options->requests.nb_models && !options->no_prediction)
        return vx_vmaf_add_model(&options->requests, "version=vmaf_v0.6.1");
    return true;
}

bool vx_vmaf_options_parse(VxVmafOptions *options, int argc, char **argv)
{
    struct option long_flags[VX_COUNT(flags) + 1] = { 0 };
    bool is_valid = true;
    int flag;

    for (int i = 0; i < VX_COUNT(flags); i++)
        long_flags[i] = flags[i].option;
    options->config.log_level = VMAF_LOG_LEVEL_INFO;
    options->log_format = VMAF_OUTPUT_FORMAT_XML;
    while (is_valid && (flag = getopt_long(argc, argv, SHORT_FLAGS, long_flags, NULL)) != -1) {
        is_valid = read_flag(options, flag, optarg);
        if (options->wants_version)
            return true;
    }
    if (is_valid && complete(options))
        return true;
    print_usage(argc ? argv[0] : "vmaf");
    return false;
}
