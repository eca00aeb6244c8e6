/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vmaf command: it pairs the frames of two uncompressed clips by their count. */

#include <limits.h>

#include "host/libvmaf/command/console.h"
#include "host/libvmaf/command/files.h"
#include "host/libvmaf/messages.h"
#include "host/libvmaf/model.h"
#include "host/system/program.h"
#include "host/util/clock.h"

enum { EXIT_USAGE = 1, EXIT_ERROR = 255 };

#define RATE_PAIRS 10 /* the progress line's rate is renewed after so many */

typedef struct Run {
    VxVmafOptions options;
    VxClip clips[VX_NB_CLIPS];
    VmafContext *context;
    VmafModel *models[VX_VMAF_MAX_REQUESTS];
    VmafModelCollection *collections[VX_VMAF_MAX_REQUESTS]; /* NULL for a single model */
    unsigned nb_pairs;
    bool on_terminal;
    bool is_progress_open; /* the progress line has not been ended */
    double start_time, rate;
} Run;

static bool overload(VmafModel *model, VmafModelCollection *collection,
                     const VxVmafOverload *overload)
{
    VmafFeatureDictionary *options = NULL;
    int ret = vmaf_feature_dictionary_set(&options, overload->option.key, overload->option.value);

    if (ret >= 0 && collection)
        ret = vmaf_model_collection_feature_overload(model, &collection, overload->extractor,
                                                     options);
    else if (ret >= 0)
        ret = vmaf_model_feature_overload(model, overload->extractor, options);
    if (ret < 0)
        vmaf_feature_dictionary_free(&options);
    return ret >= 0;
}

static bool use_model(Run *run, int index)
{
    const VxVmafModel *request = &run->options.requests.models[index];
    VmafModelCollection **collection = &run->collections[index];
    VmafModel **model = &run->models[index];
    VxError error;
    const int ret = vx_libvmaf_load(model, collection, &request->config, request->source, &error);
    bool is_loaded = vx_libvmaf_result(ret, &error) >= 0;

    for (int i = 0; i < request->nb_overloads && is_loaded; i++)
        is_loaded = overload(*model, *collection, &request->overloads[i]);
    if (!is_loaded)
        return vx_refuse("problem loading model: %s", request->source.value);
    if (vmaf_use_features_from_model(run->context, *model) < 0 ||
        (*collection && vmaf_use_features_from_model_collection(run->context, *collection) < 0))
        return vx_refuse("problem loading feature extractors from model: %s",
                         request->source.value);
    return true;
}

static bool open_context(Run *run)
{
    const VxClipFormat *a = &run->clips[0].format, *b = &run->clips[1].format;
    const VmafPictureConfiguration pool = {
        .pic_params = { a->width, a->height, a->depth > b->depth ? a->depth : b->depth, a->layout },
        .pic_cnt = VX_NB_CLIPS,
    };
    VxVmafRequests *requests = &run->options.requests;

    if (vmaf_init(&run->context, run->options.config) < 0 ||
        vmaf_preallocate_pictures(run->context, pool) < 0)
        return vx_refuse("problem initializing VMAF context");
    for (int i = 0; i < requests->nb_models; i++)
        if (!use_model(run, i))
            return false;
    for (int i = 0; i < requests->nb_features; i++) {
        VxVmafFeature *feature = &requests->features[i];

        if (vmaf_use_feature(run->context, feature->name, feature->options) < 0)
            return vx_refuse("problem loading feature extractor: %s", feature->name);
        feature->options = NULL;
    }
    return true;
}

static void draw_progress(Run *run)
{
    static const char spinner[] = "|/-\\";

    if (!run->on_terminal || run->options.is_quiet)
        return;
    if (run->nb_pairs % RATE_PAIRS == 0)
        run->rate = run->nb_pairs / (vx_clock() - run->start_time);
    fprintf(stderr, "\r%u frame%c %c %.2f FPS\033[K", run->nb_pairs, run->nb_pairs > 1 ? 's' : ' ',
            spinner[run->nb_pairs % 4], run->rate);
    run->is_progress_open = true;
}

static void end_progress(Run *run)
{
    if (run->is_progress_open)
        fputc('\n', stderr);
    run->is_progress_open = false;
}

static bool read_frame(Run *run, int index, const VmafPicture *picture, bool *has_frame)
{
    VxError error;

    if (vx_clip_read(&run->clips[index], picture, has_frame, &error) >= 0)
        return true;
    end_progress(run);
    return vx_vmaf_refuse_clip(&run->options, index, &error);
}

/* The clips take turns here too, since one program may feed both. */
static bool skip_frames(Run *run)
{
    for (bool has_skipped = true; has_skipped;) {
        has_skipped = false;
        for (int i = 0; i < VX_NB_CLIPS; i++) {
            bool has_frame = false;

            if (run->clips[i].nb_frames < run->options.nb_skipped[i] &&
                !read_frame(run, i, NULL, &has_frame))
                return false;
            has_skipped |= has_frame;
        }
    }
    return true;
}

