#include "scene/table/text_stream.h"

#include "scene/table/utf8.h"

#include <string.h>

#define BYTE_ORDER_MARK 0xFEFF

// Keeps what is left, and puts a terminator after the last byte.
static void fill(text_stream *text) {
    text->filled -= text->next;
    memmove(text->buffer, text->buffer + text->next, text->filled);
    text->next = 0;
    while (text->filled < TEXT_OPENING_BYTES && !text->is_drained) {
        ptrdiff_t count = text->source.read(text->source.context, text->buffer + text->filled,
                                            TEXT_OPENING_BYTES - text->filled);
        text->is_drained = count <= 0;
        if (count < 0)
            text->error = (int)-count;
        else
            text->filled += (size_t)count;
    }
    text->buffer[text->filled] = 0;
}

void text_stream_restart(text_stream *text, bool as_preview) {
    text->is_previewing = as_preview;
    text->next = 0;
    text->line = text->column = 1;
}

void text_stream_begin(text_stream *text, byte_source source) {
    memset(text, 0, offsetof(text_stream, buffer));
    text->source = source;
    text_stream_restart(text, false);
    fill(text);
    if (text->filled < 2)
        return;
    // Without a byte order mark, UTF-16 shows in the zero half of its first letter.
    int first = text->buffer[0], second = text->buffer[1];
    if ((first == 0xFF && second == 0xFE) || (first && !second))
        text->encoding = UTF16_LITTLE;
    else if ((first == 0xFE && second == 0xFF) || (!first && second))
        text->encoding = UTF16_BIG;
}

static int32_t peek_unit(const text_stream *text) {
    if (text->filled - text->next < 2)
        return REPLACEMENT_CHARACTER;
    const unsigned char *bytes = text->buffer + text->next;
    return text->encoding == UTF16_BIG ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static int32_t take_utf16(text_stream *text) {
    int32_t unit = peek_unit(text);
    text->next += text->filled - text->next < 2 ? 1 : 2;
    if (unit < 0xD800 || unit >= 0xE000)
        return unit;
    int32_t joined = utf16_join(unit, peek_unit(text));
    text->next += joined ? 2 : 0;
    return joined ? joined : REPLACEMENT_CHARACTER;
}

// What is not UTF-8 is taken for Windows-1252, which differs from Unicode only from 0x80 to 0x9F.
static int32_t take_bytes(text_stream *text) {
    static const uint16_t windows[32] = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                         0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                         0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                         0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    int32_t character = text->buffer[text->next];
    int length = character < 0x80 ? 1 : utf8_decode((const char *)text->buffer + text->next, &character);
    text->next += length ? length : 1;
    return length || character >= 0xA0 ? character : windows[character - 0x80];
}

// Whether there is more. If the source has one, the buffer then holds a whole character.
static bool has_more(text_stream *text) {
    if (text->filled - text->next < UTF8_MAX && !text->is_drained && !text->is_previewing)
        fill(text);
    return text->next < text->filled;
}

static void skip_line_feed(text_stream *text) {
    if (!has_more(text))
        return;
    if (text->encoding == BYTES)
        text->next += text->buffer[text->next] == '\n';
    else if (peek_unit(text) == '\n')
        text->next += 2;
}

int32_t text_stream_next(text_stream *text) {
    while (has_more(text)) {
        int32_t character = text->encoding == BYTES ? take_bytes(text) : take_utf16(text);
        if (character == BYTE_ORDER_MARK)
            continue;
        if (character != '\r' && character != '\n') {
            text->column += text->column < INT32_MAX;
            return character;
        }
        if (character == '\r')
            skip_line_feed(text);
        text->line += text->line < INT32_MAX;
        text->column = 1;
        return '\n';
    }
    return END_OF_TEXT;
}
