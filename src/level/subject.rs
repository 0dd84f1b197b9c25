//! A level as the service would get it, and the body to bake it for.

use std::{ops::ControlFlow, path::Path};

use anyhow::{Context, Result, ensure};
use clap::Args;
use hindbrain_level::{Geometry, Level};
use hindbrain_model::Walker;
use hindbrain_proto::recording::v1::record::Event;
use hindbrain_recording::{Playback, ReplayOptions};
use hindbrain_sdk::{LevelData, pb};
use hindbrain_wire::{LevelName, LevelSource, Space, check_walker, read_walker};
use prost::Message;

use crate::{
    arguments::{FileSpace, FormatFlags, between, has_extension},
    replay::read_records,
};

pub struct Subject {
    pub source: LevelSource,
    pub walker: Walker,
    pub space: FileSpace,
    pub geometry: Option<Geometry>,
    /// Its reader's.
    pub warnings: Vec<String>,
}

impl Subject {
    pub fn of(level: &Level, space: FileSpace) -> Result<Self> {
        let physics = level.physics.unwrap_or_default();
        let walker = read_walker(&physics.to_body(), Space::default(), physics.gravity)?;
        let subject = Self::of_chunk(level.to_chunk(), space)?;
        Ok(Self { walker, geometry: level.geometry, warnings: level.warnings.clone(), ..subject })
    }

    fn of_chunk(chunk: pb::LevelChunk, space: FileSpace) -> Result<Self> {
        let data = LevelData::new(chunk);
        let name = LevelName::new(data.hashes(), Space::default())?;
        let chunks = data.hashes().iter().filter_map(|hash| data.chunk(hash).cloned()).collect();
        Ok(Self::new(LevelSource { name, chunks }, Walker::default(), space))
    }

    fn new(source: LevelSource, walker: Walker, space: FileSpace) -> Self {
        Self { source, walker, space, geometry: None, warnings: Vec::new() }
    }

    /// Any level file, an encoded `LevelChunk`, or a recording.
    pub fn read(file: &Path, format: &FormatFlags, body: &BodyFlags) -> Result<Self> {
        let is_recording = has_extension(file, "hbrec");
        ensure!(
            is_recording || body.kind.is_none(),
            "--kind chooses a body of a recording, and the file is not one"
        );
        let mut subject = if is_recording {
            ensure!(
                format.is_unset(),
                "a recording has its own axes, scale and spawn points; leave out those flags"
            );
            Self::of_recording(file, body.kind)?
        } else if has_extension(file, "binpb") {
            let mut chunk = pb::LevelChunk::decode(&*hindbrain_level::read_bytes(file)?)
                .with_context(|| format!("level {file:?} is not an encoded LevelChunk"))?;
            let space = format.complete(&mut chunk)?;
            Self::of_chunk(chunk, space)?
        } else {
            let (level, space) = format.read(Some(file))?;
            Self::of(&level, space)?
        };
        subject.walker = body.applied(subject.walker, subject.space.scale())?;
        Ok(subject)
    }

    fn of_recording(file: &Path, kind: Option<u32>) -> Result<Self> {
        let mut playback = Playback::new(ReplayOptions::default());
        let mut first = None;
        read_records(file, |record| {
            playback.feed(record)?;
            if let Some(Event::Answered(answered)) = &record.event {
                let (_, declared) = playback.opened()?;
                let mut entities = answered.ticks.iter().flat_map(|tick| &tick.entities);
                first = entities.find(|it| declared.bot(it.id).is_some()).map(|bot| bot.kind);
            }
            let is_known = first.is_some() && kind.is_none()
                || playback
                    .opened()
                    .is_ok_and(|(_, it)| kind.is_some_and(|kind| it.rules().body(kind).is_some()));
            Ok(if is_known { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let ((source, declared), kind) = (playback.opened()?, kind.or(first).unwrap_or(0));
        let body = declared
            .rules()
            .body(kind)
            .with_context(|| format!("the match has no body of kind {kind}"))?;
        Ok(Self::new(source.clone(), body.walker, FileSpace::stated(declared.space().to_proto())))
    }
}

/// The body, in the file's units. What is left out is the recording's, Quake's for its maps, or
/// else the protocol's default.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "The body, in the file's units")]
pub struct BodyFlags {
    /// Half its width
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    radius: Option<f32>,
    /// From its feet to the top of its head
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    height: Option<f32>,
    /// Its height when it crouches
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    crouch_height: Option<f32>,
    /// The highest step that it walks up
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    step_height: Option<f32>,
    /// The steepest slope that it walks up
    #[arg(long, value_name = "DEGREES", value_parser = between(0.0..=85.0))]
    max_slope_deg: Option<f32>,
    /// How high a jump lifts its feet; 0 if it cannot jump
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    jump_height: Option<f32>,
    /// How much higher a second jump in the air does
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    double_jump_height: Option<f32>,
    /// The longest fall that it may take
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    max_drop: Option<f32>,
    /// Its speed, in units a second
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    run_speed: Option<f32>,
    /// In units a second squared
    #[arg(long, value_name = "UNITS", value_parser = between(0.0..=1e9))]
    gravity: Option<f32>,
    /// Which of a recording's kinds of body to start from [default: its first bot's]
    #[arg(long, value_name = "ID")]
    kind: Option<u32>,
}

impl BodyFlags {
    fn applied(&self, usual: Walker, scale: f32) -> Result<Walker> {
        let metres = |units: Option<f32>| units.map(|units| units * scale);
        let height = metres(self.height).unwrap_or(usual.height);
        let step_height = metres(self.step_height);
        let walker = Walker {
            radius: metres(self.radius).unwrap_or(usual.radius),
            height,
            crouch_height: metres(self.crouch_height).or(usual.crouch_height),
            step_height: step_height.unwrap_or(usual.step_height).min(0.9 * height),
            climb_out: step_height.unwrap_or(usual.climb_out),
            max_slope: self.max_slope_deg.map_or(usual.max_slope, f32::to_radians),
            jump_height: metres(self.jump_height).unwrap_or(usual.jump_height),
            double_jump_height: metres(self.double_jump_height).unwrap_or(usual.double_jump_height),
            max_drop: metres(self.max_drop).unwrap_or(usual.max_drop),
            run_speed: metres(self.run_speed).unwrap_or(usual.run_speed),
            swim_speed: metres(self.run_speed).map_or(usual.swim_speed, |speed| speed / 2.0),
            gravity: metres(self.gravity).unwrap_or(usual.gravity),
            ..usual
        };
        check_walker(&walker).with_context(|| {
            format!("the body, at {scale} m to each of the file's units (--scale)")
        })?;
        Ok(walker)
    }
}
