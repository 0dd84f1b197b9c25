//! Questions on their way to geometry, and answers on their way back.

use std::sync::Arc;

use bytes::Bytes;
use hindbrain_model::{Inquiry, Overlay, SightAnswers, SightBatch, limits};

use super::{
    OverlayStream,
    codec::{Reader, Writer, corrupt},
};
use crate::invalid::{Checked, invalid};

pub fn write_sight(
    overlays: &mut OverlayStream,
    overlay: &Arc<Overlay>,
    batch: &SightBatch,
) -> Bytes {
    let mut out = Writer::with_room_for(128 * batch.viewers.len());
    overlays.write(&mut out, overlay);
    out.put(batch);
    out.finish()
}

pub fn read_sight(
    bytes: &[u8],
    overlays: &mut OverlayStream,
    batch: &mut SightBatch,
) -> Checked<()> {
    let mut from = Reader::new(bytes);
    overlays.read(&mut from)?;
    from.fill(batch)?;
    batch.is_sound().then_some(()).ok_or_else(|| corrupt("a sight line is out of range"))
}

pub fn write_sight_answers(answers: &SightAnswers) -> Bytes {
    let mut out = Writer::with_room_for(8 + answers.looks.len() + 4 * answers.lines.len());
    out.put(answers);
    out.finish()
}

pub fn read_sight_answers(bytes: &[u8], answers: &mut SightAnswers) -> Checked<()> {
    Reader::new(bytes).fill(answers)
}

pub fn write_questions(
    overlays: &mut OverlayStream,
    overlay: &Arc<Overlay>,
    inquiries: &[Inquiry],
) -> Bytes {
    let mut out = Writer::with_room_for(128 * inquiries.len());
    overlays.write(&mut out, overlay);
    out.put(&inquiries.len());
    inquiries.iter().for_each(|inquiry| out.put(&inquiry.questions));
    out.finish()
}

/// Gives those of `room` that it has filled.
pub fn read_questions<'a>(
    bytes: &[u8],
    overlays: &mut OverlayStream,
    room: &'a mut Vec<Inquiry>,
) -> Checked<&'a mut [Inquiry]> {
    let mut from = Reader::new(bytes);
    overlays.read(&mut from)?;
    let count = from.count("bots with questions", limits::ENTITIES)?;
    room.resize_with(room.len().max(count), Inquiry::default);
    for Inquiry { questions, answers } in &mut room[..count] {
        answers.clear();
        from.fill(questions)?;
        if !questions.is_sound() {
            return Err(corrupt("a question is out of range"));
        }
    }
    Ok(&mut room[..count])
}

pub fn write_answers(inquiries: &[Inquiry]) -> Bytes {
    let mut out = Writer::with_room_for(128 * inquiries.len());
    out.put(&inquiries.len());
    inquiries.iter().for_each(|inquiry| out.put(&inquiry.answers));
    out.finish()
}

pub fn read_answers(bytes: &[u8], inquiries: &mut [Inquiry]) -> Checked<()> {
    let mut from = Reader::new(bytes);
    let count: usize = from.take()?;
    if count != inquiries.len() {
        return Err(invalid!("geometry answered {count} bots of {}", inquiries.len()));
    }
    inquiries.iter_mut().try_for_each(|inquiry| from.fill(&mut inquiry.answers))
}
