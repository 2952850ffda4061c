// Tables as people and spreadsheets save them, read a row at a time in bounded memory.
#pragma once

#include "scene/document.h"

// A table_reader_fn. A relative name is taken from the folder of request->file->where.source.
// The header may lie below a title; cells come trimmed, and numbers with a decimal point.
bool csv_read_table(const table_request *request, problem *out);
