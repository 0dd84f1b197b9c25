//! Standard error that nobody reads.

use std::{
    env,
    io::{BufRead, BufReader, Read},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use hindbrain_host::Host;
use hindbrain_ops::{Telemetry, metrics::METRICS};
use hindbrain_sdk::Match;

use crate::{
    observability::Service,
    support::{LOCAL, eventually, face_off, smallest_game},
};

fn dropped_lines(service: &Service) -> u64 {
    let metrics = service.request("GET /metrics");
    let count =
        metrics.lines().find_map(|line| line.strip_prefix("hindbrain_dropped_log_lines_total "));
    count.unwrap().parse().unwrap()
}

/// A service that has played matches until its pipe and its queue are full, and then one more.
fn with_a_full_log() -> Service {
    let mut command = Service::command(&[]);
    let service = Service::spawn(command.env("RUST_LOG", "info").stderr(Stdio::piped()));
    let play = || {
        let mut setup = smallest_game();
        setup.settings.name = "long".repeat(16);
        Match::open_blocking(&service.address, setup).unwrap().step_blocking(face_off(1)).unwrap();
    };
    assert!((0..200).any(|_| {
        (0..50).for_each(|_| play());
        dropped_lines(&service) > 0
    }));
    play();
    service
}

fn exits_well(child: &mut Child) -> bool {
    eventually("the process exited", || child.try_wait().unwrap().is_some());
    child.wait().unwrap().success()
}

#[cfg(unix)]
fn terminate(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process};
    kill_process(Pid::from_child(child), Signal::TERM).unwrap();
}

#[test]
#[cfg(unix)]
fn a_log_that_nobody_reads_stalls_neither_matches_nor_the_exit() {
    let mut service = with_a_full_log();
    terminate(&service.child);
    assert!(exits_well(&mut service.child));
}

#[test]
fn a_log_that_is_read_again_says_how_many_lines_it_lost() {
    let mut service = with_a_full_log();
    let (log, (sender, found)) = (service.child.stderr.take().unwrap(), mpsc::channel());
    thread::spawn(move || {
        for line in BufReader::new(log).lines().map_while(Result::ok) {
            if let Some((_, count)) = line.split_once("was not read lines=") {
                sender.send(count.parse::<u64>().unwrap()).unwrap();
            }
        }
    });
    assert_eq!(found.recv_timeout(Duration::from_secs(60)), Ok(dropped_lines(&service)));
}

#[test]
#[cfg(unix)]
fn the_last_lines_are_written_before_the_exit() {
    let mut command = Service::command(&[]);
    let mut service = Service::spawn(command.env("RUST_LOG", "info").stderr(Stdio::piped()));
    terminate(&service.child);
    let mut log = String::new();
    service.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert!(log.contains("draining"), "{log}");
}

/// It runs itself again, since the log and the panic hook belong to a whole process.
#[test]
fn a_panic_does_not_wait_for_the_log() {
    const IS_CHILD: &str = "PANICS_INTO_A_FULL_PIPE";
    if env::var_os(IS_CHILD).is_some() {
        let _telemetry = Telemetry::start("test", "info", false).unwrap();
        let server = Host::default().serve(LOCAL).unwrap();
        for _ in 0..1000 {
            std::panic::catch_unwind(|| panic!("{}", "oh no ".repeat(500))).unwrap_err();
        }
        assert!(METRICS.dropped_log_lines.get() > 0);
        Match::open_blocking(&server.address().to_string(), smallest_game()).unwrap();
        return;
    }
    let mut child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "logging::a_panic_does_not_wait_for_the_log", "--nocapture"])
        .envs([(IS_CHILD, "1"), ("RUST_BACKTRACE", "0")])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert!(exits_well(&mut child));
    let mut log = String::new();
    child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert!(log.contains("panicked at") && log.contains("oh no"), "{log}");
}
