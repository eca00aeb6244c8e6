/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/options.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "host/command/flags.h"
#include "host/command/score/chain.h"
#include "host/command/score/slurm_queue.h"
#include "host/command/summary/summary.h"
#include "host/system/file.h"
#include "host/util/number.h"

#define MAX_JOBS      256
#define DEFAULT_MODEL "vmaf_v0.6.1"

static const char help[] =
    "Usage: vmafx score --reference SOURCE RENDITION... --out FOLDER [FLAG...]\n"
    "       vmafx score --manifest TITLES.json --out FOLDER [FLAG...]\n"
    "\n"
    "Scores up to 63 encodes (renditions) against their source, in parallel parts.\n"
    "An HLS master playlist or a DASH MPD stands for all of its videos. The command\n"
    "writes a log for each (720p.mp4 gives FOLDER/720p.json) and FOLDER/report.html,\n"
    "and prints a summary. After an interruption, run the same command again: it\n"
    "keeps the parts that are finished.\n"
    "\n"
    "Example:\n"
    "  vmafx score --reference source.mov 720p.mp4 1080p.mp4 --out qa \\\n"
    "      --feature ssim --fail-if '1080p/mean(vmaf)<93'\n"
    "\n"
    "Files:\n"
    "  --reference FILE    the source video. Any video may also be numbered\n"
    "                      pictures, such as f.%04d.png\n"
    "  --name NAME         the label of the rendition after it, for its log and its\n"
    "                      gates (default the file's name without its extension)\n"
    "  --manifest FILE     a JSON list of sources and their renditions, instead\n"
    "  --out FOLDER        where the logs, the report and the parts go\n"
    "  --summary FILE      also write the results of all renditions, as .json, .csv,\n"
    "                      .md, or .xml for JUnit; may be repeated\n"
    "  --no-pictures       leave the pictures of the worst frames out of the report\n"
    "\n"
    "What to measure (--model, --feature, --fail-if and --allow may be repeated):\n"
    "  --model MODEL       a VMAF model's name or file, with optional :key=value\n"
    "                      settings (default vmaf_v0.6.1). --model list shows the\n"
    "                      names, and --model none scores only the features\n"
    "  --feature FEATURE   add a metric: ssim, psnr, cambi, ssimulacra2, xpsnr...\n"
    "  --fail-if GATE      exit with 1 if this is true, such as 'mean(vmaf)<93', or\n"
    "                      '360p/p1(vmaf)<50' for one rendition\n"
    "  --strict            exit with 1 after any warning\n"
    "  --allow CODE        a warning that --strict accepts, such as length\n"
    "  --window DURATION   also log pooled scores for each stretch, such as 2s. A\n"
    "                      gate judges them as in 'worst_window(vmaf)<80'\n"
    "  --n-subsample N     score only every Nth frame\n"
    "  --margin POINTS     score only a sample, until each mean is known to within so\n"
    "                      many points, such as 0.5, with 95% confidence\n"
    "  --seed N            draw another sample (default 1)\n"
    "  --log-precision N   decimals in the logs, 0 to 17 (default 6)\n"
    "  --scale SCALER      how to resize an encode to the source's size: bicubic\n"
    "                      (default), lanczos, bilinear, or none to refuse it\n"
    "  --score-size SIZE   resize both to WxH, or to the size of the model with\n"
    "                      'model' (default reference)\n"
    "  --score-rate WHOSE  score each frame of the encode (distorted, the default) or\n"
    "                      of the source (reference), holding a slower encode's\n"
    "  --film-grain on|off off decodes AV1, H.264 and HEVC without synthetic grain\n"
    "\n"
    "Which pictures meet:\n"
    "  --align auto|none   auto corrects a late start or a slate, lost frames, a\n"
    "                      crop, range, matrix, rotation and interlacing; none\n"
    "                      (default) only warns of them\n"
    "  --offset OFFSET     the encode starts this far into the source: frames such as\n"
    "                      -3, a duration such as 10s, or auto (default 0)\n"
    "  --pair MODE         match frames by timestamp, index or auto (default)\n"
    "  --search-memory MIB the most that frames held for a search take (default\n"
    "                      1024, or 4096 above 1080p)\n"
    "  --reference-filter CHAIN, --distorted-filter CHAIN\n"
    "                      FFmpeg filters for the source and for the encodes, such as\n"
    "                      hflip,crop=1280:536\n"
    "\n"
    "Raw YUV (a flag applies to the files after it, and its first use also to the\n"
    "files before it):\n"
    "  --size WxH          the picture size, such as 1920x1080\n"
    "  --pix-fmt FORMAT    FFmpeg's pixel format (default yuv420p)\n"
    "  --rate RATE         the frame rate, such as 30000/1001, also of numbered\n"
    "                      pictures (default that of the other inputs, or else 25)\n"
    "\n"
    "How to run (the defaults suit the machine):\n"
    "  --parts N           cut the video into N parts\n"
    "  --jobs N            run N parts at once; with --slurm, at most N\n"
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
    "Exit status: 0 on success, 1 if a gate or --strict failed, 2 after an error.\n";

