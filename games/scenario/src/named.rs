//! The protocol's enums as files and traces spell them: in lower case, without their prefix.

use std::fmt;

use hindbrain_sdk::pb;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Above every number that the protocol's enums use.
const NUMBERS: i32 = 1000;

/// A value of one of the protocol's enums, other than its unspecified one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Named<E>(pub E);

pub trait ProtocolEnum: Copy + TryFrom<i32> {
    const WHAT: &str;

    fn short_name(self) -> &'static str;
}

macro_rules! protocol_enums {
    ($($name:ident: $prefix:literal, $what:literal;)*) => {$(
        impl ProtocolEnum for pb::$name {
            const WHAT: &str = $what;

            fn short_name(self) -> &'static str {
                self.as_str_name().trim_start_matches($prefix)
            }
        }
    )*};
}

protocol_enums! {
    State: "STATE_", "state";
    Reason: "REASON_", "reason";
    OrderStatus: "ORDER_STATUS_", "order status";
    NoticeKind: "NOTICE_KIND_", "kind of notice";
    LinkKind: "LINK_KIND_", "kind of link";
    Engagement: "ENGAGEMENT_", "engagement";
    Relation: "RELATION_", "relation";
}

impl<E: ProtocolEnum> Named<E> {
    /// `None` for the unspecified value, or one that this version does not know.
    pub(crate) fn from_number(number: i32) -> Option<Self> {
        E::try_from(number).ok().filter(|_| number != 0).map(Self)
    }
}

impl<E: ProtocolEnum> fmt::Display for Named<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.short_name().to_ascii_lowercase())
    }
}

impl<E: ProtocolEnum> Serialize for Named<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, E: ProtocolEnum> Deserialize<'de> for Named<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let all = || (0..NUMBERS).filter_map(Self::from_number);
        all().find(|value| value.to_string() == name).ok_or_else(|| {
            let known: Vec<_> = all().map(|value| value.to_string()).collect();
            de::Error::custom(format!("unknown {} {name:?}; use {}", E::WHAT, known.join(", ")))
        })
    }
}
