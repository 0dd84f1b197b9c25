//! `hindbrain level inspect`.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use glam::Vec3;
use hindbrain_level::Geometry;
use hindbrain_model::Passage;
use hindbrain_scenario::Named;
use hindbrain_sdk::pb;
use serde::Serialize;

use super::{
    ChosenGround, Subject, Survey, picture,
    sizes::{OtherSizes, SizeFlags},
    subject::BodyFlags,
};
use crate::{
    arguments::{CacheFlags, FormatFlags, name_of},
    output::{print_json, say},
};

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain level inspect yard.glb --picture yard.png
  hindbrain level inspect yard.obj --scale 0.01 --spawns yard.txt
  hindbrain level inspect pak1-maps.pk3 --map oa_dm1 --json
  hindbrain level inspect e1m1.binpb --radius 16 --height 56 --step-height 24 --jump-height 0
  hindbrain level inspect match.hbrec --picture match.png")]
pub struct Options {
    /// An OBJ, glTF, GLB, BSP or pk3 file, an encoded LevelChunk (.binpb), or a recording (.hbrec)
    file: PathBuf,
    #[command(flatten)]
    format: FormatFlags,
    /// Draw the walkable ground, islands and links from above. It replaces only a PNG
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
    /// List every link
    #[arg(long)]
    links: bool,
    #[command(flatten)]
    sizes: SizeFlags,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheFlags,
    #[command(flatten)]
    body: BodyFlags,
}

#[derive(Serialize)]
pub(super) struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    geometry: Option<Geometry>,
    triangles: usize,
    doors: usize,
    polygons: usize,
    pub islands: usize,
    pub links: usize,
    links_by_kind: BTreeMap<String, usize>,
    /// With `--links`.
    #[serde(skip_serializing_if = "Option::is_none")]
    link_list: Option<Vec<ListedLink>>,
    walkable_m2: f32,
    pub spawns: usize,
    /// The most spawn points that can all reach each other.
    pub spawns_connected: usize,
    /// Those that lead to where play goes on, with or without a way back.
    pub spawns_playable: usize,
    /// Where `demo` would play, if there are no spawn points.
    #[serde(skip_serializing_if = "Option::is_none")]
    ground: Option<ChosenGround>,
    pub bake_seconds: f32,
    /// Whether the bake was read from disk.
    cached: bool,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub other_sizes: Option<OtherSizes>,
}

/// Its ends are in the file's axes and units.
#[derive(Serialize)]
struct ListedLink {
    id: u32,
    kind: String,
    from: Vec3,
    to: Vec3,
    seconds: f32,
}

fn name_of_kind(passage: &Passage) -> String {
    Named(pb::LinkKind::try_from(passage.kind as i32).unwrap_or_default()).to_string()
}

impl Report {
    pub fn new(subject: &Subject, survey: &Survey) -> Self {
        let (level, mesh, space) = (&survey.level, &survey.baked.mesh, subject.space);
        let mut links_by_kind = BTreeMap::new();
        for link in mesh.links() {
            *links_by_kind.entry(name_of_kind(&link.passage)).or_default() += 1;
        }
        let unpruned = level.spawns.is_empty() && mesh.island_count() > 1;
        let advice = "it has no spawn points, so rooftops and sealed spaces count as islands; give some with --spawns";
        let warnings = subject.warnings.iter().cloned().chain(survey.warnings(space));
        Self {
            geometry: subject.geometry,
            doors: level.doors.len(),
            triangles: level.meshes.iter().map(|mesh| mesh.triangles.len()).sum(),
            polygons: mesh.polygon_count(),
            islands: mesh.island_count(),
            links: mesh.links().count(),
            links_by_kind,
            link_list: None,
            walkable_m2: (0..mesh.island_count() as u32)
                .map(|island| mesh.island_area(island))
                .sum(),
            spawns: level.spawns.len(),
            spawns_connected: survey.spawns_connected(),
            spawns_playable: survey.spawns_playable(),
            ground: survey.chosen_ground(space),
            bake_seconds: survey.took.as_secs_f32(),
            cached: survey.cached,
            other_sizes: None,
            warnings: warnings.chain(unpruned.then(|| advice.to_owned())).collect(),
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    options.picture.as_deref().map(picture::check_replaceable).transpose()?;
    let subject = Subject::read(&options.file, &options.format, &options.body)?;
    let space = subject.space;
    let survey = Survey::new(&subject, &options.cache.cache())
        .with_context(|| name_of(Some(&options.file)))?;
    if let Some(path) = &options.picture {
        picture::draw(&survey)?.save_png(path).with_context(|| format!("cannot write {path:?}"))?;
    }
    let listed = survey.baked.mesh.links().map(|link| &link.passage).map(|passage| ListedLink {
        id: passage.id,
        kind: name_of_kind(passage),
        from: space.to_file(passage.from),
        to: space.to_file(passage.to),
        seconds: passage.seconds,
    });
    let other_sizes = options.sizes.try_on(&subject, &survey)?;
    let link_list = options.links.then(|| listed.collect());
    let report = Report { link_list, other_sizes, ..Report::new(&subject, &survey) };
    if options.json {
        return Ok(print_json(&report)?);
    }
    let kinds: Vec<_> =
        report.links_by_kind.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    if let Some(geometry) = report.geometry {
        say!("read from  {geometry}");
    }
    say!("triangles  {}", report.triangles);
    say!("doors      {}", report.doors);
    say!("polygons   {}, covering {:.0} m²", report.polygons, report.walkable_m2);
    say!("islands    {}", report.islands);
    say!(
        "links      {}{}{}",
        report.links,
        if kinds.is_empty() { "" } else { ": " },
        kinds.join(", ")
    );
    for ListedLink { id, kind, from, to, seconds } in report.link_list.iter().flatten() {
        say!("           {kind} {id} from {from:.1} to {to:.1}, in {seconds:.1} s");
    }
    say!(
        "spawns     {}, of which {} can all reach each other",
        report.spawns,
        report.spawns_connected
    );
    if let Some(ground) = report.ground {
        say!("ground     {ground}");
    }
    say!(
        "bake       {:.2} s{}",
        report.bake_seconds,
        if report.cached { ", from the cache" } else { "" }
    );
    if let Some(sizes) = &report.other_sizes {
        say!("sizes      {sizes}");
    }
    // The file's own came before the bake.
    for warning in &report.warnings[subject.warnings.len()..] {
        say!("warning: {warning}");
    }
    Ok(())
}
