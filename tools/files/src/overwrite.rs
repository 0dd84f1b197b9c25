//! Refusing to write over a file that the same command reads or writes.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use same_file::Handle;

/// A path, and what it is to the user, such as `--picture`.
#[derive(Clone, Debug)]
pub struct NamedPath {
    pub role: String,
    pub path: PathBuf,
}

impl NamedPath {
    pub fn new(role: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self { role: role.into(), path: path.into() }
    }
}

impl fmt::Display for NamedPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {:?}", self.role, self.path)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{output} is the same file as {other}, and would replace it; give {} another path", output.role)]
pub struct SameFile {
    output: NamedPath,
    other: String,
}

/// Refuses an output that is an input, another output, or where standard output or error goes,
/// by whatever path or link.
pub fn check_outputs(
    outputs: &[NamedPath],
    inputs: impl IntoIterator<Item = NamedPath>,
) -> Result<(), SameFile> {
    let mut written: Vec<(Identity, &NamedPath)> = Vec::new();
    for output in outputs {
        let Some(identity) = Identity::of(&output.path) else { continue };
        refuse(&written, &identity, output)?;
        written.push((identity, output));
    }
    if written.is_empty() {
        return Ok(());
    }
    for input in inputs {
        if let Some(identity @ Identity::File(_)) = Identity::of(&input.path) {
            refuse(&written, &identity, &input)?;
        }
    }
    for (name, stream) in
        [("standard output", Handle::stdout()), ("standard error", Handle::stderr())]
    {
        if let Ok(stream) = stream {
            refuse(&written, &Identity::File(stream), &name)?;
        }
    }
    Ok(())
}

fn refuse(
    written: &[(Identity, &NamedPath)],
    identity: &Identity,
    other: &impl fmt::Display,
) -> Result<(), SameFile> {
    match written.iter().find(|(known, _)| known == identity) {
        Some(&(_, output)) => Err(SameFile { output: output.clone(), other: other.to_string() }),
        None => Ok(()),
    }
}

#[derive(PartialEq)]
enum Identity {
    File(Handle),
    /// Where it will be made.
    Absent(PathBuf),
}

impl Identity {
    /// Folders, pipes and devices have none: writing replaces nothing, and opening a pipe waits.
    fn of(path: &Path) -> Option<Self> {
        let path = std::path::absolute(path).ok()?;
        let path = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => Handle::from_path(path).ok().map(Self::File),
            Ok(_) => None,
            Err(_) => Some(Self::Absent(path)),
        }
    }
}
