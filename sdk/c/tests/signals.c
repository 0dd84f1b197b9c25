// A write to a dead peer raises SIGPIPE on one of the library's threads. The game must outlive it.
#define _GNU_SOURCE

#include <dirent.h>
#include <signal.h>
#include <unistd.h>

#include "support.h"

int main(void) {
    REQUIRE(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    hb_host *host;
    hb_match *game;
    REQUIRE(hb_host_start(NULL, &host) == HB_OK);
    REQUIRE(hb_match_open(hb_host_address(host), make_yard(), NULL, &game) == HB_OK);

    int signalled = 0;
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; (entry = readdir(threads));) {
        const pid_t thread = atoi(entry->d_name);
        signalled += thread && thread != gettid() && tgkill(getpid(), thread, SIGPIPE) == 0;
    }
    REQUIRE(signalled >= 2);
    REQUIRE(hb_match_step(game, &(hb_tick){0}, NULL) == HB_OK);

    // The game's own thread is as it was.
    sigset_t blocked;
    REQUIRE(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGPIPE));
    hb_match_close(game);
    hb_host_stop(host);
    return EXIT_SUCCESS;
}
