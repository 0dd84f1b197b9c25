//! Recordings: no file is lost to one, and each shows what happened whatever this build would do.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
};

use hindbrain_host::{Controls, CustomMind, Host, Senses};
use hindbrain_proto::recording::v1::record::Event;
use hindbrain_recorder::{FileRecorder, Record, Recorder};
use hindbrain_recording::{Playback, Reader, ReplayOptions, frame::Frame};
use hindbrain_sdk::{Match, pb};
use prost::Message;
use tempfile::TempDir;
use tokio::sync::mpsc::Receiver;

use crate::support::{
    LOCAL, bot, deathmatch, eventually, face_off, hindbrain, json, smallest_game,
};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0/match.hbrec");

/// `serve --record`, killed when dropped.
struct Service {
    child: Child,
    address: String,
}

impl Service {
    fn start(path: &Path, flags: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_hindbrain"))
            .args(["serve", "--no-cache", "--listen", "127.0.0.1:0", "--record"])
            .arg(path)
            .args(flags)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().take(2);
        let lines: Vec<_> = lines.map(Result::unwrap).collect();
        Self { child, address: lines[0].rsplit(' ').next().unwrap().to_owned() }
    }

    fn play(&self, ticks: u64) -> Match {
        let mut game = Match::open_blocking(&self.address, smallest_game()).unwrap();
        (1..=ticks).for_each(|number| drop(game.step_blocking(face_off(number)).unwrap()));
        game
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn ticks_in(path: &Path) -> usize {
    let records = Reader::open(path).into_iter().flatten();
    records
        .filter(|record| matches!(record.as_ref().unwrap().event, Some(Event::Answered(_))))
        .count()
}

fn files_in(folder: &TempDir) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

fn said(arguments: &[&str]) -> String {
    let output = hindbrain(arguments);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_restarted_service_keeps_the_recording_of_the_crash() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    for ticks in [5, 6, 7] {
        let service = Service::start(&path, &[]);
        let _game = service.play(ticks);
        eventually("the ticks were written", || ticks_in(&path) == ticks as usize);
    }
    let kept = ["match-old.hbrec", "match-old-2.hbrec", "match.hbrec"];
    assert_eq!(kept.map(|name| ticks_in(&folder.path().join(name))), [5, 6, 7]);
}

#[test]
fn a_service_that_has_no_match_or_cannot_bind_touches_no_file() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    fs::write(&path, "precious").unwrap();
    let idle = Service::start(&path, &[]);
    let second =
        hindbrain(&["serve", "--listen", &idle.address, "--record", path.to_str().unwrap()]);
    assert_eq!(second.status.code(), Some(2));
    drop(idle);
    assert_eq!((fs::read(&path).unwrap(), files_in(&folder)), (b"precious".to_vec(), vec![path]));
}

#[test]
fn two_processes_with_one_path_both_leave_whole_files() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    let services = [(); 2].map(|()| Service::start(&path, &[]));
    let mut games = services.each_ref().map(|service| service.play(1));
    for number in 2..=20 {
        games.iter_mut().for_each(|game| drop(game.step_blocking(face_off(number)).unwrap()));
    }
    drop(games);
    eventually("both were whole", || {
        let is_whole = |path: &PathBuf| {
            Reader::open(path)
                .is_ok_and(|mut reader| reader.by_ref().count() > 20 && !reader.is_cut_short())
        };
        files_in(&folder).iter().filter(|path| is_whole(path)).count() == 2
    });
}

#[test]
fn the_budget_counts_the_recordings_that_are_there_already() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    fs::write(folder.path().join("match-7.hbrec"), vec![0; 800_000]).unwrap();
    fs::write(folder.path().join("another.hbrec"), vec![0; 5_000_000]).unwrap();
    let demo = ["demo", "--record", path.to_str().unwrap(), "--record-budget-mb", "1"];
    json(&demo);
    let first = fs::read(&path).unwrap();
    assert!((190_000..=200_000).contains(&first.len()), "{}", first.len());

    let refused = hindbrain(&demo);
    assert!(String::from_utf8_lossy(&refused.stderr).contains("already fill the budget of 1 MB"));
    assert_eq!((refused.status.code(), fs::read(&path).unwrap()), (Some(2), first));
}

