/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/json_writer.h"

#include <inttypes.h>
#include <math.h>

static void put_string(VxWriter *writer, const char *text)
{
    /* The start of the bytes that need no escape and are not yet written. */
    const char *plain = text;

    fputc('"', writer->file);
    while (*text) {
        const int length = vx_utf8_length(text), byte = (uint8_t)*text;

        text += vx_max(length, 1);
        if (length && byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        fwrite(plain, 1, text - 1 - plain, writer->file);
        if (byte == '"' || byte == '\\')
            fprintf(writer->file, "\\%c", byte);
        else
            fprintf(writer->file, "\\u%04x", length ? byte : 0xfffd);
        plain = text;
    }
    fputs(plain, writer->file);
    fputc('"', writer->file);
}

static bool is_flat(const VxWriter *writer)
{
    return writer->flat_depth && writer->depth >= writer->flat_depth;
}

static void put_space(VxWriter *writer, int depth)
{
    static const char indent[] = "\n                ";

    if (is_flat(writer))
        fputc(' ', writer->file);
    else
        fwrite(indent, 1, vx_min(1 + 2 * depth, sizeof(indent) - 1), writer->file);
}

static void put_key(VxWriter *writer, const char *key)
{
    if (writer->has_entry)
        fputc(',', writer->file);
    if (writer->depth)
        put_space(writer, writer->depth);
    writer->has_entry = true;
    if (!key)
        return;
    put_string(writer, key);
    fputs(": ", writer->file);
}

void vx_json_open(VxWriter *writer, const char *key, char bracket)
{
    put_key(writer, key);
    fputc(bracket, writer->file);
    writer->depth++;
    writer->has_entry = false;
}

void vx_json_open_flat(VxWriter *writer, const char *key)
{
    vx_json_open(writer, key, '{');
    if (!writer->flat_depth)
        writer->flat_depth = writer->depth;
}

void vx_json_close(VxWriter *writer, char bracket)
{
    put_space(writer, writer->depth - 1);
    fputc(bracket, writer->file);
    if (writer->flat_depth == writer->depth--)
        writer->flat_depth = 0;
    writer->has_entry = writer->depth > 0;
    if (!writer->depth)
        fputc('\n', writer->file);
}

void vx_json_string(VxWriter *writer, const char *key, const char *text)
{
    put_key(writer, key);
    put_string(writer, text);
}

void vx_json_integer(VxWriter *writer, const char *key, int64_t value)
{
    put_key(writer, key);
    fprintf(writer->file, "%" PRId64, value);
}

void vx_json_bool(VxWriter *writer, const char *key, bool value)
{
    put_key(writer, key);
    fputs(value ? "true" : "false", writer->file);
}

void vx_json_value(VxWriter *writer, const char *key, json_t *value)
{
    put_key(writer, key);
    if (json_dumpf(value, writer->file, JSON_PRESERVE_ORDER) && !ferror(writer->file)) {
        writer->failed = true;
        errno = ENOMEM;
    }
    json_decref(value);
}

void vx_json_score(VxWriter *writer, const char *key, double value)
{
    put_key(writer, key);
    fputs(isfinite(value) ? vx_score_text(writer, value) : "null", writer->file);
}

void vx_json_fixed(VxWriter *writer, const char *key, double value, int decimals)
{
    put_key(writer, key);
    fputs(isfinite(value) ? vx_format_fixed(&writer->number, value, decimals) : "null",
          writer->file);
}
