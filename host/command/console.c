/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/console.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/text.h"
#include "host/system/program.h"
#include "host/system/runtime.h"
#include "host/util/clock.h"

#define REDRAW_SECONDS 0.2
#define LONGEST_BAR    40
#define LONGEST_LINE   2048

/* The filter's options that are flags too. "scale=" may also be FFmpeg's filter, and stays. */
#define FLAGS "align allow model n_subsample offset pair score_rate score_size search_memory"

static bool is_terminal(void)
{
    const char *kind = getenv("TERM");

    return vx_terminal_width() && !(kind && !strcmp(kind, "dumb"));
}

void vx_progress_erase(void)
{
    if (is_terminal())
        fputs("\r\033[K", stderr);
}

bool vx_flush_stdout(void)
{
    static int first_errno;

    if ((fflush(stdout) || ferror(stdout)) && !first_errno)
        first_errno = errno ? errno : EIO;
    errno = first_errno;
    return !first_errno;
}

void vx_print(const char *format, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    vx_make_printable(text);
    puts(text);
    vx_flush_stdout();
}

void vx_say(const char *format, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    vx_make_printable(text);
    vx_flush_stdout();
    vx_progress_erase();
    fprintf(stderr, "vmafx: %s\n", text);
}

/* Returns the length of the option's name if the text begins with one and "=", or else 0. */
static int measure_option(const char *text)
{
    const int length = (int)strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    char name[32];

    snprintf(name, sizeof(name), "%.*s", length, text);
    return text[length] == '=' && vx_is_among(name, FLAGS) ? length : 0;
}

void vx_say_with_flags(const char *label, const char *prefix, const char *text)
{
    char line[LONGEST_LINE], *end = line;

    for (const char *c = text; *c && end < line + sizeof(line) - 64; c++) {
        int length = c > text && c[-1] == ' ' ? measure_option(c) : 0;

        if (!length) {
            *end++ = *c;
            continue;
        }
        for (end = stpcpy(end, "--"); length--; c++)
            *end++ = (char)(*c == '_' ? '-' : *c);
        *end++ = ' ';
    }
    vx_say("%s%s%s%.*s", label, *label ? ": " : "", prefix, (int)(end - line), line);
}

VxProgress vx_progress_start(int64_t total, int64_t done_before)
{
    return (VxProgress){ .total = total, .done_before = done_before, .start = vx_clock() };
}

bool vx_progress_is_due(const VxProgress *progress)
{
    return vx_clock() - progress->latest >= REDRAW_SECONDS && is_terminal();
}

void vx_progress_draw(VxProgress *progress, int64_t count)
{
    const int64_t done = count < progress->total ? count : progress->total;
    const double share = (double)done / fmax((double)progress->total, 1);
    const double speed = (double)(done - progress->done_before) / (vx_clock() - progress->start);
    const int width = vx_terminal_width() - 1; /* a full line would wrap */
    char figures[128], bar[LONGEST_BAR + 1] = "";
    int length = snprintf(figures, sizeof(figures), "%3d%%  %" PRId64 " of %" PRId64 " frames",
                          (int)(100 * share), done, progress->total);

    if (speed > 0) {
        const long left = lround(fmax((double)(progress->total - done), 0) / speed);

        snprintf(figures + length, sizeof(figures) - length, "  %.0f fps  %ld:%02ld:%02ld left",
                 speed, left / 3600, left / 60 % 60, left % 60);
    }
    length = vx_min(LONGEST_BAR, width - 60);
    for (int i = 0; i < length; i++)
        bar[i] = i < share * length ? '#' : '.';
    fprintf(stderr, "\r%s%s%.*s\033[K", bar, *bar ? " " : "", width - (int)strlen(bar) - !!*bar,
            figures);
    progress->latest = vx_clock();
}
