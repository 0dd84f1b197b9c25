//! The protocol's enums as files and traces spell them: in lower case, without their prefix.

use std::{fmt, str::FromStr, sync::Arc};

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
    AbilityTarget: "ABILITY_TARGET_", "target";
    BotEventKind: "BOT_EVENT_KIND_", "kind of bot event";
    CommandResult: "COMMAND_RESULT_", "result";
    AnswerStatus: "ANSWER_STATUS_", "status";
    ContactKind: "CONTACT_KIND_", "kind of contact";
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
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl<E: ProtocolEnum> FromStr for Named<E> {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let all = || (0..NUMBERS).filter_map(Self::from_number);
        all().find(|value| value.to_string() == name).ok_or_else(|| {
            let known: Vec<_> = all().map(|value| value.to_string()).collect();
            format!("unknown {} {name:?}; use {}", E::WHAT, known.join(", "))
        })
    }
}

/// A state or a reason: one of the protocol's, or a custom action's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Open<E> {
    Stock(E),
    Own(Arc<str>),
}

impl<E: ProtocolEnum> Open<E> {
    pub(crate) fn new(number: i32, own: &str) -> Option<Self> {
        if own.is_empty() {
            Named::from_number(number).map(|Named(code)| Self::Stock(code))
        } else {
            Some(Self::spelt(own))
        }
    }

    fn spelt(name: &str) -> Self {
        name.parse().map_or_else(|_| Self::Own(name.into()), |Named(code)| Self::Stock(code))
    }

    /// For a bot with the stock mind, any other name is a slip.
    pub(crate) fn check_is_stock(&self) -> Result<(), String> {
        let advice = |fault| format!("{fault}; only an actor with a `mind` can have others");
        self.to_string().parse::<Named<E>>().map(drop).map_err(advice)
    }
}

impl<E: ProtocolEnum> fmt::Display for Open<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stock(code) => Named(*code).fmt(formatter),
            Self::Own(words) => formatter.pad(&words.replace(char::is_control, " ")),
        }
    }
}

impl<E: ProtocolEnum> Serialize for Open<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, E: ProtocolEnum> Deserialize<'de> for Open<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::spelt(&String::deserialize(deserializer)?))
    }
}
