/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The checker's --bench: times each feature on one thread, in cycles a pixel. */

#ifndef VMAFX_CHECKER_BENCH_H
#define VMAFX_CHECKER_BENCH_H

#include "host/vmafx_engine.h"

#define BENCH_USAGE "checker --bench [--size=WxH] [--distorted=FILE --reference=FILE] [FEATURE...]"

/* Takes the arguments after --bench, and returns the exit status. */
int bench_main(int argc, char **argv, const VmafxLogger *logger);

#endif /* VMAFX_CHECKER_BENCH_H */
