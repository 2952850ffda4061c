// Doubles to and from decimal text, exactly and whatever the locale.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Reads the number that `text` begins with (`12`, `-.5`, `+1.e-3`; no spaces, hex, inf or nan), correctly
// rounded; one too large is infinite. Returns the characters used, 0 if there is no number.
size_t number_scan(const char *text, double *out);

// Whether the whole text is one finite number. `out` is written only if so.
bool number_parse(const char *text, double *out);

#define NUMBER_TEXT_SIZE 32

// The shortest text that reads back as `value`: `0.1`, `100`, `-0`, `1.5e-7`, `1e21`. It is valid JSON but
// for `nan`, `inf` and `-inf`. Returns its length.
size_t number_format(double value, char text[NUMBER_TEXT_SIZE]);
