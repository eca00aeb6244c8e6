/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/util/files.h"

#include <errno.h>
#include <string.h>

#include "host/system/runtime.h"
#include "host/util/sha256.h"

#define MAX_ATTEMPTS 1000
#define DAY          ((time_t)24 * 60 * 60)

/*
 * A temporary name is PREFIX and DIGITS hexadecimal digits for the host. Then come as many more
 * and SUFFIX, or else what mkdtemp() makes of TEMPLATE.
 */
#define PREFIX   ".vmafx-"
#define SUFFIX   ".tmp"
#define TEMPLATE "-XXXXXX"
#define DIGITS   8

typedef struct Digest {
    char text[65];
} Digest;

static Digest digest_host(void)
{
    char name[256];
    Digest digest;

    vx_host_name(name, sizeof(name));
    vx_sha256(digest.text, name, strlen(name));
    return digest;
}

static bool make_name(char path[VX_PATH_SIZE], const char *folder, const char *digits,
                      const char *ending)
{
    if (snprintf(path, VX_PATH_SIZE, "%s/" PREFIX "%.*s%.*s%s", folder, DIGITS, digest_host().text,
                 DIGITS, digits, ending) < VX_PATH_SIZE)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool vx_temporary_template(char path[VX_PATH_SIZE], const char *folder)
{
    return make_name(path, folder, "", TEMPLATE);
}

static Digest draw_digits(int attempt)
{
    struct timespec now;
    Digest digest;

    clock_gettime(CLOCK_REALTIME, &now);
    vx_sha256(digest.text, (const int64_t[]){ getpid(), now.tv_sec, now.tv_nsec, attempt },
              4 * sizeof(int64_t));
    return digest;
}

/* mkstemp() would not do, because only the owner can read its files. */
FILE *vx_temporary_file(char path[VX_PATH_SIZE], const char *folder, unsigned permissions)
{
    for (int i = 0; i < MAX_ATTEMPTS && make_name(path, folder, draw_digits(i).text, SUFFIX); i++) {
        FILE *file = vx_create_locked(path, permissions);

        if (file)
            return file;
        if (errno != EEXIST)
            break;
    }
    path[0] = 0;
    return NULL;
}

FILE *vx_unnamed_file(const char *folder)
{
    char path[VX_PATH_SIZE];
    FILE *file = vx_temporary_file(path, folder, 0600);

    if (file)
        vx_unlink(path);
    return file;
}

static bool is_temporary_name(const char *name)
{
    size_t nb_digits;

    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return false;
    name += strlen(PREFIX);
    name += nb_digits = strspn(name, "0123456789abcdef");
    if (nb_digits == DIGITS)
        return *name == *TEMPLATE && strlen(name) == strlen(TEMPLATE);
    return nb_digits == (size_t)2 * DIGITS && !strcmp(name, SUFFIX);
}

/* A network file system may not show another host's locks, so that host's files get a day. */
static void clear_if_abandoned(const char *folder, const char *name)
{
    const bool is_local = !strncmp(name + strlen(PREFIX), digest_host().text, DIGITS);
    char path[2 * VX_PATH_SIZE];

    snprintf(path, sizeof(path), "%s/%s", folder, name);
    vx_remove_unlocked(path, time(NULL) + (is_local ? DAY : -DAY));
}

void vx_clear_leftovers(const char *folder)
{
    VxFolder *entries = vx_folder_open(folder);

    if (!entries)
        return;
    for (const char *name; (name = vx_folder_next(entries));)
        if (is_temporary_name(name))
            clear_if_abandoned(folder, name);
    vx_folder_close(entries);
}

bool vx_copy_rest(FILE *to, FILE *from)
{
    char buffer[1 << 14];
    size_t size;

    while ((size = fread(buffer, 1, sizeof(buffer), from)))
        if (fwrite(buffer, 1, size, to) < size)
            return false;
    return !ferror(from);
}

bool vx_copy_file(FILE *to, FILE *from)
{
    return !fflush(from) && !fseek(from, 0, SEEK_SET) && vx_copy_rest(to, from);
}
