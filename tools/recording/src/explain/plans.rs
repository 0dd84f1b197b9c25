//! A bot's order, actions, squad, belief, candidates and events.

use super::{ago, escaped};
use crate::frame::{Bot, Candidate, Frame};

impl Frame {
    /// The action stack is last, which the page draws in its own way.
    pub(super) fn plans(&self, bot: &Bot) -> Vec<String> {
        let actions = bot.actions.split_last().map(|(running, waiting)| {
            let waiting: Vec<_> = waiting.iter().rev().map(|name| escaped(name)).collect();
            let beneath = match waiting.join(", then ") {
                names if names.is_empty() => names,
                names => format!(", and will go back to {names}"),
            };
            format!("It is running the action {}{beneath}.", escaped(running))
        });
        let leash = bot.orders.leash.map(|(anchor, metres)| {
            format!("Its leash is {metres:.1} m from {}.", self.place(anchor))
        });
        let likeliest = bot.belief.iter().max_by_key(|(_, weight)| weight);
        let belief = likeliest.map(|&(place, _)| match bot.belief.len() {
            1 => format!("It believes that its enemy is at {}.", self.place(place)),
            count => format!(
                "It believes that its enemy is in one of {count} places, none likelier than {}.",
                self.place(place)
            ),
        });
        [belief, self.order(bot), self.squad(bot), leash, actions].into_iter().flatten().collect()
    }

    fn order(&self, bot: &Bot) -> Option<String> {
        let (orders, status) = (&bot.orders, bot.order_status.as_ref()?);
        let subject = orders.subject.as_ref().map(|name| format!(" {}", escaped(name)));
        let place = match (&orders.places[..], orders.radius) {
            ([], _) => String::new(),
            (&[centre], Some(metres)) => format!(" {metres:.0} m round {}", self.place(centre)),
            (&[point], None) if bot.order == "attack" => {
                format!(", last known at {}", self.place(point))
            }
            (&[point], None) => format!(" at {}", self.place(point)),
            (points, _) => format!(" of {} points from {}", points.len(), self.place(points[0])),
        };
        let subject = subject.unwrap_or_default();
        Some(format!("Its order is {}{subject}{place}; status: {status}.", bot.order))
    }

    fn squad(&self, bot: &Bot) -> Option<String> {
        let squad = bot.squad.as_ref()?;
        let name = |&mate: &usize| {
            let leads = if squad.point_man == Some(mate) { " (point man)" } else { "" };
            format!("{}{leads}", self.name(mate))
        };
        let mates = squad.mates.iter().map(name).collect::<Vec<_>>().join(", ");
        let claim = squad.claim.map(|place| format!(" It has claimed {}.", self.place(place)));
        Some(format!("Squad role: {}, with {mates}.{}", squad.role, claim.unwrap_or_default()))
    }

    /// A first sentence, and then one for each place.
    pub(super) fn weighing(&self, bot: &Bot) -> Vec<String> {
        let Some(weighing) = &bot.weighing else { return Vec::new() };
        let describe = |(number, candidate): (u32, &Candidate)| {
            let here = if candidate.is_here { ", where it stood" } else { "" };
            let parts = candidate.parts.iter().map(|(name, part)| format!(", {name} {part:+.2}"));
            let score = candidate.score.map_or("no line of fire".to_owned(), |score| {
                format!("{score:.2} in all{}", parts.collect::<String>())
            });
            format!("{number}. {}{here}: {score}.", self.place(candidate.at))
        };
        let first = format!("It scored places to go to {}.", ago(self.t - weighing.t));
        [first].into_iter().chain((1..).zip(&weighing.candidates).map(describe)).collect()
    }

    pub(super) fn events_of(&self, bot: &Bot) -> Vec<String> {
        let newest_first = bot.events.iter().rev();
        newest_first.map(|it| format!("At {:.2} s: {}.", it.t, escaped(&it.text))).collect()
    }
}
