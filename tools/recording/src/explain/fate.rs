//! Who hit or killed a bot, which is more than it knew, and why it has no intent.

use glam::Vec3;

use super::{Explanation, ago, escaped};
use crate::frame::{Absence, Absentee, Attacker, Blow, Bot, Death, Frame};

impl Blow {
    /// Such as "blue-2 with cannon".
    pub fn cause(&self) -> String {
        let who = match &self.attacker {
            None => "the level".to_owned(),
            Some(it) if it.relation == "itself" => "itself".to_owned(),
            Some(it) if it.relation == "ally" => format!("its ally {}", escaped(&it.name)),
            Some(it) => escaped(&it.name),
        };
        let weapon = self.weapon.as_ref().map(|name| format!(" with {}", escaped(name)));
        format!("{who}{}", weapon.unwrap_or_default())
    }
}

impl Frame {
    /// Where the attacker was, and whether the victim had perceived it.
    fn whence(&self, blow: &Blow, victim: Vec3) -> Option<String> {
        let attacker = blow.attacker.as_ref().filter(|it| it.relation != "itself")?;
        let from = attacker.at.map_or("from a place that is not recorded".to_owned(), |at| {
            let from = if blow.has_flown { "when the attacker was at" } else { "from" };
            format!("{from} {}, {:.0} m away", self.place(at), at.distance(victim))
        });
        let name = escaped(&attacker.name);
        let knew = match *attacker {
            _ if attacker.relation == "ally" => "It always knows where its allies are".to_owned(),
            Attacker { was_perceived: true, .. } => format!("It was perceiving {name}"),
            Attacker { perceived_at: Some(when), .. } => {
                format!("It had last perceived {name} {:.1} s before", blow.t - when)
            }
            _ => format!("It had not perceived {name}"),
        };
        Some(format!(" {from}. {knew}"))
    }

    /// It starts with "Killed by", if the game reported a hit.
    pub fn obituary(&self, death: &Death) -> String {
        let when = format!("at {:.2} s, at {}", death.t, self.place(death.at));
        let Some(blow) = &death.blow else {
            return format!("Its life ended {when}. The game reported no hit.");
        };
        let whence = self.whence(blow, death.at).map(|it| format!(", hit{it}"));
        let (cause, whence) = (blow.cause(), whence.unwrap_or_default());
        format!("Killed by {cause} {when}{whence}. This account goes beyond what the bot knew.")
    }

    /// The hits of the last second, summed for each cause, the latest first.
    pub(super) fn blows(&self, bot: &Bot) -> Vec<String> {
        let mut groups: Vec<(String, &Blow, Vec<f32>)> = Vec::new();
        for blow in bot.blows.iter().rev() {
            let cause = blow.cause();
            match groups.iter_mut().find(|(known, ..)| *known == cause) {
                Some((.., amounts)) => amounts.push(blow.amount),
                None => groups.push((cause, blow, vec![blow.amount])),
            }
        }
        let describe = |(cause, last, amounts): (String, &Blow, Vec<f32>)| {
            let whence = self.whence(last, self.entities[bot.entity].at).unwrap_or_default();
            let (sum, when) = (amounts.iter().sum::<f32>(), ago(self.t - last.t));
            let hits = match amounts.len() {
                1 => format!("hit for {sum:.0} by {cause} {when}"),
                count => format!("hit {count} times for {sum:.0} by {cause}, the last {when}"),
            };
            format!("Beyond what it knew: {hits}{whence}.")
        };
        groups.into_iter().map(describe).collect()
    }

    pub fn absence(&self, absentee: &Absentee) -> String {
        let since = format!("Since {:.2} s", absentee.since);
        match absentee.status {
            Absence::NotSpawned => "It has not spawned yet.".to_owned(),
            Absence::Asleep => format!("{since}: asleep, until something wakes it."),
            Absence::Piloted => format!("{since}: a player has its body."),
            Absence::Down => format!("{since}: down, and it can be revived."),
            Absence::Dead => format!("{since}: dead."),
            Absence::Gone => format!("{since}: left out of the game's ticks."),
            Absence::Removed => format!("{since}: removed from the match."),
        }
    }

    pub fn explain_absence(&self, absentee: &Absentee) -> Explanation {
        let death = absentee.death.as_ref().map(|death| ("Died", vec![self.obituary(death)]));
        death.into_iter().chain([("Status", vec![self.absence(absentee)])]).collect()
    }
}
