// Numbers as spreadsheets write them around the world: 1,5 and 1.234,5 and 1 234.5.
#pragma once

#include <stdbool.h>

// Whether the text is a number if `decimal_mark` ('.' or ',') is its decimal mark, and the other one, a space
// or an apostrophe sets off its thousands. Some, like 1,234, are numbers either way.
bool numeral_fits(const char *text, char decimal_mark);

// Rewrites one that fits with a decimal point and no grouping.
void numeral_make_plain(char *text, char decimal_mark);

// NaN or an infinity, as C, C#, Java, JavaScript, Python and others print them.
bool numeral_read_not_finite(const char *text, double *value);

// Whether it is a number in any of these ways.
bool numeral_is_number(const char *text);

// Like (1.5), as accountants write a negative number.
bool numeral_is_bracketed(const char *text);
