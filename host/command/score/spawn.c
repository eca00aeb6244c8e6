/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/spawn.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include "host/command/score/signals.h"

#define NB_OUTLETS 2
#define BLOCK_SIZE (1 << 16)

/* A child of the program may keep the pipes open, so they get this long after its exit. */
#define LINGER_MILLISECONDS 100

typedef struct Outlet {
    uv_pipe_t pipe;
    uv_file file;
    int64_t size;
    bool is_dry;
} Outlet;

struct VxSpawn {
    uv_process_t process;
    Outlet outlets[NB_OUTLETS];
    int nb_handles;     /* that are not closed yet */
    uint64_t exit_time; /* by uv_now(), or 0 */
    bool has_printed;   /* during the latest turn of the loop */
    bool has_lingered;
    VxEnding ending;
    VxSpawn *next;
};

/* The loop is open while the thread has spawns. */
static _Thread_local struct {
    uv_loop_t loop;
    uv_timer_t alarm;
    VxSpawn *spawns;
    char block[BLOCK_SIZE];
} here;

static void lend_block(uv_handle_t *pipe, size_t wanted, uv_buf_t *buffer)
{
    (void)pipe, (void)wanted;
    *buffer = uv_buf_init(here.block, BLOCK_SIZE);
}

/* After a failure it goes on reading, so that the program does not block. */
static void copy_block(uv_stream_t *pipe, ssize_t size, const uv_buf_t *buffer)
{
    VxSpawn *spawn = pipe->data;
    VxEnding *ending = &spawn->ending;
    Outlet *outlet = (Outlet *)pipe;

    spawn->has_printed |= size > 0;
    if (size < 0) {
        outlet->is_dry = true;
        uv_read_stop(pipe);
    }
    for (ssize_t done = 0; done < size && !ending->write_error;) {
        const uv_buf_t rest = uv_buf_init(buffer->base + done, size - done);
        uv_fs_t request;
        const int written = uv_fs_write(NULL, &request, outlet->file, &rest, 1, outlet->size, NULL);

        uv_fs_req_cleanup(&request);
        ending->write_error = vx_min(written, 0);
        done += written;
        outlet->size += written;
    }
}

static void note_exit(uv_process_t *process, int64_t exit_status, int signal)
{
    VxSpawn *spawn = process->data;

    spawn->ending.exit_status = (int)exit_status;
    spawn->ending.signal = signal;
    uv_update_time(&here.loop);
    spawn->exit_time = uv_now(&here.loop);
}

static void wake(uv_timer_t *alarm)
{
    uv_stop(alarm->loop);
}

/* A spawn has lingered only if the loop has found its pipes empty after that time. */
void vx_serve_spawns(double seconds)
{
    const unsigned milliseconds = (unsigned)ceil(1000 * seconds);
    uint64_t start;

    if (!here.spawns) {
        uv_sleep(milliseconds);
        return;
    }
    uv_update_time(&here.loop);
    start = uv_now(&here.loop);
    uv_timer_start(&here.alarm, wake, milliseconds, 0);
    uv_run(&here.loop, UV_RUN_DEFAULT);
    uv_run(&here.loop, UV_RUN_NOWAIT); /* The alarm may have come before any look at the pipes. */
    for (VxSpawn *spawn = here.spawns; spawn; spawn = spawn->next) {
        spawn->has_lingered = spawn->exit_time && start > spawn->exit_time + LINGER_MILLISECONDS &&
                              !spawn->has_printed;
        spawn->has_printed = false;
    }
}

bool vx_spawn_has_ended(const VxSpawn *spawn)
{
    return spawn->exit_time &&
           (spawn->has_lingered || (spawn->outlets[0].is_dry && spawn->outlets[1].is_dry));
}

