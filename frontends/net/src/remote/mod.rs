//! A remote view, over TCP: one program simulates, and others draw what it sends.
//!
//! A viewer sends records of 8 bytes: the greeting, and then its input and how many frames it has taken. It is sent the level,
//! and then frames. Each has the poses, and now and then the whole state before them.

mod server;
mod viewer;

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

pub use server::Server;
pub use viewer::Viewer;

const RECORD: usize = 8;
/// The last byte is the protocol's version. Each side starts with this.
const GREETING: [u8; RECORD] = *b"TSVIEW\n\x01";
/// The first byte of a viewer's record.
const INPUT: u8 = 0;
const RESTART: u8 = 1;
/// In place of a seat.
const WATCHING: u8 = u8::MAX;
const FULL: u8 = u8::MAX - 1;

/// Either side is gone once it has been silent for this long.
const PATIENCE: Duration = Duration::from_secs(10);

/// One of the two kinds of part in a frame. Each is sent as its difference from the last, in which all that stood
/// still is zeros.
#[derive(Default)]
struct Channel {
    last: Vec<u8>,
}

impl Channel {
    fn pack(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.last.resize(bytes.len(), 0);
        self.last
            .iter_mut()
            .zip(bytes)
            .for_each(|(old, new)| *old ^= new);
        write_part(&deflate(&self.last), out);
        self.last.copy_from_slice(bytes);
    }

    fn unpack(&mut self, part: &[u8], most: usize) -> Option<&[u8]> {
        let difference = inflate(part, most)?;
        self.last.resize(difference.len(), 0);
        self.last
            .iter_mut()
            .zip(difference)
            .for_each(|(old, change)| *old ^= change);
        Some(&self.last)
    }
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    (encoder.write_all(bytes).and_then(|()| encoder.finish())).expect("a Vec takes every write")
}

fn inflate(part: &[u8], most: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = DeflateDecoder::new(part)
        .take(most as u64 + 1)
        .read_to_end(&mut bytes)
        .ok()?;
    (length <= most).then_some(bytes)
}

/// After its length.
fn write_part(part: &[u8], out: &mut Vec<u8>) {
    out.extend((part.len() as u32).to_le_bytes());
    out.extend(part);
}

/// `None` until it has all come.
fn take_part<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, mut rest) = bytes.split_first_chunk()?;
    let part = rest.split_off(..u32::from_le_bytes(*length) as usize)?;
    *bytes = rest;
    Some(part)
}

/// A connection that never waits.
struct Stream {
    socket: TcpStream,
    incoming: Vec<u8>,
    outgoing: Vec<u8>,
}

impl Stream {
    fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            incoming: Vec::new(),
            outgoing: Vec::new(),
        })
    }

    /// Adds what has come, until `most` bytes are in hand. Returns whether anything had.
    fn fill(&mut self, most: usize) -> io::Result<bool> {
        let (before, room) = (
            self.incoming.len(),
            most.saturating_sub(self.incoming.len()),
        );
        match (&self.socket)
            .take(room as u64)
            .read_to_end(&mut self.incoming)
        {
            Ok(0) if room > 0 => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
            _ => Ok(self.incoming.len() > before),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        while !self.outgoing.is_empty() {
            match self.socket.write(&self.outgoing) {
                Ok(sent) => _ = self.outgoing.drain(..sent),
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
