/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/console.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "host/util/clock.h"

#define REDRAW_SECONDS 0.2
#define LONGEST_BAR    40

static bool is_terminal(void)
{
    const char *kind = getenv("TERM");

    return isatty(STDERR_FILENO) && !(kind && !strcmp(kind, "dumb"));
}

void vx_progress_erase(void)
{
    if (is_terminal())
        fputs("\r\033[K", stderr);
}

void vx_say(const char *format, ...)
{
    char text[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    /* A file's name must not be able to send control codes to the terminal. */
    for (char *c = text; *c; c++)
        if ((uint8_t)*c < ' ')
            *c = '?';
    fflush(stdout);
    vx_progress_erase();
    fprintf(stderr, "vmafx: %s\n", text);
}

VxProgress vx_progress_start(int64_t total, int64_t done_before)
{
    return (VxProgress){ .total = total, .done_before = done_before, .start = vx_clock() };
}

bool vx_progress_is_due(const VxProgress *progress)
{
    return vx_clock() - progress->latest >= REDRAW_SECONDS && is_terminal();
}

static int terminal_width(void)
{
    struct winsize size;

    return !ioctl(STDERR_FILENO, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : 80;
}

void vx_progress_draw(VxProgress *progress, int64_t count)
{
    const int64_t done = count < progress->total ? count : progress->total;
    const double share = (double)done / fmax((double)progress->total, 1);
    const double speed = (double)(done - progress->done_before) / (vx_clock() - progress->start);
    const int width = terminal_width() - 1; /* a full line would wrap */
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
