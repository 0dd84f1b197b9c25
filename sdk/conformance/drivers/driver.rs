//! Plays the conformance script with the Rust SDK. `../README.md` gives the steps and the output.

use std::{env, fs, io, thread, time::Duration};

use anyhow::{Context, Result, bail};
use hindbrain_sdk::{Controls, Error, Event, LevelData, Match, Setup, pb};
use prost::Message;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().collect();
    let [_, script, address, token, ca, certificate, key, server_name] = &arguments[..] else {
        bail!("usage: hindbrain-conformance SCRIPT ADDRESS TOKEN CA CERTIFICATE KEY NAME");
    };
    let script = fs::read_to_string(script)?;
    let mut steps = script.lines().map(|line| line.split(' ').collect::<Vec<_>>());
    let ["open", level, settings, declarations] = steps.next().unwrap_or_default()[..] else {
        bail!("the script does not start with `open`");
    };
    let mut setup = Setup::new(LevelData::new(decode(level)?));
    (setup.settings, setup.declarations) = (decode(settings)?, decode(declarations)?);
    setup.security.token = Some(token.clone());
    setup.security.ca_pem = Some(ca.clone());
    setup.security.identity_pem = Some((certificate.clone(), key.clone()));
    setup.security.server_name = Some(server_name.clone());
    let (mut game, mut controls) = (Match::open_blocking(address, setup)?, Controls::default());
    println!("opened {}", encode(game.service().context("the match is not open")?));

    for step in steps {
        match step[..] {
            ["declare", declarations] => game.declare(decode(declarations)?),
            ["step", tick] => show_answer(game.step_blocking(decode(tick)?), &mut controls)?,
            ["send", tick] => game.send(decode(tick)?),
            ["poll"] => show_answer(poll_until_answered(&mut game), &mut controls)?,
            ["receive"] => show_answer(game.receive_blocking(), &mut controls)?,
            ["control", bot, life, now_s] => {
                show_control(&mut controls, bot.parse()?, life.parse()?, now_s.parse()?);
            }
            ["release", bot, tick] => controls.release(bot.parse()?, tick.parse()?),
            ["events"] => show_events(&mut game),
            ["restart"] => {
                println!("restart");
                io::stdin().read_line(&mut String::new())?;
            }
            _ => bail!("unknown step {step:?}"),
        }
    }
    Ok(())
}

fn poll_until_answered(game: &mut Match) -> Result<pb::Intents, Error> {
    loop {
        if let Some(intents) = game.poll()? {
            return Ok(intents);
        }
        thread::sleep(Duration::from_millis(1));
    }
}

fn show_answer(answer: Result<pb::Intents, Error>, controls: &mut Controls) -> Result<()> {
    match answer {
        Ok(intents) => {
            println!("intents {}", encode(&intents));
            controls.accept(intents);
        }
        Err(refusal @ Error::Refused { .. }) => println!("refused {refusal}"),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

fn show_control(controls: &mut Controls, bot: u64, life: u32, now_s: f64) {
    let owner = controls.intent(bot).map_or(0, |intent| intent.bot);
    print!("control {owner} {}", u8::from(controls.is_dormant(bot)));
    if let Some(c) = controls.take(bot, life, now_s) {
        let ([x, y, z], absent) = (c.velocity, -1);
        print!(" {x} {y} {z} {} {} {}", c.yaw, c.elevation, i32::from(c.stance));
        for flag in [c.trigger, c.sights, c.using, c.press, c.jump, c.reload, c.use_press] {
            print!(" {}", u8::from(flag));
        }
        let (action, target) = c.game_action.map(|asked| (asked.action, asked.target)).unzip();
        for id in [c.weapon.map(u64::from), action.map(u64::from), target.flatten()] {
            print!(" {}", id.map_or(absent, i128::from));
        }
    }
    println!();
}

fn show_events(game: &mut Match) {
    while let Some(event) = game.take_event() {
        match event {
            Event::Lost { cause, .. } if !cause.is_empty() => println!("event lost"),
            Event::Back => println!("event back"),
            other => println!("event {other:?}"),
        }
    }
    println!("connected {}", u8::from(game.is_connected()));
}

fn decode<M: Message + Default>(hex: &str) -> Result<M> {
    let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16));
    Ok(M::decode(bytes.collect::<Result<Vec<_>, _>>()?.as_slice())?)
}

fn encode(message: &impl Message) -> String {
    message.encode_to_vec().iter().map(|byte| format!("{byte:02x}")).collect()
}
