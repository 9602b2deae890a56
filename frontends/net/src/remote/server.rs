//! The side that simulates.

use std::io::{self, ErrorKind, Write};
use std::net::{SocketAddr, TcpListener};
use std::time::Instant;

use truestep_game::{Input, Inputs};
use truestep_history::OwnedGame;
use xxhash_rust::xxh64::Xxh64;

use super::{
    Channel, FULL, GREETING, INPUT, PATIENCE, RECORD, RESTART, Stream, WATCHING, deflate,
    write_part,
};
use crate::inputs_of;

const MAX_VIEWERS: usize = 8;
/// A viewer that has not taken so many frames is sent no more until it has, so a slow one skips and never lags far.
const MAX_UNTAKEN: u16 = 12;
/// Steps between whole states: where the level has things that have no pose, and elsewhere, for a shape or a field that
/// has changed.
const DEFORMABLE_INTERVAL: u64 = 4;
const STATE_INTERVAL: u64 = 60;

/// Shows a game to those who connect. In each step, call [`listen`](Self::listen), step the game if there are inputs,
/// and call [`show`](Self::show).
pub struct Server {
    listener: TcpListener,
    /// The level, deflated.
    level: Vec<u8>,
    guests: Vec<Guest>,
    news: Vec<String>,
    wants_restart: bool,
    bytes_sent: u64,
}

struct Guest {
    address: SocketAddr,
    stream: Stream,
    heard_at: Instant,
    /// `None` until it has greeted.
    seat: Option<u8>,
    /// `None` until it draws.
    input: Option<Input>,
    frames_sent: u16,
    frames_taken: u16,
    /// Of the last state that it was sent.
    cast_and_steps: Option<(u64, u64)>,
    states: Channel,
    poses: Channel,
}

