// How often the doctor is right about generated game loops. The environment variable TRIALS chooses:
//   (unset)           a quick sample of the tuning part
//   tuning:N          N loops of each tuning family
//   held-out:N        N loops of every family, the held-out ones too, from seeds that tuning never uses
//   FAMILY:SEED       writes that case to trial-0.csv, and the second log of a pair to trial-1.csv
#include "tests/doctor/trial.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define QUICK_SAMPLE 12
#define FIRST_HELD_OUT_SEED 1000000000
#define MISTAKES_SHOWN 4

static const family_list *const lists[] = {&healthy_families, &faulty_families, &held_out_families};

typedef struct score {
    long healthy, false_alarms, faulty, found;
} score;

static void print_mistake(long seed, unsigned faults) {
    printf(" %ld", seed);
    for (fault which = 0; which < FAULT_COUNT; which++)
        if (faults >> which & 1)
            printf("(%s)", fault_code(which));
}

// A fault counts as found only under its own code. Any finding in a healthy loop is a false alarm.
static void try_family(const family *kind, long first_seed, long count, score *total) {
    bool is_healthy = kind->fault == HEALTHY;
    unsigned wanted = is_healthy ? 0 : 1u << kind->fault, mistaken[MISTAKES_SHOWN];
    long wrong = 0, with_others = 0, seeds[MISTAKES_SHOWN];
    for (long seed = first_seed; seed < first_seed + count; seed++) {
        trial drawn = trial_draw(kind, (uint64_t)seed);
        unsigned faults = trial_examine(&drawn);
        trial_release(&drawn);
        if (is_healthy ? !faults : faults & wanted) {
            with_others += faults != wanted;
            continue;
        }
        if (wrong < MISTAKES_SHOWN) {
            seeds[wrong] = seed;
            mistaken[wrong] = faults;
        }
        wrong++;
    }
    printf("%-28s %-20s %5ld %6ld ", kind->name, is_healthy ? "healthy" : fault_code(kind->fault), wrong,
           with_others);
    for (long i = 0; i < wrong && i < MISTAKES_SHOWN; i++)
        print_mistake(seeds[i], mistaken[i]);
    putchar('\n');

    *(is_healthy ? &total->healthy : &total->faulty) += count;
    *(is_healthy ? &total->false_alarms : &total->found) += is_healthy ? wrong : count - wrong;
}

static void print_score(const char *title, score total) {
    printf("%s: found %ld of %ld faults (%.1f%%), false alarms in %ld of %ld healthy loops (%.2f%%)\n", title,
           total.found, total.faulty, 100.0 * total.found / total.faulty, total.false_alarms, total.healthy,
           100.0 * total.false_alarms / total.healthy);
    fflush(stdout);
}

static void try_list(const family_list *list, long first_seed, long count, score *total) {
    for (size_t i = 0; i < list->count; i++)
        try_family(&list->families[i], first_seed, count, total);
}

static void run_trials(bool is_held_out, long count) {
    long first_seed = is_held_out ? FIRST_HELD_OUT_SEED : 0;
    printf("%-28s %-20s %5s %6s  seeds of the first mistakes\n", "family", "label", "wrong", "+other");
    score total = {0};
    if (is_held_out) {
        try_list(&held_out_families, first_seed, count, &total);
        print_score("Held-out families alone", total);
    }
    try_list(&healthy_families, first_seed, count, &total);
    try_list(&faulty_families, first_seed, count, &total);
    print_score(is_held_out ? "Held-out part" : "Tuning part", total);
    EXPECT(total.found >= 0.95 * total.faulty);
    EXPECT(total.false_alarms < 0.02 * total.healthy);
}

static const family *family_named(const char *name) {
    for (size_t list = 0; list < KD_COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (strcmp(lists[list]->families[i].name, name) == 0)
                return &lists[list]->families[i];
    return NULL;
}

static void write_case(const char *name, long seed) {
    const family *kind = family_named(name);
    EXPECT_THAT(kind, "TRIALS names no part and no family: %s", name);
    trial drawn = trial_draw(kind, (uint64_t)seed);
    for (int run = 0; run < drawn.run_count; run++) {
        FILE *file = fopen(run ? "trial-1.csv" : "trial-0.csv", "w");
        EXPECT(file);
        trial_write_csv(&drawn, run, file);
        EXPECT(fclose(file) == 0);
    }
    trial_release(&drawn);
}

TEST(finds_faults_and_leaves_healthy_loops_alone) {
    char name[64] = "tuning";
    long number = QUICK_SAMPLE;
    const char *choice = getenv("TRIALS");
    EXPECT_THAT(!choice || sscanf(choice, "%63[^:]:%ld", name, &number) == 2, "TRIALS must be NAME:NUMBER");
    bool is_held_out = strcmp(name, "held-out") == 0;
    if (is_held_out || strcmp(name, "tuning") == 0)
        run_trials(is_held_out, number);
    else
        write_case(name, number);
}
