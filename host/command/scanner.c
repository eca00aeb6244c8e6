/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/scanner.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/file.h"
#include "host/util/json_text.h"
#include "host/util/message.h"
#include "host/util/number.h"
#include "host/util/utf8.h"

#define BLOCK_SIZE (1 << 16)
#define LOOKAHEAD  512 /* more than any number takes */
#define MAX_DEPTH  64
#define NOTHING    SIZE_MAX

#define MAX_GIBIBYTES      4
#define MAX_KEPT_MEBIBYTES 1 /* Jansson's tree of it can take 80 times as much */

void vx_scanner_fail(VxScanner *scanner, const char *reason)
{
    if (!scanner->status)
        scanner->status = vx_fail(scanner->error, "line %" PRId64 ": %s", scanner->line, reason);
}

void vx_scanner_fail_memory(VxScanner *scanner)
{
    if (!scanner->status)
        scanner->status = vx_fail_memory(scanner->error);
}

void vx_scanner_fail_limit(VxScanner *scanner, int count, const char *unit)
{
    if (scanner->status)
        return;
    vx_fail(scanner->error, "the file is too large to be a %s; the limit is %d %s", scanner->kind,
            count, unit);
    scanner->status = -EFBIG;
}

static bool check_size(VxScanner *scanner, int64_t size)
{
    if (size > (int64_t)MAX_GIBIBYTES << 30)
        vx_scanner_fail_limit(scanner, MAX_GIBIBYTES, "GiB");
    return !scanner->status;
}

static bool check_kept(VxScanner *scanner, int64_t size)
{
    if (size > MAX_KEPT_MEBIBYTES << 20)
        vx_scanner_fail_limit(scanner, MAX_KEPT_MEBIBYTES, "MiB of text beside the scores");
    return !scanner->status;
}

static bool keep(VxScanner *scanner, size_t size)
{
    scanner->nb_kept += (int64_t)size;
    return check_kept(scanner, scanner->nb_kept);
}

/* A syntax error in the file's last token most likely means that the file is truncated. */
static void fail_syntax(VxScanner *scanner, const char *reason)
{
    const bool is_cut = !scanner->status && feof(scanner->file) &&
                        !strpbrk(scanner->buffer + scanner->position, ",}]\n");

    vx_scanner_fail(scanner,
                    is_cut ? "the file is cut off; check that scoring has finished" : reason);
}

/* The last key, or string, tells the user where to look in a file that is all on one line. */
static void fail_missing(VxScanner *scanner, const char *what)
{
    char reason[160];

    if (scanner->key)
        snprintf(reason, sizeof(reason), "%s is missing after \"%.60s\"", what, scanner->key);
    else
        snprintf(reason, sizeof(reason), "%s is missing", what);
    fail_syntax(scanner, reason);
}

static bool reserve(VxScanner *scanner, char **text, size_t *capacity, size_t size)
{
    char *grown;

    if (size <= *capacity)
        return true;
    if (!(grown = realloc(*text, 2 * size))) {
        vx_scanner_fail_memory(scanner);
        return false;
    }
    *text = grown;
    *capacity = 2 * size;
    return true;
}

/* Returns whether there is more text than before. */
static bool refill(VxScanner *scanner)
{
    const size_t spent = scanner->held == NOTHING ? scanner->position : scanner->held;
    const size_t kept = scanner->end - spent;

    if (scanner->status || feof(scanner->file) || !check_kept(scanner, (int64_t)kept) ||
        !reserve(scanner, &scanner->buffer, &scanner->capacity, kept + BLOCK_SIZE + 1))
        return false;
    memmove(scanner->buffer, scanner->buffer + spent, kept);
    scanner->position -= spent;
    if (scanner->held != NOTHING)
        scanner->held = 0;
    scanner->end = kept + fread(scanner->buffer + kept, 1, BLOCK_SIZE, scanner->file);
    scanner->buffer[scanner->end] = 0;
    scanner->nb_read += (int64_t)(scanner->end - kept);
    if (ferror(scanner->file))
        scanner->status = vx_fail_errno(scanner->error, "cannot read it");
    return check_size(scanner, scanner->nb_read) && scanner->end > kept;
}

static bool take_word(VxScanner *scanner, const char *word)
{
    const size_t length = strlen(word);

    if (strncmp(scanner->buffer + scanner->position, word, length) != 0)
        return false;
    scanner->position += length;
    return true;
}

