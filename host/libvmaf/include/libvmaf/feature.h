/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Options for a feature extractor, as pairs of strings. */

#ifndef VMAFX_LIBVMAF_FEATURE_H
#define VMAFX_LIBVMAF_FEATURE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafFeatureDictionary VmafFeatureDictionary;

/*
 * Copies both strings, and replaces the key's earlier value. If *dict is NULL, it makes a new
 * dictionary. Values are checked only when they are used.
 */
int vmaf_feature_dictionary_set(VmafFeatureDictionary **dict, const char *key, const char *val);

/* Sets *dict to NULL, which it may be already. */
int vmaf_feature_dictionary_free(VmafFeatureDictionary **dict);

#ifdef __cplusplus
}
#endif

#endif /* VMAFX_LIBVMAF_FEATURE_H */
