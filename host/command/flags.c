/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/flags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/pipeline/options.h"
#include "host/util/number.h"

int vx_next_flag(int argc, char **argv, const struct option *flags, int *flag, VxError *error)
{
    char *argument = optind < argc ? argv[optind] : NULL;
    static bool is_past_flags; /* after "--"; it is global, like getopt's own state */

    if (!argument) {
        *flag = VX_NO_MORE_FLAGS;
        return 0;
    }
    if (is_past_flags) {
        optarg = argv[optind++];
        *flag = VX_NOT_A_FLAG;
        return 0;
    }
    if (!strncmp(argument, "--", 2))
        for (char *c = argument; *c && *c != '='; c++)
            *c = *c == '_' ? '-' : *c;

    *flag = getopt_long(argc, argv, "-:h", flags, NULL);
    if (*flag == ':')
        return vx_fail(error, "%s needs a value", argument);
    if (*flag == '?')
        return vx_fail(error, "unknown flag %s, or an ambiguous abbreviation; see vmafx %s --help",
                       argument, argv[0]);
    if (*flag >= 0)
        return 0;
    is_past_flags = true;
    return vx_next_flag(argc, argv, flags, flag, error);
}

int vx_read_integer(const char *text, int least, int most, int *value, VxError *error)
{
    char *end;
    const long long number = strtoll(text, &end, 10);

    if (end == text || *end || number < least || number > most)
        return vx_fail(error, "'%s' is not a whole number from %d to %d", text, least, most);
    *value = (int)number;
    return 0;
}

int vx_read_duration(const char *text, double *seconds, VxError *error)
{
    if (!vx_parse_duration(text, seconds) || *seconds < 0.001 || *seconds > 1e9)
        return vx_fail(error, "'%s' is not a duration such as 2s, 500ms or 1:30", text);
    return 0;
}

int vx_read_frame_rate(const char *text, double *rate, VxError *error)
{
    const char *rest = text;
    double frames = 0, seconds = 1;
    bool is_valid = vx_read_number(&rest, &frames);

    if (is_valid && *rest)
        is_valid = *rest == '/' && vx_parse_number(rest + 1, &seconds);
    if (!is_valid || frames <= 0 || seconds <= 0 || !isnormal(frames / seconds))
        return vx_fail(error, "'%s' is not a rate such as 25 or 30000/1001", text);
    *rate = frames / seconds;
    return 0;
}

int vx_read_choice(const char *text, const char *const *words, int *value, VxError *error)
{
    const int index = vx_find_word(words, text);
    char known[128] = "";

    if (index >= 0) {
        *value = index;
        return 0;
    }
    for (; *words; words++)
        vx_list_append(known, sizeof(known), *words);
    return vx_fail(error, "'%s' is not one of %s", text, known);
}
