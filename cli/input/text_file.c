#include "cli/input/text_file.h"

#include "cli/input/utf8.h"

#include <errno.h>
#include <string.h>

#define BYTE_ORDER_MARK 0xFEFF

// Keeps a whole character in the buffer, and a terminator after it.
static void refill(text_file *text) {
    size_t left = text->filled - text->next;
    if (left >= UTF8_MAX || feof(text->file) || text->error)
        return;
    memmove(text->buffer, text->buffer + text->next, left);
    text->next = 0;
    text->filled = left + fread(text->buffer + left, 1, sizeof text->buffer - 1 - left, text->file);
    text->buffer[text->filled] = 0;
    if (ferror(text->file))
        text->error = errno ? errno : EIO;
}

bool text_file_open(text_file *text, const char *path) {
    *text = (text_file){.file = fopen(path, "rb"), .line = 1, .column = 1};
    if (!text->file) {
        text->error = errno;
        return false;
    }
    refill(text);
    if (text->error) {
        text_file_close(text);
        return false;
    }
    // Without a byte order mark, UTF-16 shows in the zero half of its first letter.
    int first = text->buffer[0], second = text->buffer[1];
    if (text->filled >= 2 && ((first == 0xFF && second == 0xFE) || (first && !second)))
        text->encoding = UTF16_LITTLE;
    else if ((first == 0xFE && second == 0xFF) || (!first && second))
        text->encoding = UTF16_BIG;
    return true;
}

void text_file_close(text_file *text) {
    fclose(text->file);
}

static int32_t peek_unit(const text_file *text) {
    if (text->filled - text->next < 2)
        return REPLACEMENT_CHARACTER;
    const unsigned char *bytes = text->buffer + text->next;
    return text->encoding == UTF16_BIG ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static int32_t take_utf16(text_file *text) {
    int32_t unit = peek_unit(text);
    text->next += text->filled - text->next < 2 ? 1 : 2;
    if (unit < 0xD800 || unit >= 0xE000)
        return unit;
    int32_t joined = utf16_join(unit, peek_unit(text));
    text->next += joined ? 2 : 0;
    return joined ? joined : REPLACEMENT_CHARACTER;
}

// What is not UTF-8 is taken for Windows-1252, which differs from Unicode only from 0x80 to 0x9F.
static int32_t take_bytes(text_file *text) {
    static const uint16_t windows[32] = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                         0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                         0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                         0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    int32_t character = text->buffer[text->next];
    int length = utf8_decode((const char *)text->buffer + text->next, &character);
    text->next += length ? length : 1;
    return length || character >= 0xA0 ? character : windows[character - 0x80];
}

int32_t text_file_next(text_file *text) {
    for (;;) {
        refill(text);
        if (text->next == text->filled)
            return EOF;
        int32_t character = text->encoding == BYTES ? take_bytes(text) : take_utf16(text);
        bool ends_crlf = text->after_return && character == '\n';
        text->after_return = character == '\r';
        if (ends_crlf || character == BYTE_ORDER_MARK)
            continue;
        if (character != '\r' && character != '\n') {
            text->column += text->column < INT32_MAX;
            return character;
        }
        text->line += text->line < INT32_MAX;
        text->column = 1;
        return '\n';
    }
}
