//! Giving `serve` its settings from the environment and from a file, as well as by flags.
//!
//! A flag outranks a variable, which outranks the file. All three go through the same parser.

use std::{
    any::TypeId,
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use clap::{
    Arg, ArgAction, Command, builder::BoolishValueParser, error::ErrorKind, parser::ValueSource,
};
use toml::Value;

pub const ENV_PREFIX: &str = "HINDBRAIN_";

/// These say what to do, and are not settings.
fn is_setting(flag: &Arg) -> bool {
    !flag.is_positional() && !["check", "supervised"].contains(&flag.get_id().as_str())
}

pub fn with_environment(serve: Command) -> Command {
    serve.mut_args(|flag| {
        if !is_setting(&flag) {
            return flag;
        }
        let variable = format!("{ENV_PREFIX}{}", flag.get_id().as_str().to_uppercase());
        let flag = flag.env(variable).hide_env(true);
        match flag.get_action() {
            ArgAction::SetTrue => flag.value_parser(BoolishValueParser::new()),
            _ => flag,
        }
    })
}

/// The flags that stand for whatever `serve`'s file adds to these arguments.
pub fn flags_from_file(root: &Command, arguments: &[OsString]) -> Result<Vec<OsString>> {
    let matches =
        root.clone().ignore_errors(true).try_get_matches_from(arguments).unwrap_or_default();
    let Some((("serve", given), serve)) = matches.subcommand().zip(root.find_subcommand("serve"))
    else {
        return Ok(Vec::new());
    };
    let Some(path) = given.get_one::<PathBuf>("config") else { return Ok(Vec::new()) };
    let read = || {
        let mut flags = Vec::new();
        for (key, value) in std::fs::read_to_string(path)?.parse::<toml::Table>()? {
            let flag = find(serve, &key)?;
            let text = to_flag(flag, &value, path)
                .and_then(|text| check(serve, text))
                .with_context(|| format!("`{key}`"))?;
            if given.value_source(&key).is_none_or(|source| source == ValueSource::DefaultValue) {
                flags.extend(text);
            }
        }
        anyhow::Ok(flags)
    };
    read().with_context(|| format!("configuration {path:?}"))
}

fn find<'a>(serve: &'a Command, key: &str) -> Result<&'a Arg> {
    let settings =
        || serve.get_arguments().filter(|flag| is_setting(flag) && flag.get_id() != "config");
    settings().find(|flag| flag.get_id() == key).ok_or_else(|| {
        let keys: Vec<_> = settings().map(|flag| flag.get_id().as_str()).collect();
        anyhow!("unknown key {key:?}; the keys are {}", keys.join(", "))
    })
}

fn to_flag(flag: &Arg, value: &Value, file: &Path) -> Result<Option<OsString>> {
    let mut text = OsString::from(format!("--{}", flag.get_long().unwrap_or_default()));
    let is_switch = flag.get_num_args().is_some_and(|count| count.min_values() == 0)
        || !flag.get_action().takes_values();
    let value: OsString = match value {
        Value::Boolean(is_on) if is_switch => return Ok(is_on.then_some(text)),
        _ if !flag.get_action().takes_values() => bail!("it must be true or false"),
        Value::String(path) if flag.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
            file.parent().unwrap_or(file).join(path).into()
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

/// Parsing it alone lets the error name the file.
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
