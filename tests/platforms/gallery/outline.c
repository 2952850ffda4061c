// Prints scene files as outlines, for play.c to read on targets that have no libyaml. Each scene is its path
// and then its root. A node is a string with its type and its number of children, its key, its text, and then
// its children. Each string ends in a zero byte.
#include "cli/input/yaml.h"

#include <stdio.h>
#include <stdlib.h>

static void print_string(const char *text) {
    printf("%s%c", text ? text : "", 0);
}

static void print_node(const node *item) {
    printf("%d %zu", (int)item->type, item->count);
    print_string("");
    print_string(item->key);
    print_string(item->text);
    for (const node *child = item->first; child; child = child->next)
        print_node(child);
}

int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        document *scene;
        problem why;
        if (!yaml_read_file(paths[i], &scene, &why)) {
            fprintf(stderr, "%s: %s\n", paths[i], why.message);
            return EXIT_FAILURE;
        }
        print_string(paths[i]);
        print_node(document_root(scene));
        document_destroy(scene);
    }
    return EXIT_SUCCESS;
}
