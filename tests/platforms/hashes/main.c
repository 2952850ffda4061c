#include "hashes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USAGE "hashes [--simd none|128|best] [--threads N] [--save FILE | --resume FILE]"
#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

kd_host host;
static uint64_t hash = EMPTY_HASH;
static FILE *kept, *resumed;

void insist(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "hashes: expected %s\n", what);
    exit(EXIT_FAILURE);
}

void must(kd_status status, const char *what) {
    if (status)
        fprintf(stderr, "hashes: %s\n", kd_status_message(status));
    insist(!status, what);
}

void *allocate(size_t size) {
    void *memory = calloc(1, size);
    insist(memory, "enough memory");
    return memory;
}

float noise(int index, int stream) {
    uint32_t bits = (uint32_t)index * 0x9e3779b1u + (uint32_t)stream * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return (float)(bits >> 8) * 0x1p-23f - 1;
}

// FNV-1a.
void absorb(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
}

void absorb_number(double number) {
    ABSORB(number);
}

void report(const char *area, const char *name) {
    printf("%016" PRIx64 " %s/%s\n", hash, area, name);
    hash = EMPTY_HASH;
}

bool is_resuming(void) {
    return resumed;
}

void keep_snapshot(const void *bytes, size_t size) {
    uint64_t length = size;
    if (kept)
        insist(fwrite(&length, sizeof length, 1, kept) && fwrite(bytes, size, 1, kept), "room on the disk");
}

void *take_snapshot(size_t *size) {
    uint64_t length = 0;
    insist(fread(&length, sizeof length, 1, resumed), "another snapshot");
    *size = (size_t)length;
    void *bytes = allocate(*size);
    insist(fread(bytes, *size, 1, resumed), "a whole snapshot");
    return bytes;
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    insist(file, "a file of snapshots that opens");
    return file;
}

static kd_simd read_simd(const char *name) {
    if (!strcmp(name, "none"))
        return KD_SIMD_NONE;
    if (!strcmp(name, "128"))
        return KD_SIMD_128;
    insist(!strcmp(name, "best"), USAGE);
    return KD_SIMD_BEST;
}

static void read_flag(const char *flag, const char *value) {
    insist(value, USAGE);
    if (!strcmp(flag, "--simd"))
        host.simd = read_simd(value);
    else if (!strcmp(flag, "--threads"))
        host.threads = (int)strtol(value, NULL, 10);
    else if (!strcmp(flag, "--save"))
        kept = open_file(value, "wb");
    else if (!strcmp(flag, "--resume"))
        resumed = open_file(value, "rb");
    else
        insist(false, USAGE);
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i += 2)
        read_flag(arguments[i], arguments[i + 1]);
    fprintf(stderr, "%s\n", kd_simd_name(host.simd));
    hash_values();
    hash_emitters();
    hash_integrators();
    hash_gravity();
    hash_worlds();
    insist(!kept || !fclose(kept), "room on the disk");
    return EXIT_SUCCESS;
}