/*
 * The order matters. The flags before FLAG_REFERENCE are passed on to Slurm jobs unchanged, and
 * those from FLAG_TIME on are passed to sbatch.
 */
enum {
    FLAG_MODEL = VX_FIRST_FLAG,
    FLAG_FEATURE,
    FLAG_FAIL_IF,
    FLAG_STRICT,
    FLAG_ALLOW,
    FLAG_WINDOW,
    FLAG_SUBSAMPLE,
    FLAG_MARGIN,
    FLAG_SEED,
    FLAG_PRECISION,
    FLAG_PAIR,
    FLAG_OFFSET,
    FLAG_SCALE,
    FLAG_ALIGN,
    FLAG_SCORE_SIZE,
    FLAG_SCORE_RATE,
    FLAG_SEARCH_MEMORY,
    FLAG_FILM_GRAIN,
    FLAG_NO_PICTURES,
    FLAG_PARTS,
    FLAG_DECODER,
    FLAG_BACKEND,
    FLAG_FFMPEG,
    FLAG_REFERENCE,
    FLAG_RENDITION,
    FLAG_NAME,
    FLAG_MANIFEST,
    FLAG_OUT,
    FLAG_SUMMARY,
    FLAG_SIZE,
    FLAG_PIX_FMT,
    FLAG_RATE,
    FLAG_REFERENCE_FILTER,
    FLAG_DISTORTED_FILTER,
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
    { "strict", no_argument, NULL, FLAG_STRICT },
    { "allow", required_argument, NULL, FLAG_ALLOW },
    { "window", required_argument, NULL, FLAG_WINDOW },
    { "n-subsample", required_argument, NULL, FLAG_SUBSAMPLE },
    { "margin", required_argument, NULL, FLAG_MARGIN },
    { "seed", required_argument, NULL, FLAG_SEED },
    { "log-precision", required_argument, NULL, FLAG_PRECISION },
    { "pair", required_argument, NULL, FLAG_PAIR },
    { "offset", required_argument, NULL, FLAG_OFFSET },
    { "scale", required_argument, NULL, FLAG_SCALE },
    { "align", required_argument, NULL, FLAG_ALIGN },
    { "score-size", required_argument, NULL, FLAG_SCORE_SIZE },
    { "score-rate", required_argument, NULL, FLAG_SCORE_RATE },
    { "search-memory", required_argument, NULL, FLAG_SEARCH_MEMORY },
    { "film-grain", required_argument, NULL, FLAG_FILM_GRAIN },
    { "no-pictures", no_argument, NULL, FLAG_NO_PICTURES },
    { "parts", required_argument, NULL, FLAG_PARTS },
    { "decoder", required_argument, NULL, FLAG_DECODER },
    { "backend", required_argument, NULL, FLAG_BACKEND },
    { "ffmpeg", required_argument, NULL, FLAG_FFMPEG },
    { "reference", required_argument, NULL, FLAG_REFERENCE },
    { "ref", required_argument, NULL, FLAG_REFERENCE }, /* not short for --reference-filter */
    { "rendition", required_argument, NULL, FLAG_RENDITION },
    { "name", required_argument, NULL, FLAG_NAME },
    { "manifest", required_argument, NULL, FLAG_MANIFEST },
    { "out", required_argument, NULL, FLAG_OUT },
    { "summary", required_argument, NULL, FLAG_SUMMARY },
    { "size", required_argument, NULL, FLAG_SIZE },
    { "pix-fmt", required_argument, NULL, FLAG_PIX_FMT },
    { "rate", required_argument, NULL, FLAG_RATE },
    { "reference-filter", required_argument, NULL, FLAG_REFERENCE_FILTER },
    { "distorted-filter", required_argument, NULL, FLAG_DISTORTED_FILTER },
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
    } else if (strpbrk(model, ":='\\") && !vx_access(model, F_OK)) { /* a path, not settings */
        model = vx_strings_add(strings, "path=%s", vx_strings_escape(strings, model, ":='\\ "));
    }
    vx_append_item(strings, &options->model, model);
}

