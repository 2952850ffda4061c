// The words and the unit of a column's heading, however they are joined.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MAX_HEADING_BYTES 64
#define MAX_HEADING_WORDS 12

// "Ball.posX (m)" has the words ball, pos and x, and the unit m. All are in lower case, with u for micro.
typedef struct heading_parts {
    char words[MAX_HEADING_WORDS][MAX_HEADING_BYTES];
    size_t count;
    char unit[MAX_HEADING_BYTES]; // from brackets, or after a slash
} heading_parts;

void heading_split(const char *text, heading_parts *out);

// The words run together: ballposx.
void heading_join(const char *text, char joined[MAX_HEADING_BYTES]);

// Whether a list of words, with a space between each two, has this one.
bool word_is_among(const char *word, const char *list);

// The seconds in a lower-case word such as ms; 0 if it is no unit of time.
double word_seconds(const char *word);

bool word_is_unit(const char *word);
