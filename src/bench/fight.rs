//! Fights that the arena plays beforehand, since it costs more than the service that it would load.
//!
//! The same seed and ticks give the same intents. So in a replay the bodies still do just what their
//! bots ask.

use anyhow::Result;
use futures::future::try_join_all;
use hindbrain_arena::Deathmatch;
use hindbrain_host::Host;
use hindbrain_sdk::{Match, Setup, pb};
use prost::Message;

use crate::arguments::ANY_LOCAL_PORT;

pub(super) struct Fight {
    /// For real time.
    pub setup: Setup,
    pub moments: Vec<Moment>,
    pub shots: u64,
    pub kills: u64,
}

#[cfg_attr(test, derive(Default))]
pub(super) struct Moment {
    pub declarations: Option<pb::Declarations>,
    pub tick: pb::Tick,
    pub bytes: usize,
    /// Alive and awake.
    pub bots: usize,
}

pub(super) fn rehearse(games: Vec<Deathmatch>, ticks: usize, host: Host) -> Result<Vec<Fight>> {
    let server = host.with_max_bots(std::num::NonZero::<u32>::MAX).serve(ANY_LOCAL_PORT)?;
    let play = async |mut game: Deathmatch| {
        let (mut setup, mut moments) = (game.setup(true), Vec::new());
        let mut service = Match::open(&server.address().to_string(), setup.clone()).await?;
        for _ in 0..ticks {
            let (declarations, tick) = (game.take_declarations(), game.tick());
            declarations.iter().for_each(|declarations| service.declare(declarations.clone()));
            let intents = service.step(tick.clone()).await?;
            moments.push(Moment {
                declarations,
                bytes: tick.encoded_len(),
                tick,
                bots: intents.intents.len(),
            });
            game.accept(intents);
            game.advance();
        }
        setup.settings.lockstep = false;
        anyhow::Ok(Fight { setup, moments, shots: game.report().shots, kills: game.report().kills })
    };
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(try_join_all(games.into_iter().map(&play)))
}