void vx_scanner_open(VxScanner *scanner, const char *path)
{
    VxFileStatus status;

    scanner->held = NOTHING;
    scanner->line = 1;
    if (!(scanner->file = vx_fopen(path, "r")) || vx_fstat(scanner->file, &status)) {
        scanner->status = vx_fail_errno(scanner->error, "cannot open it");
    } else if (check_size(scanner, status.size) && refill(scanner)) {
        scanner->status = vx_refuse_utf16(scanner->buffer, scanner->end, scanner->error);
        scanner->position = vx_measure_mark(scanner->buffer, scanner->end);
    }
}

int vx_scanner_close(VxScanner *scanner)
{
    if (scanner->file)
        fclose(scanner->file);
    free(scanner->buffer);
    free(scanner->key);
    return scanner->status;
}

int vx_scan_peek(VxScanner *scanner)
{
    if (scanner->status)
        return EOF;
    do {
        const char *next = scanner->buffer + scanner->position;

        for (; *next == ' ' || *next == '\n' || *next == '\r' || *next == '\t'; next++)
            if (*next == '\n')
                scanner->line++;
        scanner->position = next - scanner->buffer;
    } while (scanner->end - scanner->position < LOOKAHEAD && refill(scanner));
    if (scanner->status || scanner->position == scanner->end)
        return EOF;
    return (uint8_t)scanner->buffer[scanner->position];
}

static bool take(VxScanner *scanner, char wanted, const char *name)
{
    if (vx_scan_peek(scanner) != wanted) {
        fail_missing(scanner, name);
        return false;
    }
    scanner->position++;
    return true;
}

/*
 * Reads the next string into the buffer. Returns its length with the quotes, or 0 after a fault. A
 * plain string is ASCII without escapes.
 */
static size_t measure_string(VxScanner *scanner, bool *is_plain)
{
    size_t length = 1;
    bool is_escaped = false;

    *is_plain = true;
    for (;;) {
        const char *const start = scanner->buffer + scanner->position, *next = start + length;

        while (!is_escaped && (int8_t)*next >= ' ' && *next != '"' && *next != '\\')
            next++;
        length = next - start;
        if (next == scanner->buffer + scanner->end) {
            if (refill(scanner))
                continue;
        } else if (*next == '"' && !is_escaped) {
            return length + 1;
        } else if ((uint8_t)*next >= ' ') {
            *is_plain = false;
            is_escaped = !is_escaped && *next == '\\';
            length++;
            continue;
        }
        scanner->position += length;
        fail_syntax(scanner, "a string has no end");
        return 0;
    }
}

/* Has Jansson parse the `length` bytes before the current position. */
static json_t *decode(VxScanner *scanner, size_t length)
{
    const size_t flags = scanner->is_exact ? JSON_REJECT_DUPLICATES : JSON_DECODE_INT_AS_REAL;
    char *text = vx_mend_utf8(scanner->buffer + scanner->position - length, length);
    json_error_t fault;
    json_t *value;

    if (!text) {
        vx_scanner_fail_memory(scanner);
        return NULL;
    }
    value = json_loads(text, JSON_DECODE_ANY | flags, &fault);
    if (!value && *fault.text)
        vx_scanner_fail(scanner, fault.text);
    else if (!value) /* Jansson sets no message for most failed allocations */
        vx_scanner_fail_memory(scanner);
    free(text);
    return value;
}

static void set_key(VxScanner *scanner, const char *text, size_t length)
{
    if (!reserve(scanner, &scanner->key, &scanner->key_capacity, length + 1))
        return;
    memcpy(scanner->key, text, length);
    scanner->key[length] = 0;
}

static void take_string_as_key(VxScanner *scanner)
{
    bool is_plain;
    const size_t length = measure_string(scanner, &is_plain);
    json_t *string;

    if (!length)
        return;
    scanner->position += length;
    if (is_plain) {
        set_key(scanner, scanner->buffer + scanner->position - length + 1, length - 2);
    } else if ((string = decode(scanner, length))) {
        set_key(scanner, json_string_value(string), json_string_length(string));
        json_decref(string);
    }
}

void vx_scan_enter(VxScanner *scanner, char bracket)
{
    scanner->is_fresh = take(scanner, bracket, bracket == '{' ? "an object" : "an array");
}

