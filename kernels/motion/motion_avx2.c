/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/simd/avx2.h"

#include "kernels/motion/motion_simd.h"
