/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/flags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    const char *rest = text;
    double total = 0, field = -1;
    bool has_known_unit;

    while (vx_read_number(&rest, &field) && field >= 0 && *rest == ':') {
        total = 60 * (total + field);
        field = -1;
        rest++;
    }
    total += field;
    if (!strcmp(rest, "ms"))
        total /= 1000;
    has_known_unit = !*rest || !strcmp(rest, "s") || !strcmp(rest, "ms");
    if (field < 0 || !has_known_unit || total < 0.001 || total > 1e9)
        return vx_fail(error, "'%s' is not a duration such as 2s, 500ms or 1:30", text);
    *seconds = round(total * 1e6) / 1e6; /* the filter has whole microseconds */
    return 0;
}

int vx_read_choice(const char *text, const char *const *words, int *value, VxError *error)
{
    char known[128] = "";

    for (*value = 0; words[*value]; ++*value) {
        if (!strcasecmp(text, words[*value]))
            return 0;
        vx_list_append(known, sizeof(known), words[*value]);
    }
    return vx_fail(error, "'%s' is not one of %s", text, known);
}
