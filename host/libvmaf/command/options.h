/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vmaf command's flags. */

#ifndef VMAFX_HOST_LIBVMAF_COMMAND_OPTIONS_H
#define VMAFX_HOST_LIBVMAF_COMMAND_OPTIONS_H

#include "host/libvmaf/command/clip.h"
#include "host/libvmaf/command/requests.h"

enum { VX_REFERENCE_CLIP, VX_DISTORTED_CLIP, VX_NB_CLIPS };

typedef struct VxVmafOptions {
    const char *paths[VX_NB_CLIPS];
    unsigned nb_skipped[VX_NB_CLIPS];
    unsigned max_pairs; /* or 0 */
    bool is_raw;
    VxClipFormat raw;
    VmafConfiguration config;
    VxVmafRequests requests;
    const char *log_path; /* or NULL */
    enum VmafOutputFormat log_format;
    bool no_prediction, is_quiet;
    bool wants_version; /* the flags after that one have not been read */
} VxVmafOptions;

/*
 * Fills zeroed options. After a mistake it prints the reason and the usage, and returns false. The
 * caller frees the requests in both cases.
 */
bool vx_vmaf_options_parse(VxVmafOptions *options, int argc, char **argv);

#endif /* VMAFX_HOST_LIBVMAF_COMMAND_OPTIONS_H */
