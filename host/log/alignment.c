/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/alignment.h"

#include <limits.h>
#include <string.h>

/* A member that is a bool, an int, an enum or an int64_t. Its key is its path in the struct. */
typedef struct Member {
    const char *key;
    size_t offset, size;
    int64_t min, max;
} Member;

/* clang-format off */
#define MEMBER(type, path, min, max) \
    { #path, offsetof(type, path), sizeof(((type *)0)->path), min, max }
/* clang-format on */
#define NUMBER(path, max) MEMBER(VxAlignment, path, 0, max)
#define FLAG(path)        NUMBER(path, 1)

#define MAX_CODE_POINT 255

/* Each list ends with a NULL key. A member that is not listed here does not reach the parts. */
static const Member alignment_members[] = {
    NUMBER(fit.distorted.x, INT16_MAX),
    NUMBER(fit.distorted.y, INT16_MAX),
    NUMBER(fit.distorted.width, UINT16_MAX),
    NUMBER(fit.distorted.height, UINT16_MAX),
    NUMBER(fit.reference.x, INT16_MAX),
    NUMBER(fit.reference.y, INT16_MAX),
    NUMBER(fit.reference.width, UINT16_MAX),
    NUMBER(fit.reference.height, UINT16_MAX),
    FLAG(fit.is_rough),
    NUMBER(fit.from.matrix, MAX_CODE_POINT),
    NUMBER(fit.from.range, VMAFX_RANGE_FULL),
    NUMBER(fit.to.matrix, MAX_CODE_POINT),
    NUMBER(fit.to.range, VMAFX_RANGE_FULL),
    FLAG(fit.is_clipped),
    NUMBER(fit.orientation, VX_NB_ORIENTATIONS - 1),
    FLAG(fit.is_deinterlaced),
    NUMBER(fit.other_misfits, VX_ALL_MISFITS),
    NUMBER(fit.late_misfits, VX_ALL_MISFITS),
    NUMBER(fit.unknowns, VX_ALL_MISFITS),
    FLAG(is_fit_known),
    FLAG(is_fit_late),
    FLAG(is_unmatched),
    NUMBER(nb_courses, INT_MAX),
    FLAG(is_time_known),
    FLAG(is_time_unsure),
    FLAG(uses_leeway),
    { 0 },
};

static const Member course_members[] = {
    MEMBER(VxCourse, first_frame, 0, INT64_MAX),
    MEMBER(VxCourse, shift, -INT64_MAX, INT64_MAX),
    MEMBER(VxCourse, reading, 0, INT_MAX),
    MEMBER(VxCourse, cause, 0, INT_MAX),
    { 0 },
};

static int64_t get_member(const void *record, const Member *member)
{
    const void *place = (const char *)record + member->offset;

    if (member->size == sizeof(bool))
        return *(const bool *)place;
    return member->size == sizeof(int) ? *(const int *)place : *(const int64_t *)place;
}

static void set_member(void *record, const Member *member, int64_t value)
{
    void *place = (char *)record + member->offset;

    if (member->size == sizeof(bool))
        *(bool *)place = value;
    else if (member->size == sizeof(int))
        *(int *)place = (int)value;
    else
        *(int64_t *)place = value;
}

/* Members that are 0 are left out. */
static json_t *pack(const void *record, const Member *members)
{
    json_t *object = json_object();

    for (const Member *member = members; member->key && object; member++) {
        const int64_t value = get_member(record, member);

        if (value && json_object_set_new(object, member->key, json_integer(value))) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static int unpack(void *record, const Member *members, const json_t *object, VxError *error)
{
    if (!json_is_object(object))
        return vx_fail(error, "the alignment is damaged: an object is missing");
    for (const Member *member = members; member->key; member++) {
        const json_t *entry = json_object_get(object, member->key);
        const int64_t value = json_integer_value(entry);

        if ((entry && !json_is_integer(entry)) || value < member->min || value > member->max)
            return vx_fail(error, "the alignment is damaged: its \"%s\" is out of range",
                           member->key);
        set_member(record, member, value);
    }
    return 0;
}

static int count_stored_courses(const VxAlignment *alignment)
{
    return vx_min(alignment->nb_courses, VX_MAX_COURSES);
}

json_t *vx_alignment_to_json(const VxAlignment *alignment)
{
    json_t *object = pack(alignment, alignment_members), *courses = json_array();
    bool failed = false;

    for (int i = 0; i < count_stored_courses(alignment) && !failed; i++)
        failed = json_array_append_new(courses, pack(&alignment->courses[i], course_members));
    if (json_object_set_new(object, "courses", courses) || failed) {
        json_decref(object);
        return NULL;
    }
    return object;
}

int vx_alignment_from_json(VxAlignment *alignment, const json_t *object, VxError *error)
{
    const json_t *courses = json_object_get(object, "courses");
    int ret;

    memset(alignment, 0, sizeof(*alignment));
    if (!object)
        return 0;
    ret = unpack(alignment, alignment_members, object, error);
    for (int i = 0; i < count_stored_courses(alignment) && ret >= 0; i++)
        ret = unpack(&alignment->courses[i], course_members, json_array_get(courses, i), error);
    return ret;
}
