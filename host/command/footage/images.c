/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/footage/images.h"

#include <math.h>
#include <stdlib.h>

#include "host/align/colour.h"
#include "host/command/footage/error_map.h"
#include "host/command/json_file.h"
#include "host/command/score/process.h"
#include "host/command/temporary.h"
#include "host/score/picture.h"
#include "host/util/files.h"

/* A crop fits a phone's screen pixel for pixel. */
#define CROP_WIDTH  320
#define CROP_HEIGHT 200

#define MOST_PIXELS     (1280 * 720) /* of a whole picture, which the page shows no larger */
#define PIXELS_PER_BYTE 3            /* of the room, in a first attempt */
#define AMPLE_ROOM      150000       /* bytes; in less, the finest quantisers seldom fit */
#define NB_ATTEMPTS     5

/* JPEG's quantisers, from 1. The crops get the finest, lest its artefacts pass for the encode's. */
#define WHOLE_QUANTISER 3
#define CROP_QUANTISER  1

#define TALLEST_SD 576 /* players take a taller picture without a matrix for BT.709 */

typedef struct Developer {
    VxFootage *footage;
    const char *pair_file, *ffmpeg;
    VxPairHead head;
    VxErrorMap map;
    double pixels; /* of a whole picture */
    int coarsening;
    VxStrings strings;
} Developer;

static size_t picture_size(const VxPairHead *head)
{
    return (size_t)3 * head->width * head->height;
}

static int map_pair(Developer *developer, VxError *error)
{
    VxPairHead *head = &developer->head;
    FILE *file = vx_fopen(developer->pair_file, "r");
    uint8_t *pictures = NULL;
    int ret = 0;

    if (!file || !fread(head, sizeof(*head), 1, file) || (unsigned)head->width - 1 >= VX_MAX_SIDE ||
        (unsigned)head->height - 1 >= VX_MAX_SIDE || head->type > VMAFX_FRAME_B ||
        !(pictures = malloc(2 * picture_size(head))) ||
        fread(pictures, picture_size(head), 2, file) < 2)
        ret = vx_fail(error, "cannot read the pictures that the filter wrote");
    else if (!vx_error_map_make(&developer->map, pictures, pictures + picture_size(head),
                                head->width, head->height))
        ret = vx_fail_memory(error);
    if (file)
        fclose(file);
    free(pictures);
    return ret;
}

static const char *path_of(Developer *developer, const char *name)
{
    return vx_strings_add(&developer->strings, "%s.%s", developer->pair_file, name);
}

static const char *image_path(Developer *developer, VxImageKind kind)
{
    return vx_strings_add(&developer->strings, "%s.%d", developer->pair_file, (int)kind);
}

static int save_map(Developer *developer, VxError *error)
{
    const VxErrorMap *map = &developer->map;
    FILE *file = vx_fopen(path_of(developer, "map"), "w");

    if (file)
        fwrite(map->pixels, 3, (size_t)map->width * map->height, file);
    return !file || ferror(file) | fclose(file) ? vx_fail_temporary(error) : 0;
}

static void describe(VxFootage *footage, const VxPairHead *head, const VxErrorMap *map)
{
    const int width = vx_min(head->width, CROP_WIDTH), height = vx_min(head->height, CROP_HEIGHT);

    footage->type = head->type;
    footage->width = head->width;
    footage->height = head->height;
    footage->map_scale = map->scale;
    footage->crop =
        (VxRect){ vx_clamp(map->worst_x - width / 2, 0, head->width - width),
                  vx_clamp(map->worst_y - height / 2, 0, head->height - height), width, height };
}

static void add_input(VxStrings *arguments, const char *path, size_t offset, const char *pix_fmt,
                      int width, int height)
{
    vx_strings_add_words(arguments, "-f rawvideo -pixel_format");
    vx_strings_add(arguments, "%s", pix_fmt);
    vx_strings_add_words(arguments, "-video_size");
    vx_strings_add(arguments, "%dx%d", width, height);
    vx_strings_add_words(arguments, "-skip_initial_bytes");
    vx_strings_add(arguments, "%zu", offset);
    vx_strings_add_words(arguments, "-i");
    vx_strings_add(arguments, "file:%s", path);
}

/* `chain` must end in RGB. JPEG has full range and the matrix of BT.601. */
static void add_output(Developer *developer, VxStrings *arguments, VxImageKind kind, int input,
                       const char *chain)
{
    const bool is_whole = kind == VX_IMAGE_REFERENCE || kind == VX_IMAGE_ENCODE;
    const bool is_crop = kind == VX_IMAGE_REFERENCE_CROP || kind == VX_IMAGE_ENCODE_CROP;

    vx_strings_add_words(arguments, "-map");
    vx_strings_add(arguments, "%d", input);
    vx_strings_add_words(arguments, "-vf");
    vx_strings_add(arguments, "%s,scale=out_color_matrix=bt601:out_range=pc,format=%s", chain,
                   is_whole ? "yuvj420p" : "yuvj444p");
    vx_strings_add_words(arguments, "-frames:v 1 -threads 1 -c:v mjpeg -bitexact -qmin 1 -q:v");
    vx_strings_add(arguments, "%d",
                   (is_crop ? CROP_QUANTISER : WHOLE_QUANTISER) + developer->coarsening);
    vx_strings_add_words(arguments, "-f rawvideo");
    vx_strings_add(arguments, "file:%s", image_path(developer, kind));
}

