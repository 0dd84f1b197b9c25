//! Writing TOML that is laid out as a person would. A user's words go in only through [`text`].

use std::fmt::Display;

use glam::Vec3;
use hindbrain_model::Aabb;

#[derive(Default)]
pub struct File {
    /// How it differs from the match.
    notes: Vec<String>,
    lines: Vec<String>,
}

impl File {
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn table(&mut self, header: &str) {
        self.lines.push(format!("\n{header}"));
    }

    pub fn key(&mut self, key: &str, value: impl Display) {
        self.lines.push(format!("{key} = {value}"));
    }

    pub fn given(&mut self, key: &str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.key(key, value));
    }

    pub fn flag(&mut self, key: &str, is_set: bool) {
        self.given(key, is_set.then_some(true));
    }

    /// One on each line, and nothing if there are none.
    pub fn rows(&mut self, key: &str, values: impl Iterator<Item = String>) {
        let rows: String = values.map(|value| format!("  {value},\n")).collect();
        self.given(key, (!rows.is_empty()).then(|| format!("[\n{rows}]")));
    }

    pub fn corners(&mut self, bounds: Aabb) {
        self.key("min", point(bounds.min));
        self.key("max", point(bounds.max));
    }

    pub fn finish(self) -> String {
        let notes: String = self.notes.iter().map(|note| format!("# - {note}\n")).collect();
        format!(
            "# A moment saved from the inspector, in metres with Y up. Add an [[expect]], and run it\n\
             # with `hindbrain scenario`. It differs from the match:\n{notes}\n{}\n",
            self.lines.join("\n")
        )
    }
}

pub fn text(words: &str) -> String {
    toml::Value::from(words).to_string()
}

/// To a tenth of a millimetre.
pub fn number(value: f32) -> String {
    ((f64::from(value) * 1e4).round() / 1e4 + 0.0).to_string()
}

pub fn list(values: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", values.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn point(point: Vec3) -> String {
    list(point.to_array().map(number))
}

/// An inline table, of the keys that have values.
pub fn inline<'a>(keys: impl IntoIterator<Item = (&'a str, Option<String>)>) -> String {
    let pairs = keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
    format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
}

pub fn block(bounds: Aabb) -> String {
    inline([("min", Some(point(bounds.min))), ("max", Some(point(bounds.max)))])
}
