//! Connections that a thread's matches share, so that their messages share writes.
//!
//! Each match has a stream, and each stream a window of its own. A connection carries only so many
//! that their windows fit in its own, and so one that is not being read holds up no other.

use std::{
    cell::RefCell,
    net::SocketAddr,
    rc::{Rc, Weak},
};

use tokio::sync::OnceCell;
use tonic::{Status, transport::Channel};

use crate::{
    Peer,
    connection::{CONNECTION_WINDOW, STREAM_WINDOW},
};

const STREAMS: usize = (CONNECTION_WINDOW / STREAM_WINDOW) as usize;

thread_local! {
    static TRUNKS: RefCell<Vec<Weak<Trunk>>> = RefCell::default();
}

/// Each call holds its trunk, which closes with the last.
pub(crate) struct Trunk {
    address: SocketAddr,
    /// Files that have changed since are for a new connection.
    credentials: u64,
    channel: OnceCell<Channel>,
}

impl Trunk {
    pub fn to(peer: &Peer) -> Rc<Self> {
        let (address, credentials) = (peer.address, peer.credentials.edition());
        TRUNKS.with_borrow_mut(|trunks| {
            trunks.retain(|trunk| trunk.strong_count() > 0);
            let with_room = trunks.iter().filter(|trunk| trunk.strong_count() < STREAMS);
            let mut open = with_room.filter_map(Weak::upgrade);
            let found = open.find(|it| (it.address, it.credentials) == (address, credentials));
            found.unwrap_or_else(|| {
                let trunk = Rc::new(Self { address, credentials, channel: OnceCell::new() });
                trunks.push(Rc::downgrade(&trunk));
                trunk
            })
        })
    }

    pub async fn channel(&self, peer: &Peer) -> Result<Channel, Status> {
        self.channel.get_or_try_init(|| peer.connect()).await.cloned()
    }

    /// It has failed a call, so new calls get a new connection.
    pub fn retire(self: &Rc<Self>) {
        TRUNKS.with_borrow_mut(|trunks| trunks.retain(|it| it.as_ptr() != Rc::as_ptr(self)));
    }
}
