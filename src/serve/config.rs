//! Giving `serve` its settings from the environment and from a file, as well as by flags.
//!
//! A flag outranks a variable, which outranks the file. All three go through the same parser.

use std::{
    any::TypeId,
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Arg, ArgMatches, Command, error::ErrorKind, parser::ValueSource};
use hindbrain_files::{check_toml, look_alike_in_strings};
use toml::{Spanned, Value};

pub const ENV_PREFIX: &str = "HINDBRAIN_";

/// These say what to do, and are not settings.
fn is_setting(flag: &Arg) -> bool {
    !flag.is_positional() && !["check", "supervised"].contains(&flag.get_id().as_str())
}

/// Adds the flags that stand for whatever the environment and the file add to `serve`'s.
pub fn complete(root: &Command, arguments: &mut Vec<OsString>) -> Result<()> {
    let parse = |arguments: &[OsString]| {
        let matches = root.clone().ignore_errors(true).try_get_matches_from(arguments);
        matches.ok()?.subcommand_matches("serve").cloned()
    };
    let Some((serve, given)) = root.find_subcommand("serve").zip(parse(arguments)) else {
        return Ok(());
    };
    // Nothing after this is a flag.
    let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
    arguments.splice(end..end, flags_from_environment(serve, &given)?);
    let given = parse(arguments).unwrap_or(given);
    if let Some(path) = given.get_one::<PathBuf>("config") {
        let flags = flags_from_file(serve, &given, path);
        arguments.splice(end..end, flags.with_context(|| format!("configuration {path:?}"))?);
    }
    Ok(())
}

fn variable(key: &str) -> String {
    format!("{ENV_PREFIX}{}", key.to_uppercase())
}

/// The settings that decide this one if they come from a higher rank.
fn rivals(key: &str) -> impl Iterator<Item = &str> {
    [key].into_iter().chain((key == "no_cache").then_some("cache_dir"))
}

fn is_typed(given: &ArgMatches, key: &str) -> bool {
    given.value_source(key) == Some(ValueSource::CommandLine)
}

fn flags_from_environment(serve: &Command, given: &ArgMatches) -> Result<Vec<OsString>> {
    let mut flags = Vec::new();
    for flag in serve.get_arguments().filter(|flag| is_setting(flag)) {
        let key = flag.get_id().as_str();
        let name = variable(key);
        if std::env::var_os(&name).is_none() || rivals(key).any(|key| is_typed(given, key)) {
            continue;
        }
        let read = || {
            let text = std::env::var(&name)?;
            let value = match text.to_lowercase().as_str() {
                "true" | "1" | "yes" | "on" if is_switch(flag) => Value::Boolean(true),
                "false" | "0" | "no" | "off" if is_switch(flag) => Value::Boolean(false),
                _ => Value::String(text),
            };
            check(serve, to_flag(flag, &value, Path::new(""))?)
        };
        flags.extend(read().with_context(|| name.clone())?);
    }
    Ok(flags)
}

fn flags_from_file(serve: &Command, given: &ArgMatches, path: &Path) -> Result<Vec<OsString>> {
    let mut flags = Vec::new();
    let file = String::from_utf8(std::fs::read(path)?)
        .map_err(|cause| anyhow!("{cause}; save it as UTF-8"))?;
    check_toml(&file)?;
    for (key, value) in toml::from_str::<BTreeMap<String, Spanned<Value>>>(&file)? {
        let text = to_flag(find(serve, &key)?, value.get_ref(), path.parent().unwrap_or(path))
            .and_then(|text| check(serve, text))
            .map_err(|error| match look_alike_in_strings(&file, value.span()) {
                Some(stray) => anyhow!("{error} ({stray})"),
                None => error,
            })
            .with_context(|| format!("`{key}`"))?;
        if !rivals(&key)
            .any(|key| is_typed(given, key) || std::env::var_os(variable(key)).is_some())
        {
            flags.extend(text);
        }
    }
    Ok(flags)
}

fn find<'a>(serve: &'a Command, key: &str) -> Result<&'a Arg> {
    let settings =
        || serve.get_arguments().filter(|flag| is_setting(flag) && flag.get_id() != "config");
    settings().find(|flag| flag.get_id() == key).ok_or_else(|| {
        let keys: Vec<_> = settings().map(|flag| flag.get_id().as_str()).collect();
        anyhow!("unknown key {key:?}; the keys are {}", keys.join(", "))
    })
}

fn is_switch(flag: &Arg) -> bool {
    flag.get_num_args().is_some_and(|count| count.min_values() == 0)
        || !flag.get_action().takes_values()
}

/// A path is relative to the `folder`.
fn to_flag(flag: &Arg, value: &Value, folder: &Path) -> Result<Option<OsString>> {
    let mut text = OsString::from(format!("--{}", flag.get_long().unwrap_or_default()));
    let value: OsString = match value {
        Value::Boolean(is_on) if is_switch(flag) => return Ok(is_on.then_some(text)),
        _ if !flag.get_action().takes_values() => bail!("it must be true or false"),
        Value::String(path) if flag.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
            folder.join(path).into()
        }
        _ if flag.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
            bail!("it must be a path, in quotes")
        }
        Value::String(text) => text.into(),
        Value::Integer(_) | Value::Float(_) => value.to_string().into(),
        Value::Array(items) if flag.get_value_delimiter().is_some() => {
            let items: Option<Vec<_>> = items.iter().map(Value::as_str).collect();
            items.context("each must be a string")?.join(",").into()
        }
        _ => bail!("it cannot be of type {}", value.type_str()),
    };
    text.extend(["=".into(), value]);
    Ok(Some(text))
}

/// Parsing it alone lets the error name the file or the variable.
fn check(serve: &Command, flag: Option<OsString>) -> Result<Option<OsString>> {
    let alone = serve.clone().mut_args(|flag| flag.env(None));
    match alone.try_get_matches_from(["serve".into()].into_iter().chain(flag.clone())) {
        Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => {
            bail!(
                "{}",
                error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ")
            )
        }
        _ => Ok(flag),
    }
}
