// Plays the conformance script with the C library. ../README.md gives the steps and the output.
#define _POSIX_C_SOURCE 199309L

#include <hindbrain.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static char **arguments;
static hb_match *game;

// These are in script.h.
static void print_Opened(const char *name, hb_opened opened);
static void print_Intents(const char *name, hb_intents intents);

#define print_bool(name, value) printf("%s: %d ", name, value)
#define print_enum(name, value) printf("%s: %" PRId32 " ", name, value)
#define print_uint32(name, value) printf("%s: %" PRIu32 " ", name, value)
#define print_uint64(name, value) printf("%s: %" PRIu64 " ", name, value)
#define print_float(name, value) printf("%s: %.17g ", name, value)
#define print_double print_float

static void print_string(const char *name, const char *text) {
    printf("%s: \"", name);
    for (; *text; text++) {
        printf("\\%03o", (unsigned char)*text);
    }
    printf("\" ");
}

static bool check(hb_result_code result) {
    if (result < 0) {
        fprintf(stderr, "%s\n", hb_last_error());
        exit(EXIT_FAILURE);
    }
    return result == HB_OK;
}

static void show_answer(hb_result_code result, const hb_intents *const *intents) {
    if (result == HB_ERROR_REFUSED) {
        printf("refused %s", hb_last_error());
    } else if (check(result)) {
        print_Intents("intents", **intents);
    }
    puts("");
}

static void do_open(const hb_level_chunk *whole, const hb_match_settings *settings,
                    const hb_declarations *declarations) {
    const hb_setup setup = {
        .settings = settings,
        .declarations = declarations,
        .token = arguments[2],
        .ca_pem = arguments[3],
        .certificate_pem = arguments[4],
        .key_pem = arguments[5],
        .server_name = arguments[6],
    };
    hb_level *level;
    const hb_opened *opened;
    check(hb_level_new(whole, &level));
    check(hb_match_open(arguments[1], level, &setup, &game));
    hb_level_free(level);
    check(hb_match_service(game, &opened));
    print_Opened("opened", *opened);
    puts("");
}

static void do_declare(const hb_declarations *declarations) {
    check(hb_match_declare(game, declarations));
}

static void do_step(const hb_tick *tick) {
    const hb_intents *intents;
    show_answer(hb_match_step(game, tick, &intents), &intents);
}

static void do_send(const hb_tick *tick) {
    check(hb_match_send(game, tick));
}

static void do_poll(void) {
    const hb_intents *intents;
    hb_result_code result;
    while ((result = hb_match_poll(game, &intents)) == HB_NOTHING) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    show_answer(result, &intents);
}

static void do_receive(void) {
    const hb_intents *intents;
    show_answer(hb_match_receive(game, &intents), &intents);
}

static void do_control(uint64_t bot, uint32_t life, double now_s) {
    const hb_intent *intent;
    hb_control c;
    const uint64_t owner = check(hb_match_intent(game, bot, &intent)) ? intent->bot : 0;
    printf("control %" PRIu64 " %d", owner, hb_match_is_dormant(game, bot));
    if (check(hb_match_take_control(game, bot, life, now_s, &c))) {
        printf(" %.9g %.9g %.9g", c.velocity.x, c.velocity.y, c.velocity.z);
        printf(" %.9g %.9g %" PRId32, c.yaw, c.elevation, c.stance);
        printf(" %d %d %d", c.trigger, c.sights, c.is_using);
        printf(" %d %d %d %d", c.press, c.jump, c.reload, c.use_press);
#define PRINT_ID(id) printf(" %" PRId64, (id).is_set ? (int64_t)(id).value : -1)
        PRINT_ID(c.weapon);
        PRINT_ID(c.game_action);
        PRINT_ID(c.game_action_target);
    }
    puts("");
}

static void do_release(uint64_t bot, uint64_t from_tick) {
    check(hb_match_release(game, bot, from_tick));
}

static void do_events(void) {
    hb_event event;
    while (check(hb_match_take_event(game, &event))) {
        const bool is_lost = event.kind == HB_EVENT_KIND_LOST && *event.cause;
        printf("event %s\n", is_lost ? "lost" : event.kind == HB_EVENT_KIND_BACK ? "back" : "other");
    }
    printf("connected %d\n", hb_match_is_connected(game));
}

static void do_restart(void) {
    puts("restart");
    fflush(stdout);
    getchar();
}

#include "script.h"

int main(int argc, char **argv) {
    if (argc != 7) {
        fputs("usage: driver ADDRESS TOKEN CA CERTIFICATE KEY NAME\n", stderr);
        return EXIT_FAILURE;
    }
    arguments = argv;
    play();
    hb_match_close(game);
    return EXIT_SUCCESS;
}
