#include "cli/input/numeral.h"

#include <string.h>

static size_t count_digits(const char *text) {
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

static bool is_group_mark(char c, char decimal_mark) {
    return c != decimal_mark && (c == '.' || c == ',' || c == ' ' || c == '\'');
}

static const char *after_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

bool numeral_fits(const char *text, char decimal_mark) {
    text = after_sign(text);
    size_t digits = count_digits(text);
    bool may_group = digits >= 1 && digits <= 3 && *text != '0', grouped = false;
    text += digits;
    for (; may_group && is_group_mark(*text, decimal_mark) && count_digits(text + 1) == 3; text += 4)
        grouped = true;
    if (*text == decimal_mark) {
        size_t decimals = count_digits(text + 1);
        digits += decimals;
        text += 1 + decimals;
    }
    if (!grouped && (*text == 'e' || *text == 'E') && count_digits(after_sign(text + 1))) {
        text = after_sign(text + 1);
        text += count_digits(text);
    }
    return digits > 0 && !*text;
}

void numeral_make_plain(char *text, char decimal_mark) {
    char *to = text;
    for (; *text; text++)
        if (!is_group_mark(*text, decimal_mark))
            *to++ = *text == decimal_mark ? '.' : *text;
    *to = '\0';
}

bool numeral_is_bracketed(const char *text) {
    if (text[0] != '(' || !count_digits(text + 1))
        return false;
    const char *end = text + 1 + strspn(text + 1, "0123456789., '");
    if (*end == 'e' || *end == 'E')
        end = after_sign(end + 1);
    return strcmp(end + count_digits(end), ")") == 0;
}
