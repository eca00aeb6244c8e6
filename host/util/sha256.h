/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SHA-256 (FIPS 180-4), to name a model file in logs without a dependency on a crypto library. */

#ifndef VMAFX_HOST_UTIL_SHA256_H
#define VMAFX_HOST_UTIL_SHA256_H

#include <stddef.h>

void vx_sha256(char hex[65], const void *data, size_t size);

#endif /* VMAFX_HOST_UTIL_SHA256_H */
