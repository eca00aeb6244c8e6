/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/options.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "host/command/flags.h"

#define MAX_JOBS 256

static const char help[] =
    "Usage: vmafx score --reference SOURCE RENDITION... --out FOLDER [FLAG...]\n"
    "       vmafx score --manifest TITLES.json --out FOLDER [FLAG...]\n"
    "\n"
    "Scores up to 16 encodes (renditions) against their source, in parallel parts.\n"
    "It writes a log for each (720p.mp4 gives FOLDER/720p.json) and\n"
    "FOLDER/report.html, and prints a summary. After an interruption, run the same\n"
    "command again: it keeps the parts that are finished.\n"
    "\n"
    "Example:\n"
    "  vmafx score --reference source.mov 720p.mp4 1080p.mp4 --out qa \\\n"
    "      --feature ssim --fail-if '1080p/mean(vmaf)<93'\n"
    "\n"
    "Files:\n"
    "  --reference FILE    the source video\n"
    "  --manifest FILE     a JSON list of sources and their renditions, instead\n"
    "  --out FOLDER        where the logs, the report and the parts go\n"
    "\n"
    "What to measure (--model, --feature and --fail-if may be repeated):\n"
    "  --model MODEL       a VMAF model's name or file, with optional :key=value\n"
    "                      settings (default vmaf_v0.6.1). --model list shows the\n"
    "                      names, and --model none scores only the features\n"
    "  --feature FEATURE   add a metric: ssim, psnr, cambi, psnr:enable_apsnr=true...\n"
    "  --fail-if GATE      exit with 1 if this is true, such as 'mean(vmaf)<93', or\n"
    "                      '360p/p1(vmaf)<50' for one rendition\n"
    "  --window DURATION   also log pooled scores for each stretch, such as 2s\n"
    "  --n-subsample N     score only every Nth frame\n"
    "  --log-precision N   decimals in the logs, 0 to 17 (default 6)\n"
    "  --pair MODE         match frames by timestamp, index or auto (default)\n"
    "  --offset N|auto     the encode starts N frames into the source (default 0)\n"
    "  --scale SCALER      how to resize an encode to the source's size: bicubic\n"
    "                      (default), lanczos, bilinear, or none to refuse it\n"
    "\n"
    "Raw YUV (a flag applies to the files after it, and its first use also to the\n"
    "files before it):\n"
    "  --size WxH          the picture size, such as 1920x1080\n"
    "  --pix-fmt FORMAT    FFmpeg's pixel format (default yuv420p)\n"
    "  --rate RATE         the frame rate, such as 30000/1001 (default that of the\n"
    "                      other inputs, or else 25)\n"
    "\n"
    "How to run (the defaults suit the machine):\n"
    "  --parts N           cut the video into N parts\n"
    "  --jobs N            run N parts at once\n"
    "  --decoder DECODER   what decodes: auto, software or nvdec\n"
    "  --backend BACKEND   what scores: auto, cpu or cuda\n"
    "  --ffmpeg PATH       an ffmpeg that has the vmafx filter (default the one in\n"
    "                      the same folder as vmafx, or else on the PATH)\n"
    "\n"
    "On a Slurm cluster:\n"
    "  --slurm             submit the parts as a job array, and a job to merge them\n"
    "  --partition NAME, --gpus N, --gres LIST, --cpus-per-task N, --time LIMIT\n"
    "                      passed on to sbatch for every job\n"
    "  --sbatch=FLAG       any other flag for sbatch, such as --sbatch=--mem=8G\n"
    "  --wait              wait for the jobs, then print the summary\n"
    "\n"
    "Exit status: 0 on success, 1 if a gate failed, 2 after an error.\n";

/*
 * The order matters. The flags before FLAG_REFERENCE are passed on to Slurm jobs unchanged, and
 * those from FLAG_TIME on are passed to sbatch.
 */
