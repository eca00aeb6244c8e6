/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/playlist.h"

#include <string.h>

#include "host/command/score/probe.h"
#include "host/system/file.h"
#include "host/util/sha256.h"

#define DIGITS (VX_KEY_SIZE - 1)

/* -show_streams adds the codec's header and the colour tags, which no packet holds. */
#define LISTING                                                                                    \
    "-of compact -show_data_hash murmur3 -show_streams -show_entries "                             \
    "packet=pts,dts,flags,data_hash"

/* Hashes ffprobe's output into the key. Each block is hashed together with the key so far. */
static int add_listing(char key[VX_KEY_SIZE], VxProcess *lister, VxError *error)
{
    char block[1 << 14];
    size_t size;
    const int ret = vx_process_wait(lister, "ffprobe", error);

    if (ret < 0)
        return ret;
    while ((size = fread(block + DIGITS, 1, sizeof(block) - DIGITS, lister->output))) {
        memcpy(block, key, DIGITS);
        vx_sha256(key, block, DIGITS + size);
    }
    return ferror(lister->output) ? vx_fail_errno(error, "cannot read the list of packets") : 0;
}

static int add_segments(char key[VX_KEY_SIZE], const VxVariant *variant, VxError *error)
{
    for (int i = 0; i < variant->nb_segments; i++) {
        char facts[VX_KEY_SIZE + 128];
        VxFileStatus status;

        if (vx_stat(variant->segments[i].path, &status))
            return vx_fail_errno(error, "cannot read the segment %s", variant->segments[i].path);
        snprintf(facts, sizeof(facts), "%s %lld %lld.%ld %lld.%ld", key, (long long)status.size,
                 (long long)status.modified.tv_sec, status.modified.tv_nsec,
                 (long long)status.changed.tv_sec, status.changed.tv_nsec);
        vx_sha256(key, facts, strlen(facts));
    }
    return 0;
}

static int make_key(const VxTitle *title, char key[VX_KEY_SIZE], VxError *error)
{
    VxProcess listers[VX_MAX_INPUTS] = { 0 };
    int ret = 0;

    memcpy(key, title->arguments_key, VX_KEY_SIZE);
    for (int i = 0; i <= title->nb_renditions && ret >= 0; i++)
        if (title->inputs[i].stream.is_playlist)
            ret = vx_probe_ask(&listers[i], title, i, LISTING, error);
    for (int i = 0; i <= title->nb_renditions; i++) {
        if (ret >= 0)
            ret = add_segments(key, &title->inputs[i].variant, error);
        if (ret >= 0 && listers[i].output)
            ret = vx_blame_input(add_listing(key, &listers[i], error), &title->inputs[i], error);
        vx_process_close(&listers[i]);
    }
    return ret;
}

int vx_playlists_make_key(VxTitle *title, VxError *error)
{
    return make_key(title, title->key, error);
}

int vx_playlists_compare(const VxTitle *title, bool *have_changed, VxError *error)
{
    char key[VX_KEY_SIZE];
    const int ret = make_key(title, key, error);

    *have_changed = ret >= 0 && strcmp(key, title->key) != 0;
    return ret;
}
