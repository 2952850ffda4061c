// The reference of all scene keys, written from their tables.
#pragma once

// Receives the page a piece at a time.
typedef void reference_write_fn(const char *text, void *context);

// Markdown, with headings from the third level down.
void reference_write(reference_write_fn *write, void *context);
