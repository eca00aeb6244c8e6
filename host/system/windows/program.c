/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/program.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/system/windows/wide.h"

#define MOST_OPEN_FILES 2048 /* in msvcrt.dll */
#define CONSOLE_CLOSED  1    /* libuv's SIGHUP */

const int vx_stop_signals[] = { SIGINT, SIGBREAK, CONSOLE_CLOSED, 0 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): the C library's own, undeclared parser */
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expands, int *new_mode);

static UINT shell_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(shell_code_page);
}

static void prepare_streams(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;

    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    if ((shell_code_page = GetConsoleOutputCP()) && !atexit(restore_code_page))
        SetConsoleOutputCP(CP_UTF8);
}

/* The arguments last as long as the process. */
bool vx_begin_program(int *argc, char ***argv)
{
    wchar_t **wide, **environment;

    prepare_streams();
    if (__wgetmainargs(argc, &wide, &environment, true, &(int){ 0 }) < 0 ||
        !(*argv = calloc(*argc + 1, sizeof(**argv))))
        return false;
    for (int i = 0; i < *argc; i++) {
        const int size = 3 * (int)wcslen(wide[i]) + 1;

        if (!((*argv)[i] = malloc(size)) || !vx_narrow((*argv)[i], size, wide[i]))
            return false;
    }
    return true;
}

int vx_terminal_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;

    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen))
        return 0;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

bool vx_is_signal_ignored(int number)
{
    (void)number;
    return false;
}

/* libuv puts every child in a job that ends with this process. */
void vx_tie_children(void)
{
}

int64_t vx_allow_open_files(int64_t wanted)
{
    (void)wanted;
    return MOST_OPEN_FILES;
}

long vx_user_id(void)
{
    return -1;
}
