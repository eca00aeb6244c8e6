/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a static MPD of one Period, as ISO/IEC 23009-1 defines it. */

#include <libxml/parser.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/package/reader.h"
#include "host/system/file.h"
#include "host/util/number.h"

#define LONGEST_NAME 255 /* of a file */

#define TRICK_MODE "http://dashif.org/guidelines/trickmode"

/*
 * Seconds. An MPD's duration is rounded, and may be that of its audio. So a last segment that would
 * be shorter than this need not exist, and one may begin up to ROUNDING after the end.
 */
#define SHORTEST_LAST 0.5
#define ROUNDING      0.1

typedef struct Uri {
    char text[VX_PATH_SIZE];
} Uri;

typedef struct Representation {
    VxPackageReader *reader;
    const char *mpd; /* its path */
    const xmlNode *node;
    double period; /* in seconds, or 0 if the MPD does not say */
    Uri base;      /* all its BaseURLs, as one that is relative to the MPD */
} Representation;

/* What a SegmentTemplate's $Number$ and $Time$ stand for. */
typedef struct Position {
    int64_t number, time;
} Position;

/* Returns the first element of that name among the node and those after it, or NULL. */
static const xmlNode *find(const xmlNode *node, const char *name)
{
    while (node && (node->type != XML_ELEMENT_NODE || strcmp((const char *)node->name, name) != 0))
        node = node->next;
    return node;
}

static const xmlNode *child(const xmlNode *parent, const char *name)
{
    return parent ? find(parent->children, name) : NULL;
}

static const xmlNode *next_alike(const xmlNode *node)
{
    return find(node->next, (const char *)node->name);
}

/* Returns the node's text without copying it. In a file with no DTD, a value is one node. */
static const char *text_in(const xmlNode *children)
{
    return children && children->content ? (const char *)children->content : "";
}

/* Returns "" if the node is NULL or lacks the attribute. */
static const char *attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *found = node ? xmlHasProp(node, (const xmlChar *)name) : NULL;

    return text_in(found ? found->children : NULL);
}

/* A Representation has the attributes of its AdaptationSet, unless it has its own. */
static const char *common_attribute(const xmlNode *node, const char *name)
{
    return attribute(*attribute(node, name) ? node : node->parent, name);
}

/*
 * A SegmentTemplate or SegmentList may be spread over the Representation and the levels above it.
 * This returns the nearest such element that has an attribute or a child called `part`, or NULL.
 */
static const xmlNode *inherited(const xmlNode *level, const char *name, const char *part)
{
    for (; level->type == XML_ELEMENT_NODE; level = level->parent) {
        const xmlNode *element = child(level, name);

        if (*attribute(element, part) || child(element, part))
            return element;
    }
    return NULL;
}

/* Leaves *value as it is if there is no such attribute. */
static int read_number(const xmlNode *node, const char *name, int64_t *value, VxError *error)
{
    const char *text = attribute(node, name);

    if (!*text || (vx_read_count(&text, value) && !*text))
        return 0;
    return vx_fail(error, "line %ld: %s=\"%.40s\" is not a whole number in range",
                   xmlGetLineNo(node), name, attribute(node, name));
}

static int read_template_number(const Representation *r, const char *name, int64_t *value,
                                VxError *error)
{
    return read_number(inherited(r->node, "SegmentTemplate", name), name, value, error);
}

/* Returns the seconds of a duration such as PT1H2M3.5S, or 0 if it is none. */
static double to_seconds(const char *text)
{
    bool is_time = false;
    double seconds = 0, count;

    if (*text != 'P')
        return 0;
    for (text++; *text; text++) {
        if (*text == 'T') {
            is_time = true;
            continue;
        }
        if (!vx_read_number(&text, &count) || !*text || !strchr("YMDHS", *text))
            return 0;
        if (*text == 'D')
            seconds += 86400 * count;
        else if (*text == 'H')
            seconds += 3600 * count;
        else if (is_time)
            seconds += *text == 'M' ? 60 * count : count;
    }
    return seconds;
}

/* Makes `uri` what the reference means, if it is taken relative to `uri`. */
static int follow(Uri *uri, const char *reference, VxError *error)
{
    const char *start = reference + strspn(reference, " \t\r\n");
    size_t length = strlen(start), kept = 0;

    while (length && strchr(" \t\r\n", start[length - 1]))
        length--;
    /* A URI on a server stays as it is, to be refused. */
    if (!length || vx_is_remote(uri->text))
        return 0;
    if (!vx_is_absolute(start) && !strstr(start, "://"))
        kept = vx_file_name(uri->text) - uri->text;
    if (kept + length >= sizeof(uri->text))
        return vx_fail(error, "the URL %.60s... is too long for a path", start);
    memcpy(uri->text + kept, start, length);
    uri->text[kept + length] = 0;
    return 0;
}

