#include "cli/input/csv.h"

#include "cli/input/csv_rows.h"
#include "cli/input/numeral.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define HEADER_WITHIN_ROWS 100
#define MAX_PATH_BYTES 4096
#define MAX_HEADING_BYTES 64

typedef struct table {
    const table_request *request;
    char path[MAX_PATH_BYTES];
    char delimiter;
    int rows_above;                        // the header
    size_t width, needed_width;            // of the header; and up to its last wanted column
    const char *wanted[CSV_MAX_CELLS];     // by position; NULL where the column is passed over
    bool surveyed, has_points, has_commas; // as decimal marks, beyond doubt
    node *cells;
    problem *out;
} table;

static void abbreviate(char *heading, const char *word, const char *short_form) {
    char *found = strstr(heading, word), joined[MAX_HEADING_BYTES];
    if (!found)
        return;
    snprintf(joined, sizeof joined, "%s%.*s%s", short_form, (int)(found - heading), heading,
             found + strlen(word));
    memcpy(heading, joined, strlen(joined) + 1);
}

// Makes "Mass (kg)" mass, and "V_x" or "x velocity" vx.
static void simplify(const char *heading, char simple[MAX_HEADING_BYTES]) {
    size_t length = 0;
    for (; *heading && !strchr("([", *heading) && length + 1 < MAX_HEADING_BYTES; heading++)
        if (!strchr(" _-.#\n", *heading))
            simple[length++] = (char)tolower((unsigned char)*heading);
    simple[length] = '\0';
    abbreviate(simple, "position", "");
    abbreviate(simple, "pos", "");
    abbreviate(simple, "velocity", "v");
    abbreviate(simple, "vel", "v");
}

static const char *column_named(const table_request *request, const char *heading) {
    char given[MAX_HEADING_BYTES], known[MAX_HEADING_BYTES];
    simplify(heading, given);
    for (size_t i = 0; i < request->column_count; i++) {
        simplify(request->columns[i], known);
        if (*given && strcmp(given, known) == 0)
            return request->columns[i];
    }
    return NULL;
}

static csv_rows *open_rows(const table *t, char delimiter) {
    return csv_rows_open(t->path, delimiter, t->request->file->where, t->out);
}

static bool complain_of_no_header(const table *t) {
    char names[256] = "";
    for (size_t i = 0, used = 0; i < t->request->column_count && used < sizeof names; i++)
        used += snprintf(names + used, sizeof names - used, "%s%s", i ? "," : "", t->request->columns[i]);
    return complain(t->out, (place){t->path, 1, 1},
                    "the table has no header; save it as CSV, with a first row that names its columns: %s",
                    names);
}

// The header and the delimiter are whichever row and mark give the most wanted columns.
static bool find_header(table *t) {
    size_t most = 0;
    for (const char *delimiter = ",;\t| "; *delimiter; delimiter++) {
        if (*delimiter == ' ' && most > 1) // or a title that speaks of the columns might win
            break;
        csv_rows *rows = open_rows(t, *delimiter);
        if (!rows)
            return false;
        for (int row = 0; row < HEADER_WITHIN_ROWS && csv_rows_next(rows, t->out); row++) {
            size_t named = 0;
            for (size_t i = 0; i < rows->count; i++)
                named += column_named(t->request, rows->cells[i].text) != NULL;
            if (named > most) {
                most = named;
                t->delimiter = *delimiter;
                t->rows_above = row;
            }
        }
        csv_rows_close(rows);
    }
    return most > 0 || complain_of_no_header(t);
}

static void skip_to_header(const table *t, csv_rows *rows) {
    for (int row = 0; row <= t->rows_above; row++)
        csv_rows_next(rows, t->out);
}

static bool read_header(table *t, const csv_rows *rows) {
    // numpy writes "# x y z" above rows of three.
    size_t first = t->delimiter == ' ' && rows->count && strcmp(rows->cells[0].text, "#") == 0;
    for (size_t i = 0; first + i < rows->count; i++) {
        const csv_cell *heading = &rows->cells[first + i];
        t->wanted[i] = column_named(t->request, heading->text);
        t->width = i + 1;
        if (!t->wanted[i])
            continue;
        t->needed_width = i + 1;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (t->wanted[earlier] == t->wanted[i])
                return complain(t->out, heading->where,
                                "columns %zu and %zu both give %s; rename or remove one", earlier + 1, i + 1,
                                t->wanted[i]);
    }
    return true;
}

// A comment, or the header again where two files were joined. "#1" is a name.
static bool holds_no_data(const table *t, const csv_rows *rows) {
    const char *first = rows->cells[0].text;
    if (first[0] == '#' && (rows->count < t->needed_width || first[1] == ' '))
        return true;
    for (size_t i = rows->count; i-- > 0;)
        if (t->wanted[i] && column_named(t->request, rows->cells[i].text) != t->wanted[i])
            return false;
    return rows->count == t->width;
}

static bool is_numeric(const char *column) {
    return column && strcmp(column, "name") != 0;
}

