/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/util/item_list.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/system/path.h"
#include "host/system/runtime.h"
#include "host/util/message.h"

#define SPACES " \t\r\n"

static bool is_letter_or_digit(char c)
{
    return (uint8_t)c >= 0x80 || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* A ' is an apostrophe, not a quote, if it would stay open or stands within a word, as in it's. */
static bool is_quote(const char *mark, const char *start, bool quoted)
{
    if (*mark != '\'')
        return false;
    if (!strchr(mark + 1, '\''))
        return quoted;
    return mark == start || !is_letter_or_digit(mark[-1]) || !is_letter_or_digit(mark[1]);
}

/* Where a backslash also separates folders, it escapes only what would need that. */
static bool is_escape(const char *text, bool is_in_path)
{
    if (text[0] != '\\' || !text[1])
        return false;
    return !is_in_path || !vx_is_separator('\\') || strchr(":|='\\ ", text[1]);
}

/*
 * Cuts out the word that ends at one of `stops`, in place. A backslash or single quotes make
 * characters literal, as is a drive's colon; other white space around the word is dropped. Returns
 * the stop, or 0.
 */
static char take_word(char **cursor, const char *stops, bool is_path, const char **word)
{
    char *in = *cursor + strspn(*cursor, SPACES), *out = in, *end = in;
    bool quoted = false;
    char stop;

    *word = out;
    if (vx_drive_length(in) && vx_is_separator(in[vx_drive_length(in)])) {
        end = out = in += vx_drive_length(in);
        is_path = true;
    }
    for (; *in && (quoted || !strchr(stops, *in)); in++) {
        const bool escaped = !quoted && is_escape(in, is_path);

        if (is_quote(in, *word, quoted)) {
            quoted = !quoted;
            continue;
        }
        in += escaped;
        *out++ = *in;
        if (quoted || escaped || !strchr(SPACES, *in))
            end = out;
    }
    stop = *in;
    *cursor = in + (stop != 0);
    *end = 0;
    return stop;
}

static int add_setting(VxItem *item, VxSetting setting, VxError *error)
{
    int i = 0;

    if (!*setting.key)
        return vx_fail(error, "'=%s' has no key", setting.value);
    if (!*setting.value)
        return vx_fail(error, "'%s' has no value", setting.key);
    while (i < item->nb_settings && strcmp(item->settings[i].key, setting.key) != 0)
        i++;
    if (i == VX_MAX_SETTINGS)
        return vx_fail(error, "more than %d settings", VX_MAX_SETTINGS);
    item->settings[i] = setting;
    item->nb_settings = vx_max(item->nb_settings, i + 1);
    return 0;
}

static int parse_item(VxItem *item, char *text, VxError *error)
{
    for (bool first = true; text[strspn(text, SPACES)]; first = false) {
        VxSetting setting = { .value = "" };
        int ret;

        if (take_word(&text, "=:", false, &setting.key) == '=') {
            take_word(&text, ":", !strcmp(setting.key, "path"), &setting.value);
        } else if (first && *setting.key) {
            item->bare = setting.key;
            continue;
        }
        if ((ret = add_setting(item, setting, error)) < 0)
            return ret;
    }
    return 0;
}

int vx_for_each_item(const char *list, VxItemFn *fn, void *opaque, VxError *error)
{
    char *copy = strdup(list ? list : ""), *rest = copy;
    int ret = copy ? 0 : vx_fail_memory(error);

    while (rest && ret >= 0) {
        VxItem item = { 0 };

        ret = parse_item(&item, strsep(&rest, "|"), error);
        if (ret >= 0 && (item.bare || item.nb_settings))
            ret = fn(opaque, &item, error);
    }
    free(copy);
    return ret;
}

const char *vx_item_value(const VxItem *item, const char *key)
{
    for (int i = 0; i < item->nb_settings; i++)
        if (!strcmp(item->settings[i].key, key))
            return item->settings[i].value;
    return NULL;
}

int vx_parse_bool(const VxSetting *setting, bool *value, VxError *error)
{
    *value = !strcasecmp(setting->value, "true") || !strcmp(setting->value, "1");
    if (*value || !strcasecmp(setting->value, "false") || !strcmp(setting->value, "0"))
        return 0;
    return vx_fail(error, "%s is '%s', but must be true or false", setting->key, setting->value);
}
