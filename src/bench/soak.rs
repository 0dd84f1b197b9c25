//! `bench --soak`: opening and closing matches, to see whether memory grows.

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use hindbrain_arena::Deathmatch;
use hindbrain_sdk::Match;
use serde::Serialize;

use crate::{
    level::{ChosenGround, WithGround},
    output::{print_json, say},
    processes::Deployment,
};

const PARTS: u32 = 10;
const AT_ONCE: usize = 8;
const TICKS: u64 = 2;

#[derive(Serialize)]
struct Report {
    matches: u32,
    /// After each tenth of them.
    rss_mb: Vec<f64>,
    /// From the end of the second tenth, when caches have filled, to the end.
    growth_bytes_per_match: f64,
    matches_left_open: u32,
}

pub(super) fn run(
    mut game: Deathmatch,
    matches: u32,
    mut deployment: Deployment,
    ground: Option<ChosenGround>,
    json: bool,
) -> Result<()> {
    let (setup, tick, address) = (game.setup(true), game.tick(), deployment.address().to_owned());
    let play = async |number: u32| {
        let mut setup = setup.clone();
        (setup.settings.seed, setup.settings.name) = (number.into(), format!("soak-{number}"));
        let mut service = Match::open(&address, setup).await?;
        for number in 1..=TICKS {
            service
                .step(hindbrain_sdk::pb::Tick {
                    number,
                    time_s: number as f64 / 20.0,
                    ..tick.clone()
                })
                .await?;
        }
        anyhow::Ok(())
    };
    let mut usages = Vec::new();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        for part in 0..PARTS {
            let numbers = matches * part / PARTS..matches * (part + 1) / PARTS;
            stream::iter(numbers).map(&play).buffer_unordered(AT_ONCE).try_collect::<()>().await?;
            // The last few are still closing.
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
            usages.push(deployment.usage()?);
        }
        anyhow::Ok(())
    })?;
    let (warm, last) = (usages[1], usages[usages.len() - 1]);
    let report = Report {
        matches,
        rss_mb: usages.iter().map(|usage| usage.rss_bytes as f64 / 1e6).collect(),
        growth_bytes_per_match: (last.rss_bytes as f64 - warm.rss_bytes as f64)
            / (0.8 * f64::from(matches)),
        matches_left_open: last.matches,
    };
    if json {
        return Ok(print_json(&WithGround { report, ground })?);
    }
    say!("matches   {matches} opened and closed; {} left open", report.matches_left_open);
    say!("memory    {:.0?} MB, after each tenth", report.rss_mb);
    say!("growth    {:.0} bytes a match", report.growth_bytes_per_match);
    Ok(())
}
