// The keys of a world as a whole.
#pragma once

#include "scene/kinds/world/build.h"

typedef struct world_keys {
    common_keys common;
    kd_world_def def;
    key_list colliders, objects, actions;
    picture_view view;
} world_keys;

extern const key world_key_list[];
void world_keys_preset(void *fields);
