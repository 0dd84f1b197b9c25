//! Text for logs and debug overlays.

use std::{
    collections::BTreeMap,
    ffi::{CString, c_char},
    sync::{Mutex, PoisonError},
};

use hindbrain_sdk::pb;

// Not `hb_version`, which is a function of HarfBuzz, and engines link that too.
/// The library's version, such as "0.2.0". Like the names below, it lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn hb_library_version() -> *const c_char {
    lasting(env!("CARGO_PKG_VERSION"))
}

/// The name of an hb_state, such as "STATE_ENGAGE". An unknown one is "STATE_UNSPECIFIED".
#[unsafe(no_mangle)]
pub extern "C" fn hb_state_name(state: i32) -> *const c_char {
    lasting(pb::State::try_from(state).unwrap_or_default().as_str_name())
}

/// The name of an hb_reason, such as "REASON_SAW_ENEMY". An unknown one is "REASON_UNSPECIFIED".
#[unsafe(no_mangle)]
pub extern "C" fn hb_reason_name(reason: i32) -> *const c_char {
    lasting(pb::Reason::try_from(reason).unwrap_or_default().as_str_name())
}

/// The name of an hb_notice_kind, such as "NOTICE_KIND_OFF_MESH". An unknown one is
/// "NOTICE_KIND_UNSPECIFIED".
#[unsafe(no_mangle)]
pub extern "C" fn hb_notice_kind_name(kind: i32) -> *const c_char {
    lasting(pb::NoticeKind::try_from(kind).unwrap_or_default().as_str_name())
}

/// The name of an hb_bot_event_kind, such as "BOT_EVENT_KIND_SPOTTED". An unknown one is
/// "BOT_EVENT_KIND_UNSPECIFIED".
#[unsafe(no_mangle)]
pub extern "C" fn hb_bot_event_kind_name(kind: i32) -> *const c_char {
    lasting(pb::BotEventKind::try_from(kind).unwrap_or_default().as_str_name())
}

fn lasting(text: &'static str) -> *const c_char {
    static TERMINATED: Mutex<BTreeMap<&str, CString>> = Mutex::new(BTreeMap::new());
    let mut terminated = TERMINATED.lock().unwrap_or_else(PoisonError::into_inner);
    terminated.entry(text).or_insert_with(|| CString::new(text).unwrap_or_default()).as_ptr()
}
