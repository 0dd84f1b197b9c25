//! The `hb_` words in a name, which say what a surface blocks and costs.

use crate::Surface;
use crate::builder::Builder;
use crate::error::quoted;

/// The tags found in one or more names. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tags {
    no_sight: bool,
    no_shots: bool,
    no_move: bool,
    hazard: bool,
    cost: Option<u16>,
    pub spawn: bool,
}

impl Tags {
    /// Warns of an `hb_` word that is no tag, since it is probably misspelt.
    pub fn in_name(name: &str, builder: &mut Builder) -> Self {
        let lower = name.to_ascii_lowercase();
        let mut tags = Self::default();
        for (start, prefix) in lower.match_indices("hb_") {
            if lower[..start].ends_with(|letter: char| letter.is_ascii_alphanumeric()) {
                continue;
            }
            let rest = &lower[start + prefix.len()..];
            let end = rest.find(|letter: char| !letter.is_ascii_alphanumeric());
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            match word {
                "nosight" => tags.no_sight = true,
                "noshots" => tags.no_shots = true,
                "nomove" => tags.no_move = true,
                "clip" => {
                    tags.no_sight = true;
                    tags.no_shots = true;
                }
                "hazard" => tags.hazard = true,
                "spawn" => tags.spawn = true,
                _ => match cost(word, after) {
                    Some(cost) => tags.cost = Some(cost),
                    None => builder.warn(format!(
                        "{} has an unknown tag, which is ignored; the tags are hb_nosight, \
                         hb_noshots, hb_nomove, hb_clip, hb_hazard and hb_cost1 to hb_cost1000",
                        quoted(name)
                    )),
                },
            }
        }
        tags
    }

    /// Both sets of tags. Where each gives a cost, `inner`'s holds.
    pub fn and(self, inner: Self) -> Self {
        Self {
            no_sight: self.no_sight || inner.no_sight,
            no_shots: self.no_shots || inner.no_shots,
            no_move: self.no_move || inner.no_move,
            hazard: self.hazard || inner.hazard,
            cost: inner.cost.or(self.cost),
            spawn: inner.spawn,
        }
    }

    pub fn surface(self) -> Surface {
        Surface {
            blocks_sight: !self.no_sight,
            blocks_shots: !self.no_shots,
            blocks_movement: !self.no_move,
            cost: self.cost.map_or(1.0, f32::from),
            hazard: self.hazard,
        }
    }
}

fn cost(word: &str, after: &str) -> Option<u16> {
    // Blender names copies `.001`, so only a shorter tail is taken for a fraction.
    let decimals = after.strip_prefix('.').unwrap_or("").bytes().take_while(u8::is_ascii_digit);
    let is_fraction = matches!(decimals.count(), 1 | 2);
    let cost = word.strip_prefix("cost")?.parse().ok()?;
    (!is_fraction && (1..=1000).contains(&cost)).then_some(cost)
}
