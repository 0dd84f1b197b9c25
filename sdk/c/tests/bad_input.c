// Every mistake is refused with its cause, and the match goes on.
#include "support.h"

#define INVALID(call, cause) REQUIRE((call) == HB_ERROR_INVALID && strstr(hb_last_error(), cause))

static void try_nulls(hb_match *game, hb_level *level) {
    const hb_tick tick = {0};
    const hb_intents *intents = &(hb_intents){0};
    const hb_intent *intent;
    const hb_opened *service;
    hb_control control;
    hb_event event;
    hb_match *other = game;
    hb_level *unmade;
    size_t count = 1;

    INVALID(hb_level_new(NULL, &unmade), "whole is null");
    INVALID(hb_level_new(&(hb_level_chunk){0}, NULL), "level is null");
    INVALID(hb_level_named(NULL, 2, &unmade), "hashes is null, but its count is 2");
    INVALID(hb_host_start(NULL, NULL), "host is null");
    INVALID(hb_match_open(NULL, level, NULL, &other), "address is null");
    INVALID(hb_match_open("127.0.0.1", NULL, NULL, &other), "level is null");
    INVALID(hb_match_open_with_layout(NULL, "127.0.0.1", level, NULL, &other), "layout is null");
    INVALID(hb_match_send(NULL, &tick), "game is null");
    INVALID(hb_match_send(game, NULL), "tick is null");
    INVALID(hb_match_step(game, NULL, NULL), "tick is null");
    INVALID(hb_match_declare(game, NULL), "declarations is null");
    INVALID(hb_match_poll(NULL, &intents), "game is null");
    INVALID(hb_match_receive(NULL, NULL), "game is null");
    INVALID(hb_match_service(NULL, &service), "game is null");
    INVALID(hb_match_service(game, NULL), "service is null");
    INVALID(hb_match_take_event(NULL, &event), "game is null");
    INVALID(hb_match_take_event(game, NULL), "event is null");
    INVALID(hb_match_take_control(NULL, 1, 0, 0, &control), "game is null");
    INVALID(hb_match_take_control(game, 1, 0, 0, NULL), "control is null");
    INVALID(hb_match_intent(NULL, 1, &intent), "game is null");
    INVALID(hb_match_intent(game, 1, NULL), "intent is null");
    INVALID(hb_match_release(NULL, 1, 1), "game is null");
    REQUIRE(!other && !intents && !unmade);
    REQUIRE(!hb_match_is_connected(NULL) && !hb_match_is_dormant(NULL, 1));
    REQUIRE(!hb_host_address(NULL) && !hb_level_hashes(level, NULL));
    REQUIRE(!hb_level_hashes(NULL, &count) && count == 0);
    hb_match_close(NULL);
    hb_level_free(NULL);
    hb_host_stop(NULL);
}

static void try_messages(hb_match *game) {
    hb_own_state own = {.weapons_count = 3};
    hb_entity entities[2] = {{.id = 1}, {.id = 2, .own = &own}};
    hb_tick tick = {.entities = entities, .entities_count = 2};
    INVALID(hb_match_send(game, &tick), "tick.entities[1].own.weapons is null, but its count is 3");
    entities[0].radius.value = 0.5f;
    INVALID(hb_match_send(game, &tick), "tick.entities[0].radius has a value, but is_set is false");
    tick.entities_count = (size_t)-1;
    INVALID(hb_match_send(game, &tick), "tick.entities has a count of");
    INVALID(hb_match_send(game, &(hb_tick){.traceparent = "\xff"}), "traceparent is not UTF-8");

    hb_order order = {.idle = &(hb_idle){0}, .roam = &(hb_roam){0}};
    const hb_declarations declarations = {.orders = &order, .orders_count = 1};
    INVALID(hb_match_declare(game, &declarations), "orders[0] has more than one task");
    order = (hb_order){.engagement = 77};
    INVALID(hb_match_declare(game, &declarations), "orders[0].engagement is 77");
}

static void try_opening(const char *address, hb_level *level) {
    hb_match *game;
    hb_host *host;
    hb_setup setup = {.give_up_after_s = HB_SOME(-1)};
    INVALID(hb_match_open(address, level, &setup, &game), "setup.give_up_after_s is negative");
    INVALID(hb_match_open(address, level, &(hb_setup){.key_pem = "key"}, &game), "needs both");
    REQUIRE(hb_match_open("127.0.0.1", level, NULL, &game) == HB_ERROR_UNREACHABLE);
    setup = (hb_setup){.settings = &(hb_match_settings){.tick_hz = HB_SOME(0)}};
    REQUIRE(hb_match_open(address, level, &setup, &game) == HB_ERROR_NOT_OPENED);

    INVALID(hb_host_start(&(hb_host_options){.port = 70000}, &host), "options.port is over");
    INVALID(hb_host_start(&(hb_host_options){.threads = 999}, &host), "options.threads is over");
    const hb_host_options taken = {.port = (uint32_t)atoi(strchr(address, ':') + 1)};
    REQUIRE(hb_host_start(&taken, &host) == HB_ERROR_SYSTEM);
}

int main(void) {
    hb_host *host;
    hb_match *game;
    hb_level *level = make_yard();
    const hb_setup setup = {
        .settings = &(hb_match_settings){.lockstep = true},
        .give_up_after_s = HB_SOME(0.1),
    };
    REQUIRE(hb_host_start(NULL, &host) == HB_OK);
    REQUIRE(hb_match_open(hb_host_address(host), level, &setup, &game) == HB_OK);

    // C may evaluate hb_last_error() before a failing call that is another argument beside it.
    const char *early = hb_last_error();
    REQUIRE(hb_match_send(game, NULL) < 0 && strcmp(early, "tick is null") == 0);

    try_nulls(game, level);
    try_messages(game);
    try_opening(hb_host_address(host), level);
    REQUIRE(strcmp(hb_notice_kind_name(HB_NOTICE_KIND_OFF_MESH), "NOTICE_KIND_OFF_MESH") == 0);
    REQUIRE(strcmp(hb_reason_name(-5), "REASON_UNSPECIFIED") == 0);
    REQUIRE(strcmp(hb_reason_name(HB_REASON_AIMING), "REASON_AIMING") == 0);

    const hb_intents *intents;
    REQUIRE(hb_match_step(game, &(hb_tick){.number = 9}, &intents) == HB_OK && intents->tick == 9);
    hb_host_stop(host);
    REQUIRE(hb_match_step(game, &(hb_tick){.number = 10}, NULL) == HB_ERROR_CLOSED);
    hb_match_close(game);
    hb_level_free(level);
    return EXIT_SUCCESS;
}