enum {
    FLAG_MODEL = VX_FIRST_FLAG,
    FLAG_FEATURE,
    FLAG_FAIL_IF,
    FLAG_WINDOW,
    FLAG_SUBSAMPLE,
    FLAG_PRECISION,
    FLAG_PAIR,
    FLAG_OFFSET,
    FLAG_SCALE,
    FLAG_PARTS,
    FLAG_DECODER,
    FLAG_BACKEND,
    FLAG_FFMPEG,
    FLAG_REFERENCE,
    FLAG_RENDITION,
    FLAG_MANIFEST,
    FLAG_OUT,
    FLAG_SIZE,
    FLAG_PIX_FMT,
    FLAG_RATE,
    FLAG_JOBS,
    FLAG_SLURM,
    FLAG_WAIT,
    FLAG_STAGE,
    FLAG_SBATCH,
    FLAG_TIME,
    FLAG_PARTITION,
    FLAG_GPUS,
    FLAG_GRES,
    FLAG_CPUS,
};

static const struct option flags[] = {
    { "model", required_argument, NULL, FLAG_MODEL },
    { "feature", required_argument, NULL, FLAG_FEATURE },
    { "fail-if", required_argument, NULL, FLAG_FAIL_IF },
    { "window", required_argument, NULL, FLAG_WINDOW },
    { "n-subsample", required_argument, NULL, FLAG_SUBSAMPLE },
    { "log-precision", required_argument, NULL, FLAG_PRECISION },
    { "pair", required_argument, NULL, FLAG_PAIR },
    { "offset", required_argument, NULL, FLAG_OFFSET },
    { "scale", required_argument, NULL, FLAG_SCALE },
    { "parts", required_argument, NULL, FLAG_PARTS },
    { "decoder", required_argument, NULL, FLAG_DECODER },
    { "backend", required_argument, NULL, FLAG_BACKEND },
    { "ffmpeg", required_argument, NULL, FLAG_FFMPEG },
    { "reference", required_argument, NULL, FLAG_REFERENCE },
    { "rendition", required_argument, NULL, FLAG_RENDITION },
    { "manifest", required_argument, NULL, FLAG_MANIFEST },
    { "out", required_argument, NULL, FLAG_OUT },
    { "size", required_argument, NULL, FLAG_SIZE },
    { "pix-fmt", required_argument, NULL, FLAG_PIX_FMT },
    { "rate", required_argument, NULL, FLAG_RATE },
    { "jobs", required_argument, NULL, FLAG_JOBS },
    { "slurm", no_argument, NULL, FLAG_SLURM },
    { "wait", no_argument, NULL, FLAG_WAIT },
    { "stage", required_argument, NULL, FLAG_STAGE },
    { "sbatch", required_argument, NULL, FLAG_SBATCH },
    { "time", required_argument, NULL, FLAG_TIME },
    { "partition", required_argument, NULL, FLAG_PARTITION },
    { "gpus", required_argument, NULL, FLAG_GPUS },
    { "gres", required_argument, NULL, FLAG_GRES },
    { "cpus-per-task", required_argument, NULL, FLAG_CPUS },
    { "help", no_argument, NULL, VX_FLAG_HELP },
    { 0 },
};

static const char *name_of(int flag)
{
    const struct option *option = flags;

    while (option->val != flag)
        option++;
    return option->name;
}

static void print_line(void *opaque, VmafxLevel level, const char *line)
{
    (void)opaque, (void)level;
    puts(line);
}

static void add_model(VxOptions *options, const char *model)
{
    VxStrings *strings = &options->strings;

    if (!strcmp(model, "list")) {
        vmafx_list_models(&(VmafxLogger){ print_line, NULL });
        options->is_done = true;
    } else if (!strcmp(model, "none")) {
        model = "";
    } else if (strpbrk(model, ":='\\") && !access(model, F_OK)) { /* a path, not settings */
        model = vx_strings_add(strings, "path=%s", vx_strings_escape(strings, model, ":='\\ "));
    }
    vx_append_item(strings, &options->model, model);
}

static int set_source(const VxOptions *options, VxSource *source, const char *path, VxError *error)
{
    if (source->path)
        return vx_fail(error, "it may be given only once; use --manifest to score several sources");
    *source = options->raw;
    source->path = path;
    return 0;
}

