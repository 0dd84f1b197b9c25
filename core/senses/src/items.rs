//! Looking to see whether items are in their spots.

use glam::Vec3;
use hindbrain_model::{Flat, ItemSighting, Line, Percept, SightAnswers, SightBatch};

use crate::Vantage;

/// A bot knows whether an item is there from this near to its body, whichever way it faces: it has
/// either picked it up or not.
const TOUCHING_M: f32 = 0.6;
const SLIT_M: f32 = 0.1;
const MAX_LOOKS: usize = 24;

pub(crate) struct ItemLook {
    pub bot: u16,
    /// The first of two.
    line: usize,
    sighting: ItemSighting,
}

impl Vantage<'_> {
    /// Looks at the item that the bot is heading for, and at all the others in view if `all`.
    pub fn plan_items(&self, all: bool, batch: &mut SightBatch, looks: &mut Vec<ItemLook>) {
        let wanted = self.observer.attention.item_spot;
        if !all && wanted.is_none() {
            return;
        }
        let in_view =
            self.rules.item_spots.iter().filter(|spot| all || wanted == Some(spot.id)).filter(
                |spot| {
                    let offset = spot.position - self.viewer.eye;
                    self.me.shape.distance_to(spot.position) < TOUCHING_M
                        || offset.length() < self.observer.profile.sight_range_m
                            && self.is_in_cone(offset)
                },
            );
        for spot in in_view.take(MAX_LOOKS) {
            // An item may be placed on the floor itself.
            let top = spot.position + Vec3::Y * 0.2;
            // One line alone could pass through a crack that shows nothing.
            let beside = top + (top - self.viewer.eye).rightward().normalize_or_zero() * SLIT_M
                - Vec3::Y * SLIT_M;
            batch.lines.extend([top, beside].map(|to| Line {
                from: self.viewer.eye,
                to,
                walls: false,
            }));
            let present = self.tick.empty_item_spots.binary_search(&spot.id).is_err();
            looks.push(ItemLook {
                bot: self.index,
                line: batch.lines.len() - 2,
                sighting: ItemSighting { spot: spot.id, present },
            });
        }
    }
}

impl ItemLook {
    pub fn resolve(&self, answers: &SightAnswers, percepts: &mut [Percept]) {
        if answers
            .lines
            .get(self.line..self.line + 2)
            .is_some_and(|both| both.iter().all(|&reach| reach >= 1.0))
        {
            percepts[usize::from(self.bot)].items.push(self.sighting);
        }
    }
}
