//! What a match needs of a network.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// Datagrams, which may be lost, repeated or reordered, and a clock. No call may wait.
pub trait Link {
    /// Sends one, or loses it.
    fn send(&mut self, to: SocketAddr, bytes: &[u8]);

    /// Takes the next that has come, cut to the buffer's length. Returns that length, and where it came from.
    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)>;

    /// The time since any fixed instant.
    fn now(&self) -> Duration;
}

/// A UDP socket. That of GGRS would listen on every interface.
#[derive(Debug)]
pub struct Udp {
    socket: UdpSocket,
    opened: Instant,
}

impl Udp {
    /// Listens at that address alone.
    ///
    /// # Errors
    ///
    /// If it is in use, or is not this machine's.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            opened: Instant::now(),
        })
    }
}

impl Link for Udp {
    fn send(&mut self, to: SocketAddr, bytes: &[u8]) {
        // A peer that cannot be reached is found out by its silence.
        _ = self.socket.send_to(bytes, to);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        match self.socket.recv_from(buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => None,
            // Windows reports an oversized datagram, and an earlier one that bounced, as errors. More may follow them.
            Err(_) => Some((0, self.socket.local_addr().ok()?)),
            Ok(received) => Some(received),
        }
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }
}