static int add_rendition(VxOptions *options, const char *path, VxError *error)
{
    VxTitleArguments *arguments = &options->arguments;

    if (arguments->nb_renditions == VMAFX_MAX_RENDITIONS)
        return vx_fail(
            error, "one source can have at most %d renditions; score the others in a second run",
            VMAFX_MAX_RENDITIONS);
    return set_source(options, &arguments->renditions[arguments->nb_renditions++], path, error);
}

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static int apply(VxOptions *options, int flag, const char *value, VxError *error)
{
    switch (flag) {
    case FLAG_MODEL:
        add_model(options, value);
        return 0;
    case FLAG_FEATURE:
        vx_append_item(&options->strings, &options->feature, value);
        return 0;
    case FLAG_FAIL_IF:
        vx_append_item(&options->strings, &options->fail_if, value);
        return *value ? 0 : vx_fail(error, "the gate is empty; write one such as 'mean(vmaf)<93'");
    case FLAG_WINDOW:
        return vx_read_duration(value, &options->window, error);
    case FLAG_SUBSAMPLE:
        return vx_read_integer(value, 1, INT_MAX, &options->n_subsample, error);
    case FLAG_PRECISION:
        return vx_read_integer(value, 0, 17, &options->log_precision, error);
    case FLAG_PAIR:
        return vx_read_choice(value, vx_pair_names, &options->pair, error);
    case FLAG_OFFSET:
        options->offset = 0;
        options->finds_offset = !strcasecmp(value, "auto");
        if (options->finds_offset ||
            vx_read_integer(value, -INT_MAX, INT_MAX, &options->offset, error) >= 0)
            return 0;
        return vx_fail(error, "'%s' is neither auto nor a number of frames such as 3 or -3", value);
    case FLAG_SCALE:
        return vx_read_choice(value, vx_scale_names, &options->scale, error);
    case FLAG_PARTS:
        return vx_read_integer(value, 1, VX_MAX_PARTS, &options->nb_parts, error);
    case FLAG_DECODER:
        return vx_read_choice(value, WORDS("auto", "software", "nvdec"), &options->decoder, error);
    case FLAG_BACKEND:
        return vx_read_choice(value, vx_backend_names, &options->backend, error);
    case FLAG_FFMPEG:
        /* Without this check, a wrong path would be reported as a missing ffprobe. */
        if (strchr(value, '/') && access(value, X_OK))
            return vx_fail_errno(error, "cannot run %s", value);
        options->ffmpeg = value;
        return 0;
    case FLAG_REFERENCE:
        return set_source(options, &options->arguments.reference, value, error);
    case FLAG_RENDITION:
        return add_rendition(options, value, error);
    case FLAG_MANIFEST:
        options->manifest = value;
        return 0;
    case FLAG_OUT:
        options->arguments.out = value;
        return *value ? 0 : vx_fail(error, "the folder's name is empty");
    case FLAG_SIZE:
        options->raw.size = value;
        return 0;
    case FLAG_PIX_FMT:
        options->raw.pix_fmt = value;
        return 0;
    case FLAG_RATE:
        options->raw.rate = value;
        return 0;
    case FLAG_JOBS:
        return vx_read_integer(value, 1, MAX_JOBS, &options->nb_jobs, error);
    case FLAG_SLURM:
        options->slurm = true;
        return 0;
    case FLAG_WAIT:
        options->wait = true;
        return 0;
    case FLAG_STAGE:
        return vx_read_choice(value, WORDS("all", "part", "merge"), &options->stage, error);
    case FLAG_SBATCH:
        vx_strings_add(&options->sbatch, "%s", value);
        return *value == '-'
                   ? 0
                   : vx_fail(error,
                             "'%s' is not a flag of sbatch; write it as in --sbatch=--mem=8G",
                             value);
    default:
        vx_strings_add(&options->sbatch, "--%s=%s", name_of(flag), value);
        return 0;
    }
}