static int follow_base_urls(Uri *base, const xmlNode *level, VxError *error)
{
    const xmlNode *url = child(level, "BaseURL");
    const int ret =
        level->parent->type == XML_ELEMENT_NODE ? follow_base_urls(base, level->parent, error) : 0;

    return ret < 0 || !url ? ret : follow(base, text_in(url->children), error);
}

static int locate(const Representation *r, const char **path, const char *url, VxError *error)
{
    Uri uri = r->base;
    const int ret = follow(&uri, url, error);

    return ret < 0 ? ret : vx_resolve_uri(r->reader, path, r->mpd, uri.text, error);
}

/* A range such as 0-799 includes its last byte. One such as 800- runs to the file's end. */
static int read_range(VxSegment *segment, const char *range, VxError *error)
{
    const char *text = range;
    int64_t last;

    if (vx_read_count(&text, &segment->start) && *text == '-') {
        if (!*++text)
            return 0;
        if (vx_read_count(&text, &last) && !*text && last >= segment->start) {
            segment->size = last - segment->start + 1;
            return 0;
        }
    }
    return vx_fail(error, "'%.40s' is no byte range, such as 0-799", range);
}

/* The URL and the range may be "". */
static int add_segment(const Representation *r, const char *url, const char *range, bool is_header,
                       VxError *error)
{
    VxSegment segment = { .size = VX_TO_THE_END, .is_header = is_header };
    int ret = locate(r, &segment.path, url, error);

    if (ret >= 0 && *range)
        ret = read_range(&segment, range, error);
    return ret < 0 ? ret : vx_add_segment(r->reader, segment, error);
}

/* Adds the segment of an Initialization element, if the element called `parent` has one. */
static int add_header(const Representation *r, const char *parent, VxError *error)
{
    const xmlNode *header = child(inherited(r->node, parent, "Initialization"), "Initialization");

    if (!header)
        return 0;
    return add_segment(r, attribute(header, "sourceURL"), attribute(header, "range"), true, error);
}

static int read_list(const Representation *r, const xmlNode *list, VxError *error)
{
    int ret = add_header(r, "SegmentList", error);

    for (const xmlNode *url = child(list, "SegmentURL"); url && ret >= 0; url = next_alike(url))
        ret = add_segment(r, attribute(url, "media"), attribute(url, "mediaRange"), false, error);
    return ret;
}

/* Writes the value of an identifier such as "Number%05d$". Returns its length, or -1. */
static int fill_identifier(const Representation *r, char *out, size_t size, const char *identifier,
                           Position position)
{
    const char *format = identifier + strcspn(identifier, "%$");
    const long width = *format == '%' ? strtol(format + 1, NULL, 10) : 0;
    char name[32];

    snprintf(name, sizeof(name), "%.*s", (int)(format - identifier), identifier);
    if (width < 0 || width > LONGEST_NAME)
        return -1;
    if (!*name)
        return snprintf(out, size, "$");
    if (!strcmp(name, "RepresentationID"))
        return snprintf(out, size, "%s", attribute(r->node, "id"));
    if (!strcmp(name, "Number"))
        return snprintf(out, size, "%0*lld", (int)width, (long long)position.number);
    if (!strcmp(name, "Time"))
        return snprintf(out, size, "%0*lld", (int)width, (long long)position.time);
    if (!strcmp(name, "Bandwidth"))
        return snprintf(out, size, "%0*lld", (int)width,
                        strtoll(attribute(r->node, "bandwidth"), NULL, 10));
    return -1;
}

/* Fills in the SegmentTemplate's attribute of that name. */
static int fill_template(const Representation *r, Uri *url, const char *name, Position position,
                         VxError *error)
{
    const char *template = attribute(inherited(r->node, "SegmentTemplate", name), name);
    size_t used = 0;

    *url->text = 0;
    for (const char *text = template; *text; text++) {
        const size_t room = sizeof(url->text) - used;
        const char *end = *text == '$' ? strchr(text + 1, '$') : NULL;
        const int length = end ? fill_identifier(r, url->text + used, room, text + 1, position)
                               : snprintf(url->text + used, room, "%c", *text);

        if (length < 0 || (size_t)length >= room)
            return vx_fail(error, "the template '%.200s' has an unknown identifier, or is too long",
                           template);
        used += length;
        text = end ? end : text;
    }
    return 0;
}

static int add_templated(const Representation *r, Position position, VxError *error)
{
    Uri url;
    const int ret = fill_template(r, &url, "media", position, error);

    return ret < 0 ? ret : add_segment(r, url.text, "", false, error);
}

