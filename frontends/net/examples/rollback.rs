//! Rollback for a game of your own, with only `truestep`, `ggrs` and `bincode`: two players push their balls into a crate.
//!
//! Both peers run here, over loopback. In a real game each has one `Peer`, and calls `tick` 60 times a second.

use std::error::Error;
use std::net::{SocketAddr, UdpSocket};
use std::{thread, time::Duration};

use ggrs::{
    DesyncDetection, GgrsEvent, GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder,
    SessionState,
};
use truestep::{BodyDef, BodyId, Capacity, Real, Shape, Vec3, World, WorldDef, real, vec3};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const STEPS: i32 = 240;

struct Types;

impl ggrs::Config for Types {
    /// A push along x. Turn floats from a stick into integers before this point.
    type Input = i8;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The world's snapshot. Any state of your own, such as a score, goes beside it.
    type State = Vec<u8>;
    type Address = SocketAddr;
}

struct Socket(UdpSocket);

impl ggrs::NonBlockingSocket<SocketAddr> for Socket {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        _ = bincode::serialize(message).map(|bytes| self.0.send_to(&bytes, to));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let mut buffer = [0; 4096];
        std::iter::from_fn(|| {
            let (length, from) = self.0.recv_from(&mut buffer).ok()?;
            Some((from, bincode::deserialize(&buffer[..length]).ok()?))
        })
        .collect()
    }
}

struct Peer {
    player: usize,
    session: P2PSession<Types>,
    world: World<Vec<u64>>,
    balls: Vec<BodyId>,
    rollbacks: u32,
    /// After `STEPS`, as last worked out.
    last_hash: u64,
}

impl Peer {
    fn new(player: usize, socket: UdpSocket, other: SocketAddr) -> Result<Self> {
        // Every peer builds the same world in the same order, and so gets the same handles.
        let mut world = World::new(
            WorldDef::new(),
            Capacity::new(),
            vec![0; Capacity::new().words()],
        )?;
        world.add_body(BodyDef::fixed(Shape::plane()))?;
        world.add_body(
            BodyDef::dynamic(Shape::cuboid(vec3!(1, 1, 1)))
                .mass(real!(5))
                .at(vec3!(0, 0.5, 0.3)),
        )?;
        let ball = BodyDef::dynamic(Shape::sphere(real!(0.5))).mass(real!(10));
        let balls = vec![
            world.add_body(ball.at(vec3!(-3, 0.5, 0)))?,
            world.add_body(ball.at(vec3!(3, 0.5, 0)))?,
        ];

        socket.set_nonblocking(true)?;
        let session = SessionBuilder::new()
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(Socket(socket))?;
        Ok(Self {
            player,
            session,
            world,
            balls,
            rollbacks: 0,
            last_hash: 0,
        })
    }

    fn tick(&mut self, push: i8) -> Result<()> {
        self.session.poll_remote_clients();
        for event in self.session.events() {
            match event {
                GgrsEvent::DesyncDetected { frame, .. } => {
                    return Err(format!("desync at step {frame}").into());
                }
                GgrsEvent::Disconnected { addr } => return Err(format!("{addr} has left").into()),
                _ => {}
            }
        }
        if self.session.current_state() != SessionState::Running {
            return Ok(());
        }
        self.session.add_local_input(self.player, push)?;
        for request in self.session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let mut snapshot = vec![0; self.world.snapshot_len()];
                    self.world.snapshot(&mut snapshot)?;
                    cell.save(frame, Some(snapshot), Some(self.world.hash().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.world.restore(&cell.data().ok_or("no such state")?)?;
                    self.rollbacks += 1;
                }
                // A step may run many times. Play a sound for one of its events only once `confirmed_frame` has reached it.
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (&ball, (push, _)) in self.balls.iter().zip(inputs) {
                        self.world.apply_force(ball, Vec3::X * Real::from(push))?;
                    }
                    self.world.step();
                    if self.world.steps() == STEPS as u64 {
                        self.last_hash = self.world.hash();
                    }
                }
            }
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let [left, right] = [
        UdpSocket::bind("127.0.0.1:0")?,
        UdpSocket::bind("127.0.0.1:0")?,
    ];
    let addresses = [left.local_addr()?, right.local_addr()?];
    let mut peers = [
        Peer::new(0, left, addresses[1])?,
        Peer::new(1, right, addresses[0])?,
    ];
    while peers
        .iter()
        .any(|peer| peer.session.current_frame() < STEPS + 20)
    {
        for (peer, toward) in peers.iter_mut().zip([1, -1]) {
            // Changes of mind are what the other cannot guess.
            peer.tick(toward * (peer.session.current_frame() / 7 % 5 * 25) as i8)?;
        }
        thread::sleep(Duration::from_millis(1));
    }
    for peer in &peers {
        println!(
            "player {}: {:016x} after {} rollbacks",
            peer.player, peer.last_hash, peer.rollbacks
        );
    }
    assert!(peers[0].last_hash == peers[1].last_hash && peers[0].rollbacks > 0);
    Ok(())
}

#[test]
fn both_peers_end_with_the_same_hash() {
    main().unwrap();
}
