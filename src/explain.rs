//! `hindbrain explain`.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use hindbrain_recording::{
    Explanation, Playback, RECONSTRUCTED, ReplayOptions, code_of,
    frame::{Absence, Firing, Frame},
    meaning_of,
};

use crate::{
    arguments::CacheFlags,
    output::say,
    replay::{name_of, read_records},
};

/// A shot that is withheld for less than this is left out of the story.
const NOTABLE_S: f64 = 0.3;

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain explain match.hbrec --bot red-1
  hindbrain explain match.hbrec --bot red-1 --at 5")]
pub struct Options {
    /// A recording
    file: PathBuf,
    /// The bot's name or id
    #[arg(long, value_name = "NAME")]
    bot: String,
    /// Explain this moment of game time in full [default: tell the whole match in brief]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    at: Option<f64>,
    #[command(flatten)]
    cache: CacheFlags,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(options.at.is_none_or(f64::is_finite), "--at must be a finite number of seconds");
    let (mut names, mut story) = (BTreeSet::new(), Story::default());
    let (mut moment, mut span) = (None, None);
    let mut playback =
        Playback::new(ReplayOptions { cache: options.cache.cache(), ..ReplayOptions::default() });
    let name = || name_of(&options.file);
    let is_cut_short = read_records(&options.file, |record| {
        let Some(frame) = playback.feed(record).with_context(name)? else {
            return Ok(ControlFlow::Continue(()));
        };
        names.extend(frame.bots.iter().flat_map(|bot| [&frame.entities[bot.entity].name]).cloned());
        names.extend(frame.absent.iter().map(|absentee| absentee.name.clone()));
        span = Some((span.map_or(frame.t, |(first, _)| first), frame.t));
        if (frame.bot(&options.bot).is_some() || frame.absentee(&options.bot).is_some())
            && !std::mem::replace(&mut story.is_known, true)
            && frame.reconstructed
            && options.at.is_none()
        {
            say!("{RECONSTRUCTED}\n");
        }
        match options.at {
            None => story.tell(&frame, &options.bot)?,
            Some(at) if frame.t <= at + 1e-6 => moment = Some(frame),
            Some(_) if story.is_known => return Ok(ControlFlow::Break(())),
            Some(_) => {}
        }
        Ok(ControlFlow::Continue(()))
    })?;
    playback.opened().with_context(name)?;
    if is_cut_short {
        eprintln!("note: the recording was cut short before the match ended");
    }
    if !story.is_known {
        bail!(
            "no bot in the recording is called {:?}; its bots are {:?}",
            options.bot,
            names.iter().take(64).collect::<Vec<_>>()
        );
    }
    let Some((at, (first, last))) = options.at.zip(span) else { return story.sum_up() };
    match moment.filter(|_| at <= last + 1.0) {
        Some(frame) => tell_moment(&frame, &options.bot),
        None if at < first => {
            bail!("the recording starts at {first:.2} s, so it has nothing at {at} s")
        }
        None => bail!("the recording ends at {last:.2} s, so it has nothing at {at} s"),
    }
}

fn tell_moment(frame: &Frame, name: &str) -> Result<()> {
    let when = format!("At {:.2} s (tick {}) {name:?}", frame.t, frame.tick);
    if let Some(bot) = frame.bot(name) {
        let place = frame.place(frame.entities[bot.entity].at);
        say!("{when} was at {place} with {:.0} health.\n", bot.health);
        tell_parts(frame.explain(bot))
    } else if let Some(absentee) = frame.absentee(name) {
        say!("{when} had no intent.\n");
        tell_parts(frame.explain_absence(absentee))
    } else {
        say!("{when} was not in the match.");
        Ok(())
    }
}

fn tell_parts(explanation: Explanation) -> Result<()> {
    for (heading, sentences) in explanation {
        for (index, sentence) in sentences.iter().enumerate() {
            match heading {
                // It starts its line, so that it can be searched for.
                "Died" => say!("{sentence}"),
                _ => say!("{:<8}{sentence}", if index == 0 { heading } else { "" }),
            }
        }
    }
    Ok(())
}

