//! Peers on a link in memory, with a clock of its own.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use truestep::Rng;
use truestep_game::{Input, Replay};
use truestep_history::start;
use truestep_levels::{BuiltIn, RACE};
use truestep_net::{Ending, Link, Match, Pass, Role, Setup};

pub const TICK: Duration = Duration::from_nanos(16_666_667);

type Meddler = Box<dyn FnMut(SocketAddr, &mut Vec<u8>)>;

pub struct Wire {
    pub now: Duration,
    rng: Rng,
    /// Whether it has 150 ms of delay each way, give or take 40, loses a tenth and repeats a twentieth.
    is_bad: bool,
    /// When each arrives, from where and to where.
    pub flying: Vec<(Duration, SocketAddr, SocketAddr, Vec<u8>)>,
    /// It sees each datagram first.
    pub meddle: Meddler,
}

struct End(Rc<RefCell<Wire>>, SocketAddr);

impl Link for End {
    fn send(&mut self, to: SocketAddr, bytes: &[u8]) {
        let (wire, mut bytes) = (&mut *self.0.borrow_mut(), bytes.to_vec());
        (wire.meddle)(self.1, &mut bytes);
        let copies = match wire.rng.below(20) {
            0 | 1 if wire.is_bad => 0,
            2 if wire.is_bad => 2,
            _ => 1,
        };
        for _ in 0..copies {
            let delay = if wire.is_bad {
                110 + wire.rng.below(81)
            } else {
                40
            };
            (wire.flying).push((
                wire.now + Duration::from_millis(delay.into()),
                self.1,
                to,
                bytes.clone(),
            ));
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let wire = &mut *self.0.borrow_mut();
        let index =
            (wire.flying.iter()).position(|&(due, _, to, _)| to == self.1 && due <= wire.now)?;
        let (_, from, _, bytes) = wire.flying.remove(index);
        let length = bytes.len().min(buffer.len());
        buffer[..length].copy_from_slice(&bytes[..length]);
        Some((length, from))
    }

    fn now(&self) -> Duration {
        self.0.borrow().now
    }
}

pub fn address(number: u8) -> SocketAddr {
    ([127, 0, 0, 1], 7000 + u16::from(number)).into()
}

pub struct Table {
    pub wire: Rc<RefCell<Wire>>,
    pub peers: Vec<Match>,
    hands: Vec<Input>,
    /// For each peer, the steps that it was shown as new.
    pub firsts: Vec<Vec<u64>>,
}

impl Table {
    pub fn new(is_bad: bool) -> Self {
        let wire = Wire {
            now: Duration::ZERO,
            rng: Rng::new(5),
            is_bad,
            flying: Vec::new(),
            meddle: Box::new(|_, _| {}),
        };
        Self {
            wire: Rc::new(RefCell::new(wire)),
            peers: Vec::new(),
            hands: Vec::new(),
            firsts: Vec::new(),
        }
    }

    pub fn link(&self, at: u8) -> Box<dyn Link> {
        Box::new(End(self.wire.clone(), address(at)))
    }

    pub fn join(&mut self, level: &BuiltIn, at: u8, setup: Setup) {
        let link = self.link(at);
        (self.peers).push(Match::new(start(level.baked.into()).unwrap(), setup, link).unwrap());
        self.hands.push(Input::NONE);
        self.firsts.push(Vec::new());
    }

    pub fn of(level: &BuiltIn, count: u8, is_bad: bool, adjust: impl Fn(u8, &mut Setup)) -> Self {
        let mut table = Self::new(is_bad);
        for number in 1..=count {
            let mut setup = player(number, count);
            adjust(number, &mut setup);
            table.join(level, number, setup);
        }
        table
    }

    /// Each player has a change of mind twice a second.
    pub fn tick(&mut self) {
        let mut has_moved = false;
        for ((peer, hands), firsts) in self
            .peers
            .iter_mut()
            .zip(&mut self.hands)
            .zip(&mut self.firsts)
        {
            let [dice, steer, throttle] =
                [30, 120, 160].map(|bound| self.wire.borrow_mut().rng.below(bound) as i32);
            if dice == 0 {
                *hands = Input::new((127 - throttle) as i8, 0, (steer - 60) as i8);
            }
            has_moved |= peer.tick(*hands, &mut |game, pass| {
                firsts.extend((pass == Pass::First).then_some(game.steps()))
            });
        }
        self.wire.borrow_mut().now += TICK;
        // GGRS sends a lost message again by the real clock, which must not fall far behind while all wait for one.
        let is_meeting = |peer: &Match| {
            peer.awaited().count() == 0 && peer.ending().is_none() && peer.game().steps() == 0
        };
        if !has_moved && (self.wire.borrow().is_bad || self.peers.iter().all(is_meeting)) {
            std::thread::sleep(TICK);
        }
    }

    pub fn run(&mut self, seconds: u32) {
        (0..60 * seconds).for_each(|_| self.tick());
    }

    /// Returns the endings, and the seconds that they took.
    pub fn run_out(&mut self) -> (Vec<Ending>, u64) {
        let start = self.wire.borrow().now;
        while self.peers.iter().any(|peer| peer.ending().is_none()) {
            self.tick();
        }
        let endings = self.peers.iter().map(|peer| peer.ending().unwrap().clone());
        (
            endings.collect(),
            (self.wire.borrow().now - start).as_secs(),
        )
    }

    /// All must finish with one recording, which a game that never rolled back follows. Returns its last hash.
    pub fn finish(mut self, level: &BuiltIn, steps: u64) -> u64 {
        assert_eq!(self.run_out().0, vec![Ending::Finished; self.peers.len()]);
        assert!(
            self.firsts
                .iter()
                .all(|firsts| firsts.iter().copied().eq(1..=steps))
        );
        let recordings: Vec<_> = self.peers.into_iter().map(Match::into_recording).collect();
        assert!(recordings.iter().all(|own| *own == recordings[0]));
        let replay = Replay::parse(&recordings[0]).unwrap();
        assert_eq!(
            (
                replay.len(),
                replay.check(&mut start(level.baked.into()).unwrap())
            ),
            (steps, Ok(()))
        );
        replay.final_hash()
    }
}

pub fn player(number: u8, count: u8) -> Setup {
    Setup::new(
        Role::Player(number),
        (1..=count)
            .filter(|&other| other != number)
            .map(address)
            .collect(),
    )
}

pub fn with_spectator(count: u8, is_bad: bool, steps: u64) -> Table {
    let mut table = Table::of(&RACE, count, is_bad, |number, setup| {
        setup.spectators.extend((number == 2).then_some(address(9)));
        (setup.steps, setup.input_delay) = (Some(steps), [2, 0, 8, 3][usize::from(number) - 1]);
    });
    table.join(&RACE, 9, Setup::new(Role::Spectator, vec![address(2)]));
    table
}
