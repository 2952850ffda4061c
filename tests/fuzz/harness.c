#include "tests/fuzz/harness.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

// The linker sends our own calls of malloc and its kin through these.
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);

static _Thread_local size_t allowance = SIZE_MAX;

static bool afford(size_t size) {
    if (size > allowance) {
        errno = ENOMEM;
        return false;
    }
    allowance -= size;
    return true;
}

void *__wrap_malloc(size_t size) {
    return afford(size) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return (size == 0 || count <= SIZE_MAX / size) && afford(count * size) ? __real_calloc(count, size)
                                                                           : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return afford(size) ? __real_realloc(old, size) : NULL;
}

void limit_memory(size_t bytes) {
    allowance = bytes;
}

void append(kd_writer *to, const void *bytes, size_t size) {
    to->bytes = __real_realloc(to->bytes, to->size + size + (to->size + size == 0));
    PROMISE(to->bytes);
    kd_put(to, bytes, size);
}

void *copy_bytes(kd_reader input) {
    kd_writer copy = {0};
    append(&copy, input.bytes, input.left);
    return copy.bytes;
}

char *copy_text(kd_reader input) {
    kd_writer copy = {copy_bytes(input), input.left};
    append(&copy, "", 1);
    return (char *)copy.bytes;
}

static void write_file(const char *path, kd_reader contents) {
    FILE *file = fopen(path, "wb");
    PROMISE(file);
    PROMISE(fwrite(contents.bytes, 1, contents.left, file) == contents.left && fclose(file) == 0);
}

static char scratch_path[] = "/tmp/kickdrift-fuzz-XXXXXX";

static void remove_scratch(void) {
    remove(scratch_path);
}

const char *scratch_file(kd_reader contents) {
    static bool exists;
    if (!exists)
        PROMISE(close(mkstemp(scratch_path)) == 0 && atexit(remove_scratch) == 0);
    exists = true;
    write_file(scratch_path, contents);
    return scratch_path;
}

static const char *corpus;

void add_seed(const void *bytes, size_t size) {
    static int count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%d", corpus, count++);
    write_file(path, (kd_reader){bytes, size});
}

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Sows the corpus, if the first argument is one.
int LLVMFuzzerInitialize(int *count, char ***words) {
    struct stat first;
    corpus = (*words)[1];
    if (*count > 1 && stat(corpus, &first) == 0 && S_ISDIR(first.st_mode))
        fuzz_sow();
    limit_memory(SIZE_MAX);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_one((kd_reader){bytes, size});
    limit_memory(SIZE_MAX);
    return 0;
}
