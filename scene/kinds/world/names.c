#include "scene/kinds/world/names.h"

#include "base/hash.h"
#include "scene/spelling.h"

#include <stdlib.h>

// The slot that holds the name, or the empty one where it belongs.
static named_thing *slot_of(const name_table *names, const char *name) {
    size_t at = (size_t)kd_hash_text(name);
    for (;; at++) {
        named_thing *slot = &names->slots[at & (names->room - 1)];
        if (!slot->name || strcmp(slot->name, name) == 0)
            return slot;
    }
}

static bool grow(name_table *names) {
    name_table larger = {.count = names->count, .room = names->room ? 2 * names->room : 64};
    larger.slots = calloc(larger.room, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < names->room; i++)
        if (names->slots[i].name)
            *slot_of(&larger, names->slots[i].name) = names->slots[i];
    free(names->slots);
    *names = larger;
    return true;
}

bool names_add(name_table *names, named_thing thing, place where, problem *out) {
    if (2 * names->count >= names->room && !grow(names))
        return complain(out, where, "out of memory");
    named_thing *slot = slot_of(names, thing.name);
    if (slot->name)
        return complain(out, where, "the name '%.60s' is taken on line %d; choose another", thing.name,
                        slot->line);
    *slot = thing;
    slot->line = where.line;
    names->count++;
    return true;
}

const named_thing *names_look_up(const name_table *names, const char *name, place where, problem *out) {
    const named_thing *found = names->room ? slot_of(names, name) : NULL;
    if (found && found->name)
        return found;
    spelling search = {.word = name};
    for (size_t i = 0; i < names->room; i++)
        if (names->slots[i].name)
            spelling_offer(&search, names->slots[i].name);
    if (search.nearest)
        complain(out, where, "nothing is named '%.60s'; did you mean '%.60s'?", name, search.nearest);
    else
        complain(out, where, "nothing is named '%.60s'; give the name of an object, or of a row", name);
    return NULL;
}

bool names_find(const name_table *names, const char *name, place where, kd_id *id, problem *out) {
    const named_thing *found = names_look_up(names, name, where, out);
    *id = found ? found->id : 0;
    return found && (*id || complain(out, where, "'%.60s' is repeated; name one of them, such as '%.60s.0'",
                                     name, name));
}

void names_release(name_table *names) {
    free(names->slots);
}
