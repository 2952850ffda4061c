// Plays the start of each scene in a file that outline.c wrote, and prints a hash of each.
#include "scene/simulation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS 40

static problem why = {.message = "the outlines cannot be read"};

static const char *next_string(const char **cursor) {
    const char *text = *cursor;
    *cursor += strlen(text) + 1;
    return text;
}

static bool read_node(const char **cursor, document *scene, node *parent) {
    char *rest;
    node like = {.type = (node_type)strtol(next_string(cursor), &rest, 10)};
    long children = strtol(rest, NULL, 10);
    const char *key = next_string(cursor), *text = next_string(cursor);
    like.key = parent && parent->type == NODE_MAP ? key : NULL;
    like.text = like.type == NODE_SCALAR ? text : NULL;
    node *added = document_add(scene, parent, &like);
    for (; added && children > 0; children--)
        if (!read_node(cursor, scene, added))
            return false;
    return added;
}

static bool play(const document *scene) {
    simulation *sim;
    if (!simulation_create(scene, &(simulation_options){0}, &sim, &why))
        return false;
    bool ran = simulation_advance(sim, simulation_describe(sim)->duration, STEPS, &why);
    double energy = simulation_describe(sim)->has_energy ? simulation_energy(sim) : 0;
    uint64_t energy_bits;
    memcpy(&energy_bits, &energy, sizeof energy);
    printf("%016" PRIx64 " %s\n", simulation_hash(sim) ^ energy_bits, document_source(scene));
    simulation_destroy(sim);
    return ran;
}

static bool play_all(const char *path) {
    static char outlines[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(outlines, 1, sizeof outlines, file);
    fclose(file);
    bool well = size > 0 && size < sizeof outlines;
    for (const char *cursor = outlines; well && cursor < outlines + size;) {
        document *scene = document_create(next_string(&cursor), NULL);
        well = scene && read_node(&cursor, scene, NULL) && play(scene);
        document_destroy(scene);
    }
    return well;
}

int main(int count, char **arguments) {
    if (count == 2 && play_all(arguments[1]))
        return EXIT_SUCCESS;
    fprintf(stderr, "gallery: %s\n", why.message);
    return EXIT_FAILURE;
}
