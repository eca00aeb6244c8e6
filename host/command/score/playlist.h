/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A playlist's own size and times say nothing of the files that it names. What stands for those is
 * a digest of all its packets, for which they are read, but not decoded.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_PLAYLIST_H
#define VMAFX_HOST_COMMAND_SCORE_PLAYLIST_H

#include "host/command/score/title.h"

/* Sets the key of a title that has been probed. */
int vx_playlists_make_key(VxTitle *title, VxError *error);

/* Returns 1 if that key no longer holds, else 0 or an error. */
int vx_playlists_have_changed(const VxTitle *title, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_PLAYLIST_H */
