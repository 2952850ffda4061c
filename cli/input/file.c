#include "cli/input/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static ptrdiff_t read_file(void *file, void *bytes, size_t capacity) {
    size_t count = fread(bytes, 1, capacity, file);
    if (ferror(file))
        return errno ? -errno : -EIO;
    return (ptrdiff_t)count;
}

bool input_file_open(const char *path, byte_source *source, problem *out) {
    *source = (byte_source){read_file, strcmp(path, "-") == 0 ? stdin : fopen(path, "rb")};
    if (source->context)
        return true;
    int cause = errno;
    complain(out, (place){path}, "cannot open the file: %s; check its name", strerror(cause));
    errno = cause;
    return false;
}

void input_file_close(byte_source source) {
    if (source.context != stdin)
        fclose(source.context);
}