impl Server {
    /// Listens at that address alone, for viewers of that game's level.
    ///
    /// # Errors
    ///
    /// If it is in use, or is not this machine's.
    pub fn bind(address: SocketAddr, game: &OwnedGame) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self {
            listener,
            level: deflate(game.level().as_bytes()),
            guests: Vec::new(),
            news: Vec::new(),
            wants_restart: false,
            bytes_sent: 0,
        })
    }

    /// Where it listens.
    ///
    /// # Errors
    ///
    /// If the system cannot say.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Lets viewers in, and returns their inputs for the next step. There are none while nobody is looking.
    pub fn listen(&mut self, game: &OwnedGame) -> Option<Inputs> {
        for (socket, address) in
            std::iter::from_fn(|| self.listener.accept().ok()).take(MAX_VIEWERS)
        {
            if self.guests.len() == MAX_VIEWERS {
                // One who has not greeted must not keep a viewer out.
                let Some(stranger) = self.guests.iter().position(|guest| guest.seat.is_none())
                else {
                    _ = (&socket).write_all(&[&GREETING[..], &[FULL]].concat());
                    continue;
                };
                self.guests.remove(stranger);
            }
            self.guests
                .extend(Stream::new(socket).map(|stream| Guest::new(address, stream)));
        }
        for index in (0..self.guests.len()).rev() {
            if let Err(error) = self.hear(index, game.level().player_count() as u8) {
                self.see_off(index, &error);
            }
        }
        let input_of = |seat| {
            self.guests
                .iter()
                .find(|guest| guest.seat == Some(seat as u8))?
                .input
        };
        (self.guests.iter().any(|guest| guest.input.is_some())).then(|| inputs_of(game, input_of))
    }

    fn hear(&mut self, index: usize, players: u8) -> io::Result<()> {
        let free_seat =
            (0..players).find(|&seat| self.guests.iter().all(|guest| guest.seat != Some(seat)));
        let guest = &mut self.guests[index];
        if guest.stream.fill(512 * RECORD)? {
            guest.heard_at = Instant::now();
        } else if guest.heard_at.elapsed() > PATIENCE {
            return Err(ErrorKind::TimedOut.into());
        }
        let whole = guest.stream.incoming.len() / RECORD * RECORD;
        let records: Vec<_> = guest.stream.incoming.drain(..whole).collect();
        for &record in records.as_chunks().0 {
            match (guest.seat, record) {
                (None, GREETING) => {
                    let seat = *guest.seat.insert(free_seat.unwrap_or(WATCHING));
                    guest.stream.outgoing.push(seat);
                    write_part(&self.level, &mut guest.stream.outgoing);
                    let part = free_seat
                        .map_or("watches".into(), |seat| format!("takes seat {}", seat + 1));
                    self.news.push(format!("{} {part}", guest.address));
                }
                (Some(_), [INPUT, a, b, c, d, low, high, 0]) => {
                    guest.input = Some(Input::from_bytes([a, b, c, d]));
                    guest.frames_taken = u16::from_le_bytes([low, high]);
                }
                (Some(seat), [RESTART, ..]) => self.wants_restart |= seat != WATCHING,
                _ => return guest.stream.flush().and(Err(ErrorKind::InvalidData.into())),
            }
        }
        guest.stream.flush()
    }

    fn see_off(&mut self, index: usize, error: &io::Error) {
        let guest = self.guests.remove(index);
        let how = match error.kind() {
            ErrorKind::TimedOut => "has fallen silent",
            ErrorKind::InvalidData => "sent something that no viewer would",
            _ => "has left",
        };
        self.news
            .extend(guest.seat.map(|_| format!("{} {how}", guest.address)));
    }

    /// Sends the game as it stands to each viewer that is ready for more.
    pub fn show(&mut self, game: &OwnedGame) {
        let (cast, steps, poses) = (cast_of(game), game.steps(), game.write_poses(Vec::new()));
        let interval = if game.level().deformable_count() > 0 {
            DEFORMABLE_INTERVAL
        } else {
            STATE_INTERVAL
        };
        let mut state = None;
        for guest in self.guests.iter_mut().filter(|guest| guest.is_ready()) {
            let out = &mut guest.stream.outgoing;
            match guest.cast_and_steps {
                Some((own, then)) if own == cast && (then..then + interval).contains(&steps) => {
                    write_part(&[], out)
                }
                _ => {
                    guest
                        .states
                        .pack(state.get_or_insert_with(|| save_of(game)), out);
                    guest.cast_and_steps = Some((cast, steps));
                }
            }
            guest.poses.pack(&poses, out);
            guest.frames_sent = guest.frames_sent.wrapping_add(1);
            self.bytes_sent += out.len() as u64;
            // The next read finds a broken connection too.
            _ = guest.stream.flush();
        }
    }

    /// Whether one who plays has asked for the level again, since the last call.
    pub fn wants_restart(&mut self) -> bool {
        std::mem::take(&mut self.wants_restart)
    }

    /// Who has come and gone since the last call, a sentence each.
    pub fn news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    /// Of all frames so far, to all viewers.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }
}

impl Guest {
    fn new(address: SocketAddr, mut stream: Stream) -> Self {
        stream.outgoing.extend(GREETING);
        Self {
            address,
            stream,
            heard_at: Instant::now(),
            seat: None,
            input: None,
            frames_sent: 0,
            frames_taken: 0,
            cast_and_steps: None,
            states: Channel::default(),
            poses: Channel::default(),
        }
    }

    fn is_ready(&self) -> bool {
        let untaken = self.frames_sent.wrapping_sub(self.frames_taken);
        self.input.is_some() && self.stream.outgoing.is_empty() && untaken < MAX_UNTAKEN
    }
}

/// It changes when poses alone would no longer do: with the bodies, their kinds, and the joints that hold.
fn cast_of(game: &OwnedGame) -> u64 {
    let mut hasher = Xxh64::new(0);
    for body in game.world().bodies() {
        hasher.update(&body.id().to_bits().to_le_bytes());
        hasher.update(&[body.kind() as u8]);
    }
    for joint in game.world().joints().filter(|joint| !joint.is_broken()) {
        hasher.update(&joint.id().to_bits().to_le_bytes());
    }
    hasher.digest()
}

fn save_of(game: &OwnedGame) -> Vec<u8> {
    let mut save = vec![0; game.save_len()];
    game.save(&mut save)
        .expect("the buffer has the length that the game asked for");
    save
}
