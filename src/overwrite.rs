//! Which files a command reads and writes, so that it is refused before one replaces another.
//!
//! They are taken from the parsed arguments, so a new flag that names a file is an input at once.

use std::{any::TypeId, path::PathBuf};

use anyhow::Result;
use clap::{Arg, ArgMatches, Command};
use hindbrain_files::{NamedPath, check_outputs};

/// The flags that name a file to write.
const OUTPUTS: [&str; 3] = ["out", "picture", "record"];

pub fn check(command: &Command, given: &ArgMatches) -> Result<()> {
    if let Some((name, given)) = given.subcommand() {
        return command.find_subcommand(name).map_or(Ok(()), |command| check(command, given));
    }
    let (mut outputs, mut inputs) = (Vec::new(), Vec::new());
    for argument in command.get_arguments() {
        let role = argument.get_long().map_or("the input".to_owned(), |long| format!("--{long}"));
        let is_output = OUTPUTS.contains(&argument.get_id().as_str());
        let list = if is_output { &mut outputs } else { &mut inputs };
        list.extend(paths(argument, given).into_iter().map(|path| NamedPath::new(&role, path)));
    }
    let is_scenario = command.get_name() == "scenario";
    let indirect = inputs.iter().flat_map(|input| named_by(input, is_scenario));
    Ok(check_outputs(&outputs, inputs.iter().cloned().chain(indirect))?)
}

fn paths(argument: &Arg, given: &ArgMatches) -> Vec<PathBuf> {
    let id = argument.get_id().as_str();
    if argument.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
        given.get_many::<PathBuf>(id).into_iter().flatten().cloned().collect()
    } else if id == "profile" || id == "against" {
        let profiles = given.get_many::<String>(id).into_iter().flatten();
        profiles.filter(|name| hindbrain_scenario::is_profile_file(name)).map(Into::into).collect()
    } else {
        Vec::new()
    }
}

/// The files that an input refers to, and those that they refer to.
fn named_by(input: &NamedPath, is_scenario: bool) -> Vec<NamedPath> {
    let paths = if is_scenario {
        hindbrain_scenario::files_named_by(&input.path)
    } else {
        hindbrain_level::side_files(&input.path)
    };
    let role = format!("{:?}'s file", input.path);
    let direct = paths.into_iter().map(|path| NamedPath::new(&role, path));
    if is_scenario {
        direct.flat_map(|file| [named_by(&file, false), vec![file]]).flatten().collect()
    } else {
        direct.collect()
    }
}
