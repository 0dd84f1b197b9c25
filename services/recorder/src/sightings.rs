//! Who perceived whom, stored as what changed since the last tick.
//!
//! Whole lists grow with the square of the bots, and few of their entries change in a tick.

use std::{collections::HashMap, mem::take};

use hindbrain_proto::recording::v1::{Answered, Mind, Sightings};

const NOTHING: u32 = 0;
const HIDDEN: u32 = 1;
/// A contact's kind is this many times its sense, plus its relation.
const RELATIONS: u32 = 8;

/// What one bot made of one entity.
#[derive(Clone, Copy, PartialEq)]
struct Cell {
    id: u64,
    kind: u32,
    exposed: u8,
}

/// Each bot's cells in the last answer, in order of id. A writer and its reader keep the same.
#[derive(Default)]
pub(crate) struct Table(HashMap<u64, Vec<Cell>>);

impl Table {
    /// Takes the minds' lists out, and puts in their changes.
    pub fn pack(&mut self, answered: &mut Answered) {
        let mut last = take(&mut self.0);
        let mut changes = Vec::new();
        for (index, (bot, mind)) in minds(answered).enumerate() {
            let (old, new) = (last.remove(&bot).unwrap_or_default(), take_row(mind));
            changes.extend(difference(&old, &new).into_iter().map(|cell| (index, cell)));
            self.0.insert(bot, new);
        }
        let mut ids: Vec<_> = changes.iter().map(|(_, cell)| cell.id).collect();
        ids.sort_unstable();
        ids.dedup();

        let steps = ids.iter().scan(0, |last, &id| Some(id - std::mem::replace(last, id)));
        let (mut skips, mut next) = (Vec::new(), 0);
        for (row, cell) in &changes {
            let place = (row * ids.len() + ids.partition_point(|&id| id < cell.id)) as u64;
            skips.push(place - next);
            next = place + 1;
        }
        let cells = || changes.iter().map(|(_, cell)| cell);
        answered.sightings = Some(Sightings {
            id_steps: steps.collect(),
            skips,
            kinds: cells().map(|cell| cell.kind).collect(),
            exposed: cells().filter(|cell| cell.kind > HIDDEN).map(|cell| cell.exposed).collect(),
        });
    }

    /// Undoes [`pack`](Self::pack). `None` if the changes do not fit the minds.
    pub fn unpack(&mut self, answered: &mut Answered) -> Option<()> {
        let Some(sightings) = answered.sightings.take() else { return Some(()) };
        let (mut ids, mut id) = (Vec::new(), 0_u64);
        for &step in &sightings.id_steps {
            id = id.checked_add(step)?;
            ids.push(id);
        }
        let mut changes = vec![Vec::new(); answered.minds.len()];
        let (mut exposed, mut next) = (sightings.exposed.iter(), 0_usize);
        for (&skip, &kind) in sightings.skips.iter().zip(&sightings.kinds) {
            let place = next.checked_add(skip.try_into().ok()?)?;
            let row = changes.get_mut(place.checked_div(ids.len())?)?;
            let exposed = if kind > HIDDEN { *exposed.next()? } else { 0 };
            row.push(Cell { id: ids[place % ids.len()], kind, exposed });
            next = place + 1;
        }

        let mut last = take(&mut self.0);
        for ((bot, mind), mut row) in minds(answered).zip(changes) {
            // The sort is stable, so a change comes before the cell that it replaces.
            row.extend(last.remove(&bot).unwrap_or_default());
            tidy(&mut row);
            row.retain(|cell| cell.kind != NOTHING);
            put_row(&row, mind);
            self.0.insert(bot, row);
        }
        Some(())
    }
}

/// Each with its bot's id.
pub(crate) fn minds(answered: &mut Answered) -> impl Iterator<Item = (u64, &mut Mind)> {
    let intents = answered.intents.iter().flat_map(|answer| &answer.intents);
    intents.map(|intent| intent.bot).zip(&mut answered.minds)
}

fn tidy(row: &mut Vec<Cell>) {
    row.sort_by_key(|cell| cell.id);
    row.dedup_by_key(|cell| cell.id);
}

fn take_row(mind: &mut Mind) -> Vec<Cell> {
    let kinds = (take(&mut mind.senses).into_iter().zip(take(&mut mind.relations)))
        .map(|(sense, relation)| RELATIONS * sense as u32 + relation as u32);
    let contacts = (take(&mut mind.contacts).into_iter().zip(kinds).zip(take(&mut mind.exposed)))
        .map(|((id, kind), exposed)| Cell { id, kind, exposed });
    let hidden = take(&mut mind.hidden).into_iter().map(|id| Cell { id, kind: HIDDEN, exposed: 0 });
    let mut row = contacts.chain(hidden).collect();
    tidy(&mut row);
    row
}

fn put_row(row: &[Cell], mind: &mut Mind) {
    let contacts = || row.iter().filter(|cell| cell.kind > HIDDEN);
    mind.contacts = contacts().map(|cell| cell.id).collect();
    mind.senses = contacts().map(|cell| (cell.kind / RELATIONS) as i32).collect();
    mind.relations = contacts().map(|cell| (cell.kind % RELATIONS) as i32).collect();
    mind.exposed = contacts().map(|cell| cell.exposed).collect();
    mind.hidden = row.iter().filter(|cell| cell.kind == HIDDEN).map(|cell| cell.id).collect();
}

/// The cells that turn `old` into `new`.
fn difference(old: &[Cell], new: &[Cell]) -> Vec<Cell> {
    let find = |row: &[Cell], id| row.binary_search_by_key(&id, |it| it.id).ok().map(|at| row[at]);
    let gone = old.iter().filter(|cell| find(new, cell.id).is_none());
    let mut changes = (gone.map(|cell| Cell { id: cell.id, kind: NOTHING, exposed: 0 }))
        .chain(new.iter().copied().filter(|&cell| find(old, cell.id) != Some(cell)))
        .collect();
    tidy(&mut changes);
    changes
}