static int set_source(VxOptions *options, VxSource *source, const char *path, VxError *error)
{
    if (source->path)
        return vx_fail(error, "it may be given only once; use --manifest to score several sources");
    *source = options->latest;
    source->path = path;
    source->name = options->next_name;
    options->next_name = NULL;
    return 0;
}

static int add_rendition(VxOptions *options, const char *path, VxError *error)
{
    VxTitleArguments *arguments = &options->arguments;

    if (arguments->nb_renditions == VX_MAX_RENDITIONS)
        return vx_fail(
            error, "one source can have at most %d renditions; score the others in a second run",
            VX_MAX_RENDITIONS);
    return set_source(options, &arguments->renditions[arguments->nb_renditions++], path, error);
}

static int read_offset(const char *text, VxOffset *offset, VxError *error)
{
    if (vx_parse_offset(text, offset))
        return 0;
    return vx_fail(error,
                   "'%s' is neither auto nor a number of frames such as 3 or -3, nor a duration "
                   "such as 10s",
                   text);
}

static int read_score_size(const char *text, VxScoreSize *size, VxError *error)
{
    if (vx_parse_score_size(text, size))
        return 0;
    return vx_fail(error, "'%s' is neither reference nor model, nor a size such as 1920x1080",
                   text);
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
    case FLAG_STRICT:
        options->strictness.is_on = true;
        return 0;
    case FLAG_ALLOW:
        vx_append_item(&options->strings, &options->allow, value);
        return vx_strictness_allow(&options->strictness, value, error);
    case FLAG_MARGIN:
        if (vx_parse_number(value, &options->margin) && options->margin >= 0 &&
            options->margin <= 100)
            return 0;
        return vx_fail(error, "'%s' is not a number of points from 0 to 100, such as 0.5", value);
    case FLAG_SEED:
        return vx_read_integer(value, 0, INT_MAX, &options->seed, error);
    case FLAG_WINDOW:
        return vx_read_duration(value, &options->window, error);
    case FLAG_SUBSAMPLE:
        return vx_read_integer(value, 1, INT_MAX, &options->n_subsample, error);
    case FLAG_PRECISION:
        return vx_read_integer(value, 0, 17, &options->log_precision, error);
    case FLAG_PAIR:
        return vx_read_choice(value, vx_pair_names, &options->pair, error);
    case FLAG_OFFSET:
        return read_offset(value, &options->offset, error);
    case FLAG_SCALE:
        return vx_read_choice(value, vx_scale_names, &options->scale, error);
    case FLAG_ALIGN:
        return vx_read_choice(value, vx_align_names, &options->align, error);
    case FLAG_SCORE_SIZE:
        return read_score_size(value, &options->score_size, error);
    case FLAG_SCORE_RATE:
        return vx_read_choice(value, vx_score_rate_names, &options->score_rate, error);
    case FLAG_SEARCH_MEMORY:
        return vx_read_integer(value, 0, INT_MAX, &options->search_memory, error);
    case FLAG_FILM_GRAIN:
        return vx_read_choice(value, WORDS("on", "off"), &options->film_grain, error);
    case FLAG_NO_PICTURES:
        options->no_pictures = true;
        return 0;
    case FLAG_PARTS:
        return vx_read_integer(value, 1, VX_MAX_PARTS, &options->nb_parts, error);
    case FLAG_DECODER:
        return vx_read_choice(value, WORDS("auto", "software", "nvdec"), &options->decoder, error);
    case FLAG_BACKEND:
        return vx_read_choice(value, vx_backend_names, &options->backend, error);
    case FLAG_FFMPEG:
        /* Without this check, a wrong path would be reported as a missing ffprobe. */
        if (vx_has_folder(value) && vx_access(value, X_OK) &&
            vx_access(vx_strings_add(&options->strings, "%s" VX_PROGRAM_SUFFIX, value), X_OK))
            return vx_fail_errno(error, "cannot run %s", value);
        options->ffmpeg = value;
        return 0;
    case FLAG_REFERENCE:
        return set_source(options, &options->arguments.reference, value, error);
    case FLAG_RENDITION:
        return add_rendition(options, value, error);
    case FLAG_NAME:
        if (options->next_name)
            return vx_fail(error, "no rendition follows the name '%s'", options->next_name);
        options->next_name = value;
        return 0;
    case FLAG_MANIFEST:
        options->manifest = value;
        return 0;
    case FLAG_OUT:
        options->arguments.out = value;
        return *value ? 0 : vx_fail(error, "the folder's name is empty");
    case FLAG_SUMMARY:
        return vx_summary_add_path(&options->summaries, value, error);
    case FLAG_SIZE:
        options->latest.size = value;
        return 0;
    case FLAG_PIX_FMT:
        options->latest.pix_fmt = value;
        return 0;
    case FLAG_RATE:
        options->latest.rate = value;
        return 0;
    case FLAG_REFERENCE_FILTER:
        if (options->reference_filter)
            return vx_fail(error, "it may be given only once; put commas between the filters");
        options->reference_filter = value;
        return vx_chain_check(value, error);
    case FLAG_DISTORTED_FILTER:
        options->latest.filter = value;
        return vx_chain_check(value, error);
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
        return vx_slurm_check_flag(value, error);
    default:
        vx_strings_add(&options->sbatch, "--%s=%s", name_of(flag), value);
        return 0;
    }
}

