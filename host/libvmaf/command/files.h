/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The files that the flags name. A function that returns false has printed the reason. */

#ifndef VMAFX_HOST_LIBVMAF_COMMAND_FILES_H
#define VMAFX_HOST_LIBVMAF_COMMAND_FILES_H

#include "host/libvmaf/command/options.h"

/* The log is written last. This finds the usual obstacles before the work, and creates nothing. */
bool vx_vmaf_check_log_path(const VxVmafOptions *options);

/* Opens zeroed clips, and checks that they match. The caller closes them, also after a failure. */
bool vx_vmaf_open_clips(VxClip clips[VX_NB_CLIPS], const VxVmafOptions *options);

/* Reports an error in reading one of the clips, and returns false. */
bool vx_vmaf_refuse_clip(const VxVmafOptions *options, int index, const VxError *error);

void vx_vmaf_close_clips(VxClip clips[VX_NB_CLIPS]);

#endif /* VMAFX_HOST_LIBVMAF_COMMAND_FILES_H */
