/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/part_strictness.h"

#include "host/command/json_file.h"
#include "host/util/files.h"

bool vx_put_strictness(json_t *head, const VxOptions *options)
{
    json_object_del(head, "strict");
    json_object_del(head, "allow");
    return (!options->strictness.is_on || !json_object_set_new(head, "strict", json_true())) &&
           (!options->allow || !json_object_set_new(head, "allow", json_string(options->allow)));
}

typedef struct Rewrite {
    json_t *head;
    FILE *rest; /* the old file, from the end of its head on */
} Rewrite;

static bool print_part(FILE *file, const void *content)
{
    const Rewrite *rewrite = content;

    fputs("{\"" VX_PART_KEY "\": ", file);
    return !json_dumpf(rewrite->head, file, JSON_INDENT(2)) && vx_copy_rest(file, rewrite->rest);
}

static int rewrite_part(const char *path, const VxOptions *options, VxError *error)
{
    Rewrite rewrite = { .rest = vx_fopen(path, "r") };
    int ret;

    if (!rewrite.rest)
        return vx_fail_errno(error, "cannot read %s", path);
    if (fscanf(rewrite.rest, " { \"" VX_PART_KEY "\" :") == EOF ||
        !(rewrite.head = json_loadf(rewrite.rest, JSON_DISABLE_EOF_CHECK, NULL)))
        ret = vx_fail(error, "%s has been edited; delete it, and run the command again", path);
    else if (!vx_put_strictness(rewrite.head, options))
        ret = vx_fail_memory(error);
    else
        ret = vx_save_file(path, &vx_part_kind, print_part, &rewrite, error);
    json_decref(rewrite.head);
    fclose(rewrite.rest);
    return ret;
}

int vx_update_strictness(const VxPartSet *set, const VxOptions *options, VxError *error)
{
    int ret = 0;

    for (const VxPart *part = set->parts; part < set->parts + set->count && ret >= 0; part++)
        if (part->strictness.is_on != options->strictness.is_on ||
            part->strictness.allowed != options->strictness.allowed)
            ret = rewrite_part(part->path, options, error);
    return ret;
}
