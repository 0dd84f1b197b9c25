//! Serves a mind of our own: a sentry that wanders, steps aside from shells and shoots on sight.
//!
//!     cargo run --example sentry
//!     cargo run -- scenario examples/sentry.toml --target 127.0.0.1:7420

use hindbrain_host::{Controls, CustomMind, Host, Probe, Probes, Relation, Senses};

#[derive(Default)]
pub struct Sentry {
    ahead: Option<Probe>,
}

impl CustomMind for Sentry {
    fn probe(&mut self, _: &Senses, probes: &mut Probes) {
        self.ahead = Some(probes.trace_shot(0.0, 0.0));
    }

    fn think(&mut self, senses: &Senses, controls: &mut Controls) {
        let clear_m = self.ahead.and_then(|probe| senses.distance(probe)).unwrap_or(0.0);
        let distance = |[x, _, z]: [f32; 3]| (x * x + z * z).sqrt();
        let enemies = senses.entities_of("body").filter(|seen| seen.relation == Relation::Enemy);

        if let Some(enemy) =
            enemies.min_by(|a, b| distance(a.position).total_cmp(&distance(b.position)))
        {
            let (right, up) = senses.turn_to(enemy.position);
            controls.turn(right, up);
            controls.track(&enemy);
            let is_armed = controls.select("laser_rifle") || controls.select("pistol");
            if is_armed
                && right.abs().max(up.abs()) < 0.02
                && clear_m > distance(enemy.position) - 1.0
            {
                controls.fire();
            }
        } else if clear_m > 3.0 {
            controls.turn(0.0, -senses.elevation());
            controls.walk(0.0, 0.5);
        } else {
            controls.turn(0.3, -senses.elevation());
        }

        if let Some(shell) =
            senses.entities_of("cannon_shell").find(|shell| shell.velocity[2] < 0.0)
        {
            controls.walk(-shell.position[0].signum(), 0.0);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server =
        Host::default().with_mind("sentry", Sentry::default).serve("127.0.0.1:7420".parse()?)?;
    println!("serving the mind \"sentry\" on {}; press Enter to stop", server.address());
    std::io::stdin().read_line(&mut String::new())?;
    Ok(())
}
