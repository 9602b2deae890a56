//! The datagrams of a match between two players and a spectator, on a link in memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use truestep_game::Input;
use truestep_net::{Link, Match, Role, Setup};
use xxhash_rust::xxh64::xxh64;

use crate::noise::noise;

const TICKS: u8 = 48;
const LEVEL: &str =
    "rules.players = 2\nvehicle = [{ position = [0, 0, -5] }, { position = [0, 0, 5] }]";

/// The number of a datagram, what is done to it, a place in it, and a byte.
type Edit = [u8; 4];

#[derive(Default)]
struct Wire {
    now: Duration,
    sent: u8,
    edits: Vec<Edit>,
    /// From where, and to where.
    flying: VecDeque<([SocketAddr; 2], Vec<u8>)>,
}

struct End(Rc<RefCell<Wire>>, SocketAddr);

impl Link for End {
    fn send(&mut self, to: SocketAddr, bytes: &[u8]) {
        let wire = &mut *self.0.borrow_mut();
        let (mut content, mut copies) = (bytes[..bytes.len() - 8].to_vec(), 1);
        for &[_, kind, place, byte] in wire.edits.iter().filter(|edit| edit[0] == wire.sent) {
            let place = usize::from(place) % (content.len() + 1);
            match kind % 8 {
                0 => copies = byte % 3,
                1 => content.truncate(place),
                2 => content.insert(place, byte),
                3 => _ = content.splice(place..place, [byte; 8]),
                _ => content
                    .get_mut(place)
                    .into_iter()
                    .for_each(|old| *old = byte),
            }
        }
        content.extend(xxh64(&content, 0).to_le_bytes());
        wire.sent = wire.sent.wrapping_add(1);
        wire.flying
            .extend((0..copies).map(|_| ([self.1, to], content.clone())));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let flying = &mut self.0.borrow_mut().flying;
        let index = flying.iter().position(|([_, to], _)| *to == self.1)?;
        let ([from, _], bytes) = flying.remove(index)?;
        let length = bytes.len().min(buffer.len());
        buffer[..length].copy_from_slice(&bytes[..length]);
        Some((length, from))
    }

    fn now(&self) -> Duration {
        self.0.borrow().now
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    noise::<Edit>(&[1, 1, 2, 2, 4, 8])
}

/// Returns whether the players got as far as a step.
pub fn meddle(bytes: &[u8]) -> bool {
    static BAKED: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let baked = truestep_assets::bake_source("duel.toml".as_ref(), LEVEL.as_bytes());
        baked.expect("the level is sound").bytes
    });
    let edits = bytes.as_chunks().0.to_vec();
    let wire = Rc::new(RefCell::new(Wire {
        edits,
        ..Wire::default()
    }));
    // These only name the ends. No socket is opened.
    let [first, second, watcher] = [1, 2, 3].map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    let mut host = Setup::new(Role::Player(1), vec![second]);
    host.spectators.push(watcher);
    let mut peers = [
        (first, host),
        (second, Setup::new(Role::Player(2), vec![first])),
        (watcher, Setup::new(Role::Spectator, vec![first])),
    ]
    .map(|(address, setup)| {
        let game = truestep_history::start(BAKED.as_slice().into()).expect("the level is sound");
        Match::new(game, setup, Box::new(End(wire.clone(), address))).expect("the level is for two")
    });
    for tick in 0..TICKS {
        for peer in &mut peers {
            peer.tick(Input::new(127, 0, (tick / 8) as i8), &mut |_, _| {});
        }
        wire.borrow_mut().now += Duration::from_millis(50);
    }
    let has_begun = peers[0].game().steps() > 0;
    peers
        .into_iter()
        .for_each(|peer| drop(peer.into_recording()));
    has_begun
}
