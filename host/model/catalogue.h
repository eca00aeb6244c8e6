/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What Netflix's models were trained for. Their files do not say. */

#ifndef VMAFX_HOST_MODEL_CATALOGUE_H
#define VMAFX_HOST_MODEL_CATALOGUE_H

typedef struct VxModelScreen {
    int width, height;       /* both 0 for a model that is not known */
    const char *counterpart; /* a built-in model for the other size of screen, or NULL */
} VxModelScreen;

/* `source` is a model's name or path. A file is known by its name, such as vmaf_4k_v0.6.1.json. */
VxModelScreen vx_model_screen(const char *source);

/* For one of the vmaf_float_* models, returns the built-in one with integer features, or NULL. */
const char *vx_model_integer_twin(const char *source);

#endif /* VMAFX_HOST_MODEL_CATALOGUE_H */