/* Gives the descriptor of the program's end. Sockets would not do: /dev/stdout cannot open one. */
static int open_outlet(VxSpawn *spawn, Outlet *outlet, FILE *file, int *end)
{
    uv_file ends[2];
    int ret = uv_pipe_init(&here.loop, &outlet->pipe, false);

    if (ret < 0)
        return ret;
    spawn->nb_handles++;
    outlet->pipe.data = spawn;
    outlet->file = fileno(file);
    if ((ret = uv_pipe(ends, UV_NONBLOCK_PIPE, 0)) < 0)
        return ret;
    *end = ends[1];
    if ((ret = uv_pipe_open(&outlet->pipe, ends[0])) < 0)
        close(ends[0]);
    return ret < 0 ? ret : uv_read_start((uv_stream_t *)&outlet->pipe, lend_block, copy_block);
}

static int start(VxSpawn *spawn, char **arguments, FILE *const files[3])
{
    uv_stdio_container_t streams[] = { { UV_INHERIT_FD, .data.fd = fileno(files[0]) },
                                       { UV_INHERIT_FD, .data.fd = -1 },
                                       { UV_INHERIT_FD, .data.fd = -1 } };
    const uv_process_options_t options = {
        .exit_cb = note_exit,
        .file = arguments[0],
        .args = arguments,
        /* libuv lets no child ignore a signal, so a hang-up must not reach it under nohup. */
        .flags = vx_ignores_signals() ? UV_PROCESS_DETACHED : 0,
        .stdio_count = VX_COUNT(streams),
        .stdio = streams,
    };
    int ret = 0;

    for (int i = 0; i < NB_OUTLETS && ret >= 0; i++)
        ret = open_outlet(spawn, &spawn->outlets[i], files[1 + i], &streams[1 + i].data.fd);
    if (ret >= 0) {
        ret = uv_spawn(&here.loop, &spawn->process, &options);
        spawn->process.data = spawn;
        spawn->nb_handles++;
    }
    for (int i = 1; i <= NB_OUTLETS; i++)
        if (streams[i].data.fd >= 0)
            close(streams[i].data.fd);
    return ret;
}

static void note_closing(uv_handle_t *handle)
{
    ((VxSpawn *)handle->data)->nb_handles--;
}

static void close_spawn(VxSpawn *spawn)
{
    void *const handles[] = { &spawn->outlets[0].pipe, &spawn->outlets[1].pipe, &spawn->process };
    VxSpawn **link = &here.spawns;

    /* They were opened in this order, as far as that has worked. */
    for (int i = 0; i < VX_COUNT(handles); i++)
        if (i < spawn->nb_handles)
            uv_close(handles[i], note_closing);
    while (spawn->nb_handles)
        uv_run(&here.loop, UV_RUN_NOWAIT);
    while (*link != spawn)
        link = &(*link)->next;
    *link = spawn->next;
    free(spawn);
    if (here.spawns)
        return;
    uv_close((uv_handle_t *)&here.alarm, NULL);
    uv_run(&here.loop, UV_RUN_DEFAULT);
    uv_loop_close(&here.loop);
}

int vx_spawn_start(VxSpawn **result, char **arguments, FILE *const files[3])
{
    VxSpawn *spawn = calloc(1, sizeof(*spawn));
    int ret = spawn ? 0 : UV_ENOMEM;

    if (spawn && !here.spawns && (ret = uv_loop_init(&here.loop)) >= 0)
        uv_timer_init(&here.loop, &here.alarm);
    if (ret < 0) {
        free(spawn);
        return ret;
    }
    spawn->next = here.spawns;
    here.spawns = spawn;
    if ((ret = start(spawn, arguments, files)) < 0)
        close_spawn(spawn);
    else
        *result = spawn;
    return ret;
}

VxEnding vx_spawn_finish(VxSpawn *spawn)
{
    VxEnding ending;

    if (!spawn->exit_time)
        uv_process_kill(&spawn->process, SIGKILL);
    while (!vx_spawn_has_ended(spawn))
        vx_serve_spawns(0.001);
    ending = spawn->ending;
    close_spawn(spawn);
    return ending;
}
