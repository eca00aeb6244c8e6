/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/loader.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/embedded.h"
#include "host/util/message.h"

#define PTX_START    "//"
#define KERNEL_START "\n.visible .entry "
#define KERNEL_END   "\n}"

#define AMPERE 8 /* Its code suits every later GPU that has none of its own. */

/* Returns NULL if this build has no kernels for the feature. See kernels/local.mk for the names. */
static const VxEmbedded *find_image(const VxFeature *feature, int generation)
{
    const int generations[] = { generation, vx_min(generation, AMPERE) };

    if (!feature->run_cuda)
        return NULL;
    for (int i = 0; i < VX_COUNT(generations); i++) {
        const VxEmbedded *image;
        char name[64];

        snprintf(name, sizeof(name), "%s.sm_%d0", feature->cuda_module, generations[i]);
        if ((image = vx_embedded_find(vx_embedded_kernels, name)))
            return image;
    }
    return vx_embedded_find(vx_embedded_kernels, feature->cuda_module);
}

int vx_cuda_check_plan(const VxPlan *plan, VxError *error)
{
    for (int i = 0; i < plan->nb_passes; i++) {
        const VxFeature *feature = plan->passes[i].feature;

        if (!find_image(feature, 0)) {
            vx_fail(error, "the feature %s has no CUDA kernel, so it needs the CPU backend",
                    feature->name);
            return -ENOSYS;
        }
    }
    return 0;
}

char *vx_ptx_of_kernel(const char *ptx, const char *name)
{
    char *copy = strdup(ptx), *out = copy;

    for (const char *start, *end;
         copy && (start = strstr(ptx, KERNEL_START)) && (end = strstr(start, KERNEL_END));
         ptx = end) {
        const char *own_name = start + strlen(KERNEL_START);
        const bool is_wanted =
            !strncmp(own_name, name, strlen(name)) && own_name[strlen(name)] == '(';
        size_t length;

        end += strlen(KERNEL_END);
        length = (is_wanted ? end : start) - ptx;
        memcpy(out, ptx, length);
        out += length;
    }
    if (copy)
        memcpy(out, ptx, strlen(ptx) + 1);
    return copy;
}

/* PTX is compiled kernel by kernel, so that none is in vain, and a run can end between two. */
static int load_kernel(VxCudaBackend *cuda, VxCudaModule *module, int index, VxError *error)
{
    const char *name = module->feature->cuda_kernels[index];
    const char *image = find_image(module->feature, cuda->generation)->data;
    const bool is_ptx = !strncmp(image, PTX_START, strlen(PTX_START));
    CUmodule *handle = &module->handles[is_ptx ? index : 0];
    char *ptx = NULL;
    int ret = 0;

    if (cuda->is_abandoned && *cuda->is_abandoned) {
        vx_fail(error, "the run has ended");
        return -ECANCELED;
    }
    if (is_ptx && !(image = ptx = vx_ptx_of_kernel(image, name)))
        return vx_fail_memory(error);
    if (!*handle)
        ret = VX_CU(cuda->driver, error, cuModuleLoadData, handle, image);
    free(ptx);
    if (ret < 0)
        return vx_error_context(ret, error, "the kernels do not load on %s with this driver",
                                cuda->name);
    return VX_CU(cuda->driver, error, cuModuleGetFunction, &module->kernels[index], *handle, name);
}

int vx_cuda_find_kernel(VxCudaBackend *cuda, const VxFeature *feature, int index,
                        CUfunction *kernel, VxError *error)
{
    VxCudaModule *module = cuda->modules;
    int ret = 0;

    if (index >= VX_MAX_KERNELS)
        return vx_fail(error, "%s has more than %d kernels", feature->name, VX_MAX_KERNELS);
    while (module->feature != feature)
        module++;
    if (!module->kernels[index])
        ret = load_kernel(cuda, module, index, error);
    *kernel = module->kernels[index];
    return ret;
}

void vx_cuda_unload_kernels(VxCudaBackend *cuda)
{
    for (int i = 0; vx_features[i]; i++)
        for (int k = 0; k < VX_MAX_KERNELS; k++)
            VX_CU_CLEAN(cuda, cuModuleUnload, cuda->modules[i].handles[k]);
}
