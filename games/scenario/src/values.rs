//! Values that check themselves as they are read, so that an error points at their own line.

use std::{fmt, marker::PhantomData, ops::Range, sync::Arc};

use glam::Vec3;
use hindbrain_level::Bounds;
use serde::{
    Deserialize, Deserializer,
    de::{
        self, IntoDeserializer, SeqAccess, Visitor,
        value::{SeqAccessDeserializer, StrDeserializer},
    },
};

macro_rules! bounded {
    ($($name:ident($number:ty): $what:literal, $least:literal ..= $most:literal;)*) => {$(
        #[derive(Clone, Copy, Debug, Deserialize)]
        #[serde(try_from = "f64")]
        pub(crate) struct $name(pub $number);

        impl TryFrom<f64> for $name {
            type Error = String;

            fn try_from(value: f64) -> Result<Self, String> {
                if ($least..=$most).contains(&value) {
                    return Ok(Self(value as $number));
                }
                Err(format!("{} must be from {} to {}, not {value}", $what, $least, $most))
            }
        }
    )*};
}

bounded! {
    Duration(f64): "the length in seconds", 0.001..=3600.0;
    Time(f64): "a time in seconds", 0.0..=1_000_000.0;
    TickRate(f32): "tick_hz", 1.0..=256.0;
    DelayMs(f32): "delay_ms", 0.0..=1000.0;
    Coordinate(f32): "a coordinate", -10_000.0..=10_000.0;
    Length(f32): "a length in metres", 0.0..=10_000.0;
    Scale(f32): "scale", 0.0001..=1000.0;
    Radius(f32): "radius", 0.05..=10.0;
    Rise(f32): "a height in metres", 0.0..=50.0;
    Height(f32): "height", 0.2..=20.0;
    Speed(f32): "a speed in metres a second", 0.0..=100.0;
    Health(f32): "health", 0.001..=1_000_000_000.0;
    Armour(f32): "armour", 0.0..=1_000_000_000.0;
    Cost(f32): "cost", 1.0..=1000.0;
    Threat(f32): "threat", 0.0..=1000.0;
    Visibility(f32): "visibility", 0.0..=10.0;
    AreaRadius(f32): "an area's radius", 0.5..=500.0;
    WorkTime(f32): "a time in seconds", 0.0..=3600.0;
    Turn(f32): "a turn in degrees", -3600.0..=3600.0;
    Degrees(f32): "an angle in degrees", 0.0..=180.0;
    Share(f32): "a share", 0.0..=1.0;
    Rating(f32): "a rating", 400.0..=2400.0;
    WindUp(f32): "wind_up_s", 0.0..=60.0;
    Lasting(f32): "duration_s", 0.0..=600.0;
}

/// `[x, y, z]`.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Point(#[serde(deserialize_with = "point")] pub Vec3);

fn point<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    match Vec::<Coordinate>::deserialize(deserializer)?[..] {
        [x, y, z] => Ok(Vec3::new(x.0, y.0, z.0)),
        ref parts => Err(de::Error::custom(format!(
            "a point is [x, y, z], but this has {} numbers",
            parts.len()
        ))),
    }
}

/// `[start, end]`, in seconds.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Period(#[serde(deserialize_with = "period")] pub Range<f64>);

impl Period {
    pub fn or_always(period: Option<Self>) -> Range<f64> {
        period.map_or(0.0..f64::INFINITY, |period| period.0)
    }
}

fn period<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Range<f64>, D::Error> {
    match Vec::deserialize(deserializer)?[..] {
        [Time(start), Time(end)] if start <= end => Ok(start..end),
        [_, _] => Err(de::Error::custom("this period ends before it starts")),
        _ => Err(de::Error::custom("a period is [start, end], in seconds")),
    }
}

/// `{ min = P, max = P }`.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Block(#[serde(deserialize_with = "block")] pub Bounds);

fn block<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Bounds, D::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields, expecting = "a box, { min = [x, y, z], max = [x, y, z] }")]
    struct Corners {
        min: Point,
        max: Point,
    }
    let Corners { min, max } = Corners::deserialize(deserializer)?;
    between(min, max).map_err(de::Error::custom)
}

pub(crate) fn between(Point(min): Point, Point(max): Point) -> Result<Bounds, String> {
    match (0..3).find(|&axis| min[axis] > max[axis]) {
        Some(axis) => Err(format!(
            "this box is inverted: along {}, min is {} and max is {}",
            ["x", "y", "z"][axis],
            min[axis],
            max[axis]
        )),
        None => Ok(Bounds { min, max }),
    }
}

/// A point, or the name of an actor.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    Point(Vec3),
    Actor(Arc<str>),
}

impl Place {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Point(_) => None,
            Self::Actor(name) => Some(name),
        }
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;
        impl<'de> Visitor<'de> for Reader {
            type Value = Place;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a point or an actor's name")
            }

            fn visit_str<E>(self, name: &str) -> Result<Place, E> {
                Ok(Place::Actor(name.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<Place, A::Error> {
                point(SeqAccessDeserializer::new(parts)).map(Place::Point)
            }
        }
        deserializer.deserialize_any(Reader)
    }
}

/// What a value that may be null must be: a name, one of a list, anything (`true`) or null
/// (`false`).
#[derive(Clone, Debug)]
pub(crate) enum Choice<T> {
    OneOf(Vec<T>),
    Present(bool),
}

impl<T: PartialEq> Choice<T> {
    pub fn names(&self) -> &[T] {
        match self {
            Self::OneOf(names) => names,
            Self::Present(_) => &[],
        }
    }

    /// No choice allows anything.
    pub fn allows(choice: &Option<Self>, value: Option<&T>) -> bool {
        match choice {
            None => true,
            Some(Self::OneOf(names)) => value.is_some_and(|value| names.contains(value)),
            Some(Self::Present(present)) => value.is_some() == *present,
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Choice<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<T> {
            type Value = Choice<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a name, a list of names, true for any or false for none")
            }

            fn visit_bool<E>(self, present: bool) -> Result<Choice<T>, E> {
                Ok(Choice::Present(present))
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Choice<T>, E> {
                let name: StrDeserializer<E> = name.into_deserializer();
                T::deserialize(name).map(|name| Choice::OneOf(vec![name]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Choice<T>, A::Error> {
                let names = Vec::deserialize(SeqAccessDeserializer::new(names))?;
                if names.is_empty() {
                    return Err(de::Error::custom("an empty list matches nothing"));
                }
                Ok(Choice::OneOf(names))
            }
        }
        deserializer.deserialize_any(Reader(PhantomData))
    }
}
