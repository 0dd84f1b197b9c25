// Plays a match with only the members that the oldest header has, and prints what comes back.
// Everything is on the heap at its exact size, so that a sanitiser sees any access beyond it.
#include "support.h"

enum { BOTS = 3 };

// Zeroed structs, with rubbish in the padding after the last member.
static void *make(const char *name, size_t count) {
    const hb_extent *extent = hb_header_layout()->structs;
    while (strcmp(extent->name, name) != 0) {
        extent++;
    }
    unsigned char *first = malloc(count * extent->size);
    memset(first, 0xff, count * extent->size);
    for (size_t i = 0; i < count; i++) {
        memset(first + i * extent->size, 0, extent->used);
    }
    return first;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    hb_bot *bots = make("hb_bot", BOTS);
    hb_entity *entities = make("hb_entity", BOTS);
    hb_own_state *own = make("hb_own_state", 1);
    for (uint32_t i = 0; i < BOTS; i++) {
        bots[i].id = entities[i].id = 10 + i;
        entities[i].team = i;
        entities[i].position = (hb_vec3){(float)i, 0, -4.0f * (float)i};
        entities[i].own = own;
    }
    const hb_setup setup = {
        .settings = &(hb_match_settings){.lockstep = true},
        .declarations = &(hb_declarations){.bots = bots, .bots_count = BOTS},
    };
    hb_match *game;
    REQUIRE(hb_match_open(argv[1], make_yard(), &setup, &game) == HB_OK);

    hb_tick *tick = make("hb_tick", 1);
    hb_control *control = make("hb_control", 1);
    tick->entities = entities;
    tick->entities_count = BOTS;
    for (; tick->number < 40; tick->number++, tick->time_s += 0.05) {
        const hb_intents *intents;
        REQUIRE(hb_match_step(game, tick, &intents) == HB_OK && intents->intents_count == BOTS);
        for (size_t i = 0; i < BOTS; i++) {
            const hb_intent *intent;
            REQUIRE(hb_match_intent(game, bots[i].id, &intent) == HB_OK);
            REQUIRE(intent == &intents->intents[i] && intent->bot == bots[i].id);
            REQUIRE(hb_match_take_control(game, intent->bot, 0, tick->time_s, control) == HB_OK);
            entities[i].yaw = control->yaw;
            entities[i].elevation = control->elevation;
            printf("%s %.9g %.9g %s\n", hb_state_name(intent->status->state), intent->move->speed,
                   control->yaw, control->trigger ? "fires" : "waits");
        }
    }
    hb_match_close(game);
    return EXIT_SUCCESS;
}
