/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/chart.h"

#include <math.h>

#include "host/command/html.h"
#include "host/command/logs/basis.h"
#include "host/util/number.h"

/* In pixels. The plot's own x runs from 0 to ACROSS, whatever the page's width is. */
#define COURSE_HEIGHT 170
#define CHANGE_HEIGHT 100
#define LADDER_HEIGHT 240
#define MARGIN        18
#define ACROSS        1000

/* Where a page's style is blocked, these attributes still tell the lines apart. */
static const struct {
    const char *class, *colour, *text;
} inks[] = {
    [VX_BASELINE] = { "baseline", "gray", "baseline" },
    [VX_NEW] = { "new", "royalblue", "new" },
    [VX_NB_RUNS] = { "change", "darkorange", "new less baseline" },
};

enum { CHANGE = VX_NB_RUNS };

typedef struct Plot {
    FILE *file;
    int height;
    double low, high, step; /* of the values, and between the lines of the grid */
} Plot;

static double y_of(const Plot *plot, double value)
{
    return MARGIN + (plot->high - value) / (plot->high - plot->low) * plot->height;
}

/* The grid has round values, and a line for about every 40 pixels. */
static void fit_grid(Plot *plot, double least, double most)
{
    const double span = most > least ? most - least : fmax(fabs(most) / 10, 1e-3);
    const double wanted = fmax(span * 40 / plot->height, fmax(fabs(most) * 1e-9, 1e-18));
    const double power = pow(10, floor(log10(wanted)));

    plot->step = power;
    for (int i = 0; plot->step < wanted; i++)
        plot->step = power * (double[]){ 2, 5, 10, 20 }[i];
    plot->low = plot->step * floor(least / plot->step);
    plot->high = fmax(plot->step * ceil(most / plot->step), plot->low + plot->step);
}

static Plot begin_plot(FILE *file, const char *description, int height, double least, double most)
{
    const int whole = height + 2 * MARGIN;
    Plot plot = { .file = file, .height = height };

    fit_grid(&plot, least, most);
    vx_html(file,
            "<svg class=\"chart\" width=\"100%%\" height=\"%d\" role=\"img\" aria-label=\"%s\">\n"
            "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" overflow=\"visible\">\n",
            whole, description, ACROSS, whole);
    for (int i = 0; plot.low + (i - 0.5) * plot.step < plot.high; i++) {
        const double y = y_of(&plot, plot.low + i * plot.step);

        vx_html(file, "<line x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\" stroke=\"lightgray\"/>\n", ACROSS, y,
                y);
    }
    return plot;
}

/* The labels come last, so that they lie over the lines. */
static void end_plot(const Plot *plot, const char *left, const char *right)
{
    const int bottom = plot->height + 2 * MARGIN - 3;

    fputs("</svg>\n", plot->file);
    for (int i = 0; plot->low + (i - 0.5) * plot->step < plot->high; i++) {
        const double value = plot->step * round(plot->low / plot->step + i) + 0.0;

        vx_html(plot->file, "<text y=\"%.1f\">%.9g</text>\n", y_of(plot, value) - 3, value);
    }
    vx_html(plot->file,
            "<text y=\"%d\">%s</text>\n<text class=\"end\" x=\"100%%\" y=\"%d\" "
            "text-anchor=\"end\">%s</text>\n</svg>\n",
            bottom, left, bottom, right);
}

static void begin_path(const Plot *plot, int ink, double width, bool is_band)
{
    vx_html(plot->file,
            "<path class=\"%s%s\" stroke=\"%s\" fill=\"%s\" stroke-width=\"%g\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\" "
            "vector-effect=\"non-scaling-stroke\" d=\"",
            inks[ink].class, is_band ? " band" : "", inks[ink].colour,
            is_band ? inks[ink].colour : "none", width);
}

/* A line begins with a step of no length, so that a single point shows as a dot. */
static void put_point(const Plot *plot, bool begins_line, double share, double value)
{
    vx_html(plot->file, begins_line ? "M%.1f %.1fh0" : "L%.1f %.1f", ACROSS * share,
            y_of(plot, value));
}

static void end_path(const Plot *plot)
{
    fputs("\"/>\n", plot->file);
}

static void put_legend(FILE *file, const char *metric, int nb_inks)
{
    vx_html(file, "<div class=\"legend\"><span><strong><bdi>%s</bdi></strong></span>\n", metric);
    for (int i = 0; i < nb_inks; i++)
        vx_html(file, "<span><span class=\"swatch %s\"></span>%s</span>\n", inks[i].class,
                inks[i].text);
    fputs("</div>\n", file);
}

static double share_of(const VxTrace *trace, int step)
{
    return trace->nb_steps > 1 ? (double)step / (trace->nb_steps - 1) : 0.5;
}

