// Characters to and from UTF-8.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define UTF8_MAX 4
#define REPLACEMENT_CHARACTER 0xFFFD

// The length of the character that begins a terminated string, or 0 if it is malformed.
int utf8_decode(const char *text, int32_t *character);

// Returns the number of bytes written.
int utf8_encode(int32_t character, char bytes[UTF8_MAX]);

// The character that two UTF-16 units stand for, or 0 if they are no surrogate pair.
int32_t utf16_join(int32_t high, int32_t low);

// No-break, thin, wide and the like, which come with text pasted from a page.
static inline bool is_typeset_space(int32_t character) {
    return character == 0xA0 || (character >= 0x2000 && character <= 0x200A) || character == 0x202F ||
           character == 0x3000;
}
