#include "cli/run/checkpoint.h"

#include "base/hash.h"
#include "cli/output/file.h"
#include "cli/output/temporary.h"
#include "cli/scene_file.h"
#include "cli/stopwatch.h"
#include "scene/limits.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MAGIC "kdcheck"
#define VERSION 1
#define USUAL_INTERVAL 60

const flag checkpoint_flag = {"--checkpoint", .type = FLAG_TEXT, .value_name = "FILE",
                              .help = "save the run at intervals, on Ctrl-C and at the end"};
const flag checkpoint_every_flag = {"--checkpoint-every", .type = FLAG_POSITIVE, .value_name = "SECONDS",
                                    .help = "wait this long between saves, by the wall clock (default 60)"};
const flag resume_flag = {"--resume", .type = FLAG_SWITCH,
                          .help = "go on from the checkpoint, to the same bits as an unbroken run"};

typedef struct label {
    uint64_t fingerprint, finished;
} label;

// Only of what the user gave, since a later release may compute another last bit. --fps sets a spring's step.
static uint64_t fingerprint_of(const document *scene, const simulation *sim) {
    const simulation_info *info = simulation_describe(sim);
    return kd_hash_doubles(scene_file_fingerprint(scene), &info->dt, info->once_a_frame ? 1 : 0);
}

static bool refuse_envelope(const checkpoint *self, kd_envelope found, problem *out) {
    place where = {self->path};
    if (found == KD_ENVELOPE_FOREIGN)
        return complain(out, where, "this is not a checkpoint, or its start is damaged; name another file");
    if (found == KD_ENVELOPE_OTHER_VERSION)
        return complain(out, where, "the checkpoint is from a later release; update kickdrift");
    return complain(out, where, "the checkpoint is damaged: %s; use a copy, or delete it and start again",
                    found == KD_ENVELOPE_WRONG_LENGTH ? "it is not as long as when it was saved"
                                                      : "its checksum is wrong");
}

static bool take_up(const checkpoint *self, kd_reader in, simulation *sim, problem *out) {
    place where = {self->path};
    kd_envelope found = kd_open_envelope(&in, MAGIC, VERSION);
    label saved;
    if (found != KD_ENVELOPE_SOUND)
        return refuse_envelope(self, found, out);
    if (!kd_get(&in, &saved, sizeof saved))
        return refuse_envelope(self, KD_ENVELOPE_WRONG_LENGTH, out);
    if (!self->resumes)
        return saved.finished ||
               complain(out, where,
                        "this holds an unfinished run; add --resume, or delete it to start again");
    if (saved.fingerprint != self->fingerprint)
        return complain(out, where,
                        "the checkpoint is of another scene; give the same scene, tables and overrides as "
                        "when it was saved");
    problem cause;
    return simulation_load(sim, in, &cause) || complain(out, where, "cannot resume: %s", cause.message);
}

// A header is enough to refuse a large file that is something else.
static size_t bytes_worth_reading(FILE *file, size_t size) {
    kd_snapshot_header header;
    bool is_whole = fread(&header, sizeof header, 1, file) == 1 && header.size == size;
    return fseek(file, 0, SEEK_SET) == 0 && is_whole ? size : KD_ENVELOPE_SIZE;
}

static bool read_file(const checkpoint *self, size_t size, simulation *sim, problem *out) {
    if (size > (uint64_t)MAX_CHECKPOINT_GIGABYTES << 30)
        return complain(out, (place){self->path},
                        "the file is over a checkpoint's limit of %d GB; name another",
                        MAX_CHECKPOINT_GIGABYTES);
    FILE *file = fopen(self->path, "rb");
    if (file)
        size = bytes_worth_reading(file, size);
    unsigned char *bytes = file ? malloc(size + 1) : NULL;
    kd_reader in = {bytes, bytes ? fread(bytes, 1, size, file) : 0};
    bool done = bytes && !ferror(file)
                    ? take_up(self, in, sim, out)
                    : complain(out, (place){self->path}, "cannot read: %s", strerror(errno));
    free(bytes);
    if (file)
        fclose(file);
    return done;
}

