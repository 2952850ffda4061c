// Characters to and from UTF-8.
#pragma once

#include <stdint.h>

#define UTF8_MAX 4
#define REPLACEMENT_CHARACTER 0xFFFD

// The length of the character that begins a terminated string, or 0 if it is malformed.
int utf8_decode(const char *text, int32_t *character);

// Returns the number of bytes written.
int utf8_encode(int32_t character, char bytes[UTF8_MAX]);

// The character that two UTF-16 units stand for, or 0 if they are no surrogate pair.
int32_t utf16_join(int32_t high, int32_t low);