/* The first --size, --pix-fmt or --rate also applies to the files that came before it. */
static void describe_earlier_files(VxOptions *options)
{
    VxTitleArguments *arguments = &options->arguments;

    for (int i = 0; i <= arguments->nb_renditions; i++) {
        VxSource *source =
            i < arguments->nb_renditions ? &arguments->renditions[i] : &arguments->reference;

        source->size = source->size ? source->size : options->raw.size;
        source->pix_fmt = source->pix_fmt ? source->pix_fmt : options->raw.pix_fmt;
        source->rate = source->rate ? source->rate : options->raw.rate;
    }
}

/* Returns the path of `name` in the folder of `other` if it is there, or else just the name. */
static const char *find_beside(VxStrings *strings, const char *other, const char *name)
{
    const int length = (int)(vx_file_name(other) - other);
    const char *path = vx_strings_add(strings, "%.*s%s", length, other, name);

    return length && !access(path, X_OK) ? path : name;
}

static void find_programs(VxOptions *options)
{
    char self[PATH_MAX];
    /* A chroot may have no /proc. A name without a folder came from the PATH. */
    const bool is_found = realpath("/proc/self/exe", self) ||
                          (strchr(vx_invoked_as, '/') && realpath(vx_invoked_as, self));

    options->self = vx_strings_add(&options->strings, "%s", is_found ? self : "vmafx");
    if (!options->ffmpeg)
        options->ffmpeg = find_beside(&options->strings, options->self, "ffmpeg");
    options->ffprobe = find_beside(&options->strings, options->ffmpeg, "ffprobe");
    if (!strchr(options->ffprobe, '/'))
        options->ffprobe = find_beside(&options->strings, options->self, "ffprobe");
}

/* Returns what is missing or contradictory on the command line, or NULL. */
static const char *find_fault(const VxOptions *options)
{
    const VxTitleArguments *arguments = &options->arguments;

    if (options->manifest && (arguments->reference.path || arguments->nb_renditions))
        return "with --manifest, leave out --reference and the renditions";
    if (!options->manifest && !arguments->reference.path)
        return "name the source with --reference";
    if (!options->manifest && !arguments->nb_renditions)
        return "name at least one rendition (an encode to score)";
    if (!arguments->out)
        return "name a folder for the results with --out";
    if (!options->slurm && (options->sbatch.count || options->wait))
        return "--wait and the flags for sbatch need --slurm";
    if (options->slurm && options->nb_jobs)
        return "--jobs cannot be used with --slurm, because Slurm decides how many parts run at "
               "once";
    return NULL;
}

static int take_flag(VxOptions *options, int flag, VxError *error)
{
    if (flag == VX_FLAG_HELP) {
        fputs(help, stdout);
        options->is_done = true;
        return 0;
    }
    if (flag == VX_NOT_A_FLAG)
        return add_rendition(options, optarg, error);
    if (flag < FLAG_REFERENCE)
        vx_strings_add(&options->passed, "--%s=%s", name_of(flag), optarg);
    return vx_error_context(apply(options, flag, optarg, error), error, "--%s", name_of(flag));
}

int vx_options_parse(VxOptions *options, int argc, char **argv, VxError *error)
{
    const char *fault;
    int flag, ret;

    *options = (VxOptions){ .n_subsample = 1, .log_precision = 6 };
    for (;;) {
        if ((ret = vx_next_flag(argc, argv, flags, &flag, error)) < 0)
            return ret;
        if (flag == VX_NO_MORE_FLAGS)
            break;
        ret = take_flag(options, flag, error);
        if (ret < 0 || options->is_done)
            return ret;
        describe_earlier_files(options);
    }
    if ((fault = find_fault(options)))
        return vx_fail(error, "%s; see vmafx score --help", fault);
    if (!options->model)
        options->model = "vmaf_v0.6.1";
    find_programs(options);
    if (options->strings.failed || options->sbatch.failed || options->passed.failed)
        return vx_fail_memory(error);
    return 0;
}

void vx_options_free(VxOptions *options)
{
    vx_strings_free(&options->sbatch);
    vx_strings_free(&options->passed);
    vx_strings_free(&options->strings);
}