static bool next_entry(VxScanner *scanner, char closing)
{
    const bool is_first = scanner->is_fresh;

    scanner->is_fresh = false;
    if (vx_scan_peek(scanner) == closing) {
        scanner->position++;
        return false;
    }
    return is_first ? !scanner->status : take(scanner, ',', "a comma or a closing bracket");
}

bool vx_scan_member(VxScanner *scanner)
{
    if (!next_entry(scanner, '}'))
        return false;
    if (vx_scan_peek(scanner) == '"')
        take_string_as_key(scanner);
    else
        fail_missing(scanner, "a key");
    return take(scanner, ':', "a colon");
}

bool vx_scan_element(VxScanner *scanner)
{
    return next_entry(scanner, ']');
}

char *vx_scan_copy_key(VxScanner *scanner)
{
    char *copy;

    if (scanner->status || !keep(scanner, strlen(scanner->key)))
        return NULL;
    if (!(copy = strdup(scanner->key)))
        vx_scanner_fail_memory(scanner);
    return copy;
}

const char *vx_scan_string(VxScanner *scanner)
{
    take_string_as_key(scanner);
    return scanner->status ? "" : scanner->key;
}

/* Returns the count of digits. The sum is exact up to 15 of them. */
static int add_digits(const char **text, double *sum)
{
    const char *const start = *text, *next = start;
    double digits = *sum;

    for (; *next >= '0' && *next <= '9'; next++)
        digits = 10 * digits + (*next - '0');
    *sum = digits;
    *text = next;
    return (int)(next - start);
}

/*
 * strtod() would take most of the report's time, and accepts more than JSON does. Dividing two
 * exact numbers rounds as it does, so it gets only the long and the unusual ones.
 */
static bool take_decimal(VxScanner *scanner, double *value)
{
    static const double powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6 };
    const char *start = scanner->buffer + scanner->position, *next = start;
    const double sign = *next == '-' ? -1 : 1;
    double digits = 0, exponent = 0;
    int decimals = 0;

    next += *next == '-';
    if (*next == '0')
        next++;
    else if (!add_digits(&next, &digits))
        return false;
    if (*next == '.') {
        next++;
        if (!(decimals = add_digits(&next, &digits)))
            return false;
    }
    if (*next == 'e' || *next == 'E') {
        next += 1 + (next[1] == '-' || next[1] == '+');
        if (!add_digits(&next, &exponent))
            return false;
    }
    scanner->position = next - scanner->buffer;
    if (!exponent && digits < 1e15 && decimals < VX_COUNT(powers)) {
        *value = sign * digits / powers[decimals];
        return true;
    }
    *value = NAN;
    return vx_read_number(&start, value) || !scanner->is_exact;
}

double vx_scan_number(VxScanner *scanner)
{
    static const char *const unknowns[] = { "null", "nan", "-nan",     "inf",
                                            "-inf", "NaN", "Infinity", "-Infinity" };
    double value;

    if (vx_scan_peek(scanner) != EOF) {
        if (take_decimal(scanner, &value))
            return value;
        for (int i = 0; i < VX_COUNT(unknowns) && !scanner->is_exact; i++)
            if (take_word(scanner, unknowns[i]))
                return NAN;
    }
    fail_missing(scanner, "a number");
    return NAN;
}

static bool take_literal(VxScanner *scanner)
{
    return take_word(scanner, "true") || take_word(scanner, "false") || take_word(scanner, "null");
}

static void skip_value(VxScanner *scanner, int depth)
{
    const int first = vx_scan_peek(scanner);

    if (depth > MAX_DEPTH) {
        vx_scanner_fail(scanner, "it is nested too deeply");
    } else if (first == '{' || first == '[') {
        vx_scan_enter(scanner, (char)first);
        while (first == '{' ? vx_scan_member(scanner) : vx_scan_element(scanner))
            skip_value(scanner, depth + 1);
    } else if (first == '"') {
        take_string_as_key(scanner);
    } else if (first == EOF || !take_literal(scanner)) {
        vx_scan_number(scanner);
    }
}

void vx_scan_skip(VxScanner *scanner)
{
    skip_value(scanner, 0);
}

json_t *vx_scan_value(VxScanner *scanner)
{
    json_t *value = NULL;

    scanner->held = scanner->position;
    vx_scan_skip(scanner);
    if (keep(scanner, scanner->position - scanner->held))
        value = decode(scanner, scanner->position - scanner->held);
    scanner->held = NOTHING;
    return value;
}
