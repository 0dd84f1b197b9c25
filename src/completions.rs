//! `hindbrain completions`.

use std::io::{Write, stdout};

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain completions bash > ~/.local/share/bash-completion/completions/hindbrain
  hindbrain completions fish > ~/.config/fish/completions/hindbrain.fish
  hindbrain completions powershell >> $PROFILE")]
pub struct Options {
    /// Which shell
    shell: Shell,
}

pub fn run(options: &Options, root: Command) -> Result<()> {
    // The generator would offer hidden commands too.
    let shown = root.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut root = Command::new("hindbrain").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    // It panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut root, "hindbrain", &mut script);
    Ok(stdout().write_all(&script)?)
}
