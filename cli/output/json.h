// Writes JSON as it goes. Start with `json writer = {stdout};`; closing the outermost value ends the line.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct json {
    FILE *file;
    int depth;
    bool needs_comma;
} json;

// `key` is NULL in a list and for the outermost value.
void json_begin_object(json *writer, const char *key);
void json_end_object(json *writer);
void json_begin_list(json *writer, const char *key);
void json_end_list(json *writer);

void json_text(json *writer, const char *key, const char *text); // NULL is null; bad UTF-8 becomes U+FFFD
void json_number(json *writer, const char *key, double value);   // reads back exactly; null if not finite
void json_count(json *writer, const char *key, uint64_t value);
void json_bool(json *writer, const char *key, bool value);
void json_numbers(json *writer, const char *key, const double *values, size_t count);
