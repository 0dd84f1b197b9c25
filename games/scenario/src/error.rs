//! Why a scenario could not be run.

use std::path::{Path, PathBuf};

/// A failed expectation is not an error; it is part of the [`Outcome`](crate::Outcome).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The file cannot be read, is wrong, or declares something that the service refuses.
    #[error("{}: {cause}", place(.file, *.line))]
    Invalid { file: PathBuf, line: Option<usize>, cause: String },
    /// The service could not be reached, or went away.
    #[error("{}: {cause}", .file.display())]
    Service { file: PathBuf, cause: hindbrain_sdk::Error },
}

impl Error {
    pub(crate) fn invalid(file: &Path, cause: impl ToString) -> Self {
        Self::Invalid { file: file.to_owned(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn from_service(file: &Path, cause: hindbrain_sdk::Error) -> Self {
        match cause {
            hindbrain_sdk::Error::NotOpened(cause) | hindbrain_sdk::Error::Refused(cause) => {
                Self::invalid(file, cause)
            }
            cause => Self::Service { file: file.to_owned(), cause },
        }
    }
}

pub(crate) fn place(file: &Path, line: Option<usize>) -> String {
    match line {
        Some(line) => format!("{}, line {line}", file.display()),
        None => file.display().to_string(),
    }
}
