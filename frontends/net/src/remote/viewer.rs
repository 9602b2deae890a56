//! The side that draws.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use truestep_game::Input;
use truestep_history::{OwnedGame, start};

use super::{
    Channel, FULL, GREETING, INPUT, PATIENCE, RECORD, RESTART, Stream, WATCHING, inflate, take_part,
};

/// The largest level that is taken from a server.
const MAX_LEVEL_BYTES: usize = 256 << 20;
/// Room for the rules' state, beside the world's.
const HEAD_BYTES: usize = 4096;
/// So many frames may wait, against jitter.
const BACKLOG: usize = 2;

/// A game that takes no step, and shows that of a [`Server`](crate::Server).
///
/// The server is trusted as a saved game is: damage is found, but a state that was crafted can make drawing panic.
pub struct Viewer {
    address: SocketAddr,
    stream: Stream,
    game: OwnedGame,
    seat: Option<usize>,
    heard_at: Option<Instant>,
    frames_taken: u16,
    states: Channel,
    poses: Channel,
}

fn nonsense(what: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, what)
}

fn explain(address: SocketAddr, error: &io::Error) -> io::Error {
    let cause = match error.kind() {
        ErrorKind::ConnectionRefused => {
            "nothing listens there; start `truestep serve` first".into()
        }
        ErrorKind::TimedOut => format!("nothing came from the server for {} s", PATIENCE.as_secs()),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => {
            "the server has closed the connection".into()
        }
        _ => error.to_string(),
    };
    io::Error::new(error.kind(), format!("{address}: {cause}"))
}

/// Waits for the seat and the level.
fn welcome(stream: &mut Stream) -> io::Result<(u8, Vec<u8>)> {
    stream.outgoing.extend(GREETING);
    let mut heard_at = Instant::now();
    while heard_at.elapsed() < PATIENCE {
        stream.flush()?;
        // What came just before a reset may say why.
        let before = stream.incoming.len();
        match stream.fill(MAX_LEVEL_BYTES) {
            _ if stream.incoming.len() > before => heard_at = Instant::now(),
            filled => filled.map(|_| thread::sleep(Duration::from_millis(2)))?,
        }
        let Some((greeting, mut rest)) = stream.incoming.split_first_chunk::<RECORD>() else {
            continue;
        };
        if *greeting != GREETING {
            return Err(nonsense(
                match greeting[..RECORD - 1] == GREETING[..RECORD - 1] {
                    true => "the server is another version of Truestep",
                    false => "this is not a Truestep server",
                },
            ));
        }
        if rest == [FULL] {
            return Err(io::Error::other(
                "the server has as many viewers as it takes",
            ));
        }
        if let Some((&seat, level)) = rest
            .split_off_first()
            .and_then(|seat| Some((seat, take_part(&mut rest)?)))
        {
            let level = inflate(level, MAX_LEVEL_BYTES)
                .ok_or_else(|| nonsense("its level is damaged, or over 256 MiB"))?;
            stream.incoming = rest.to_vec();
            return Ok((seat, level));
        }
    }
    Err(ErrorKind::TimedOut.into())
}

impl Viewer {
    /// Connects, and waits for the level. Nothing listens on this side.
    ///
    /// # Errors
    ///
    /// If no such server answers within ten seconds. The message names the address and the cause.
    pub fn connect(address: SocketAddr) -> io::Result<Self> {
        let connect = || {
            let mut stream = Stream::new(TcpStream::connect_timeout(&address, PATIENCE)?)?;
            let (seat, level) = welcome(&mut stream)?;
            Ok(Self {
                address,
                stream,
                game: start(level.into()).map_err(io::Error::other)?,
                seat: (seat != WATCHING).then_some(seat.into()),
                heard_at: None,
                frames_taken: 0,
                states: Channel::default(),
                poses: Channel::default(),
            })
        };
        connect().map_err(|error| explain(address, &error))
    }

    /// Sends an input, and shows the next frame if one has come. `watch` sees each. Call it at the game's rate.
    ///
    /// # Errors
    ///
    /// If the server is gone, or sends what makes no sense.
    pub fn tick(&mut self, input: Input, watch: &mut dyn FnMut(&OwnedGame)) -> io::Result<()> {
        self.try_tick(input, watch)
            .map_err(|error| explain(self.address, &error))
    }

    fn try_tick(&mut self, input: Input, watch: &mut dyn FnMut(&OwnedGame)) -> io::Result<()> {
        let most = self.game.world().capacity().bytes() + HEAD_BYTES;
        let filled = self.stream.fill(4 * most);
        if matches!(filled, Ok(true)) || self.heard_at.is_none() {
            self.heard_at = Some(Instant::now());
        }
        let incoming = std::mem::take(&mut self.stream.incoming);
        let mut rest = &incoming[..];
        let frames: Vec<_> =
            std::iter::from_fn(|| Some((take_part(&mut rest)?, take_part(&mut rest)?, rest)))
                .collect();
        let (due, mut left) = (frames.len().saturating_sub(BACKLOG).max(1), &incoming[..]);
        for &(state, poses, after) in frames.iter().take(due) {
            self.show(state, poses, most)?;
            watch(&self.game);
            left = after;
        }
        self.stream.incoming = left.to_vec();
        if frames.is_empty() {
            filled?;
            if self.heard_at.is_some_and(|then| then.elapsed() > PATIENCE) {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        if self.stream.outgoing.is_empty() {
            let record = [
                &[INPUT][..],
                &input.to_bytes(),
                &self.frames_taken.to_le_bytes(),
                &[0],
            ];
            self.stream.outgoing.extend(record.concat());
        }
        // The last frames are still to be shown. The next read finds a broken connection too.
        _ = self.stream.flush();
        Ok(())
    }

    fn show(&mut self, state: &[u8], poses: &[u8], most: usize) -> io::Result<()> {
        let damaged = || nonsense("the server sent a frame that makes no sense");
        if !state.is_empty() {
            let save = self.states.unpack(state, most).ok_or_else(damaged)?;
            self.game
                .load(save)
                .map_err(|error| nonsense(&format!("the server's state does not load: {error}")))?;
        }
        let poses = self.poses.unpack(poses, most).ok_or_else(damaged)?;
        self.frames_taken = self.frames_taken.wrapping_add(1);
        self.game
            .show_poses(poses)
            .then_some(())
            .ok_or_else(damaged)
    }

    /// Asks for the level from its start. One who only watches is not heeded.
    pub fn restart(&mut self) {
        self.stream.outgoing.extend([RESTART, 0, 0, 0, 0, 0, 0, 0]);
    }

    /// The last frame, to draw.
    pub fn game(&self) -> &OwnedGame {
        &self.game
    }

    /// The seat that its input goes to, unless all were taken.
    pub fn seat(&self) -> Option<usize> {
        self.seat
    }
}
