#include "cli/input/csv.h"
#include "tests/cli/program.h"

#include <stdio.h>
#include <string.h>

static const char *const columns[] = {"name", "mass", "vx"};

typedef struct reading {
    bool read;
    char rows[256]; // as "name|mass|vx;" with - for an absent cell
    place last_cell;
    problem fault;
} reading;

static bool note_row(const node *row, void *context, problem *out) {
    (void)out;
    reading *r = context;
    for (int i = 0; i < 3; i++) {
        const node *cell = node_find(row, columns[i]);
        size_t used = strlen(r->rows);
        snprintf(r->rows + used, sizeof r->rows - used, "%s%c", cell ? cell->text : "-", i < 2 ? '|' : ';');
    }
    r->last_cell = row->last->where;
    return true;
}

static reading read_named(const char *name, const char *scene) {
    reading r = {0};
    node file = {.text = name, .where = {scene, 7, 9}};
    r.read = csv_read_table(&(table_request){&file, columns, 3, note_row, &r}, &r.fault);
    return r;
}

static reading read_text(const char *text) {
    scratch_write("t.csv", text);
    return read_named("t.csv", "scene.yaml");
}

static void expect_rows(reading r, const char *rows) {
    EXPECT_THAT(r.read, "%d:%d: %s", r.fault.line, r.fault.column, r.fault.message);
    ck_assert_str_eq(r.rows, rows);
}

static void expect_fault(const char *text, int line, int column, const char *words) {
    reading r = read_text(text);
    EXPECT_THAT(!r.read, "read as %s", r.rows);
    EXPECT_HOLDS(r.fault.message, words);
    EXPECT_THAT(!strcmp(r.fault.source, "t.csv") && r.fault.line == line && r.fault.column == column,
                "%s:%d:%d", r.fault.source, r.fault.line, r.fault.column);
}

TEST(every_dialect_gives_the_same_rows) {
    static const char *const forms[] = {
        "name,mass,vx\nsun,1234.5,-0.25\nio,1.125,2",
        "\xEF\xBB\xBFname,mass,vx\r\nsun,1234.5,-0.25\r\nio,1.125,2\r\n",
        "sep=;\nname;mass;vx\nsun;1.234,5;-0,25\nio;1,125;2\n",
        "name\tmass\tvx\rsun\t1 234,5\t\u22120,25\rio\t1,125\t2\r",
        "Name, mass and more\n\nNAME, Mass (kg), Velocity X\n sun , \"1,234.5\", -0.25\n,,\nio,1.125,2,\n",
        "id,v_x,note,mass,name\n1,-0.25,\"a,\n\"\"b\"\"\",1234.5,sun\n# a note\n2,2,,1.125,io\n",
        "# name mass vx\nsun   1234.5 -0.25 \nio 1.125\t2\n",
        "name,mass,vx\nsun,1234.5,-0.25\nname,mass,vx\nio,1.125,2\n",
        "name,mass,vx\n,kg,m/s\nsun,1234.5,-0.25\nio,1.125,2\n",
        "name,mass,vx,frame,ax,mass_error\n-,[Msun],[AU/yr],,,\nsun,1234.5,-0.25\nio,1.125,2\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        expect_rows(read_text(forms[i]), "sun|1234.5|-0.25;io|1.125|2;");
}

TEST(utf16_is_read_in_both_orders) {
    static const uint16_t units[] = u"\uFEFFname\tmass\r\n\u00E9\U0001F30D\t2\r\n";
    scratch_write("t.csv", "");
    for (int form = 0; form < 4; form++) {
        FILE *file = fopen("t.csv", "wb");
        for (const uint16_t *unit = units + form / 2; *unit; unit++) {
            fputc(form % 2 ? *unit >> 8 : *unit & 0xFF, file);
            fputc(form % 2 ? *unit & 0xFF : *unit >> 8, file);
        }
        fclose(file);
        expect_rows(read_named("t.csv", NULL), "\xC3\xA9\xF0\x9F\x8C\x8D|2|-;");
    }
}

TEST(names_and_expressions_stay_as_written) {
    reading r = read_text("name;mass;vx\n\"1,000\";;max(1,2)\n#2;1;\"3\"\n");
    expect_rows(r, "1,000|-|max(1,2);#2|1|3;");
    EXPECT(r.last_cell.line == 3 && r.last_cell.column == 7);
}

TEST(doubt_and_damage_are_named_where_they_are) {
    expect_fault("name,mass\na,\"1,234\"\n", 2, 4, "ambiguous");
    expect_fault("name;mass\na;1.234\nb;0,5\n", 2, 3, "ambiguous");
    expect_fault("name,mass\na,1,5\n", 2, 5, "more cells");
    expect_fault("name,mass,vx\na,1", 2, 3, "ends after 2");
    expect_fault("name,mass\n\"a,1\nb,2\n", 2, 2, "never closed");
    expect_fault("name,mass,Mass\n", 1, 11, "both give mass");
    expect_fault("a,1,0\n", 1, 1, "name,mass,vx");
    expect_fault("name,vx\na,(0.5)\n", 2, 3, "negative");
    expect_fault("name,mass\na,1\nTotal,1\n", 3, 1, "summary");
    static char wide[20000] = "name,mass\n";
    memset(wide + 10, ',', 10000);
    expect_fault(wide, 2, 4097, "limit");
}

TEST(a_misspelt_column_is_named_unless_the_right_one_is_there) {
    expect_fault("name,mas,vx\na,1,2\n", 1, 6, "did you mean 'mass'");
    expect_fault("nmae,mass\na,1\n", 1, 1, "did you mean 'name'");
    expect_fault("mass,xv\n1,2\n", 1, 6, "did you mean 'vx'");
    expect_fault("mass,Velocty X\n1,2\n", 1, 6, "did you mean 'vx'");
    expect_rows(read_text("mass,mas,frame,game,ax,v,vertex\n1,2,3,4,5,6,7\n"), "-|1|-;");
}

TEST(a_table_is_looked_for_beside_its_scene) {
    reading r = read_named("t.csv", "elsewhere/scene.yaml");
    EXPECT(!r.read && r.fault.line == 7);
    EXPECT_HOLDS(r.fault.message, "elsewhere/t.csv");
}
