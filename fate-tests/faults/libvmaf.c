/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/faults/libvmaf.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fate-tests/faults/inject.h"
#include "host/libvmaf/context.h"

#define SIDE         48
#define NB_PAIRS     5
#define HANG_SECONDS 60

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const int status_ = (call);                                                                \
        if (status_)                                                                               \
            return status_;                                                                        \
    } while (0)

typedef struct Caller {
    Gpu gpu;
    VmafContext *context;
    VmafCudaState *state;
    VmafModel *model;
    VmafFeatureDictionary *options;
    VmafPicture pictures[2];
    double mean;
    bool has_fallen_back; /* the CPU has done the scoring */
} Caller;

static int use_gpu(Caller *caller)
{
    const VmafCudaPictureConfiguration pool = { { SIDE, SIDE, 8, VMAF_PIX_FMT_YUV420P },
                                                VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE };

    TRY(vmaf_cuda_state_init(&caller->state, (VmafCudaConfiguration){ NULL }));
    caller->state->backend->skips_self_test = caller->gpu == WITH_GPU;
    TRY(vmaf_cuda_import_state(caller->context, caller->state));
    return vmaf_cuda_preallocate_pictures(caller->context, pool);
}

static int set_up(Caller *caller)
{
    TRY(vmaf_init(&caller->context, (VmafConfiguration){ .n_threads = 2 }));
    if (caller->gpu)
        TRY(use_gpu(caller));
    else
        TRY(vmaf_preallocate_pictures(
            caller->context,
            (VmafPictureConfiguration){ { SIDE, SIDE, 8, VMAF_PIX_FMT_YUV420P }, 1 }));
    TRY(vmaf_model_load(&caller->model, &(VmafModelConfig){ 0 }, "vmaf_v0.6.1"));
    TRY(vmaf_feature_dictionary_set(&caller->options, "adm_enhn_gain_limit", "1"));
    TRY(vmaf_model_feature_overload(caller->model, "adm", caller->options));
    caller->options = NULL;
    TRY(vmaf_use_features_from_model(caller->context, caller->model));
    TRY(vmaf_feature_dictionary_set(&caller->options, "enable_chroma", "false"));
    TRY(vmaf_feature_dictionary_set(&caller->options, "enable_apsnr", "true"));
    TRY(vmaf_use_feature(caller->context, "psnr", caller->options));
    caller->options = NULL;
    return 0;
}

/* The stand-in driver's device memory is the host's, so every kind of picture can be drawn. */
static int make_picture(Caller *caller, int side, int index)
{
    VmafPicture *picture = &caller->pictures[side];

    if (caller->gpu)
        TRY(vmaf_cuda_fetch_preallocated_picture(caller->context, picture));
    else if (side)
        TRY(vmaf_fetch_preallocated_picture(caller->context, picture));
    else
        TRY(vmaf_picture_alloc(picture, VMAF_PIX_FMT_YUV420P, 8, SIDE, SIDE));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            ((uint8_t *)picture->data[0])[y * picture->stride[0] + x] =
                (uint8_t)((x + index) * (y + 3) / (4 + side));
    return 0;
}

static int score(Caller *caller, const char *log_path)
{
    TRY(set_up(caller));
    for (int i = 0; i < NB_PAIRS; i++) {
        TRY(make_picture(caller, 0, i));
        TRY(make_picture(caller, 1, i));
        TRY(vmaf_read_pictures(caller->context, &caller->pictures[0], &caller->pictures[1], i));
    }
    TRY(vmaf_import_feature_score(caller->context, "mine", 1, 3));
    TRY(vmaf_read_pictures(caller->context, NULL, NULL, 0));
    TRY(vmaf_feature_score_pooled(caller->context, "psnr_y", VMAF_POOL_METHOD_MEAN, &caller->mean,
                                  0, NB_PAIRS - 1));
    TRY(vmaf_score_pooled(caller->context, caller->model, VMAF_POOL_METHOD_MEAN, &(double){ 0 }, 0,
                          NB_PAIRS - 1));
    caller->has_fallen_back = caller->context->hardware.own;
    return vmaf_write_output(caller->context, log_path, VMAF_OUTPUT_FORMAT_JSON);
}

static int play(Caller *caller, Gpu gpu, const char *log_path, long failing_call)
{
    int ret;

    *caller = (Caller){ .gpu = gpu };
    alarm(HANG_SECONDS);
    inject_at(failing_call);
    ret = score(caller, log_path);
    usleep(100); /* a long stay by the fast clock, so that the threads keep no scratch memory */
    if (caller->context)
        vmaf_close(caller->context);
    for (int i = 0; i < 2; i++)
        vmaf_picture_unref(&caller->pictures[i]);
    vmaf_feature_dictionary_free(&caller->options);
    vmaf_model_destroy(caller->model);
    free(caller->state);
    return ret;
}

/* The stand-in's kernels do nothing, so a GPU gives other scores than the CPU. */
bool libvmaf_survives_faults(const char *log_path, Gpu gpu)
{
    long call = 0, nb_errors = 0, nb_kept;
    Caller on_cpu, clean, caller;

    if (play(&on_cpu, WITHOUT_GPU, log_path, 0) || play(&clean, gpu, log_path, 0) ||
        clean.has_fallen_back != (gpu != WITH_GPU))
        return false;
    nb_kept = injector.nb_held; /* the process's threads */
    do {
        const int status = play(&caller, gpu, log_path, ++call);
        const char *fault = NULL;

        if (injector.nb_held != nb_kept)
            fault = "something was not given back";
        else if (status && status != -EINVAL && status != -ENOMEM)
            fault = "the error was not one of libvmaf's";
        else if (!status && caller.mean != (caller.has_fallen_back ? on_cpu.mean : clean.mean))
            fault = "wrong scores came in silence";
        if (fault) {
            printf("# when call %ld failed, %s\n", call, fault);
            return false;
        }
        nb_errors += status < 0;
    } while (injector.has_struck);
    printf("# %ld calls, of which %ld ended the run\n", call - 1, nb_errors);
    return nb_errors > 0;
}
