// A bot walks up to a target and shoots it, in real time. With no address, Hindbrain runs in this
// process.
#define _POSIX_C_SOURCE 199309L

#include <hindbrain.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

enum { BOT = 1, TARGET = 2, RIFLE = 1, FRAME_MS = 50 };
static const float FRAME_S = FRAME_MS / 1000.0f;

static void wait_for_next_frame(void) {
#ifdef _WIN32
    Sleep(FRAME_MS);
#else
    nanosleep(&(struct timespec){.tv_nsec = FRAME_MS * 1000000L}, NULL);
#endif
}

// Whether the call gave something. A real game would log HB_ERROR_REFUSED and play on.
static bool check(hb_result_code result) {
    if (result < 0) {
        fprintf(stderr, "%s\n", hb_last_error());
        exit(EXIT_FAILURE);
    }
    return result == HB_OK;
}

static hb_match *open_match(const char *address) {
    const float vertices[] = {-20, 0, -20, 20, 0, -20, 20, 0, 20, -20, 0, 20};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const hb_mesh ground = {
        .vertices = vertices, .vertices_count = 12, .indices = indices, .indices_count = 6};
    hb_level *level;
    check(hb_level_new(&(hb_level_chunk){.meshes = &ground, .meshes_count = 1}, &level));

    const hb_declarations declarations = {
        .weapons = &(hb_weapon){.id = RIFLE, .range = HB_SOME(10)},
        .weapons_count = 1,
        .bots = &(hb_bot){.id = BOT, .profile = "veteran"},
        .bots_count = 1,
    };
    const hb_setup setup = {
        .declarations = &declarations, .in_background = true, .embedded = address == NULL};
    hb_match *game;
    check(hb_match_open(address, level, &setup, &game));
    hb_level_free(level);
    return game;
}

static bool play_until_it_fires(hb_match *game) {
    const hb_own_state own = {.weapons = &(hb_carried_weapon){.weapon = RIFLE}, .weapons_count = 1};
    hb_entity entities[] = {
        {.id = BOT, .team = 1, .own = &own},
        {.id = TARGET, .team = 2, .position = {2, 0, -13}},
    };
    hb_entity *bot = &entities[0];
    hb_tick tick = {.delay_s = FRAME_S, .entities = entities, .entities_count = 2};

    for (; tick.time_s < 30; tick.number++, tick.time_s += FRAME_S) {
        check(hb_match_send(game, &tick));
        check(hb_match_poll(game, NULL));

        hb_event event;
        while (check(hb_match_take_event(game, &event))) {
            printf("%s %s\n", event.kind == HB_EVENT_KIND_LOST ? "lost:" : "open", event.cause);
        }
        hb_control control;
        if (check(hb_match_take_control(game, BOT, bot->life, tick.time_s, &control))) {
            bot->position.x += control.velocity.x * FRAME_S;
            bot->position.z += control.velocity.z * FRAME_S;
            bot->yaw = control.yaw;
            bot->elevation = control.elevation;
        }
        const hb_intent *intent;
        if (control.trigger && check(hb_match_intent(game, BOT, &intent))) {
            printf("the bot fires from z = %.1f: %s\n", bot->position.z,
                   hb_state_name(intent->status->state));
            return true;
        }
        wait_for_next_frame();
    }
    return false;
}

int main(int argc, char **argv) {
    hb_match *game = open_match(argc > 1 ? argv[1] : NULL);
    const bool has_fired = play_until_it_fires(game);
    hb_match_close(game);
    return has_fired ? EXIT_SUCCESS : EXIT_FAILURE;
}
