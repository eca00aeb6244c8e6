/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/unit/libvmaf_caller.h"

VmafFeatureDictionary *caller_options(const char *const *words)
{
    VmafFeatureDictionary *options = NULL;

    for (; *words; words += 2)
        assert_done(vmaf_feature_dictionary_set(&options, words[0], words[1]));
    return options;
}

VmafModel *caller_model(const char *version, const char *name)
{
    VmafModel *model;

    assert_done(vmaf_model_load(&model, &(VmafModelConfig){ .name = name }, version));
    return model;
}

VmafContext *caller_open(unsigned nb_threads, unsigned subsample, const char *const *features)
{
    const VmafConfiguration config = { .n_threads = nb_threads, .n_subsample = subsample };
    VmafContext *context;

    assert_done(vmaf_init(&context, config));
    for (; features && *features; features++)
        assert_done(vmaf_use_feature(context, *features, NULL));
    return context;
}

void caller_draw(const VmafPicture *picture, unsigned frame, bool is_distorted)
{
    for (int plane = 0; plane < 3; plane++) {
        for (unsigned y = 0; y < picture->h[plane]; y++) {
            uint8_t *row = (uint8_t *)picture->data[plane] + y * picture->stride[plane];

            for (unsigned x = 0; x < picture->w[plane]; x++) {
                const unsigned u = x + frame * frame % 17 + 7 * plane;

                row[x] = (uint8_t)(40 + (u * u + 2 * y * y) / 16 % 150 +
                                   is_distorted * ((u ^ y) % (9 + frame % 7)));
            }
        }
    }
}

int caller_send(VmafContext *context, unsigned frame, unsigned index)
{
    VmafPicture pictures[2];
    int ret;

    for (int i = 0; i < 2; i++) {
        if (vmaf_picture_alloc(&pictures[i], VMAF_PIX_FMT_YUV420P, 8, CALLER_WIDTH, CALLER_HEIGHT))
            return -ENOMEM;
        caller_draw(&pictures[i], frame, i);
    }
    ret = vmaf_read_pictures(context, &pictures[0], &pictures[1], index);

    /* The pictures are still ours after a failure, and only then. */
    for (int i = 0; i < 2; i++)
        if (!vmaf_picture_unref(&pictures[i]) == !ret)
            return -EFAULT;
    return ret;
}

void caller_send_clip(VmafContext *context, unsigned nb_frames)
{
    for (unsigned i = 0; i < nb_frames; i++)
        assert_done(caller_send(context, i, i));
    assert_done(vmaf_read_pictures(context, NULL, NULL, 0));
}

double caller_value(VmafContext *context, const char *key, unsigned index)
{
    double value = NAN;

    vmaf_feature_score_at_index(context, key, &value, index);
    return value;
}

double caller_score(VmafContext *context, VmafModel *model, unsigned index)
{
    double score = NAN;

    vmaf_score_at_index(context, model, &score, index);
    return score;
}
