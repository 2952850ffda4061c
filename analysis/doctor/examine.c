#include "analysis/doctor/track.h"

#define FEWEST_ROWS 16

static void examine(const motion_log *log, diagnosis *result) {
    bool judged = false;
    for (size_t i = 0; i < log->track_count; i++)
        for (size_t k = 0; k < log->coordinate_count; k++)
            judged |= log->tracks[i].series[k].row_count >= FEWEST_ROWS;
    if (!judged)
        diagnosis_note(result, diagnosis_text(result, "%s is too short to judge.", log->source));
    result->judged |= judged;
}

bool doctor_examine_logs(motion_log *const *logs, size_t count, diagnosis *result, problem *out) {
    for (size_t i = 0; i < count; i++)
        examine(logs[i], result);
    return !result->out_of_memory || complain(out, NOWHERE, "out of memory");
}