static double mean_of(const VxTraceStep *step, int run)
{
    return step->sums[run] / step->count;
}

static const char *name_place(VxNumberText *buffer, VxPlace place)
{
    if (!isnan(place.time))
        return vx_format_time(buffer, place.time);
    snprintf(buffer->text, sizeof(buffer->text), "frame %.0f", place.number);
    return buffer->text;
}

static void put_courses(FILE *file, const VxTrace *trace)
{
    double least = INFINITY, most = -INFINITY;
    Plot plot;

    for (int i = 0; i < VX_NB_RUNS * trace->nb_steps; i++) {
        least = fmin(least, mean_of(&trace->steps[i / VX_NB_RUNS], i % VX_NB_RUNS));
        most = fmax(most, mean_of(&trace->steps[i / VX_NB_RUNS], i % VX_NB_RUNS));
    }
    plot = begin_plot(file, "Both runs over time", COURSE_HEIGHT, least, most);
    for (int run = 0; run < VX_NB_RUNS; run++) {
        /* The baseline is wider, so that it shows where the two are equal. */
        begin_path(&plot, run, run == VX_BASELINE ? 3 : 1.5, false);
        for (int i = 0; i < trace->nb_steps; i++)
            put_point(&plot, !i, share_of(trace, i), mean_of(&trace->steps[i], run));
        end_path(&plot);
    }
    end_plot(&plot, "", "");
}

/* The band runs along each step's highest change, and back along its lowest. */
static void put_changes(FILE *file, const VxTrace *trace)
{
    const VxTraceStep *steps = trace->steps;
    double least = 0, most = 0;
    VxNumberText ends[2];
    Plot plot;

    for (int i = 0; i < trace->nb_steps; i++) {
        least = fmin(least, steps[i].least_change);
        most = fmax(most, steps[i].most_change);
    }
    plot = begin_plot(file, "Their difference over time", CHANGE_HEIGHT, least, most);
    begin_path(&plot, CHANGE, 1.5, trace->nb_halvings);
    for (int i = 0; i < trace->nb_steps; i++)
        put_point(&plot, !i, share_of(trace, i), steps[i].most_change);
    for (int i = trace->nb_steps - 1; i >= 0 && trace->nb_halvings; i--)
        put_point(&plot, false, share_of(trace, i), steps[i].least_change);
    end_path(&plot);
    end_plot(&plot, name_place(&ends[0], steps->first),
             name_place(&ends[1], steps[trace->nb_steps - 1].first));
}

void vx_put_trace_charts(FILE *file, const VxTrace *trace, const char *metric)
{
    if (!trace || !trace->nb_steps)
        return;
    put_legend(file, metric, VX_COUNT(inks));
    put_courses(file, trace);
    put_changes(file, trace);
    if (trace->nb_halvings)
        vx_html(
            file,
            "<p class=\"hint\">The curves are means of %.0f frames. The difference runs from the "
            "lowest to the highest of those, so no frame is lost in it.</p>\n",
            ldexp(1, trace->nb_halvings));
}

void vx_put_ladder_chart(FILE *file, const VxCurve curves[VX_NB_RUNS], const char *metric,
                         double sign, bool are_stills)
{
    double least = INFINITY, most = -INFINITY, left = INFINITY, right = -INFINITY;
    VxCostText ends[2];
    Plot plot;

    for (int run = 0; run < VX_NB_RUNS; run++) {
        for (int i = 0; i < curves[run].nb_points; i++) {
            least = fmin(least, sign * curves[run].points[i].quality);
            most = fmax(most, sign * curves[run].points[i].quality);
            left = fmin(left, curves[run].points[i].log_rate - 0.2);
            right = fmax(right, curves[run].points[i].log_rate + 0.2);
        }
    }
    put_legend(file, metric, VX_NB_RUNS);
    plot = begin_plot(file, "Quality against bitrate", LADDER_HEIGHT, least, most);
    for (int i = 0; i < 2 * VX_NB_RUNS; i++) {
        const VxCurve *curve = &curves[i % VX_NB_RUNS];
        const bool are_dots = i >= VX_NB_RUNS;

        begin_path(&plot, i % VX_NB_RUNS, are_dots ? 8 : 2, false);
        for (int k = 0; k < curve->nb_points; k++)
            put_point(&plot, are_dots || !k, (curve->points[k].log_rate - left) / (right - left),
                      sign * curve->points[k].quality);
        end_path(&plot);
    }
    end_plot(&plot, vx_cost_text(&ends[0], (VxCost){ exp(left), are_stills }),
             vx_cost_text(&ends[1], (VxCost){ exp(right), are_stills }));
    vx_html(file, "<p class=\"hint\">Each rendition's mean against its %s, on a log scale.</p>\n",
            are_stills ? "size" : "bitrate");
}
