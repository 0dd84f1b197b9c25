//! The boundary: results, their causes, and panics, which stop here.

use std::{
    cell::Cell,
    ffi::c_char,
    panic::{AssertUnwindSafe, catch_unwind},
};

use hindbrain_sdk::Error;

use crate::messages::ResultCode;

const CAUSE_BYTES: usize = 2048;

thread_local! {
    /// It never moves, because in `log(hb_match_poll(..), hb_last_error())` C may take its address
    /// before the call that fails.
    static LAST_ERROR: Cell<[u8; CAUSE_BYTES]> = const { Cell::new([0; CAUSE_BYTES]) };
}

/// The cause of the last error on this thread, in plain words. Never NULL. The next error on this
/// thread overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn hb_last_error() -> *const c_char {
    LAST_ERROR.with(|cause| cause.as_ptr().cast())
}

fn set_last_error(cause: &str) {
    let cause = cause.replace('\0', " ");
    let length = cause.floor_char_boundary(CAUSE_BYTES - 1);
    let mut text = [0; CAUSE_BYTES];
    text[..length].copy_from_slice(&cause.as_bytes()[..length]);
    LAST_ERROR.set(text);
}

/// A fault in an argument, and the way to it, such as `tick.entities[2].own`.
pub struct Invalid {
    path: String,
    fault: String,
}

impl Invalid {
    pub fn new(fault: impl Into<String>) -> Self {
        Self { path: String::new(), fault: fault.into() }
    }

    pub fn null(name: &str) -> Self {
        Self::new("is null").within(name)
    }

    pub fn within(self, name: &str) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: format!("{}{dot}{}", name.trim_start_matches("r#"), self.path), ..self }
    }
}

pub struct Failure(pub ResultCode, pub String);

impl From<Invalid> for Failure {
    fn from(Invalid { path, fault }: Invalid) -> Self {
        Self(ResultCode::ErrorInvalid, format!("{path} {fault}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Unreachable { .. } => ResultCode::ErrorUnreachable,
            Error::Busy { .. } => ResultCode::ErrorBusy,
            Error::Denied { .. } => ResultCode::ErrorDenied,
            Error::NotOpened { .. } => ResultCode::ErrorNotOpened,
            Error::Refused { .. } => ResultCode::ErrorRefused,
            _ => ResultCode::ErrorClosed,
        };
        Self(code, error.to_string())
    }
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Result<ResultCode, Failure>) -> ResultCode {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str);
        let said = said.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure(ResultCode::ErrorInternal, format!("a fault in Hindbrain: {said}")))
    });
    outcome.unwrap_or_else(|Failure(code, cause)| {
        set_last_error(&cause);
        code
    })
}

/// The same for one that hands out a pointer, which is null unless the body gives one.
pub unsafe fn give<T>(
    out: *mut *const T,
    name: &str,
    body: impl FnOnce() -> Result<Option<*const T>, Failure>,
) -> ResultCode {
    guard(|| {
        if out.is_null() {
            return Err(Invalid::null(name).into());
        }
        unsafe { out.write(std::ptr::null()) };
        let Some(given) = body()? else { return Ok(ResultCode::Nothing) };
        unsafe { out.write(given) };
        Ok(ResultCode::Ok)
    })
}

/// The same for one that makes a handle, for [`destroy`].
pub unsafe fn create<T>(
    out: *mut *mut T,
    name: &str,
    body: impl FnOnce() -> Result<T, Failure>,
) -> ResultCode {
    unsafe { give(out.cast(), name, || Ok(Some(Box::into_raw(Box::new(body()?)).cast_const()))) }
}

pub unsafe fn destroy<T>(handle: *mut T) {
    if !handle.is_null() {
        guard(|| {
            drop(unsafe { Box::from_raw(handle) });
            Ok(ResultCode::Ok)
        });
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        assert_eq!(guard(|| panic!("out of\0{}", 7)), ResultCode::ErrorInternal);
        let cause = unsafe { CStr::from_ptr(hb_last_error()) };
        assert_eq!(cause, c"a fault in Hindbrain: out of 7");
    }
}
