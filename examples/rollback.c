// Rollback: a remote player's input arrives late, so the game goes back and plays those steps again with it.
#include <kickdrift/world.h>

#include <stdio.h>
#include <stdlib.h>

static void check(kd_status status) {
    if (status) {
        fprintf(stderr, "%s\n", kd_status_message(status));
        exit(1);
    }
}

static uint64_t play(kd_world *world, bool bomb, const char *label) {
    kd_explosion_def blast = kd_explosion_default();
    if (bomb)
        check(kd_world_explode(world, &blast));
    for (int step = 0; step < 30; step++)
        check(kd_world_step(world, 1.0 / 60));
    printf("%-28s %016llx\n", label, (unsigned long long)kd_world_hash(world));
    return kd_world_hash(world);
}

int main(void) {
    kd_world_def def = kd_world_default();
    kd_world *here, *remote;
    check(kd_world_create(&def, &here));
    check(kd_world_create(&def, &remote));
    kd_ragdoll_def doll = kd_ragdoll_default();
    check(kd_world_add_ragdoll(here, &doll, NULL));

    size_t size = kd_world_snapshot_size(here);
    void *snapshot = malloc(size);
    check(kd_world_save(here, snapshot, size, NULL));
    check(kd_world_restore(remote, snapshot, size));

    uint64_t theirs = play(remote, true, "they set off a bomb");
    play(here, false, "we guess that they did not");
    check(kd_world_restore(here, snapshot, size));
    uint64_t ours = play(here, true, "we roll back and replay");

    free(snapshot);
    kd_world_destroy(here);
    kd_world_destroy(remote);
    return ours != theirs;
}