/// One bot's match, told as it is read.
#[derive(Default)]
struct Story {
    is_known: bool,
    decision: Option<String>,
    absence: Option<Absence>,
    /// What it is fetching, and whether it is stuck.
    item: Option<String>,
    is_stuck: bool,
    ignoring: Option<String>,
    /// What its trigger finger is doing, since when, and whether that has been told.
    firing: (String, f64, bool),
    last_told: String,
    last_t: f64,
    /// The time of the last decision that was told.
    decided_t: f64,
    /// Seconds, by reason.
    withheld: BTreeMap<String, f64>,
}

impl Story {
    fn tell(&mut self, frame: &Frame, name: &str) -> Result<()> {
        let elapsed = (frame.t - std::mem::replace(&mut self.last_t, frame.t)).max(0.0);
        self.tell_fate(frame, name)?;
        let Some(bot) = frame.bot(name) else { return Ok(()) };
        let decision = frame.decision(bot);
        let is_new = self.decision.replace(decision.clone()).is_none_or(|last| last != decision);
        let is_newly_ignoring = bot.ignored_sound.as_deref().is_some_and(|reason| {
            !matches!(reason, "busy" | "already_checked")
                && self.ignoring.replace(reason.to_owned()).is_none_or(|last| last != reason)
        });
        if is_new {
            say!("{:>8.2} s  {decision}", frame.t);
            (self.ignoring, self.last_told, self.decided_t) = (None, String::new(), frame.t);
            for sight in frame.sights(bot) {
                say!("{:>12}  - {sight}", "");
            }
        }
        for noise in frame.noises(bot).iter().filter(|_| is_new || is_newly_ignoring) {
            say!(
                "{:>12}  - {noise}",
                if is_new { String::new() } else { format!("{:.2} s  ", frame.t) }
            );
        }

        let item = bot.item.as_ref().map(|(name, _)| name.clone());
        let errand = frame.errand(bot).filter(|_| item != self.item);
        let stuck = (bot.is_stuck && !self.is_stuck).then(|| {
            let place = frame.place(frame.entities[bot.entity].at);
            format!("It is stuck at {place}. {}", frame.hindrance(bot).unwrap_or_default())
        });
        self.item = item;
        self.is_stuck = bot.is_stuck;
        for news in errand.iter().chain(&stuck) {
            say!("{:>8.2} s    {}", frame.t, news.trim_end());
        }

        let firing = frame.firing(bot);
        if self.firing.0 != firing {
            let is_quiet = matches!(bot.firing, Firing::Idle | Firing::BetweenShots);
            let is_told = is_quiet || self.last_told == firing;
            self.firing = (firing, frame.t, is_told);
        }
        if (!bot.is_holding_fire() || frame.t - self.firing.1 >= NOTABLE_S)
            && !std::mem::replace(&mut self.firing.2, true)
        {
            say!("{:>8.2} s    {}", self.firing.1.max(self.decided_t), self.firing.0);
            self.last_told.clone_from(&self.firing.0);
        }
        if let Some(reason) = bot.withheld.as_ref().filter(|_| bot.is_holding_fire()) {
            *self.withheld.entry(reason.clone()).or_default() += elapsed;
        }
        Ok(())
    }

    fn tell_fate(&mut self, frame: &Frame, name: &str) -> Result<()> {
        let absentee = frame.absentee(name);
        let living = frame.bot(name).map(|bot| &frame.entities[bot.entity].id);
        let id = living.or(absentee.map(|it| &it.id));
        let death = frame.deaths.iter().find(|death| Some(&death.bot) == id);
        let absence = absentee.map(|it| it.status);
        let is_new = std::mem::replace(&mut self.absence, absence) != absence;
        if let Some(absentee) = absentee.filter(|_| is_new) {
            say!("{:>8.2} s  {}", frame.t, absentee.status.name());
        }
        if let Some(death) = death {
            say!("{}", frame.obituary(death));
        }
        if death.is_some() || living.is_none() {
            self.decision = None;
        }
        Ok(())
    }

    fn sum_up(self) -> Result<()> {
        let mut withheld: Vec<_> = self.withheld.into_iter().collect();
        withheld.sort_by(|a, b| b.1.total_cmp(&a.1));
        say!("\n{}", if withheld.is_empty() { "It never held fire." } else { "It held fire for:" });
        for (reason, seconds) in withheld {
            say!("{seconds:>8.2} s  {}{}", meaning_of(&reason), code_of(&reason));
        }
        Ok(())
    }
}