/* Sets `has_ended` if either clip has no further frame. */
static bool send_pair(Run *run, VmafPicture pictures[VX_NB_CLIPS], bool *has_ended)
{
    const char *const *paths = run->options.paths;
    bool has_frame[VX_NB_CLIPS];

    for (int i = 0; i < VX_NB_CLIPS; i++)
        if (vmaf_fetch_preallocated_picture(run->context, &pictures[i]) < 0 ||
            !read_frame(run, i, &pictures[i], &has_frame[i]))
            return false;
    if (has_frame[0] != has_frame[1]) {
        run->is_progress_open = false;
        vx_tell("%s", "");
        vx_tell("\"%s\" ended before \"%s\".", paths[has_frame[0]], paths[has_frame[1]]);
    }
    if ((*has_ended = !has_frame[0] || !has_frame[1]))
        return true;
    if (vmaf_read_pictures(run->context, &pictures[VX_REFERENCE_CLIP], &pictures[VX_DISTORTED_CLIP],
                           run->nb_pairs) < 0)
        return vx_refuse("problem reading pictures");
    run->nb_pairs++;
    draw_progress(run);
    return true;
}

static bool score_clips(Run *run)
{
    const unsigned max_pairs = run->options.max_pairs ? run->options.max_pairs : UINT_MAX;
    bool is_sound = skip_frames(run), has_ended = false;

    run->start_time = vx_clock();
    while (is_sound && !has_ended && run->nb_pairs < max_pairs) {
        VmafPicture pictures[VX_NB_CLIPS] = { 0 };

        is_sound = send_pair(run, pictures, &has_ended);
        for (int i = 0; i < VX_NB_CLIPS; i++)
            vmaf_picture_unref(&pictures[i]);
    }
    end_progress(run);
    if (!is_sound)
        return false;
    if (!run->nb_pairs)
        return vx_refuse("there is no pair of frames to score");
    return vmaf_read_pictures(run->context, NULL, NULL, 0) >= 0 ||
           vx_refuse("problem flushing context");
}

/* Reading a score also adds it to the log, where all models come before the collections. */
static bool predict(const Run *run)
{
    const VxVmafOptions *options = &run->options;
    const int nb_models = options->no_prediction ? 0 : options->requests.nb_models;
    const bool prints = run->on_terminal && (!options->is_quiet || !options->log_path);
    const unsigned last = run->nb_pairs - 1;

    for (int i = 0; i < nb_models; i++) {
        double mean;

        if (vmaf_score_pooled(run->context, run->models[i], VMAF_POOL_METHOD_MEAN, &mean, 0, last) <
            0)
            return vx_refuse("problem generating pooled VMAF score");
        if (prints)
            vx_tell("%s: %f", options->requests.models[i].source.value, mean);
    }
    for (int i = 0; i < nb_models; i++) {
        VmafModelCollectionScore means;

        if (!run->collections[i])
            continue;
        if (vmaf_score_pooled_model_collection(run->context, run->collections[i],
                                               VMAF_POOL_METHOD_MEAN, &means, 0, last) < 0)
            return vx_refuse("problem generating pooled VMAF score");
        if (prints)
            vx_tell("%s: %f, ci.p95: [%f, %f], stddev: %f",
                    options->requests.models[i].source.value, means.bootstrap.bagging_score,
                    means.bootstrap.ci.p95.lo, means.bootstrap.ci.p95.hi, means.bootstrap.stddev);
    }
    return true;
}

static int run_command(Run *run, int argc, char **argv)
{
    const VxVmafOptions *options = &run->options;

    if (!vx_vmaf_options_parse(&run->options, argc, argv))
        return EXIT_USAGE;
    if (options->wants_version) {
        vx_tell("%s", vmaf_version());
        return 0;
    }
    run->on_terminal = vx_terminal_width();
    if (run->on_terminal && !options->is_quiet)
        vx_tell("VMAF version %s", vmaf_version());
    if (!vx_vmaf_check_log_path(options) || !vx_vmaf_open_clips(run->clips, options) ||
        !open_context(run) || !score_clips(run) || !predict(run))
        return EXIT_ERROR;
    if (options->log_path &&
        vmaf_write_output(run->context, options->log_path, options->log_format) < 0)
        return EXIT_ERROR;
    return 0;
}

int main(int argc, char **argv)
{
    Run run = { 0 };
    const int status = vx_begin_program(&argc, &argv) ? run_command(&run, argc, argv) : EXIT_ERROR;

    if (run.context)
        vmaf_close(run.context);
    for (int i = 0; i < run.options.requests.nb_models; i++) {
        vmaf_model_destroy(run.models[i]);
        vmaf_model_collection_destroy(run.collections[i]);
    }
    vx_vmaf_close_clips(run.clips);
    vx_vmaf_requests_free(&run.options.requests);
    return status;
}