static bool exists(const Representation *r, Position position)
{
    const char *path;
    VxError error;
    Uri url;

    return fill_template(r, &url, "media", position, &error) >= 0 &&
           locate(r, &path, url.text, &error) >= 0 && !vx_access(path, F_OK);
}

static int add_next(const Representation *r, Position *position, int64_t duration, VxError *error)
{
    const int ret = add_templated(r, *position, error);

    position->number++;
    if (ret >= 0 && __builtin_add_overflow(position->time, duration, &position->time))
        return vx_fail(error, "its segments' times are out of range");
    return ret;
}

/* Adds segments of one duration, from the position to the end of the Period. */
static int fill_period(const Representation *r, Position *position, int64_t duration,
                       VxError *error)
{
    int64_t timescale = 1, origin = 0;
    int ret = read_template_number(r, "timescale", &timescale, error);

    if (ret >= 0)
        ret = read_template_number(r, "presentationTimeOffset", &origin, error);
    if (ret >= 0 && (r->period <= 0 || !timescale))
        return vx_fail(error, "its segments cannot be counted without a timescale, and a "
                              "mediaPresentationDuration such as PT1M30S");
    while (ret >= 0) {
        const double left = r->period - (double)(position->time - origin) / (double)timescale;
        const bool is_needed = position->time == origin ||
                               left >= fmin(SHORTEST_LAST, (double)duration / (double)timescale);

        if (!is_needed && (left <= -ROUNDING || !exists(r, *position)))
            break;
        ret = add_next(r, position, duration, error);
    }
    return ret;
}

/* An S element is a run of segments. With r="-1" it lasts until the next one, or to the end. */
static int read_run(const Representation *r, const xmlNode *run, Position *position, VxError *error)
{
    const bool is_open = *attribute(run, "r") == '-';
    int64_t duration = 0, repeats = 0, end = -1;
    int ret = read_number(run, "t", &position->time, error);

    if (ret >= 0)
        ret = read_number(run, "n", &position->number, error);
    if (ret >= 0)
        ret = read_number(run, "d", &duration, error);
    if (ret >= 0)
        ret = is_open ? read_number(next_alike(run), "t", &end, error)
                      : read_number(run, "r", &repeats, error);
    if (ret < 0)
        return ret;
    if (!duration)
        return vx_fail(error, "line %ld: the S element has no duration", xmlGetLineNo(run));
    if (is_open && end < 0)
        return fill_period(r, position, duration, error);
    while (ret >= 0 && (is_open ? position->time < end : repeats-- >= 0))
        ret = add_next(r, position, duration, error);
    return ret;
}

/* Without a timeline, the segments have one duration. */
static int read_even_segments(const Representation *r, Position position, VxError *error)
{
    int64_t duration = 0, last = -1;
    int ret = read_template_number(r, "duration", &duration, error);

    if (ret >= 0)
        ret = read_template_number(r, "endNumber", &last, error);
    if (ret >= 0)
        ret = read_template_number(r, "presentationTimeOffset", &position.time, error);
    if (ret < 0)
        return ret;
    if (!duration)
        return add_templated(r, position, error);
    if (last < 0)
        return fill_period(r, &position, duration, error);
    while (ret >= 0 && position.number <= last)
        ret = add_next(r, &position, duration, error);
    return ret;
}

static int read_template(const Representation *r, VxError *error)
{
    const xmlNode *timeline =
        child(inherited(r->node, "SegmentTemplate", "SegmentTimeline"), "SegmentTimeline");
    Position position = { .number = 1 };
    Uri header;
    int ret = fill_template(r, &header, "initialization", position, error);

    if (ret >= 0)
        ret = *header.text ? add_segment(r, header.text, "", true, error)
                           : add_header(r, "SegmentTemplate", error);
    if (ret >= 0)
        ret = read_template_number(r, "startNumber", &position.number, error);
    if (ret >= 0 && !timeline)
        return read_even_segments(r, position, error);
    for (const xmlNode *run = child(timeline, "S"); run && ret >= 0; run = next_alike(run))
        ret = read_run(r, run, &position, error);
    return ret;
}

/* With a SegmentBase, or with nothing, the BaseURL names one file. Its header may lie elsewhere. */
static int read_single_file(const Representation *r, VxError *error)
{
    const xmlNode *base = inherited(r->node, "SegmentBase", "Initialization");
    const bool has_own_header = !*attribute(child(base, "Initialization"), "sourceURL");
    const int ret = has_own_header ? 0 : add_header(r, "SegmentBase", error);

    if (!*vx_file_name(r->base.text))
        return vx_fail(error, "it has no SegmentTemplate or SegmentList, and no BaseURL of a file");
    return ret < 0 ? ret : add_segment(r, "", "", false, error);
}

