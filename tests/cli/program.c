#include "tests/cli/program.h"

#include <dirent.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Holds the captured streams, and the scratch folder "work".
static char root[512];

typedef struct kept_text {
    struct kept_text *next;
    char text[];
} kept_text;

static kept_text *kept;

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static void leave_scratch(void) {
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    for (kept_text *next; kept; kept = next) {
        next = kept->next;
        free(kept);
    }
}

static void enter_scratch(void) {
    if (*root)
        return;
    const char *temporary = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/kickdrift-test-XXXXXX", temporary ? temporary : "/tmp");
    EXPECT(mkdtemp(root) && chdir(root) == 0 && mkdir("work", 0700) == 0 && chdir("work") == 0);
    atexit(leave_scratch);
}

void scratch_write(const char *name, const char *text) {
    enter_scratch();
    FILE *file = fopen(name, "wb");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

const char *scratch_read(const char *name) {
    enter_scratch();
    struct stat info;
    if (stat(name, &info) != 0)
        return NULL;
    size_t size = (size_t)info.st_size;
    kept_text *read = calloc(1, sizeof *read + size + 1);
    FILE *file = fopen(name, "rb");
    EXPECT(read && file && fread(read->text, 1, size, file) == size);
    fclose(file);
    read->next = kept;
    kept = read;
    return read->text;
}

int scratch_count(void) {
    enter_scratch();
    DIR *folder = opendir(".");
    EXPECT(folder);
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

static pid_t start(const char *program, const char *words) {
    enter_scratch();
    char line[8192];
    snprintf(line, sizeof line, "exec '%s' >../out 2>../err %s", program, words);
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0) {
        signal(SIGINT, SIG_DFL); // a test run in the background inherits it ignored
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    return child;
}

pid_t program_start(const char *words) {
    return start(PROGRAM, words);
}

outcome other_program_run(const char *program, const char *words) {
    return program_wait(start(program, words));
}

outcome program_wait(pid_t child) {
    int how;
    EXPECT(waitpid(child, &how, 0) == child);
    int status = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    return (outcome){status, scratch_read("../out"), scratch_read("../err")};
}

outcome program_run(const char *format, ...) {
    char words[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(words, sizeof words, format, values);
    va_end(values);
    return program_wait(program_start(words));
}

double json_field(const char *text, const char *key) {
    char quoted[128];
    snprintf(quoted, sizeof quoted, "\"%s\":", key);
    EXPECT_HOLDS(text, quoted);
    const char *value = strstr(text, quoted) + strlen(quoted);
    char *end;
    double number = strtod(value, &end);
    return end == value ? NAN : number;
}

void expect_exit(outcome got, int status, const char *words) {
    EXPECT_THAT(got.status == status && strstr(got.err, words), "wanted exit %d with \"%s\", got %d: %.1500s",
                status, words, got.status, got.err);
}
