/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Drawn clips, and a player that sends them through a pipeline. It uses only the public API. */

#ifndef VMAFX_UNIT_FILM_H
#define VMAFX_UNIT_FILM_H

#include "host/vmafx_pipeline.h"

#define FILM_SIDE       32
#define FILM_MAX_FRAMES 512
#define FILM_BLACK      (-1000) /* a scene whose picture is flat */

/* The level of one of a scene's 16 x 16 patches. Scenes with different numbers are unrelated. */
int film_level(int scene, int patch);

/* Frame n shows the scene first_scene + n * step, unless the other members say otherwise. */
typedef struct Film {
    int nb_frames;
    int first_scene, step;
    int nb_black;       /* scenes below this number are black */
    int cut_at, nb_cut; /* so many scenes are left out before this frame, with no gap in time */
    int gap_at, nb_gap; /* likewise, but with a gap in time */
    int error;          /* is added to every sample, so the mean squared error is its square */
    unsigned frame_flags;
    VmafxInput description; /* the pictures are square, and may be a multiple of FILM_SIDE wide */

    int nb_pushed;
} Film;

/* A grey clip at 25 frames a second. */
Film film(int nb_frames, int first_scene);

int film_scene(const Film *source, int frame);

typedef struct Player {
    VmafxPipeline *pipeline;
    Film films[VMAFX_MAX_INPUTS];
    int nb_held, most_held; /* pictures that the pipeline has taken and not given back */

    /* These describe the pulled frames. */
    int nb_pulled;
    int64_t reference_frames[FILM_MAX_FRAMES];
    VmafxFrameType types[FILM_MAX_FRAMES];
    double errors[FILM_MAX_FRAMES][2]; /* mse_y of the first two renditions, or -1 */
} Player;

/*
 * Sets the options, which are names and values in turn and end with NULL, and starts the pipeline
 * on the player's films. It measures PSNR and the mean squared error.
 */
int player_start(Player *player, const char *const *options, const VmafxLogger *logger);

/* The next frame of an input. */
VmafxFrame player_draw(Player *player, int input);

/* Pulls one frame, records it, and releases its picture. */
int player_pull(Player *player, bool wait);

/* Pushes and pulls until so many frames are pulled. Returns 0, VMAFX_EOF or an error. */
int player_play(Player *player, int nb_frames);

/* Frees the pipeline and clears the player. Returns the pictures that were still held. */
int player_reset(Player *player);

#endif /* VMAFX_UNIT_FILM_H */
