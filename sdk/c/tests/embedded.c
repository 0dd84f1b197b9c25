// Plays one duel on a service, on this thread and on a worker, and requires the same of each.
// Arguments: the service's address, and a folder for the recordings.
#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <unistd.h>

#include "support.h"

enum { BOT = 1, TARGET = 2, TICKS = 60 };

static int count_sockets(void) {
    int sockets = 0;
    DIR *descriptors = opendir("/proc/self/fd");
    for (struct dirent *entry; (entry = readdir(descriptors));) {
        char target[64] = {0};
        if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) > 0) {
            sockets += strncmp(target, "socket:", 7) == 0;
        }
    }
    closedir(descriptors);
    return sockets;
}

// Fills in the bot's yaw at each tick, and says how many sockets the match used.
static int play(const char *address, hb_level *level, hb_setup setup, float *yaws) {
    const int sockets_before = count_sockets();
    setup.settings = &(hb_match_settings){.lockstep = true, .seed = 7};
    setup.declarations = &(hb_declarations){.bots = &(hb_bot){.id = BOT}, .bots_count = 1};
    hb_match *game;
    REQUIRE(hb_match_open(address, level, &setup, &game) == HB_OK);
    hb_entity bodies[] = {{.id = BOT}, {.id = TARGET, .team = 1, .position = {3, 0, -9}}};
    hb_control control = {0};
    for (int number = 0; number < TICKS; number++) {
        const hb_tick tick = {
            .number = (uint64_t)number, .time_s = number * 0.05, .entities = bodies, .entities_count = 2};
        REQUIRE(hb_match_step(game, &tick, NULL) == HB_OK);
        REQUIRE(hb_match_take_control(game, BOT, 0, tick.time_s, &control) == HB_OK);
        yaws[number] = bodies[0].yaw = control.yaw;
        bodies[0].elevation = control.elevation;
    }
    REQUIRE(control.yaw < -0.2f);
    const int sockets = count_sockets() - sockets_before;
    hb_match_close(game);
    return sockets;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    hb_level *level = make_yard();
    const hb_setup setups[] = {
        {.embedded = true, .record_path = argv[2]},
        {.embedded = true, .record_path = argv[2], .on_worker = true},
        {.embedded = true, .record_path = argv[2], .in_background = true},
    };
    float embedded[3][TICKS], served[TICKS];
    for (int way = 0; way < 3; way++) {
        REQUIRE(play(NULL, level, setups[way], embedded[way]) == 0);
    }
    REQUIRE(play(argv[1], level, (hb_setup){0}, served) > 0);
    for (int way = 0; way < 3; way++) {
        REQUIRE(memcmp(embedded[way], served, sizeof served) == 0);
    }

    hb_match *game;
    REQUIRE(hb_match_open(argv[1], level, &setups[0], &game) == HB_ERROR_INVALID);
    REQUIRE(hb_match_open(argv[1], level, &(hb_setup){.record_path = "x"}, &game) == HB_ERROR_INVALID);
    hb_level_free(level);
    return EXIT_SUCCESS;
}
