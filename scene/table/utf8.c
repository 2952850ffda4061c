#include "scene/table/utf8.h"

// The first character that needs each length.
static const int32_t first_of_length[] = {0, 0, 0x80, 0x800, 0x10000};

int utf8_decode(const char *text, int32_t *character) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        *character = bytes[0];
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    int length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    int32_t code = bytes[0] & (0x7F >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < first_of_length[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return 0;
    *character = code;
    return length;
}

int utf8_encode(int32_t character, char bytes[UTF8_MAX]) {
    int length = 1;
    while (length < UTF8_MAX && character >= first_of_length[length + 1])
        length++;
    for (int i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(length == 1 ? character : character | (0xFF00 >> length));
    return length;
}

int32_t utf16_join(int32_t high, int32_t low) {
    if (high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10)
        return 0;
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}
