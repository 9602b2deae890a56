//! The session of GGRS, which is handed its messages and never sees a socket.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use ggrs::{
    Config, DesyncDetection, Frame, GgrsError, GgrsEvent, GgrsRequest, Message, NonBlockingSocket,
    P2PSession, PlayerType, PredictRepeatLast, SessionBuilder, SessionState, SpectatorSession,
};
use truestep_game::Input;

use super::MAX_INPUT_DELAY;
use super::vetting::{Expected, vet};

/// The most frames that a player runs on guesses: 0.27 s at 60 Hz.
pub(super) const WINDOW: usize = 16;
/// The frames that a spectator's ring holds. It keeps as many inputs to decode by, twice over.
const SPECTATOR_RING: usize = 60;
const CHECKSUM_INTERVAL: u32 = 30;
/// The roster tells who is gone.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);

pub(super) struct Types;

impl Config for Types {
    type Input = [u8; 4];
    type InputPredictor = PredictRepeatLast;
    /// The match keeps the states, for longer than GGRS would.
    type State = ();
    type Address = SocketAddr;
}

type Messages = Rc<RefCell<Vec<(SocketAddr, Message)>>>;

#[derive(Clone, Default)]
struct Mailbox {
    incoming: Messages,
    outgoing: Messages,
}

impl NonBlockingSocket<SocketAddr> for Mailbox {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.outgoing.borrow_mut().push((*to, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.incoming.take()
    }
}

enum Session {
    Playing(Box<P2PSession<Types>>, usize),
    Watching(Box<SpectatorSession<Types>>),
}

pub(super) struct Rollback {
    session: Session,
    mailbox: Mailbox,
    players: usize,
}

fn builder(players: usize, rate: u32) -> Result<SessionBuilder<Types>, GgrsError> {
    let builder = SessionBuilder::new()
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER);
    builder.with_num_players(players)?.with_fps(rate as usize)
}

impl Rollback {
    /// One's own seat has no address.
    pub fn playing(
        seats: &[Option<SocketAddr>],
        spectators: &[SocketAddr],
        rate: u32,
        delay: u8,
    ) -> Result<Self, GgrsError> {
        let mut builder = builder(seats.len(), rate)?
            .with_max_prediction_window(WINDOW)
            .with_input_delay(delay.into())
            .with_desync_detection_mode(DesyncDetection::On {
                interval: CHECKSUM_INTERVAL,
            });
        let players = seats
            .iter()
            .map(|seat| seat.map_or(PlayerType::Local, PlayerType::Remote));
        for (handle, kind) in players
            .chain(spectators.iter().copied().map(PlayerType::Spectator))
            .enumerate()
        {
            builder = builder.add_player(kind, handle)?;
        }
        let (mailbox, seat) = (
            Mailbox::default(),
            seats.iter().position(Option::is_none).unwrap_or(0),
        );
        Ok(Self {
            session: Session::Playing(Box::new(builder.start_p2p_session(mailbox.clone())?), seat),
            mailbox,
            players: seats.len(),
        })
    }

    pub fn watching(host: SocketAddr, players: usize, rate: u32) -> Result<Self, GgrsError> {
        let (builder, mailbox) = (
            builder(players, rate)?.with_max_prediction_window(SPECTATOR_RING),
            Mailbox::default(),
        );
        Ok(Self {
            session: Session::Watching(Box::new(
                builder.start_spectator_session(host, mailbox.clone()),
            )),
            mailbox,
            players,
        })
    }

    pub fn seat(&self) -> Option<usize> {
        match self.session {
            Session::Playing(_, seat) => Some(seat),
            Session::Watching(_) => None,
        }
    }

    pub fn is_running(&self) -> bool {
        let state = match &self.session {
            Session::Playing(session, _) => session.current_state(),
            Session::Watching(session) => session.current_state(),
        };
        state == SessionState::Running
    }

    /// Drops the message unless it is one that such a peer could have sent.
    pub fn deliver(&mut self, from: SocketAddr, is_spectator: bool, bytes: &[u8], frame: Frame) {
        let (inputs, lead) = match self.session {
            // It can be a window past the last input that it has from here, and both may delay theirs.
            Session::Playing(..) => (
                usize::from(!is_spectator),
                WINDOW + 2 * usize::from(MAX_INPUT_DELAY) + 2,
            ),
            Session::Watching(_) => (self.players, SPECTATOR_RING - 1),
        };
        let expected = Expected {
            players: self.players,
            inputs,
            has_checksums: self.seat().is_some() && !is_spectator,
            frames: [frame, frame + lead as Frame],
        };
        if let Some(message) = vet(bytes, &expected) {
            self.mailbox.incoming.borrow_mut().push((from, message));
            self.poll();
        }
    }

    pub fn poll(&mut self) {
        match &mut self.session {
            Session::Playing(session, _) => session.poll_remote_clients(),
            Session::Watching(session) => session.poll_remote_clients(),
        }
    }

    pub fn outgoing(&mut self) -> Vec<(SocketAddr, Message)> {
        self.mailbox.outgoing.take()
    }

    /// What to do for the next frame. Nothing, if the peers have yet to answer.
    pub fn advance(&mut self, input: Input) -> Vec<GgrsRequest<Types>> {
        let requests = match &mut self.session {
            Session::Playing(session, seat) => (session.add_local_input(*seat, input.to_bytes()))
                .and_then(|()| session.advance_frame()),
            Session::Watching(session) => session.advance_frame(),
        };
        requests.unwrap_or_default()
    }

    /// How many frames have run on no guess. It holds only just after the requests of [`advance`](Self::advance) are done.
    pub fn confirmed_frames(&self) -> Frame {
        match &self.session {
            Session::Playing(session, _) => {
                (session.confirmed_frame() + 1).min(session.current_frame())
            }
            Session::Watching(session) => session.current_frame() + 1,
        }
    }

    /// The frames by which a player is ahead of the slowest. A spectator is behind by those that it has yet to run.
    pub fn frames_ahead(&self) -> i32 {
        match &self.session {
            Session::Playing(session, _) => session.frames_ahead(),
            Session::Watching(session) => -(session.frames_behind_host() as i32),
        }
    }

    pub fn events(&mut self) -> Vec<GgrsEvent<Types>> {
        match &mut self.session {
            Session::Playing(session, _) => session.events().collect(),
            Session::Watching(session) => session.events().collect(),
        }
    }

    pub fn drop_spectator(&mut self, address: SocketAddr) {
        if let Session::Playing(session, _) = &mut self.session {
            for handle in session.handles_by_address(address) {
                _ = session.disconnect_player(handle);
            }
        }
    }
}