#[cfg(unix)]
#[test]
fn only_its_owner_may_read_a_recording_and_a_link_to_one_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = TempDir::new().unwrap();
    let [link, file] = ["newest", "match.hbrec"].map(|name| folder.path().join(name));
    fs::write(&file, "older").unwrap();
    symlink(&file, &link).unwrap();
    json(&["demo", "--seconds", "1", "--record", link.to_str().unwrap()]);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(link.is_symlink() && ticks_in(&link) == 20);
    assert_eq!(fs::read(folder.path().join("match-old.hbrec")).unwrap(), b"older");
}

#[test]
fn percepts_and_all_take_fewer_bytes_than_format_1_did_without_them() {
    for (mode, bots) in
        [("deathmatch", "2"), ("deathmatch", "16"), ("deathmatch", "128"), ("horde", "64")]
    {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("match.hbrec");
        json(&[
            "demo",
            "--mode",
            mode,
            "--bots",
            bots,
            "--seconds",
            "20",
            "--record",
            path.to_str().unwrap(),
        ]);
        let (mut format_1, mut bot_ticks) = (0, 0);
        for mut record in Reader::open(&path).unwrap().map(Result::unwrap) {
            if let Some(Event::Answered(answered)) = &mut record.event {
                bot_ticks += std::mem::take(&mut answered.minds).len();
            }
            format_1 += 12 + record.encoded_len();
        }
        let format_2 = fs::metadata(&path).unwrap().len() as usize;
        println!(
            "{bots} in {mode}: {} bytes a bot-tick, against {}",
            format_2 / bot_ticks,
            format_1 / bot_ticks
        );
        assert!(format_2 < format_1);
    }
}

/// Keeps a match's records as the service made them.
#[derive(Default)]
struct Tap(Mutex<Option<Receiver<Arc<Record>>>>);

impl Recorder for Tap {
    fn record(&self, records: Receiver<Arc<Record>>) {
        *self.0.lock().unwrap() = Some(records);
    }
}

#[test]
fn a_file_gives_back_exactly_the_records_that_were_made() {
    let folder = TempDir::new().unwrap();
    let (path, tap) = (folder.path().join("match.hbrec"), Arc::new(Tap::default()));
    let host = Host::default().with_recording(path.clone()).with_recorder(tap.clone());
    let server = host.serve(LOCAL).unwrap();
    deathmatch(&server.address().to_string(), drop);
    drop(server);
    let mut made = tap.0.lock().unwrap().take().unwrap();
    for (index, record) in Reader::open(&path).unwrap().enumerate() {
        assert!(record.unwrap() == *made.try_recv().unwrap(), "record {index}");
    }
    assert!(made.is_empty() && ticks_in(&path) == 400);
}

#[cfg(unix)]
#[test]
fn a_path_that_ends_in_a_separator_is_made_as_a_private_folder() {
    use std::os::unix::fs::PermissionsExt;
    for flags in [&[][..], &["--embedded"], &["--split"]] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("new/");
        json(&[&["demo", "--seconds", "1", "--record", path.to_str().unwrap()], flags].concat());
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o700);
        assert_eq!(ticks_in(&path.join("match.hbrec")), 20);
    }
}

#[test]
fn a_command_whose_recording_was_never_made_fails() {
    let folder = TempDir::new().unwrap();
    // No file system takes such a name, though the folder can be written to.
    let path = folder.path().join("x".repeat(300));
    let scenario = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0/scenario.toml");
    for command in [
        &["demo", "--seconds=1"][..],
        &["demo", "--seconds=1", "--embedded"],
        &["demo", "--seconds=1", "--split"],
        &["scenario", scenario],
    ] {
        let output = hindbrain(&[command, &["--record", path.to_str().unwrap()]].concat());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains("could not be recorded"),
            "{said}"
        );
    }
}