static bool check_writable(const char *path, problem *out) {
    output_file *file;
    if (!output_file_open(path, &file, out))
        return false;
    bool is_stdout = output_file_is_stdout(file);
    output_file_discard(file);
    return !is_stdout || complain(out, flag_place(&checkpoint_flag), "that is standard output; name a file");
}

bool checkpoint_open(checkpoint *self, const arguments *args, const document *scene, simulation *sim,
                     problem *out) {
    *self = (checkpoint){flag_text(args, &checkpoint_flag), flag_given(args, &resume_flag),
                         .interval = flag_number(args, &checkpoint_every_flag, USUAL_INTERVAL)};
    const flag *dependent = self->resumes ? &resume_flag : &checkpoint_every_flag;
    if (!self->path)
        return !flag_given(args, dependent) ||
               complain(out, flag_place(dependent), "there is no checkpoint; add --checkpoint FILE");
    if (!*self->path)
        return complain(out, flag_place(&checkpoint_flag), "the name is empty; name a file");
    self->fingerprint = fingerprint_of(scene, sim);

    struct stat old;
    bool exists = stat(self->path, &old) == 0;
    if (!exists && self->resumes)
        return complain(out, (place){self->path}, "cannot read: %s; to start anew, leave out --resume",
                        strerror(errno));
    if (exists && !S_ISREG(old.st_mode))
        return complain(out, (place){self->path}, "a checkpoint must be an ordinary file; name another");
    bool matters = exists && (self->resumes || old.st_size > 0);
    return (!matters || read_file(self, (size_t)old.st_size, sim, out)) && check_writable(self->path, out);
}

// Finds the folder, and returns the name within it; NULL if there is no such folder.
static const char *split_path(const char *path, struct stat *folder) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char start[PATH_MAX];
    snprintf(start, sizeof start, "%.*s.", (int)(name - path), path);
    return stat(start, folder) == 0 ? name : NULL;
}

// Neither need exist yet.
static bool is_same_file(const char *a, const char *b) {
    struct stat one, other;
    if (stat(a, &one) != 0 || stat(b, &other) != 0) {
        const char *name = split_path(a, &one), *other_name = split_path(b, &other);
        if (!name || !other_name || strcmp(name, other_name) != 0)
            return false;
    }
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool checkpoint_check_output(const checkpoint *self, const char *path, problem *out) {
    if (self->path && is_same_file(self->path, path))
        return complain(out, (place){path}, "this is the checkpoint; choose another name for the output");
    struct stat old;
    if (self->resumes && stat(path, &old) == 0 && S_ISREG(old.st_mode) && old.st_size > 0)
        return complain(out, (place){path},
                        "this exists, and a resumed run writes only what follows its checkpoint; choose "
                        "another name for the rest");
    return true;
}

static void put_all(kd_writer *to, const checkpoint *self, const simulation *sim, size_t size) {
    kd_put(to, &(kd_snapshot_header){MAGIC, VERSION, size}, sizeof(kd_snapshot_header));
    kd_put(to, &(label){self->fingerprint, simulation_get_progress(sim).finished}, sizeof(label));
    simulation_save(sim, to);
    kd_put_checksum(to);
}

bool checkpoint_write(checkpoint *self, const simulation *sim, problem *out) {
    kd_writer counter = {0};
    put_all(&counter, self, sim, 0);
    kd_writer to = {malloc(counter.size)};
    if (!to.bytes)
        return complain(out, (place){self->path}, "out of memory");
    put_all(&to, self, sim, counter.size);

    output_file *file;
    bool done = output_file_open(self->path, &file, out);
    if (done) {
        fwrite(to.bytes, 1, to.size, output_file_stream(file));
        done = output_file_commit(file, out);
    }
    free(to.bytes);
    self->due = stopwatch_now() + self->interval;
    return done;
}

bool checkpoint_write_if_due(checkpoint *self, const simulation *sim, problem *out) {
    return stopwatch_now() < self->due || checkpoint_write(self, sim, out);
}

bool checkpoint_begin(checkpoint *self, const simulation *sim, problem *out) {
    ending_defer();
    return checkpoint_write(self, sim, out);
}