static const char *scale_to_rgb(Developer *developer, int width, int height)
{
    const VxPairHead *head = &developer->head;
    const int usual = head->height > TALLEST_SD ? VX_MATRIX_BT709 : VX_MATRIX_BT601;

    return vx_strings_add(&developer->strings,
                          "scale=%d:%d:in_color_matrix=%d:in_range=%s,format=rgb24", width, height,
                          vx_matrix_name(head->matrix) ? head->matrix : usual,
                          head->range == VMAFX_RANGE_FULL ? "pc" : "tv");
}

static void list_arguments(Developer *developer, VxStrings *arguments)
{
    const VxPairHead *head = &developer->head;
    const VxRect crop = developer->footage->crop;
    const double zoom = fmin(sqrt(developer->pixels / head->width / head->height), 1);
    const char *whole =
        scale_to_rgb(developer, (int)ceil(head->width * zoom), (int)ceil(head->height * zoom));
    const char *part =
        vx_strings_add(&developer->strings, "crop=%d:%d:%d:%d,%s", crop.width, crop.height, crop.x,
                       crop.y, scale_to_rgb(developer, crop.width, crop.height));

    vx_strings_add(arguments, "%s", developer->ffmpeg);
    vx_strings_add_words(arguments, "-nostdin -v error -y -filter_threads 1");
    for (int i = 0; i < 2; i++)
        add_input(arguments, developer->pair_file, sizeof(*head) + i * picture_size(head),
                  "yuv444p", head->width, head->height);
    add_input(arguments, path_of(developer, "map"), 0, "rgb24", developer->map.width,
              developer->map.height);
    add_output(developer, arguments, VX_IMAGE_REFERENCE, 0, whole);
    add_output(developer, arguments, VX_IMAGE_ENCODE, 1, whole);
    add_output(developer, arguments, VX_IMAGE_REFERENCE_CROP, 0, part);
    add_output(developer, arguments, VX_IMAGE_ENCODE_CROP, 1, part);
    add_output(developer, arguments, VX_IMAGE_ERROR_MAP, 2, "null");
    arguments->failed |= developer->strings.failed;
}

static int read_jpeg(VxJpeg *jpeg, const char *path, VxError *error)
{
    FILE *file = vx_fopen(path, "r");
    VxFileStatus status;

    if (file && !vx_fstat(file, &status) && (jpeg->data = malloc(status.size + 1)))
        jpeg->size = fread(jpeg->data, 1, status.size, file);
    if (file)
        fclose(file);
    return jpeg->size ? 0 : vx_fail(error, "cannot read the image that ffmpeg wrote");
}

/* `size` gets that of all images together. */
static int compress(Developer *developer, size_t *size, VxError *error)
{
    VxJpeg *images = developer->footage->images;
    VxStrings arguments = { 0 };
    VxProcess process;
    int ret;

    list_arguments(developer, &arguments);
    ret = vx_process_start(&process, &arguments, NULL, error);
    if (ret >= 0)
        ret = vx_error_context(vx_process_wait(&process, "ffmpeg", error), error,
                               "ffmpeg cannot compress them as JPEG");
    vx_process_close(&process);
    vx_strings_free(&arguments);
    *size = 0;
    for (VxImageKind kind = 0; kind < VX_NB_IMAGES && ret >= 0; kind++) {
        ret = read_jpeg(&images[kind], image_path(developer, kind), error);
        *size += images[kind].size;
    }
    return ret;
}

/* Each further attempt has smaller whole pictures, and quantisers that rise ever faster. */
static int compress_to_fit(Developer *developer, size_t room, VxError *error)
{
    const double all_pixels = (double)developer->head.width * developer->head.height;

    developer->pixels = fmin(fmin((double)room * PIXELS_PER_BYTE, MOST_PIXELS), all_pixels);
    for (int attempt = room < AMPLE_ROOM; attempt < NB_ATTEMPTS; attempt++) {
        size_t size;
        int ret;

        developer->coarsening = (1 << attempt) - 1;
        if ((ret = compress(developer, &size, error)) >= 0 && size <= room)
            return 0;
        vx_footage_drop_images(developer->footage);
        if (ret < 0)
            return ret;
        developer->pixels *= (double)room / (double)size;
    }
    return vx_fail(error, "they would make the page too large");
}

int vx_make_images(VxFootage *footage, const char *pair_file, const char *ffmpeg, size_t room,
                   VxError *error)
{
    Developer developer = { .footage = footage, .pair_file = pair_file, .ffmpeg = ffmpeg };
    int ret = map_pair(&developer, error);

    if (ret >= 0) {
        describe(footage, &developer.head, &developer.map);
        ret = save_map(&developer, error);
    }
    if (ret >= 0)
        ret = compress_to_fit(&developer, room, error);
    free(developer.map.pixels);
    vx_strings_free(&developer.strings);
    return ret;
}