/// Jumps on the spot.
struct Jumper;

impl CustomMind for Jumper {
    fn think(&mut self, _: &Senses, controls: &mut Controls) {
        controls.jump();
    }
}

#[test]
fn a_custom_mind_is_explained_by_a_build_that_does_not_have_it() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    let recorder = Arc::new(FileRecorder::start(&path, u64::MAX).unwrap());
    let server = Host::default()
        .with_mind("jumper", || Jumper)
        .with_recorder(recorder)
        .serve(LOCAL)
        .unwrap();
    let mut setup = smallest_game();
    setup.declarations.bots = vec![pb::Bot { mind: "jumper".into(), ..bot(1) }];
    let mut game = Match::open_blocking(&server.address().to_string(), setup).unwrap();
    game.step_blocking(face_off(1)).unwrap();
    eventually("the tick was written", || ticks_in(&path) == 1);

    let words = said(&["explain", path.to_str().unwrap(), "--bot", "1", "--at", "0.05"]);
    assert!(words.contains("(enemy), 10 m away, straight ahead, in full view"), "{words}");
    assert!(words.contains(": custom.") && !words.contains("reconstructed"), "{words}");
}

/// What a build shows whose bots decide quite otherwise, and see only `sight_m`.
fn frames_with_another_mind(path: &Path, sight_m: f32) -> Vec<Frame> {
    let settings = pb::Profile {
        name: "other".into(),
        base: "novice".into(),
        sight_range_m: Some(sight_m),
        investigates: Some(false),
        ..Default::default()
    };
    let profile = Some((settings.name.clone(), Some(settings)));
    let mut playback = Playback::new(ReplayOptions { profile, ..ReplayOptions::default() });
    Reader::open(path)
        .unwrap()
        .filter_map(|record| playback.feed(&record.unwrap()).unwrap())
        .collect()
}

#[test]
fn a_recording_shows_the_same_whatever_this_build_would_perceive_or_decide() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    json(&["demo", "--seconds", "10", "--record", path.to_str().unwrap()]);
    let [blind, keen] = [0.0, 500.0].map(|sight_m| frames_with_another_mind(&path, sight_m));
    assert_eq!(serde_json::to_value(&blind).unwrap(), serde_json::to_value(keen).unwrap());
    let bots = || blind.iter().flat_map(|frame| &frame.bots);
    assert!(bots().any(|bot| bot.contacts.iter().any(|contact| contact.sense == "sight")));
    assert!(bots().any(|bot| !bot.route.is_empty()) && !blind[0].reconstructed);
}

#[test]
fn format_1_shows_the_states_and_reasons_that_the_release_did_whatever_the_mind() {
    let frames = frames_with_another_mind(STORED.as_ref(), 0.0);
    assert!(frames.iter().all(|frame| frame.reconstructed));
    let bots = |name| frames.iter().map(move |frame| (frame, frame.bot(name).unwrap()));
    let story = |name| {
        let mut story: Vec<_> = bots(name)
            .map(|(frame, bot)| format!("{:.2} {}", bot.since, frame.decision(bot)))
            .collect();
        story.dedup();
        story
    };
    // As the release's `explain` tells them.
    assert_eq!(story("guard"), ["0.00 engage (player). It saw an enemy."]);
    assert_eq!(
        story("medic"),
        ["0.00 interact. It has just come to life.", "1.30 idle. It has just come to life."]
    );
    let resting =
        bots("guard").filter(|(_, bot)| bot.withheld.as_deref() == Some("between_bursts"));
    assert_eq!(resting.count(), 30);

    for at in [&["--at", "1"][..], &[]] {
        let words = said(&[&["explain", STORED, "--bot", "guard"], at].concat());
        assert!(words.contains("What it saw and heard is reconstructed"), "{words}");
    }
}
