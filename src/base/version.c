#include "kickdrift/base.h"

#define QUOTE(text) #text
#define DOTTED(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *kd_version(void) {
    return DOTTED(KD_VERSION_MAJOR, KD_VERSION_MINOR, KD_VERSION_PATCH);
}