/* The first use of a flag that describes files also applies to those that came before it. */
static void describe_earlier_files(VxOptions *options)
{
    VxTitleArguments *arguments = &options->arguments;

    for (int i = 0; i <= arguments->nb_renditions; i++) {
        VxSource *source =
            i < arguments->nb_renditions ? &arguments->renditions[i] : &arguments->reference;

        source->size = source->size ? source->size : options->latest.size;
        source->pix_fmt = source->pix_fmt ? source->pix_fmt : options->latest.pix_fmt;
        source->rate = source->rate ? source->rate : options->latest.rate;
        source->filter = source->filter ? source->filter : options->latest.filter;
    }
    arguments->reference.filter = options->reference_filter;
}

/* Returns the path of `name` in the folder of `other` if it is there, or else just the name. */
static const char *find_beside(VxStrings *strings, const char *other, const char *name)
{
    const int length = (int)(vx_file_name(other) - other);
    const char *path = vx_strings_add(strings, "%.*s%s" VX_PROGRAM_SUFFIX, length, other, name);

    return length && !vx_access(path, X_OK) ? path : name;
}

static void find_programs(VxOptions *options)
{
    char self[VX_PATH_SIZE];
    /* A chroot may have no /proc. A name without a folder came from the PATH. */
    const bool is_found = !uv_exepath(self, &(size_t){ sizeof(self) }) ||
                          (vx_has_folder(vx_invoked_as) && vx_realpath(vx_invoked_as, self));

    options->self = vx_strings_add(&options->strings, "%s", is_found ? self : "vmafx");
    if (!options->ffmpeg)
        options->ffmpeg = find_beside(&options->strings, options->self, "ffmpeg");
    options->ffprobe = find_beside(&options->strings, options->ffmpeg, "ffprobe");
    if (!vx_has_folder(options->ffprobe))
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
    if (options->next_name)
        return "put --name before the rendition that it names";
    if (!arguments->out)
        return "name a folder for the results with --out";
    if (!options->slurm && (options->sbatch.count || options->wait))
        return "--wait and the flags for sbatch need --slurm";
    if (options->slurm && options->manifest && options->summaries.count && !options->wait)
        return "--summary needs --wait here, because no single Slurm job sees all titles";
    return NULL;
}

