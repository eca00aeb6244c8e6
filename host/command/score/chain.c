/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/chain.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/*
 * These treat each frame by itself. The seam check cannot stand in for this list: a fade that
 * counts frames may begin far from any cut, and no part would ever reach its frame number.
 */
#define STATELESS                                                                                  \
    "avgblur boxblur cas colormatrix colorspace copy crop delogo drawbox eq field fieldorder "     \
    "fillborders format gblur hflip lut lut3d lutrgb lutyuv null pad rotate scale setdar "         \
    "setfield setparams setrange setsar tonemap transpose unsharp vflip zscale"

/* What an expression can know of a frame's place in the video, or keep for the next frame. */
#define STATEFUL_WORDS "n t pos pts random randomi st"

/* Returns the first of the characters that is neither quoted nor escaped, or the end, or NULL. */
static const char *find_bare(const char *text, const char *characters)
{
    for (; *text && !strchr(characters, *text); text++) {
        if (*text == '\'')
            text = strchr(text + 1, '\'');
        else if (*text == '\\')
            text++;
        if (!text || !*text)
            return NULL;
    }
    return text;
}

int vx_chain_check(const char *chain, VxError *error)
{
    const char *end = find_bare(chain, "[];");

    if (!end)
        return vx_fail(error, "the chain ends inside quotes or with a backslash");
    if (*end)
        return vx_fail(error,
                       "the chain has a '%c', but must be filters with commas between them, such "
                       "as hflip,crop=1280:536; for a graph, run ffmpeg with the vmafx filter",
                       *end);
    return 0;
}

typedef struct Word {
    char text[32];
} Word;

static bool is_letter(char c)
{
    return isalnum((uint8_t)c) || c == '_';
}

/* Reads the next run of letters and digits, and moves past it. It is empty at the end. */
static Word next_word(const char **text, const char *end)
{
    const char *start;
    Word word;

    while (*text < end && !is_letter(**text))
        ++*text;
    for (start = *text; *text < end && is_letter(**text);)
        ++*text;
    snprintf(word.text, sizeof(word.text), "%.*s", (int)(*text - start), start);
    return word;
}

/* A word before "=" is an option's name, as in zscale=t=linear. */
static bool has_stateful_options(const char *text, const char *end)
{
    while (text < end) {
        const Word word = next_word(&text, end);

        if (*text == '=' ? !strcmp(word.text, "enable") : vx_is_among(word.text, STATEFUL_WORDS))
            return true;
    }
    return false;
}

/* The mode is a deinterlacer's first option. By default yadif goes by frame, and bwdif by field. */
static bool goes_by_frame(const char *name, const char *text, const char *end)
{
    Word mode = next_word(&text, end);

    if (*text == '=') {
        while (text < end && strcmp(mode.text, "mode") != 0)
            mode = next_word(&text, end);
        mode = next_word(&text, end);
    }
    if (!*mode.text)
        return !strcmp(name, "yadif");
    return vx_is_among(mode.text, "0 2 send_frame send_frame_nospatial");
}

bool vx_chain_can_be_cut(const char *chain, VxError *culprit)
{
    while (chain && *chain) {
        const char *end = find_bare(chain, ",");
        const Word name = next_word(&chain, end);
        /* These look at the frame before and the frame after, which a part's overlap provides. */
        const bool is_known = vx_is_among(name.text, "yadif bwdif")
                                  ? goes_by_frame(name.text, chain, end)
                                  : vx_is_among(name.text, STATELESS);

        if (!is_known || has_stateful_options(chain, end)) {
            vx_fail(culprit, "%s", name.text);
            return false;
        }
        chain = end + (*end == ',');
    }
    return true;
}

const char *vx_chain_join(const char *first, const char *second, VxStrings *strings)
{
    if (first && second)
        return vx_strings_add(strings, "%s,%s", first, second);
    return first ? first : second;
}
