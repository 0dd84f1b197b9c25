//! Hindbrain inside the game's process.

use std::{
    ffi::{CString, c_char},
    net::Ipv4Addr,
    num::NonZero,
};

use hindbrain_host::Server;

use crate::{
    guard::{Failure, Invalid, create, destroy},
    import::Import,
    layout::{Extents, Layout},
    messages::{HostOptions, ResultCode},
    signals::without_sigpipe,
};

const MAX_THREADS: u32 = 256;

pub struct Host {
    address: CString,
    _server: Server,
}

impl Host {
    unsafe fn start(options: *const HostOptions, extents: &Extents) -> Result<Self, Failure> {
        let HostOptions { threads, port, cache_folder } = unsafe { extents.read_or_zero(options) };
        let beyond = |name, limit: u32| Invalid::new(format!("is over {limit}")).within(name);
        let port = u16::try_from(port).map_err(|_| beyond("options.port", u16::MAX.into()))?;
        if threads > MAX_THREADS {
            return Err(beyond("options.threads", MAX_THREADS).into());
        }
        // The game needs the other cores.
        let threads = NonZero::new(threads as usize).unwrap_or(NonZero::<usize>::MIN);
        let mut host = hindbrain_host::Host::default().with_threads(threads);
        let cache_folder = unsafe { cache_folder.import_as("options.cache_folder", extents) }?;
        if !cache_folder.is_empty() {
            host = host.with_cache(cache_folder.into());
        }
        let server = without_sigpipe(|| host.serve((Ipv4Addr::LOCALHOST, port).into()))
            .map_err(|error| Failure(ResultCode::ErrorSystem, error.to_string()))?;
        let address = CString::new(server.address().to_string()).unwrap_or_default();
        Ok(Self { address, _server: server })
    }
}

/// Serves Hindbrain from threads of this process, and waits until it is listening. It
/// listens only on 127.0.0.1, and asks for no token. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_host_start_with_layout(
    layout: *const Layout,
    options: *const HostOptions,
    host: *mut *mut Host,
) -> ResultCode {
    unsafe { create(host, "host", || Host::start(options, &Extents::of(layout)?)) }
}

/// The address to give hb_match_open. It lasts as long as the host. NULL if the host is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_host_address(host: *const Host) -> *const c_char {
    unsafe { host.as_ref() }.map_or(std::ptr::null(), |host| host.address.as_ptr())
}

/// Stops a host, waits for its threads and frees it. Its matches are lost. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_host_stop(host: *mut Host) {
    unsafe { destroy(host) }
}
