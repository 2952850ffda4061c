#include "scene/table/numeral.h"

#include <ctype.h>
#include <math.h>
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

// What follows a lower-case word in either case, or NULL.
static const char *after_word(const char *text, const char *word) {
    for (; *word; text++, word++)
        if (tolower((unsigned char)*text) != (unsigned char)*word)
            return NULL;
    return text;
}

bool numeral_read_not_finite(const char *text, double *value) {
    static const struct {
        const char *word;
        double size;
    } known[] = {{"nan", NAN},
                 {"qnan", NAN},
                 {"snan", NAN},
                 {"inf", INFINITY},
                 {"infinity", INFINITY},
                 {"\xE2\x88\x9E", INFINITY},
                 // Microsoft's older C library puts these after "1.", and rounds them as if they were digits.
                 {"#inf", INFINITY},
                 {"#io", INFINITY},
                 {"#j", INFINITY},
                 {"#ind", NAN},
                 {"#qnan", NAN},
                 {"#snan", NAN},
                 {"#qnb", NAN},
                 {"#qo", NAN},
                 {"#r", NAN}};
    const char *word = after_sign(text);
    bool is_padded = word[0] == '1' && (word[1] == '.' || word[1] == ',') && word[2] == '#';
    if (!is_padded && (count_digits(word) || *word == '#'))
        return false;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        const char *rest = after_word(is_padded ? word + 2 : word, known[i].word);
        if (rest && (!*rest || is_padded || (*rest == '(' && isnan(known[i].size)))) {
            *value = *text == '-' ? -known[i].size : known[i].size;
            return true;
        }
    }
    return false;
}

bool numeral_is_number(const char *text) {
    double value;
    return numeral_fits(text, '.') || numeral_fits(text, ',') || numeral_read_not_finite(text, &value);
}

bool numeral_is_bracketed(const char *text) {
    if (text[0] != '(' || !count_digits(text + 1))
        return false;
    const char *end = text + 1 + strspn(text + 1, "0123456789., '");
    if (*end == 'e' || *end == 'E')
        end = after_sign(end + 1);
    return strcmp(end + count_digits(end), ")") == 0;
}
