// The doctor for JavaScript, which lends it the bytes of files and hears of its progress.
#pragma once

#include "analysis/doctor/diagnosis.h"
#include "web/wasm/scenes.h"

typedef struct kd_web_doctor kd_web_doctor;

// NULL when out of memory.
KD_API kd_web_doctor *kd_web_doctor_create(void);
KD_API void kd_web_doctor_destroy(kd_web_doctor *doctor);

// Why the last call that gave false did so.
KD_API kd_web_fault kd_web_doctor_fault(const kd_web_doctor *doctor);

// The scene is the one that was started last.
KD_API bool kd_web_doctor_examine_scene(kd_web_doctor *doctor, const kd_web_scene *scene);

// Reads one trace from the host. An empty unit or column is left to the header. After a failure the traces
// that were read before can still be examined.
KD_API bool kd_web_doctor_read_log(kd_web_doctor *doctor, const char *name, const char *time_unit,
                                   const char *time_column);
KD_API bool kd_web_doctor_examine_logs(kd_web_doctor *doctor);

KD_API const diagnosis *kd_web_doctor_diagnosis(const kd_web_doctor *doctor);
