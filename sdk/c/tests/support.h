// What the test programs share.
#include <hindbrain.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)

static inline void require(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s; the last error was: %s\n", line, condition, hb_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline hb_level *make_yard(void) {
    const float vertices[] = {-12, 0, -12, 12, 0, -12, 12, 0, 12, -12, 0, 12};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const hb_mesh ground = {
        .vertices = vertices, .vertices_count = 12, .indices = indices, .indices_count = 6};
    const hb_level_chunk whole = {.meshes = &ground, .meshes_count = 1};
    hb_level *level;
    REQUIRE(hb_level_new(&whole, &level) == HB_OK);
    return level;
}
