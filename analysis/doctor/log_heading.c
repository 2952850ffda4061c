#include "analysis/doctor/log_heading.h"

#include <stdio.h>
#include <string.h>

enum {
    PLACE = 1 << 0,
    LENGTH = 1 << 1,
    ANGLE = 1 << 2,
    RATE = 1 << 3,
    UNSIGNED = 1 << 4,
    TIME = 1 << 5,
    STEP = 1 << 6,
    NAME = 1 << 7,
    THING = 1 << 8,
    COUNT = 1 << 9,
    QUANTITY = 1 << 10,
    SYMBOL = 1 << 11, // a quantity only before an axis, as in ax
    FILLER = 1 << 12,
};

static const struct {
    int senses;
    const char *words;
} vocabulary[] = {
    {PLACE, "p pos position loc location coord coordinate translation"},
    {LENGTH, "height altitude depth displacement offset value phi yaw pitch roll"},
    {ANGLE, "angle ang angular theta rot rotation heading orientation \xCE\xB8"},
    {RATE, "v vel velocity dot rate"},
    {RATE | UNSIGNED, "speed"},
    {RATE | ANGLE, "spin omega angvel \xCF\x89"},
    {TIME, "t time timestamp stamp ts elapsed now clock uptime datetime simtime gametime realtime totaltime "
           "elapsedtime zeit temps tiempo tempo"},
    {STEP, "dt delta deltat deltatime timestep frametime \xCE\x94t"},
    {NAME, "name id uid uuid"},
    {THING, "entity object obj body particle actor agent"},
    {COUNT, "frame frames step steps substeps tick ticks index idx i n row count iteration iter seq fps hz "
            "framerate state mode status type unnamed"},
    {QUANTITY,
     "age life lifetime energy kinetic potential ke pe momentum mass radius size width target goal dest "
     "destination desired setpoint input mouse cursor acc accel acceleration force torque impulse gravity "
     "normal error err health hp score flag flags is grounded contact contacts prev previous old "
     "scale"},
    {SYMBOL, "a d f n t"},
    {FILLER, "in of per the linear"},
};

static int senses_of(const char *word) {
    int senses = 0;
    for (size_t i = 0; i < sizeof vocabulary / sizeof *vocabulary; i++)
        senses |= word_is_among(word, vocabulary[i].words) ? vocabulary[i].senses : 0;
    return senses;
}

static bool is_axis(const char *word) {
    return word_is_among(word, "x y z");
}

typedef struct reading {
    column_meaning meaning;
    int senses;
} reading;

static void extend(char text[MAX_HEADING_BYTES], const char *more) {
    size_t used = strlen(text);
    snprintf(text + used, MAX_HEADING_BYTES - used, "%s", more);
}

static void read_word(reading *r, const char *word, bool is_first);

// Reads posx, xvel and timems as two words.
static bool read_compound(reading *r, const char *word) {
    char head[MAX_HEADING_BYTES] = "";
    for (size_t i = 0; word[i] && word[i + 1]; i++) {
        head[i] = word[i];
        const char *tail = word + i + 1;
        int senses = senses_of(head);
        if (is_axis(tail) && senses & SYMBOL) {
            r->senses |= QUANTITY;
            return true;
        }
        if ((is_axis(tail) && senses) || (is_axis(head) && senses_of(tail) & (PLACE | RATE | QUANTITY)) ||
            (senses & (TIME | STEP) && word_seconds(tail) > 0 && word_seconds(tail) <= 1)) {
            read_word(r, head, false);
            read_word(r, tail, false);
            return true;
        }
    }
    return false;
}

static void read_word(reading *r, const char *word, bool is_first) {
    column_meaning *meaning = &r->meaning;
    int senses = senses_of(word);
    r->senses |= senses;
    if (is_axis(word) && !meaning->axis) {
        meaning->axis = word[0];
    } else if (word_is_unit(word) && (!is_first || (word[1] && word_seconds(word) > 0))) {
        extend(meaning->unit, word);
    } else if (senses ? senses & (LENGTH | THING | COUNT | QUANTITY) || senses == SYMBOL
                      : !read_compound(r, word)) {
        extend(meaning->stem, word);
    }
}

static column_role role_of(const reading *r) {
    const column_meaning *meaning = &r->meaning;
    int senses = r->senses;
    bool moves = meaning->axis || senses & (PLACE | LENGTH | ANGLE | RATE);
    bool is_timed = senses & TIME || (!senses && word_seconds(meaning->unit) > 0);
    if (senses & QUANTITY || (senses & STEP && moves))
        return ROLE_QUANTITY;
    if (senses & RATE && word_is_among(meaning->stem, "frame tick step"))
        return ROLE_COUNTER;
    if (senses & NAME)
        return ROLE_NAME;
    if (moves)
        return senses & RATE ? ROLE_VELOCITY : ROLE_POSITION;
    if (senses & STEP || (senses & COUNT && (senses & TIME || word_seconds(meaning->unit) > 0)))
        return ROLE_STEP;
    if (is_timed)
        return ROLE_TIME;
    if (senses & THING)
        return ROLE_NAME;
    return senses & COUNT || !*meaning->stem ? ROLE_COUNTER : ROLE_UNKNOWN;
}

column_meaning log_heading_meaning(const char *text, const char *unit) {
    heading_parts parts, below;
    heading_split(text, &parts);
    heading_split(unit, &below);
    reading r = {0};
    for (size_t i = 0; i < parts.count; i++)
        read_word(&r, parts.words[i], i == 0);
    if (!*r.meaning.unit)
        extend(r.meaning.unit, *parts.unit ? parts.unit : below.count ? below.words[0] : below.unit);
    r.meaning.role = role_of(&r);
    r.meaning.is_angle = r.senses & ANGLE;
    r.meaning.is_unsigned = r.senses & UNSIGNED && !r.meaning.axis && !r.meaning.is_angle;
    r.meaning.seconds = word_seconds(r.meaning.unit);
    return r.meaning;
}
