// Plays in real time until it has come back from a given number of outages. It says when it is lost
// and when its bot is playing, and at the end how many seconds its slowest frame took.
#define _POSIX_C_SOURCE 199309L

#include <time.h>

#include "support.h"

enum { BOT = 1, BODIES = 500 };

static double clock_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    hb_level *level = make_yard();
    const hb_setup setup = {
        .declarations = &(hb_declarations){.bots = &(hb_bot){.id = BOT}, .bots_count = 1},
        .in_background = true,
    };
    // Enough to fill the connection while the service is frozen.
    static hb_entity bodies[BODIES];
    for (size_t i = 0; i < BODIES; i++) {
        bodies[i] = (hb_entity){.id = i, .position = {1, 0, 2}};
    }
    hb_tick tick = {.entities = bodies, .entities_count = BODIES};

    const double start_s = clock_s();
    hb_match *game;
    REQUIRE(hb_match_open(argv[1], level, &setup, &game) == HB_OK);
    double slowest_s = clock_s() - start_s;
    bool has_just_opened = false;
    for (int outages = atoi(argv[2]); outages >= 0; tick.number++) {
        tick.time_s = clock_s() - start_s;
        REQUIRE(tick.time_s < 60);
        REQUIRE(hb_match_send(game, &tick) == HB_OK);
        const hb_intents *intents;
        REQUIRE(hb_match_poll(game, &intents) >= 0);
        hb_event event;
        while (hb_match_take_event(game, &event) == HB_OK) {
            has_just_opened = event.kind != HB_EVENT_KIND_LOST;
            if (event.kind == HB_EVENT_KIND_LOST) {
                puts("lost");
            }
        }
        hb_control control;
        const bool is_driven = hb_match_take_control(game, BOT, 0, tick.time_s, &control) == HB_OK;
        if (has_just_opened && is_driven && intents) {
            has_just_opened = false;
            outages--;
            puts("playing");
        }
        const double frame_s = clock_s() - start_s - tick.time_s;
        slowest_s = frame_s > slowest_s ? frame_s : slowest_s;
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    hb_match_close(game);
    hb_level_free(level);
    printf("%f\n", slowest_s);
    return EXIT_SUCCESS;
}
