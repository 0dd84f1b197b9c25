//! Saying what is wrong with a message.

use std::{fmt::Display, ops::RangeInclusive};

use hindbrain_model::limits;

/// Names the thing and the fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

pub(crate) type Checked<T> = Result<T, Invalid>;

impl From<Invalid> for tonic::Status {
    fn from(invalid: Invalid) -> Self {
        Self::invalid_argument(invalid.0)
    }
}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

pub(crate) trait Within<T> {
    /// Says which part of the message a fault is in.
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Checked<T>;
}

impl<T> Within<T> for Checked<T> {
    #[inline]
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Checked<T> {
        self.map_err(|fault| invalid!("{}: {fault}", part()))
    }
}

#[inline]
pub(crate) fn in_range(name: &str, value: f32, range: RangeInclusive<f32>) -> Checked<f32> {
    if range.contains(&value) { Ok(value) } else { Err(out_of_range(name, value, range, "")) }
}

#[cold]
pub(crate) fn out_of_range(
    name: &str,
    value: f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> Invalid {
    match value.is_finite() {
        true => invalid!(
            "{name} is {value}{unit}, and must be from {} to {}{unit}",
            range.start(),
            range.end()
        ),
        false => invalid!("{name} is {value}, which is not a finite number"),
    }
}

#[inline]
pub(crate) fn finite(name: &str, value: f32) -> Checked<f32> {
    in_range(name, value, -1e9..=1e9)
}

pub(crate) fn time(value: f64) -> Checked<f64> {
    if value.abs() < 1e12 {
        Ok(value)
    } else {
        Err(out_of_range("time_s", value as f32, -1e12..=1e12, ""))
    }
}

#[inline]
pub(crate) fn at_most(things: &str, count: usize, limit: usize) -> Checked<()> {
    if count <= limit {
        Ok(())
    } else {
        Err(invalid!("there are {count} {things}, and the limit is {limit}"))
    }
}

pub(crate) fn name(text: &str) -> Checked<String> {
    at_most("bytes in the name", text.len(), limits::NAME_BYTES).map(|()| text.to_owned())
}

/// A protocol enum as the model's. 0 is the default; an unknown number is refused.
pub(crate) fn choice<T: Default>(
    name: &str,
    code: i32,
    from_code: fn(i32) -> Option<T>,
) -> Checked<T> {
    if code == 0 {
        Ok(T::default())
    } else {
        from_code(code).ok_or_else(|| invalid!("{name} {code} is not one that this service knows"))
    }
}
