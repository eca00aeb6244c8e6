/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Detects changes in the files that a playlist names, which the playlist's own size and times do
 * not show. All its packets are read and hashed, but not decoded.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_PLAYLIST_H
#define VMAFX_HOST_COMMAND_SCORE_PLAYLIST_H

#include "host/command/score/title.h"

/* Sets title->key, from the arguments' key and those hashes. The title must have been probed. */
int vx_playlists_make_key(VxTitle *title, VxError *error);

/* Hashes the packets again, and compares the result with title->key. */
int vx_playlists_compare(const VxTitle *title, bool *have_changed, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_PLAYLIST_H */
