// The rows of a table that a scene names, by the columns that the scene wants.
#pragma once

#include "scene/document.h"
#include "scene/table/byte_source.h"

// Cells come trimmed, and numbers with a decimal point. `name` stands for the source in messages.
bool records_read(byte_source source, const char *name, const table_request *request, problem *out);