static void pass_on(VxOptions *options, int flag, const char *value)
{
    if (flag == FLAG_STRICT || flag == FLAG_NO_PICTURES)
        vx_strings_add(&options->passed, "--%s", name_of(flag));
    else
        vx_strings_add(&options->passed, "--%s=%s", name_of(flag), value);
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
        pass_on(options, flag, optarg);
    return vx_error_context(apply(options, flag, optarg, error), error, "--%s", name_of(flag));
}

int vx_options_parse(VxOptions *options, int argc, char **argv, VxError *error)
{
    const char *fault;
    int flag, ret;

    *options = (VxOptions){ .n_subsample = 1, .seed = 1, .log_precision = 6 };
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
        options->model = DEFAULT_MODEL;
    for (int i = 0; i < options->summaries.count && !options->manifest; i++)
        pass_on(options, FLAG_SUMMARY, options->summaries.items[i]);
    find_programs(options);
    if (options->strings.failed || options->sbatch.failed || options->passed.failed)
        return vx_fail_memory(error);
    return 0;
}

int vx_options_check_margin(const VxOptions *options, VxError *error)
{
    if (!options->margin)
        return 0;
    if (!*options->model)
        return vx_fail(error, "--margin is in points of the first model, so it needs one");
    if (options->window || options->n_subsample > 1)
        return vx_fail(error, "--margin scores only some stretches, so it goes with neither "
                              "--window nor --n-subsample");
    if (options->slurm)
        return vx_fail(error, "--margin draws its sample in rounds on one machine; leave out "
                              "--slurm, and submit the command itself as a job");
    return 0;
}

void vx_options_copy(VxOptions *copy, const VxOptions *options)
{
    *copy = *options;
    copy->strings = copy->summaries = copy->sbatch = copy->passed = (VxStrings){ 0 };
    for (int i = 0; i < options->sbatch.count; i++)
        vx_strings_add(&copy->sbatch, "%s", options->sbatch.items[i]);
    for (int i = 0; i < options->passed.count; i++)
        vx_strings_add(&copy->passed, "%s", options->passed.items[i]);
}

/* Undoes the uses of a flag so far, as far as a further one would not. */
static void forget(VxOptions *options, int flag)
{
    const char *name = name_of(flag);
    VxStrings kept = { .failed = options->passed.failed };

    for (int i = 0; i < options->passed.count; i++) {
        const char *argument = options->passed.items[i];

        if (strcspn(argument + 2, "=") != strlen(name) ||
            strncmp(argument + 2, name, strlen(name)) != 0)
            vx_strings_add(&kept, "%s", argument);
    }
    vx_strings_free(&options->passed);
    options->passed = kept;
    switch (flag) {
    case FLAG_MODEL:
        options->model = NULL;
        break;
    case FLAG_FEATURE:
        options->feature = NULL;
        break;
    case FLAG_FAIL_IF:
        options->fail_if = NULL;
        break;
    case FLAG_STRICT:
        options->strictness.is_on = false;
        break;
    case FLAG_ALLOW:
        options->allow = NULL;
        options->strictness.allowed = 0;
        break;
    default:
        break;
    }
}

int vx_options_override(VxOptions *options, const char *name, const VxStrings *values,
                        VxError *error)
{
    const struct option *option = flags;
    int ret = vx_strings_check(values, error);

    while (strcmp(option->name, name) != 0)
        option++;
    forget(options, option->val);
    for (int i = 0; i < values->count && ret >= 0; i++) {
        const char *value = vx_strings_add(&options->strings, "%s", values->items[i]);

        pass_on(options, option->val, value);
        ret = apply(options, option->val, value, error);
    }
    if (!options->model)
        options->model = DEFAULT_MODEL;
    if (options->strings.failed || options->sbatch.failed || options->passed.failed)
        return vx_fail_memory(error);
    return ret;
}

void vx_options_free(VxOptions *options)
{
    vx_strings_free(&options->summaries);
    vx_strings_free(&options->sbatch);
    vx_strings_free(&options->passed);
    vx_strings_free(&options->strings);
}
