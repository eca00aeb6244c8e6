/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/video.h"

const VxMatrix *vx_matrix(int code)
{
    static const VxMatrix matrices[] = {
        [VX_MATRIX_BT709] = { "bt709", "bt709", 0.2126, 0.0722 },
        [4] = { "fcc", "fcc", 0.30, 0.11 },
        [5] = { "bt470bg", "bt601", 0.299, 0.114 },
        [VX_MATRIX_BT601] = { "smpte170m", "bt601", 0.299, 0.114 },
        [7] = { "smpte240m", "smpte240m", 0.212, 0.087 },
        [VX_MATRIX_BT2020] = { "bt2020nc", "bt2020", 0.2627, 0.0593 },
    };

    return code >= 0 && code < VX_COUNT(matrices) && matrices[code].tag ? &matrices[code] : NULL;
}
