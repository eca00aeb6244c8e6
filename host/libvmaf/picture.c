/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/picture.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "host/libvmaf/messages.h"

#define HOST_ROW_SAMPLES   32  /* pyvmaf relies on this padding */
#define DEVICE_ROW_SAMPLES 512 /* as the driver pads rows of bytes */
#define BLOCK_ALIGNMENT    64

struct VmafRef {
    atomic_int nb_shares; /* the caller's, and one for each scorer that reads the picture */
    VxPicturePool *pool;  /* or NULL */
    VmafRef *next_spare;
    void *block;    /* the planes */
    uint8_t room[]; /* for the block, unless the CUDA driver has allocated that */
};

/* A picture without memory, and the size of the block that it needs. */
typedef struct Blank {
    VmafPicture picture;
    size_t size;
} Blank;

struct VxPicturePool {
    Blank blank;
    VxPictureMemory memory;
    VmafCudaState *cuda;   /* NULL unless the driver allocates the blocks */
    atomic_int nb_holders; /* the context, and the pictures that are out */
    pthread_mutex_t lock;
    VmafRef *spare;
};

static const struct {
    const char *name;
    int nb_planes, log2_chroma_w, log2_chroma_h;
} layouts[] = {
    [VMAF_PIX_FMT_YUV420P] = { "4:2:0", 3, 1, 1 },
    [VMAF_PIX_FMT_YUV422P] = { "4:2:2", 3, 1, 0 },
    [VMAF_PIX_FMT_YUV444P] = { "4:4:4", 3, 0, 0 },
    [VMAF_PIX_FMT_YUV400P] = { "4:0:0", 1, 0, 0 },
};

/* Its address in `priv` tells our pictures from structs that a caller has filled in. */
static char seal;

static int check_layout(const VmafPicture *shape, VxError *error)
{
    if (shape->pix_fmt < VMAF_PIX_FMT_YUV420P || shape->pix_fmt > VMAF_PIX_FMT_YUV400P)
        return vx_fail(error, "%d is not a pixel format", (int)shape->pix_fmt);
    if (shape->bpc < 8 || shape->bpc > 16)
        return vx_fail(error, "a picture has 8 to 16 bits, not %u", shape->bpc);
    return 0;
}

static int make_blank(Blank *blank, const VmafPicture *shape, int row_samples, VxError *error)
{
    VmafPicture *picture = &blank->picture;
    const int ret = check_layout(shape, error);

    if (ret < 0)
        return ret;
    /* Three padded planes of two-byte samples then still fit a ptrdiff_t. */
    if (((double)shape->w[0] + row_samples) * ((double)shape->h[0] + 1) > (double)PTRDIFF_MAX / 8)
        return vx_fail_memory(error);

    *blank = (Blank){ .picture = { shape->pix_fmt, shape->bpc, .priv = &seal } };
    for (int i = 0; i < layouts[shape->pix_fmt].nb_planes; i++) {
        picture->w[i] = shape->w[0] >> (i ? layouts[shape->pix_fmt].log2_chroma_w : 0);
        picture->h[i] = shape->h[0] >> (i ? layouts[shape->pix_fmt].log2_chroma_h : 0);
        picture->stride[i] = (ptrdiff_t)vx_align(picture->w[i], row_samples) << (shape->bpc > 8);
        blank->size += picture->stride[i] * picture->h[i];
    }
    return 0;
}

static void hand_out(VmafPicture *picture, const Blank *blank, VmafRef *ref)
{
    uint8_t *plane = ref->block;

    atomic_store(&ref->nb_shares, 1);
    *picture = blank->picture;
    picture->ref = ref;
    for (int i = 0; i < layouts[picture->pix_fmt].nb_planes; i++) {
        picture->data[i] = plane;
        plane += picture->stride[i] * picture->h[i];
    }
}

/* Returns a cleared block, or NULL for lack of memory. */
static VmafRef *allocate_on_host(size_t size)
{
    VmafRef *ref = calloc(1, sizeof(*ref) + BLOCK_ALIGNMENT + size);

    if (ref)
        ref->block = ref->room + -(uintptr_t)ref->room % BLOCK_ALIGNMENT;
    return ref;
}

int vmaf_picture_alloc(VmafPicture *pic, enum VmafPixelFormat pix_fmt, unsigned bpc, unsigned w,
                       unsigned h)
{
    const VmafPicture shape = { pix_fmt, bpc, .w = { w }, .h = { h } };
    VxError error;
    VmafRef *ref;
    Blank blank;
    int ret;

    VX_LIBVMAF_REQUIRE(pic != NULL);
    if ((ret = make_blank(&blank, &shape, HOST_ROW_SAMPLES, &error)) < 0)
        return vx_libvmaf_result(ret, &error);
    if (!(ref = allocate_on_host(blank.size)))
        return vx_log_out_of_memory(&vx_libvmaf_logger);
    hand_out(pic, &blank, ref);
    return 0;
}

