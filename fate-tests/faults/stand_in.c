/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A CUDA driver whose device memory is the host's, and whose kernels do nothing. */

#include <stdlib.h>
#include <string.h>

#include "fate-tests/faults/inject.h"
#include "host/backend/cuda/driver.h"
#include "host/util/embedded.h"

#define FAILURE 999

/* These replace the build's own kernels, which may be none. SSIM's are left out on purpose. */
const VxEmbedded vx_embedded_kernels[] = {
    { "adm", "", 0 },   { "convert", "", 0 }, { "fingerprint", "", 0 }, { "motion", "", 0 },
    { "psnr", "", 0 },  { "scale", "", 0 },   { "ssimulacra2", "", 0 }, { "vif", "", 0 },
    { "xpsnr", "", 0 }, { NULL, NULL, 0 },
};

static int attempt(void)
{
    return inject_now() ? FAILURE : 0;
}

static int allocate(void **memory, size_t size)
{
    void *block = calloc(1, size); /* which is where the failure comes in */

    if (!block)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *memory = block;
    return 0;
}

static int create(void **object)
{
    return allocate(object, 1);
}

/* What a caller has tried to give back is not its leak. */
static int destroy(void *object)
{
    free(object);
    return attempt();
}

static int hold(void)
{
    const int result = attempt();

    injector.nb_held += !result;
    return result;
}

static int let_go(void)
{
    injector.nb_held--;
    return attempt();
}

static int retain_context(void **context)
{
    const int result = hold();

    *context = result ? NULL : &injector;
    return result;
}

static int get_function(void **function)
{
    const int result = attempt();

    *function = result ? NULL : &injector;
    return result;
}

static int get_name(char *name)
{
    *name = 0;
    return attempt();
}

/* The engine asks only for the number of multiprocessors. */
static int get_attribute(int *value)
{
    *value = 100;
    return attempt();
}

static int get_error_string(void)
{
    return 0;
}

static int set_bytes(void *to, unsigned char value, size_t size)
{
    memset(to, value, size);
    return attempt();
}

static int copy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return attempt();
}

static int copy_rows(const VxCudaCopy2D *rows)
{
    for (size_t y = 0; y < rows->rows; y++)
        memcpy((char *)rows->to.device + y * rows->to.pitch,
               (const char *)rows->from.device + y * rows->from.pitch, rows->row_size);
    return attempt();
}

/* Each takes only the parameters that it needs, which every ABI with CUDA allows. */
void *stand_in_symbol(const char *name)
{
    static const struct {
        const char *prefix;
        void *function;
    } functions[] = {
        { "cuGetErrorString", get_error_string },
        { "cuDeviceGetAttribute", get_attribute },
        { "cuDeviceGetName", get_name },
        { "cuDevicePrimaryCtxRetain", retain_context },
        { "cuDevicePrimaryCtxRelease", let_go },
        { "cuCtxPush", hold },
        { "cuCtxPop", let_go },
        { "cuModuleLoadData", create },
        { "cuModuleGetFunction", get_function },
        { "cuModuleUnload", destroy },
        { "cuStreamCreate", create },
        { "cuStreamDestroy", destroy },
        { "cuEventCreate", create },
        { "cuEventDestroy", destroy },
        { "cuMemAlloc", allocate },
        { "cuMemHostAlloc", allocate },
        { "cuMemFree", destroy },
        { "cuMemset", set_bytes },
        { "cuMemcpy2D", copy_rows },
        { "cuMemcpy", copy },
    };

    for (int i = 0; i < VX_COUNT(functions); i++)
        if (!strncmp(name, functions[i].prefix, strlen(functions[i].prefix)))
            return functions[i].function;
    return attempt;
}
