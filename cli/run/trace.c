// A run as CSV, written as it goes.
#include "scene/trace.h"

#include "cli/run/sink.h"

static void write_to_file(const char *text, size_t length, void *file) {
    fwrite(text, 1, length, file);
}

static trace_output output_of(const sink *self) {
    return (trace_output){write_to_file, output_file_stream(self->file)};
}

static bool begin(sink *self, const sink_request *request) {
    self->interval = request->every > 0 ? request->every : trace_usual_interval(request->info);
    trace_write_header(output_of(self), request->info);
    return true;
}

static bool take(sink *self, simulation *sim, const frame *sampled) {
    trace_write_frame(output_of(self), simulation_describe(sim), sampled);
    return true;
}

const sink_format trace_format = {".csv", begin, take};