int vx_picture_pool_open(VxPicturePool **result, const VmafPicture *shape, VxPictureMemory memory,
                         VmafCudaState *cuda, VxError *error)
{
    const int row_samples = memory == VX_MEMORY_DEVICE ? DEVICE_ROW_SAMPLES : HOST_ROW_SAMPLES;
    VxPicturePool *pool;
    Blank blank;
    int ret;

    if (!shape->w[0] || !shape->h[0])
        return vx_fail(error, "a pool's pictures cannot be %ux%u", shape->w[0], shape->h[0]);
    if ((ret = make_blank(&blank, shape, row_samples, error)) < 0)
        return ret;
    if (!(pool = malloc(sizeof(*pool))))
        return vx_fail_memory(error);
    *pool = (VxPicturePool){
        .blank = blank, .memory = memory, .nb_holders = 1, .lock = PTHREAD_MUTEX_INITIALIZER
    };
    if (memory == VX_MEMORY_PINNED || memory == VX_MEMORY_DEVICE)
        pool->cuda = vx_cuda_state_hold(cuda);
    *result = pool;
    return 0;
}

static void free_pooled(const VxPicturePool *pool, VmafRef *ref)
{
    if (pool->cuda)
        vx_cuda_state_free(pool->cuda, pool->memory == VX_MEMORY_DEVICE, ref->block);
    free(ref);
}

/* Returns NULL after a failure, and sets `status`. */
static VmafRef *allocate_pooled(VxPicturePool *pool, int *status, VxError *error)
{
    const bool on_device = pool->memory == VX_MEMORY_DEVICE;
    VmafRef *ref = allocate_on_host(pool->cuda ? 0 : pool->blank.size);

    if (!ref) {
        *status = vx_fail_memory(error);
        return NULL;
    }
    ref->pool = pool;
    if (!pool->cuda)
        return ref;
    ref->block = NULL;
    *status = vx_cuda_state_allocate(pool->cuda, on_device, &ref->block, pool->blank.size, error);
    if (*status >= 0)
        return ref;
    free_pooled(pool, ref);
    return NULL;
}

int vx_picture_pool_fetch(VxPicturePool *pool, VmafPicture *picture, VxError *error)
{
    VmafRef *ref;
    int ret;

    pthread_mutex_lock(&pool->lock);
    if ((ref = pool->spare))
        pool->spare = ref->next_spare;
    pthread_mutex_unlock(&pool->lock);

    if (!ref && !(ref = allocate_pooled(pool, &ret, error)))
        return ret;
    if (pool->memory == VX_MEMORY_CLEARED || pool->memory == VX_MEMORY_PINNED)
        memset(ref->block, 0, pool->blank.size);
    atomic_fetch_add(&pool->nb_holders, 1);
    hand_out(picture, &pool->blank, ref);
    return 0;
}

void vx_picture_pool_close(VxPicturePool *pool)
{
    if (!pool || atomic_fetch_sub(&pool->nb_holders, 1) > 1)
        return;
    while (pool->spare) {
        VmafRef *ref = pool->spare;

        pool->spare = ref->next_spare;
        free_pooled(pool, ref);
    }
    vx_cuda_state_release(pool->cuda);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void give_up_share(void *opaque)
{
    VmafRef *ref = opaque;
    VxPicturePool *pool = ref->pool;

    if (atomic_fetch_sub(&ref->nb_shares, 1) > 1)
        return;
    if (!pool) {
        free(ref);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    ref->next_spare = pool->spare;
    pool->spare = ref;
    pthread_mutex_unlock(&pool->lock);
    vx_picture_pool_close(pool);
}

bool vx_picture_is_live(const VmafPicture *picture)
{
    return picture->ref && picture->priv == &seal;
}

/* libaom gives up each picture again after it has sent it, so that failure is not logged. */
int vmaf_picture_unref(VmafPicture *pic)
{
    VX_LIBVMAF_REQUIRE(pic != NULL);
    if (!vx_picture_is_live(pic))
        return -EINVAL;
    give_up_share(pic->ref);
    memset(pic, 0, sizeof(*pic));
    return 0;
}

int vx_picture_format(const VmafPicture *picture, VmafxFormat *format, VxError *error)
{
    const int ret = check_layout(picture, error);

    if (ret < 0)
        return ret;
    *format = (VmafxFormat){
        .width = (int)picture->w[0],
        .height = (int)picture->h[0],
        .depth = (int)picture->bpc,
        .nb_components = layouts[picture->pix_fmt].nb_planes,
        .log2_chroma_w = layouts[picture->pix_fmt].log2_chroma_w,
        .log2_chroma_h = layouts[picture->pix_fmt].log2_chroma_h,
    };
    snprintf(format->name, sizeof(format->name), "%u-bit %s", picture->bpc,
             layouts[picture->pix_fmt].name);
    for (int i = 0; i < format->nb_components; i++)
        format->components[i] = (VmafxComponent){ .plane = i, .step = format->depth > 8 ? 2 : 1 };
    return 0;
}

/* A NULL stream is the default one, on which FFmpeg fills device pictures. */
VmafxPicture vx_picture_describe(const VmafPicture *picture)
{
    const VxPicturePool *pool = picture->ref->pool;
    VmafxPicture described = { .release = give_up_share, .opaque = picture->ref };

    for (int i = 0; i < VX_MAX_PLANES; i++) {
        described.data[i] = picture->data[i];
        described.pitch[i] = picture->stride[i];
    }
    if (pool && pool->memory == VX_MEMORY_DEVICE)
        described.cuda_context = pool->cuda->backend->context;
    return described;
}

void vx_picture_share(const VmafxPicture *described)
{
    atomic_fetch_add(&((VmafRef *)described->opaque)->nb_shares, 1);
}
