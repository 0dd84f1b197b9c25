//! Putting what bots did into words, for the message of a failed expectation.

use std::collections::BTreeMap;

use glam::Vec3;

use super::record::{Moment, Record};
use crate::{BotLine, Event};

const MOST_LINES: usize = 60;

/// Each change of mind of the bots among `concerned`, or of all bots if it names none, with every
/// death and notice.
pub(super) fn tell(record: &Record, concerned: &[&str]) -> Vec<String> {
    let lines = || record.moments.iter().flat_map(|moment| &moment.actors);
    let names_a_bot = lines().any(|line| line.bot.is_some() && concerned.contains(&&*line.actor));
    let mut story = Vec::new();
    let mut last_said = BTreeMap::new();
    for line in lines().filter(|line| !names_a_bot || concerned.contains(&&*line.actor)) {
        let Some(bot) = &line.bot else { continue };
        let (earlier, excuses) = last_said.entry(&line.actor).or_insert((None, Vec::new()));
        let mind = Some((&bot.state, &bot.reason, &bot.target));
        let changed = std::mem::replace(earlier, mind) != mind;
        if changed {
            excuses.clear();
        }
        // Reasons for not firing alternate many times a second, so each is told once in a state.
        let excuse = (bot.withheld.as_ref(), bot.ignored_sound);
        if !excuses.contains(&excuse) && (changed || excuse != (None, None)) {
            excuses.push(excuse);
            story.push((line.t, format!("{} at {}: {}", line.actor, point(line.at), mind_of(bot))));
        }
    }
    story.extend(record.events.iter().filter_map(|line| match &line.event {
        Event::Death { by: Some(by), on, .. } => Some((line.t, format!("{by} killed {on}"))),
        Event::Death { by: None, on, .. } => Some((line.t, format!("{on} died"))),
        Event::Notice { text, .. } => Some((line.t, format!("notice: {text}"))),
        _ => None,
    }));
    story.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut told: Vec<_> = story.iter().map(|(t, what)| format!("{t:6.2} s  {what}")).collect();
    if told.len() > MOST_LINES {
        let middle = MOST_LINES / 2..told.len() - MOST_LINES / 2;
        let gap = format!("... {} more, which the trace has ...", middle.len());
        told.splice(middle, [gap]);
    }
    told
}

/// How an actor was at one tick.
pub(super) fn describe(moment: &Moment, actor: &str) -> String {
    let t = moment.t;
    let Some(line) = moment.actor(actor) else {
        return format!("at {t:.2} s {actor} was not alive");
    };
    let mut text = format!(
        "at {t:.2} s {actor} was at {}, aiming along {}, moving at {:.1} m/s, with {:.0} health and {}",
        point(line.at),
        point(line.aim),
        line.velocity.length(),
        line.health,
        line.weapon.map_or("no weapon", |weapon| weapon.name()),
    );
    if let Some(bot) = &line.bot {
        text += &format!(": {}", mind_of(bot));
        text += if bot.trigger { ", trigger down" } else { "" };
        text.extend(bot.order_status.map(|status| format!(", order {status}")));
    }
    text
}

pub(super) fn point(at: Vec3) -> String {
    format!("[{:.2}, {:.2}, {:.2}]", at.x, at.y, at.z)
}

fn mind_of(bot: &BotLine) -> String {
    let mut text =
        bot.state.as_ref().map_or_else(|| "no state".to_owned(), |state| state.to_string());
    text.extend(bot.reason.as_ref().map(|reason| format!(" ({reason})")));
    text.extend(bot.target.as_ref().map(|target| format!(", target {target}")));
    text.extend(bot.withheld.as_ref().map(|reason| format!(", shot withheld ({reason})")));
    text.extend(bot.ignored_sound.map(|reason| format!(", sound ignored ({reason})")));
    text
}
