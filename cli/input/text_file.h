// A file as a stream of characters, however it was saved: UTF-8, UTF-16 or Windows-1252, with any line
// ending.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct text_file {
    FILE *file;
    enum {
        BYTES,
        UTF16_LITTLE,
        UTF16_BIG
    } encoding;
    int error;        // errno of a failed open or read
    int line, column; // of the next character
    bool after_return;
    size_t next, filled;
    unsigned char buffer[8192];
} text_file;

// Needs closing only on success.
bool text_file_open(text_file *text, const char *path);
void text_file_close(text_file *text);

// Lines end in '\n'. EOF at the end, or after an error.
int32_t text_file_next(text_file *text);
