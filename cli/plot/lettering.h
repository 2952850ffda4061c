// Users' text on its way into a picture or a page, where it must stay text.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef enum medium {
    MEDIUM_MARKUP, // SVG or HTML, in an element or a quoted attribute
    MEDIUM_UTF8,
    MEDIUM_ASCII,
} medium;

// Writes at most `room` characters, the last an ellipsis if the text was cut. Control characters and
// malformed bytes are replaced. NULL is empty.
void lettering_write(FILE *file, const char *text, medium where, int room);

// The whole text, as markup.
void lettering_escape(FILE *file, const char *text);

// How many characters lettering_write would write.
int lettering_length(const char *text, int room);
