/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/program.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#define USUAL_COLUMNS 80

const int vx_stop_signals[] = { SIGINT, SIGTERM, SIGHUP, 0 };

bool vx_begin_program(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    /* Writing to a stand-in fails, as it does on the closed stream. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return false;
    signal(SIGXFSZ, SIG_IGN);
    return true;
}

int vx_terminal_width(void)
{
    struct winsize size;

    if (!isatty(STDERR_FILENO))
        return 0;
    return !ioctl(STDERR_FILENO, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

bool vx_is_signal_ignored(int number)
{
    struct sigaction action;

    return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

#ifdef __linux__
static pid_t parent;

static void die_with_parent(void)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
        raise(SIGKILL);
}

/* libuv has no hook between its fork() and its exec(). */
void vx_tie_children(void)
{
    parent = getpid();
    pthread_atfork(NULL, NULL, die_with_parent);
}
#else
/* Other systems have no such tie. There a child goes on to the end of its part. */
void vx_tie_children(void)
{
}
#endif

int64_t vx_allow_open_files(int64_t wanted)
{
    struct rlimit limit = { 0 };

    if (!getrlimit(RLIMIT_NOFILE, &limit) && limit.rlim_cur < (rlim_t)wanted) {
        limit.rlim_cur = (rlim_t)wanted < limit.rlim_max ? (rlim_t)wanted : limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
        getrlimit(RLIMIT_NOFILE, &limit);
    }
    return limit.rlim_cur < INT_MAX ? (int64_t)limit.rlim_cur : INT_MAX;
}

long vx_user_id(void)
{
    return getuid();
}
