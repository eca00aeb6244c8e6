/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Why one moment is bad: its pictures, its frame, and the features that fell. */

#include <math.h>
#include <string.h>

#include "host/command/report/sections.h"

#define MOST_FEATURES 5
#define LEAST_FALL    0.5 /* standard deviations */

static void put_base64(FILE *file, const uint8_t *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (size_t i = 0; i < size; i += 3) {
        unsigned bits = 0;

        for (size_t k = 0; k < 3; k++)
            bits = bits << 8 | (i + k < size ? data[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            fputc(i + k <= size ? digits[bits >> (18 - 6 * k) & 63] : '=', file);
    }
}

static void put_image(FILE *file, const VxFootage *footage, VxImageKind kind)
{
    static const struct {
        const char *class, *text;
    } kinds[VX_NB_IMAGES] = {
        [VX_IMAGE_REFERENCE] = { "reference", "The reference" },
        [VX_IMAGE_ENCODE] = { "encode", "The encode" },
        [VX_IMAGE_REFERENCE_CROP] = { "reference", "The reference around the worst region" },
        [VX_IMAGE_ENCODE_CROP] = { "encode", "The encode around the worst region" },
        [VX_IMAGE_ERROR_MAP] = { "map", "A map of the error" },
    };

    vx_html(file, "<img class=\"%s\" alt=\"%s\" loading=\"lazy\" src=\"data:image/jpeg;base64,",
            kinds[kind].class, kinds[kind].text);
    put_base64(file, footage->images[kind].data, footage->images[kind].size);
    fputs("\">", file);
}

/* The lengths are percentages of the picture's, at whatever size that is shown. */
static void put_crop_outline(FILE *file, const VxFootage *footage)
{
    const double across = 100.0 / footage->width, down = 100.0 / footage->height;
    const VxRect crop = footage->crop;

    vx_html(file,
            "<span class=\"region\" style=\"left: %.2f%%; top: %.2f%%; width: %.2f%%; "
            "height: %.2f%%\"></span>",
            crop.x * across, crop.y * down, crop.width * across, crop.height * down);
}

static void put_pictures(FILE *file, const VxFootage *footage)
{
    fputs("<div>\n<figure class=\"whole\"><div class=\"pair\">", file);
    put_image(file, footage, VX_IMAGE_REFERENCE);
    put_image(file, footage, VX_IMAGE_ENCODE);
    vx_html(file,
            "</div><figcaption>The reference and the encode, as they were scored at %d×%d."
            "</figcaption></figure>\n<div class=\"crops\">\n<figure>",
            footage->width, footage->height);
    put_image(file, footage, VX_IMAGE_REFERENCE_CROP);
    vx_html(file,
            "<figcaption>The reference at full size, from x %d, y %d.</figcaption></figure>\n",
            footage->crop.x, footage->crop.y);
    fputs("<figure>", file);
    put_image(file, footage, VX_IMAGE_ENCODE_CROP);
    fputs("<figcaption>The encode at the same place.</figcaption></figure>\n</div>\n</div>\n",
          file);
}

static void put_map(FILE *file, const VxFootage *footage)
{
    fputs("<figure><div class=\"frame\">", file);
    put_image(file, footage, VX_IMAGE_ERROR_MAP);
    put_crop_outline(file, footage);
    vx_html(file,
            "</div><figcaption>Where the error lies. White is a difference of %.0f levels of 255. "
            "The box is the crop around the worst region.</figcaption></figure>\n",
            footage->map_scale);
}

static void put_coding(FILE *file, const VxFootage *footage)
{
    static const char *const types[] = { [VMAFX_FRAME_UNKNOWN] = "a frame",
                                         [VMAFX_FRAME_I] = "an I-frame",
                                         [VMAFX_FRAME_P] = "a P-frame",
                                         [VMAFX_FRAME_B] = "a B-frame" };

    if (!footage->type && !footage->size)
        return;
    vx_html(file, " It is <strong>%s", footage->is_keyframe ? "a keyframe" : types[footage->type]);
    if (footage->is_keyframe && footage->type)
        vx_html(file, " (%s)", types[footage->type]);
    if (footage->size) {
        fputs(" of ", file);
        vx_html_count(file, footage->size, "byte");
        fputs("</strong>, where the encode's average frame has ", file);
        vx_html_count(file, round(footage->mean_size), "byte");
    }
    fputs(footage->size ? "." : "</strong>.", file);
}

static void put_frame(const VxPage *page, const VxRendition *rung, const VxMoment *moment)
{
    const double *numbers = rung->log.numbers;
    FILE *file = page->file;

    vx_html(file, "<p class=\"facts\">Frame %.0f", numbers[moment->frame]);
    if (!isnan(moment->reference))
        vx_html(file, ", against frame %.0f of the reference", moment->reference);
    if (moment->last > moment->first)
        vx_html(file, ", is the worst of a dip from frame %.0f to %.0f", numbers[moment->first],
                numbers[moment->last]);
    fputc('.', file);
    put_coding(file, &moment->footage);
    fputs("</p>\n", file);
}

static const char *explain(const char *metric)
{
    static const char *const meanings[][2] = {
        { "vif_scale0", "the finest detail" },
        { "vif_scale1", "fine detail" },
        { "vif_scale", "coarse detail" },
        { "adm_scale0", "the finest edges" },
        { "adm_scale1", "fine edges" },
        { "adm_scale", "coarse edges" },
        { "adm", "edges and texture" },
        { "aim", "added artefacts" },
        { "motion", "motion, which hides damage" },
        { "cambi", "banding" },
        { "chroma", "colour" },
        { "ciede", "colour" },
        { "_cb", "colour" },
        { "_cr", "colour" },
        { "xpsnr_u", "colour" },
        { "xpsnr_v", "colour" },
        { "xpsnr", "error where it shows most" },
        { "ssimulacra2", "structure, blur and ringing" },
        { "ssim", "structure" },
        { "psnr", "the error of each pixel" },
    };

    for (int i = 0; i < VX_COUNT(meanings); i++)
        if (strstr(metric, meanings[i][0]))
            return meanings[i][1];
    return "";
}

/*
 * Returns by how many standard deviations a feature is worse than its mean, since features have no
 * common unit. Of the motion scores, only the one that models read counts.
 */
static double measure_fall(const VxRendition *rung, const VxMoment *moment, int index)
{
    const char *name = rung->log.info.metrics.items[index];
    const VxShownMetric metric = vx_describe_metric(&rung->log.info, name);
    const VxSpread spread = rung->spreads[index];
    const double fall = (spread.mean - moment->values[index]) / spread.deviation;

    if (metric.is_model || name == rung->metric.name || !vx_feature_of_metric(name) ||
        (vx_is_motion(name) && !(rung->metric.is_model && strstr(name, "motion2"))) ||
        spread.deviation < 1e-9)
        return 0;
    return metric.lower_is_better ? -fall : fall;
}

/* Lists the features that fell furthest, and returns their count. */
static int rank_features(int ranked[MOST_FEATURES], const VxRendition *rung, const VxMoment *moment)
{
    double falls[MOST_FEATURES];
    int count = 0;

    for (int i = 0; i < rung->log.nb_columns; i++) {
        const double fall = measure_fall(rung, moment, i);
        int place = vx_min(count, MOST_FEATURES - 1);

        if (!(fall > (count == MOST_FEATURES ? falls[place] : LEAST_FALL)))
            continue;
        for (; place && falls[place - 1] < fall; place--) {
            falls[place] = falls[place - 1];
            ranked[place] = ranked[place - 1];
        }
        falls[place] = fall;
        ranked[place] = i;
        count = vx_min(count + 1, MOST_FEATURES);
    }
    return count;
}

static void put_features(FILE *file, const VxRendition *rung, const VxMoment *moment)
{
    int ranked[MOST_FEATURES];
    const int count = rank_features(ranked, rung, moment);

    if (!count)
        return;
    fputs("<div class=\"scrolls\"><table class=\"features\">\n<thead><tr><th>Features that fell"
          "</th><th>Here</th><th>Mean</th></tr></thead>\n<tbody>\n",
          file);
    for (int i = 0; i < count; i++) {
        const char *name = rung->log.info.metrics.items[ranked[i]];

        vx_html(file,
                "<tr><th scope=\"row\"><bdi>%s</bdi><br><span class=\"hint\">%s</span></th>"
                "<td class=\"lead\">%.4f</td><td>%.4f</td></tr>\n",
                name, explain(name), moment->values[ranked[i]], rung->spreads[ranked[i]].mean);
    }
    fputs("</tbody>\n</table></div>\n", file);
}

/* It has two columns: the pictures, and then the map over the features. */
static void put_evidence(FILE *file, const VxRendition *rung, const VxMoment *moment)
{
    const VxFootage *footage = &moment->footage;

    vx_html(file, "<div class=\"pictures\" style=\"--shape: %.5f; --crop-width: %dpx\">\n",
            (double)footage->width / footage->height, footage->crop.width);
    put_pictures(file, footage);
    fputs("<div>\n", file);
    put_map(file, footage);
    put_features(file, rung, moment);
    fputs("</div>\n</div>\n", file);
}

void vx_put_moment(const VxPage *page, const VxRendition *rung, int rank, bool is_open)
{
    const VxMoment *moment = &rung->moments[rank];
    const VxFootage *footage = &moment->footage;
    FILE *file = page->file;

    vx_html(file, "<details class=\"moment\"%s><summary>", is_open ? " open" : "");
    vx_put_swatch(page, rung->place);
    vx_html(file, "<bdi>%s</bdi> at ", rung->name);
    vx_put_place(page, rung, moment->frame);
    vx_html(file, ": <bdi>%s</bdi> %.*f</summary>\n<div id=\"moment-%d-%d\">\n", rung->metric.name,
            page->all->decimals, rung->scores[moment->frame], (int)(rung - page->all->renditions),
            rank);
    put_frame(page, rung, moment);
    if (footage->excuse)
        vx_html(file, "<p class=\"excuse\">There are no pictures of this frame: %s.</p>\n",
                footage->excuse);
    if (footage->images->data)
        put_evidence(file, rung, moment);
    else
        put_features(file, rung, moment);
    if (footage->commands.count)
        fputs("<p class=\"hint\">To extract the encode's frame, and the reference's:</p>\n", file);
    for (int i = 0; i < footage->commands.count; i++)
        vx_html(file, "<pre>%s</pre>\n", footage->commands.items[i]);
    fputs("</div></details>\n", file);
}
