//! The feed and the scoreboard.

use anyhow::Result;
use hindbrain_arena::{Figures, Kill, News, Report};

use crate::output::say;

pub(super) fn kill_line(kill: &Kill) -> String {
    let (by, means, remark) = match (&kill.by, kill.weapon) {
        (Some(by), Some(weapon)) => {
            (by.as_str(), weapon.name(), if kill.accident { " (by accident)" } else { "" })
        }
        _ => ("", "the level", ""),
    };
    format!("{}  {by:>9}  {means:^14}  {}{remark}", clock(kill.time_s), kill.on)
}

pub(super) fn news_line(news: &News) -> String {
    format!("{}  == {} ==", clock(news.time_s), news.text)
}

fn clock(time_s: f64) -> String {
    let tenths = (time_s * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

pub(super) fn print_scoreboard(report: &Report) -> Result<()> {
    let mut scores: Vec<_> = report.scores.iter().collect();
    scores.sort_by_key(|score| (score.team, std::cmp::Reverse(score.kills), score.deaths));
    for team in scores.chunk_by(|a, b| a.team == b.team) {
        let (kills, deaths) = team
            .iter()
            .fold((0, 0), |(kills, deaths), score| (kills + score.kills, deaths + score.deaths));
        say!("\n{:<10} {kills:>4} kills {deaths:>4} deaths", team[0].team.to_uppercase());
        // Nobody cares how each one of a horde did.
        for score in team.iter().filter(|score| score.team != "horde") {
            say!("  {:<9}{:>4}       {:>4}", score.name, score.kills, score.deaths);
        }
    }
    print_figures(&report.figures)?;
    say!(
        "\n{} bots for {:.0} s: {} shots, {} hits, {} kills, {} accidents",
        report.bots,
        report.seconds,
        report.shots,
        report.hits,
        report.kills,
        report.accidents
    );
    say!(
        "Each ran {:.0} m a minute and was stuck {:.2}% of the time",
        report.metres_per_bot_minute,
        100.0 * report.stuck_fraction
    );
    say!("Digest of every intent: {}", report.digest);
    Ok(())
}

fn print_figures(figures: &Figures) -> Result<()> {
    match figures {
        Figures::Deathmatch => {}
        Figures::Capture(capture) => {
            say!("");
            for team in &capture.teams {
                let owned = capture.points.iter().filter(|point| point.owner == Some(team.team));
                let owned: Vec<_> = owned.map(|point| point.name).collect();
                say!(
                    "{:<10} {:>4} points from {} captures, and holds {}",
                    team.team.to_uppercase(),
                    team.score,
                    team.captures,
                    if owned.is_empty() { "nothing".to_owned() } else { owned.join(" and ") }
                );
            }
        }
        Figures::Horde(horde) => say!(
            "\nThe defenders cleared {} of {} waves, and {} sleepers woke",
            horde.waves_cleared,
            horde.waves,
            horde.sleepers_woken
        ),
    }
    Ok(())
}