static int read_segments(Representation *r, VxError *error)
{
    const xmlNode *list = inherited(r->node, "SegmentList", "SegmentURL");
    const int ret = follow_base_urls(&r->base, r->node, error);

    if (ret < 0)
        return ret;
    if (child(r->node, "ContentProtection") || child(r->node->parent, "ContentProtection"))
        return vx_fail(error, "it has a ContentProtection; " VX_ENCRYPTED);
    if (list)
        return read_list(r, list, error);
    if (inherited(r->node, "SegmentTemplate", "media"))
        return read_template(r, error);
    return read_single_file(r, error);
}

static bool is_for_trick_mode(const xmlNode *level)
{
    for (const xmlNode *node = level->children; node; node = node->next)
        if (node->type == XML_ELEMENT_NODE && !strcmp(attribute(node, "schemeIdUri"), TRICK_MODE))
            return true;
    return false;
}

static bool may_be_video(const xmlNode *node)
{
    const char *type = attribute(node->parent, "contentType");

    if (!*type)
        type = common_attribute(node, "mimeType");
    if (*type && strncmp(type, "video", strlen("video")) != 0)
        return false;
    if (!*common_attribute(node, "height") &&
        vx_lacks_video_codec(common_attribute(node, "codecs")))
        return false;
    return !is_for_trick_mode(node) && !is_for_trick_mode(node->parent);
}

static int read_representation(Representation *r, VxError *error)
{
    VxPackage *package = r->reader->package;
    const long height = strtol(common_attribute(r->node, "height"), NULL, 10);
    VxVariant variant = { .playlist = r->mpd,
                          .id = vx_strings_add(r->reader->strings, "%s", attribute(r->node, "id")),
                          .is_rung = true,
                          .height = height > 0 && height < INT_MAX ? (int)height : 0 };
    int ret = vx_add_variant(r->reader, &variant, error);
    VxVariant *added = &package->variants[package->nb_variants - 1];

    if (ret < 0)
        return ret;
    vx_take_video_codec(added, common_attribute(r->node, "codecs"));
    ret = read_number(r->node, "bandwidth", &added->bandwidth, error);
    if (ret >= 0)
        ret = read_segments(r, error);
    if (ret >= 0 && (!added->nb_segments || added->segments[added->nb_segments - 1].is_header))
        ret = vx_fail(error, "it lists no segments");
    return vx_error_context(ret, error, "Representation '%.60s'", variant.id);
}

static double measure_period(const xmlNode *period)
{
    if (*attribute(period, "duration"))
        return to_seconds(attribute(period, "duration"));
    return to_seconds(attribute(period->parent, "mediaPresentationDuration")) -
           to_seconds(attribute(period, "start"));
}

static int read_mpd(VxPackageReader *reader, const char *path, const xmlDoc *doc, VxError *error)
{
    const xmlNode *mpd = find(doc->children, "MPD"), *period = child(mpd, "Period");
    int ret = 0;

    if (doc->intSubset || !period)
        return vx_fail(error, "it is no MPD, which has a Period in an MPD element, and no DOCTYPE");
    if (!strcmp(attribute(mpd, "type"), "dynamic"))
        return vx_fail(error, "its type is \"dynamic\", so it is live or unfinished; only a "
                              "\"static\" MPD can be scored");
    if (next_alike(period))
        return vx_fail(error, "it has more than one Period, which is not supported; score each "
                              "from an MPD of its own");
    for (const xmlNode *set = child(period, "AdaptationSet"); set; set = next_alike(set)) {
        for (const xmlNode *node = child(set, "Representation"); node; node = next_alike(node)) {
            Representation r = { reader, path, node, measure_period(period), { "" } };

            if (may_be_video(node) && (ret = read_representation(&r, error)) < 0)
                return ret;
        }
    }
    return 0;
}

static int fail_xml(VxError *error)
{
    const xmlError *fault = xmlGetLastError();

    if (!fault || !fault->message)
        return vx_fail(error, "it is not XML");
    return vx_fail(error, "line %d: it is not sound XML: %.*s", fault->line,
                   (int)strcspn(fault->message, "\n"), fault->message);
}

int vx_read_dash(VxPackageReader *reader, const char *path, VxError *error)
{
    const int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                        XML_PARSE_NOBLANKS | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES;
    char *text;
    size_t size;
    int ret = vx_read_playlist_text(&text, &size, path, error);

    if (ret >= 0) {
        xmlDoc *doc = xmlReadMemory(text, (int)size, NULL, NULL, options);

        ret = doc ? read_mpd(reader, path, doc, error) : fail_xml(error);
        xmlFreeDoc(doc);
    }
    free(text);
    return ret;
}
