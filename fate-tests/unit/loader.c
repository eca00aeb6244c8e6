/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/loader.h"

#include <errno.h>
#include <stdlib.h>

#include "fate-tests/unit/unit.h"
#include "host/util/embedded.h"
#include "kernels/fingerprint/fingerprint.h"

#define HEAD         "//\n.version 7.8\n.func helper()\n{\n\tret;\n}"
#define KERNEL(name) "\n.visible .entry " name "(\n)\n{\n\t{\n\tcall helper;\n\t}\n}"

static void ptx_keeps_one_kernel_and_all_that_it_may_need(void **state)
{
    static const char ptx[] = HEAD KERNEL("vif_two") KERNEL("vif") "\n.shared a;" KERNEL("v") "\n";
    char *cut = vx_ptx_of_kernel(ptx, "vif");

    assert_string_equal(cut, HEAD KERNEL("vif") "\n.shared a;\n");
    free(cut);
}

/* This backend has no driver, so any load would crash. */
static void an_abandoned_backend_loads_nothing(void **state)
{
    static const atomic_bool is_abandoned = true;
    VxCudaBackend *cuda;
    CUfunction kernel;
    VxError error;

    if (!vx_embedded_kernels->name)
        skip();
    assert_non_null(cuda = calloc(1, sizeof(*cuda) + sizeof(*cuda->modules)));
    cuda->modules->feature = &vx_fingerprint;
    cuda->is_abandoned = &is_abandoned;
    assert_int_equal(vx_cuda_find_kernel(cuda, &vx_fingerprint, 0, &kernel, &error), -ECANCELED);
    free(cuda);
}

int test_loader(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ptx_keeps_one_kernel_and_all_that_it_may_need),
        cmocka_unit_test(an_abandoned_backend_loads_nothing),
    };

    return cmocka_run_group_tests_name("loader", tests, NULL, NULL);
}
