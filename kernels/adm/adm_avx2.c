/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/simd/avx2.h"

#include "kernels/adm/adm_simd.h"
