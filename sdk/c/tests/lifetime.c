// Saves and loads a match, waits with a timeout, and requires that closing leaves no thread.
// Argument: the service's address.
#define _POSIX_C_SOURCE 200809L
#include <dirent.h>
#include <time.h>

#include "support.h"

enum { BOT = 1, TARGET = 2 };

static int count_threads(void) {
    int threads = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *entry; (entry = readdir(tasks));) {
        threads += entry->d_name[0] != '.';
    }
    closedir(tasks);
    return threads;
}

// Whom the bot is after, with the target ahead of it or behind it.
static uint64_t step(hb_match *game, int number, float z) {
    const hb_entity bodies[] = {{.id = BOT}, {.id = TARGET, .team = 1, .position = {0, 0, z}}};
    const hb_tick tick = {
        .number = (uint64_t)number, .time_s = number * 0.05, .entities = bodies, .entities_count = 2};
    const hb_intents *intents;
    REQUIRE(hb_match_send(game, &tick) == HB_OK);
    REQUIRE(hb_match_receive_within(game, 60, &intents) == HB_OK);
    return intents->intents[0].fire->target.value;
}

static void play(const char *address, hb_setup setup) {
    hb_level *level = make_yard();
    setup.settings = &(hb_match_settings){.lockstep = true};
    setup.declarations = &(hb_declarations){.bots = &(hb_bot){.id = BOT}, .bots_count = 1};
    hb_match *game, *loaded;
    REQUIRE(hb_match_open(address, level, &setup, &game) == HB_OK);
    REQUIRE(hb_match_baked(game) == 1);
    REQUIRE(hb_match_set_token(game, "another") == HB_OK);
    REQUIRE(hb_match_receive_within(game, 0.01, NULL) == HB_NOTHING);
    REQUIRE(hb_match_receive_within(game, -1, NULL) == HB_ERROR_INVALID);
    for (int number = 0; number < 20; number++) {
        step(game, number, -9);
    }
    const uint8_t *saved;
    size_t count;
    REQUIRE(hb_match_save(game, &saved, &count) == HB_OK);
    REQUIRE(hb_match_load(address, level, &setup, saved, count - 1, &loaded) == HB_ERROR_NOT_OPENED);
    REQUIRE(hb_match_load(address, level, &setup, saved, count, &loaded) == HB_OK);
    REQUIRE(step(loaded, 20, 9) == TARGET);
    hb_match_close(game);
    hb_match_close(loaded);
    hb_level_free(level);
    // The kernel lists a thread for a moment after it has been joined.
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    REQUIRE(count_threads() == 1);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    play(argv[1], (hb_setup){0});
    play(NULL, (hb_setup){.embedded = true});
    play(NULL, (hb_setup){.embedded = true, .on_worker = true});
    return EXIT_SUCCESS;
}
