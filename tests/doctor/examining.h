// Scenes before the doctor: each call fails the test if it fails.
#pragma once

#include "analysis/doctor/diagnosis.h"
#include "cli/input/yaml.h"
#include "tests/support/test.h"

extern diagnosis last; // of `diagnose` or `expect`

document *parsed(const char *yaml);
void examine(const document *scene, diagnosis *result);

// The first finding's code, "healthy" or "unjudged". Any cure is examined in its turn.
const char *diagnose(const char *yaml);
const finding *expect(const char *code, const char *yaml);

// Of its first change. Any value will do for NULL.
void expect_cure(const finding *found, const char *key, const char *value);
double measured(const finding *found, const char *name);
