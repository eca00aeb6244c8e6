/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/metric_name.h"

#include <string.h>
#include <strings.h>

#include "kernels/common.h"

/* A feature's name stands for its main result. VIF has none. */
static const struct {
    const char *feature, *result;
} main_results[] = {
    { "adm", "integer_adm2" },
    { "ciede", "ciede2000" },
    { "motion", "integer_motion2" },
    { "psnr", "psnr_y" },
    { "speed_chroma", "speed_chroma_uv" },
    { "xpsnr", "xpsnr_y" },
};

static const char *without_prefix(const char *name)
{
    static const char *const prefixes[] = { "float_", "integer_" };

    for (int i = 0; i < VX_COUNT(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return name + strlen(prefixes[i]);
    return name;
}

/* Blanks around the name do not count, and - may stand for _, as in MS-SSIM. */
static bool is_spelling_of(const char *name, const char *asked)
{
    for (asked += strspn(asked, " \t"); *name; name++, asked++)
        if (strncasecmp(name, asked, 1) != 0 && !(*name == '_' && *asked == '-'))
            return false;
    return !asked[strspn(asked, " \t")];
}

VxNameMatch vx_match_metric_name(const char *logged, const char *asked)
{
    if (!strcmp(logged, asked))
        return VX_NAME_EXACT;
    if (is_spelling_of(logged, asked))
        return VX_NAME_OTHER_CASE;
    for (int i = 0; i < VX_COUNT(main_results); i++)
        if (is_spelling_of(main_results[i].feature, asked))
            return !strcmp(logged, main_results[i].result) ? VX_NAME_SHORT : VX_NAME_DIFFERS;
    return is_spelling_of(without_prefix(logged), asked) ? VX_NAME_SHORT : VX_NAME_DIFFERS;
}

int vx_find_metric(const VmafxMetric *metrics, int nb_metrics, const char *asked)
{
    VxNameMatch best = VX_NAME_DIFFERS;
    int index = -1;

    for (int i = 0; i < nb_metrics; i++) {
        const VxNameMatch match = vx_match_metric_name(metrics[i].name, asked);

        if (match > best) {
            best = match;
            index = i;
        }
    }
    return index;
}
