#include "cli/run/sink.h"

#include <string.h>
#include <sys/stat.h>

static const sink_format *const formats[] = {&trace_format, &svg_format, &html_format, NULL};

static bool names_a_stream(const char *path) {
    struct stat info;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           (stat(path, &info) == 0 && !S_ISREG(info.st_mode));
}

static const sink_format *format_of(const char *path) {
    for (const sink_format *const *each = formats; *each; each++)
        if (path_has_ending(path, (*each)->ending))
            return *each;
    return names_a_stream(path) ? &trace_format : NULL;
}

static bool check(const sink *self, bool had_memory, problem *out) {
    return had_memory ? output_file_check(self->file, out) : complain(out, NOWHERE, "out of memory");
}

bool sink_open(sink *self, const char *path, const sink_request *request, problem *out) {
    *self = (sink){format_of(path)};
    if (!self->format)
        return complain(out, (place){path}, "unknown format; end the name in .csv, .svg or .html");
    return output_file_open(path, &self->file, out) && check(self, self->format->begin(self, request), out);
}

bool sink_take(sink *self, simulation *sim, const frame *sampled, problem *out) {
    self->frames++;
    return check(self, self->format->take(self, sim, sampled), out);
}

bool sink_end(sink *self, problem *out) {
    bool had_memory = !self->format->end || self->format->end(self);
    fflush(output_file_stream(self->file));
    return check(self, had_memory, out);
}

bool sink_commit(sink *self, problem *out) {
    output_file *file = self->file;
    self->file = NULL;
    return output_file_commit(file, out);
}

void sink_close(sink *self) {
    if (self->format && self->format->release)
        self->format->release(self);
    output_file_discard(self->file);
    *self = (sink){0};
}