// Reads the whole table once more, for numbers that show which decimal mark it uses.
static bool survey_marks(table *t) {
    csv_rows *rows = open_rows(t, t->delimiter);
    if (!rows)
        return false;
    skip_to_header(t, rows);
    while (csv_rows_next(rows, t->out))
        for (size_t i = 0; i < rows->count; i++) {
            if (!is_numeric(t->wanted[i]))
                continue;
            bool point = numeral_fits(rows->cells[i].text, '.'),
                 comma = numeral_fits(rows->cells[i].text, ',');
            t->has_points |= point && !comma;
            t->has_commas |= comma && !point;
        }
    csv_rows_close(rows);
    t->surveyed = true;
    return true;
}

// For a number like 1,234 or 1.234; 0 if the table does not tell.
static char likely_mark(const table *t, bool with_comma) {
    if (t->has_points != t->has_commas)
        return t->has_points ? '.' : with_comma ? ',' : 0;
    if (t->has_points)
        return 0;
    return !with_comma ? '.' : t->delimiter == ';' ? ',' : 0;
}

static bool make_plain(table *t, const csv_cell *cell, const char *column) {
    char *text = cell->text;
    if (numeral_is_bracketed(text))
        return complain(t->out, cell->where,
                        "%s is %s, which a spreadsheet means as negative and a formula as positive; write it "
                        "with a sign and no brackets",
                        column, text);
    if (t->delimiter == ',' && !strpbrk(text, ", '"))
        return true;
    bool point = numeral_fits(text, '.'), comma = numeral_fits(text, ',');
    char mark = point ? '.' : ',';
    if (point && comma && strpbrk(text, ".,")) {
        if (!t->surveyed && !survey_marks(t))
            return false;
        mark = likely_mark(t, strchr(text, ',') != NULL);
        if (!mark)
            return complain(t->out, cell->where,
                            "%s is %s, which is ambiguous: the mark may set off decimals or thousands; "
                            "use one decimal mark throughout, and no thousands separators",
                            column, text);
    }
    if (point || comma)
        numeral_make_plain(text, mark);
    return true;
}

static bool check_width(const table *t, const csv_rows *rows) {
    if (rows->count < t->needed_width)
        return complain(
            t->out, rows->cells[rows->count - 1].where,
            "the row ends after %zu of the header's %zu columns; fill it in, or begin a note with #",
            rows->count, t->width);
    for (size_t i = t->width; i < rows->count; i++)
        if (*rows->cells[i].text)
            return complain(t->out, rows->cells[i].where,
                            "the row has more cells than the header's %zu; name every column, and quote a "
                            "cell that holds '%c'",
                            t->width, t->delimiter);
    return true;
}

// A spreadsheet's row of sums would pass for one more item.
static bool check_not_summary(const table *t, const csv_cell *label) {
    static const char *const words[] = {"total",      "totals", "total:",  "subtotal",
                                        "grandtotal", "sum",    "average", "mean"};
    char simple[MAX_HEADING_BYTES];
    simplify(label->text, simple);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcmp(simple, words[i]) == 0)
            return complain(
                t->out, label->where,
                "'%s' looks like a summary of the other rows; remove the row, or give it another name",
                label->text);
    return true;
}

static bool deliver_row(table *t, const csv_rows *rows) {
    node row = {.type = NODE_MAP, .where = rows->cells[0].where};
    for (size_t i = 0; i < t->needed_width; i++) {
        const csv_cell *cell = &rows->cells[i];
        bool is_label = t->wanted[i] ? !is_numeric(t->wanted[i]) : i == 0;
        if (is_label && !check_not_summary(t, cell))
            return false;
        if (!t->wanted[i] || !*cell->text)
            continue;
        if (is_numeric(t->wanted[i]) && !make_plain(t, cell, t->wanted[i]))
            return false;
        node *added = &t->cells[row.count++];
        *added = (node){NODE_SCALAR, cell->where, cell->text, t->wanted[i], cell->where};
        *(row.last ? &row.last->next : &row.first) = added;
        row.last = added;
    }
    return t->request->on_row(&row, t->request->context, t->out);
}

static bool read_rows(table *t) {
    csv_rows *rows = open_rows(t, t->delimiter);
    if (!rows)
        return false;
    skip_to_header(t, rows);
    bool read = read_header(t, rows);
    while (read && csv_rows_next(rows, t->out))
        read = holds_no_data(t, rows) || (check_width(t, rows) && deliver_row(t, rows));
    read = read && !rows->failed;
    csv_rows_close(rows);
    return read;
}

static bool locate(table *t) {
    const node *file = t->request->file;
    const char *scene = file->where.source ? file->where.source : "", *slash = strrchr(scene, '/');
    int folder = slash && file->text[0] != '/' ? (int)(slash - scene) + 1 : 0;
    if (snprintf(t->path, sizeof t->path, "%.*s%s", folder, scene, file->text) >= (int)sizeof t->path)
        return complain(t->out, file->where, "the table's name is over the limit of %d bytes",
                        MAX_PATH_BYTES);
    // The table is read more than once, which a pipe does not allow.
    struct stat status;
    if (stat(t->path, &status) == 0 && !S_ISREG(status.st_mode))
        return complain(t->out, file->where, "%s is not an ordinary file; name a CSV file", t->path);
    return true;
}

bool csv_read_table(const table_request *request, problem *out) {
    table t = {.request = request, .cells = calloc(request->column_count + 1, sizeof(node)), .out = out};
    if (!t.cells)
        return complain(out, request->file->where, "out of memory");
    bool read = locate(&t) && find_header(&t) && read_rows(&t);
    free(t.cells);
    return read;
}
