/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/simd/avx2.h"

#include "kernels/ssim/ssim_simd.h"
