//! Opening a listening socket.

use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
};

use socket2::{Domain, Socket, Type};

const BACKLOG: i32 = 1024;

/// A non-blocking listener. `[::]` is every address that the machine has, of either family, so
/// that one setting suits IPv4, IPv6 and dual-stack networks.
pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let listener = if address.ip() == Ipv6Addr::UNSPECIFIED {
        on_every_address(address)?
    } else {
        TcpListener::bind(address)?
    };
    listener.set_nonblocking(true)?;
    Ok(listener)
}

fn on_every_address(address: SocketAddr) -> io::Result<TcpListener> {
    // This fails where the kernel has no IPv6.
    let Ok(socket) = Socket::new(Domain::IPV6, Type::STREAM, None) else {
        return TcpListener::bind((Ipv4Addr::UNSPECIFIED, address.port()));
    };
    // The default depends on the system, and on net.ipv6.bindv6only.
    socket.set_only_v6(false)?;
    // As the standard library does. On Windows it would let another process take the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}
