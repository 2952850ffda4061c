// A run as CSV, written as it goes.
#include "cli/run/sink.h"
#include "cli/run/summary.h"
#include "scene/number.h"

#include <math.h>
#include <string.h>

enum {
    USUAL_FRAMES = 1000
};

// With a fixed step it is a whole number of steps, so that each row is the end of one.
static double usual_interval(const simulation_info *info) {
    double interval = info->duration / USUAL_FRAMES;
    if (summary_is_adaptive(info) || info->dt <= 0)
        return interval;
    return info->dt * fmax(1, ceil(interval / info->dt - 1e-9));
}

static bool begin(sink *self, const sink_request *request) {
    self->interval = request->every > 0 ? request->every : usual_interval(request->info);
    FILE *file = output_file_stream(self->file);
    fputs("t,name,x,y,z,vx,vy,vz", file);
    for (int i = 0; i < request->info->extra_count; i++)
        fprintf(file, ",%s", request->info->extra_names[i]);
    fputc('\n', file);
    return true;
}

// Quoted as RFC 4180 has it. An apostrophe keeps a spreadsheet from taking the name for a formula.
static void write_name(FILE *file, const char *name) {
    char first = name[strspn(name, " \t\r\n")];
    bool formula = first && strchr("=+-@", first);
    if (!formula && !strpbrk(name, ",;\"\t\r\n")) {
        fputs(name, file);
        return;
    }
    fputs(formula ? "\"'" : "\"", file);
    for (; *name; name++) {
        if (*name == '"')
            fputc('"', file);
        fputc(*name, file);
    }
    fputc('"', file);
}

static char *append_numbers(char *end, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        *end++ = ',';
        end += number_format(values[i], end);
    }
    return end;
}

static bool take(sink *self, simulation *sim, const frame *sampled) {
    FILE *file = output_file_stream(self->file);
    int extra_count = simulation_describe(sim)->extra_count;
    char time[NUMBER_TEXT_SIZE], numbers[sizeof(frame_row) / sizeof(double) * (NUMBER_TEXT_SIZE + 1)];
    number_format(sampled->time, time);
    for (size_t i = 0; i < sampled->count; i++) {
        const frame_row *row = &sampled->rows[i];
        char *end = append_numbers(numbers, row->position, 3);
        end = append_numbers(end, row->velocity, 3);
        end = append_numbers(end, row->extra, extra_count);
        *end++ = '\n';
        fputs(time, file);
        fputc(',', file);
        write_name(file, row->name);
        fwrite(numbers, 1, (size_t)(end - numbers), file);
    }
    return true;
}

const sink_format trace_format = {".csv", begin, take};
