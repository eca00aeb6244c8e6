/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/unit/film.h"

#include <stdlib.h>
#include <string.h>

typedef struct Drawing {
    Player *player; /* NULL while it is free */
    uint8_t samples[FILM_SIDE * FILM_SIDE];
    uint8_t *large; /* the samples of a picture that does not fit those */
} Drawing;

/* The usual size is not allocated, so that the fault tests fail only the engine's allocations. */
static Drawing drawings[2 * FILM_MAX_FRAMES];

int film_level(int scene, int patch)
{
    uint32_t hash = ((uint32_t)scene * 256 + (uint32_t)patch) * 2654435761u;

    hash = (hash ^ hash >> 15) * 2246822519u;
    return scene == FILM_BLACK ? 16 : 40 + (int)((hash ^ hash >> 13) % 160);
}

Film film(int nb_frames, int first_scene)
{
    return (Film){
        .nb_frames = nb_frames,
        .first_scene = first_scene,
        .step = 1,
        .nb_black = FILM_BLACK,
        .description = { .size = sizeof(VmafxInput),
                         .format = { "gray", FILM_SIDE, FILM_SIDE, 8, 0, 1, 0, 0, { { 0, 0, 1 } } },
                         .frame_rate = { 25, 1 } },
    };
}

static int timestamp_of(const Film *source, int frame)
{
    return frame + (frame >= source->gap_at) * source->nb_gap;
}

int film_scene(const Film *source, int frame)
{
    return source->first_scene + timestamp_of(source, frame) * source->step +
           (frame >= source->cut_at) * source->nb_cut;
}

static void release(void *opaque)
{
    Drawing *drawing = opaque;

    drawing->player->nb_held--;
    drawing->player = NULL;
    if (drawing->large)
        free(drawing->large);
    drawing->large = NULL;
    memset(drawing->samples, 0, sizeof(drawing->samples)); /* so that a later read shows */
}

static void paint(uint8_t *samples, int side, int scene, int error)
{
    const int patch = side / 16;

    for (int y = 0; y < side; y++)
        for (int column = 0; column < 16; column++, samples += patch)
            memset(samples, error + film_level(scene, y / patch * 16 + column), patch);
}

VmafxFrame player_draw(Player *player, int input)
{
    Film *source = &player->films[input];
    const int number = source->nb_pushed++;
    const int scene = film_scene(source, number);
    const int side =
        source->description.format.width > FILM_SIDE ? source->description.format.width : FILM_SIDE;
    Drawing *drawing = drawings;
    uint8_t *samples;
    VmafxFrame frame = {
        .size = sizeof(frame),
        .pts = timestamp_of(source, number),
        .number = number,
        .type = number % 10 ? VMAFX_FRAME_P : VMAFX_FRAME_I,
        .flags = source->frame_flags,
    };

    while (drawing->player)
        drawing++;
    drawing->player = player;
    samples = drawing->samples;
    if (side > FILM_SIDE && !(samples = drawing->large = malloc((size_t)side * side)))
        abort();
    paint(samples, side, scene < source->nb_black ? FILM_BLACK : scene, source->error);
    if (++player->nb_held > player->most_held)
        player->most_held = player->nb_held;
    frame.picture = (VmafxPicture){ { samples }, { side }, source->description.cuda_context,
                                    NULL,        release,  drawing };
    return frame;
}

int player_start(Player *player, const char *const *options, const VmafxLogger *logger)
{
    static const char *const usual[] = { "model",   "",    "feature",   "psnr:enable_mse=true",
                                         "backend", "cpu", "n_threads", "2",
                                         NULL };
    int ret = vmafx_pipeline_alloc(&player->pipeline, VMAFX_DIALECT_OWN, logger);

    for (const char *const *option = usual; *option && ret >= 0; option += 2)
        ret = vmafx_pipeline_set(player->pipeline, option[0], option[1]);
    for (const char *const *option = options; option && *option && ret >= 0; option += 2)
        ret = vmafx_pipeline_set(player->pipeline, option[0], option[1]);
    if (ret >= 0)
        ret = vmafx_pipeline_init(player->pipeline);
    for (int i = 0; i < vmafx_pipeline_nb_inputs(player->pipeline) && ret >= 0; i++)
        ret = vmafx_pipeline_set_input(player->pipeline, i, &player->films[i].description);
    return ret < 0 ? ret : vmafx_pipeline_start(player->pipeline, NULL);
}

static double error_of(const Player *player, const VmafxScoredFrame *scored, int rendition)
{
    int count;
    const VmafxMetric *metrics = vmafx_pipeline_metrics(player->pipeline, rendition, &count);

    for (int i = 0; i < count && scored->values[rendition]; i++)
        if (!strcmp(metrics[i].name, "mse_y"))
            return scored->values[rendition][i];
    return -1;
}

int player_pull(Player *player, bool wait)
{
    const VmafxScoredFrame *scored;
    const int ret = vmafx_pipeline_pull(player->pipeline, &scored, wait);
    const int index = player->nb_pulled;

    if (ret < 0)
        return ret;
    player->nb_pulled++;
    player->reference_frames[index] = scored->reference_frame;
    player->types[index] = scored->type;
    for (int i = 0; i < 2; i++)
        player->errors[index][i] = error_of(player, scored, i);
    scored->picture.release(scored->picture.opaque);
    return 0;
}

static int push_wanted(Player *player)
{
    int ret = -EDEADLK; /* unless an input is wanted, as -EAGAIN from pulling promises */

    for (int i = 0; i < vmafx_pipeline_nb_inputs(player->pipeline); i++) {
        VmafxFrame frame;

        if (!vmafx_pipeline_wants(player->pipeline, i))
            continue;
        if (player->films[i].nb_pushed == player->films[i].nb_frames) {
            ret = vmafx_pipeline_push(player->pipeline, i, NULL);
        } else {
            frame = player_draw(player, i);
            ret = vmafx_pipeline_push(player->pipeline, i, &frame);
        }
        if (ret < 0)
            break;
    }
    return ret;
}

int player_play(Player *player, int nb_frames)
{
    int ret = 0;

    while (ret >= 0 && player->nb_pulled < nb_frames)
        if ((ret = player_pull(player, false)) == -EAGAIN)
            ret = push_wanted(player);
    return ret;
}

int player_reset(Player *player)
{
    int nb_held;

    vmafx_pipeline_free(&player->pipeline);
    nb_held = player->nb_held;
    *player = (Player){ 0 };
    return nb_held;
}
