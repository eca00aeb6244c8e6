/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/html.h"

#include <stdarg.h>
#include <string.h>

#include "host/command/report/page.h"
#include "host/log/escape.h"

#define USUAL_PRECISION 6

/* Takes the format after a %, and returns what follows the conversion. */
static const char *put_argument(FILE *file, const char *format, va_list *arguments)
{
    int precision = USUAL_PRECISION;

    if (*format == '.') {
        precision = format[1] == '*' ? va_arg(*arguments, int) : format[1] - '0';
        format += 2;
    }
    if (*format == 's')
        vx_put_xml_text(file, va_arg(*arguments, const char *));
    else if (*format == 'd')
        fprintf(file, "%d", va_arg(*arguments, int));
    else if (*format == 'z')
        fprintf(file, "%zu", va_arg(*arguments, size_t));
    else if (*format == '%')
        fputc('%', file);
    else
        fprintf(file, *format == 'f' ? "%.*f" : "%.*g", precision, va_arg(*arguments, double));
    return format + 1 + (*format == 'z');
}

void vx_html(FILE *file, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    for (const char *sign; (sign = strchr(format, '%'));) {
        fwrite(format, 1, sign - format, file);
        format = put_argument(file, sign + 1, &arguments);
    }
    fputs(format, file);
    va_end(arguments);
}

void vx_html_count(FILE *file, double count, const char *noun)
{
    char digits[32];
    const int length = snprintf(digits, sizeof(digits), "%.15g", count);

    for (int i = 0; i < length; i++)
        fprintf(file, i && (length - i) % 3 == 0 ? ",%c" : "%c", digits[i]);
    vx_html(file, " %s%s", noun, count == 1 ? "" : "s");
}

void vx_html_begin_plain_page(FILE *file, const char *mark, const char *tone, const char *headline)
{
    vx_html(
        file,
        "<!DOCTYPE html>\n<!-- %s -->\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta name=\"color-scheme\" content=\"light dark\">\n<link rel=\"icon\" href=\"data:,\">\n"
        "<title>%s</title>\n<style>\n",
        mark, headline);
    vx_put_page_style(file);
    vx_html(file,
            "</style>\n</head>\n<body>\n<main>\n<section id=\"verdict\" class=\"%s\">\n"
            "<h1>%s</h1>\n",
            tone, headline);
}

void vx_html_end_plain_page(FILE *file)
{
    fputs("</main>\n</body>\n</html>\n", file);
}
