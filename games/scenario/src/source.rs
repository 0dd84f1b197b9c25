//! A TOML file's text, and errors that point into it.

use std::{
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
};

use hindbrain_files::{Stray, check_toml, look_alike_in_strings};
use serde::de::DeserializeOwned;
use toml::{
    Spanned,
    de::{DeTable, DeValue, Deserializer},
};

use crate::Error;

const MOST_BYTES: u64 = 4 << 20;

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::invalid(path, format!("cannot read it: {cause}")))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::invalid(path, "it is larger than the limit of 4 MiB"));
        }
        let text = String::from_utf8(bytes)
            .map_err(|cause| Error::invalid(path, format!("{cause}; save it as UTF-8")))?;
        Ok(Self::new(path, text))
    }

    pub fn new(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        check_toml(&self.text).map_err(|Stray { line, cause }| Error::Invalid {
            file: self.path.clone(),
            line: Some(line),
            cause,
        })?;
        let refuse = |error: toml::de::Error| match error.span() {
            Some(span) => self.fault(span, error.message()),
            None => Error::invalid(&self.path, error.message()),
        };
        let table = DeTable::parse(&self.text).map_err(refuse)?;
        if let Some(span) = table.get_ref().values().find_map(non_finite) {
            return Err(self.fault(span.clone(), format!("{} is not finite", self.quote(span))));
        }
        T::deserialize(Deserializer::from(table)).map_err(refuse)
    }

    pub fn fault(&self, span: Range<usize>, cause: impl ToString) -> Error {
        let mut cause = cause.to_string();
        if let Some(stray) = look_alike_in_strings(&self.text, span.clone()) {
            cause = format!("{cause} ({stray})");
        }
        Error::Invalid { file: self.path.clone(), line: Some(self.line(span)), cause }
    }

    /// Counting from 1.
    pub fn line(&self, span: Range<usize>) -> usize {
        1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }

    /// The text of a span, on one line.
    pub fn quote(&self, span: Range<usize>) -> String {
        self.text.get(span).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// A path that the file gives, which is relative to the file.
    pub fn beside(&self, relative: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(relative)
    }
}

fn non_finite(value: &Spanned<DeValue>) -> Option<Range<usize>> {
    match value.get_ref() {
        DeValue::Float(number) => {
            (!number.as_str().parse().is_ok_and(f32::is_finite)).then(|| value.span())
        }
        DeValue::Array(items) => items.iter().find_map(non_finite),
        DeValue::Table(table) => table.values().find_map(non_finite),
        _ => None,
    }
}
