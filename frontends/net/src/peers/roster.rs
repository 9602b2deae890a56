//! Who is there: the cards that peers send each other, before a match and during it.

use std::hash::{BuildHasher, RandomState};
use std::net::SocketAddr;
use std::time::Duration;

use super::packet::{self, Body, Card, Farewell, MAX_BYTES, Received, VERSION};
use super::{Cause, Peer, Role, Setup, Trouble};
use crate::Link;

const CARD_INTERVAL: Duration = Duration::from_millis(100);
/// A peer that has not been heard for this long is gone.
const PATIENCE: Duration = Duration::from_secs(5);
/// The last card is never answered, so it is sent this many times.
const FAREWELLS: usize = 6;

pub(super) struct Entry {
    pub address: SocketAddr,
    /// Whether it watches through this player.
    pub is_spectator: bool,
    /// Its token and its latest card.
    pub heard: Option<(u64, Card)>,
    heard_at: Duration,
    /// A step and its hash there, still to be compared.
    pub claim: Option<(u64, u64)>,
    /// Why it is out.
    pub fault: Option<Cause>,
}

impl Entry {
    pub fn card(&self) -> Option<&Card> {
        self.heard.as_ref().map(|(_, card)| card)
    }

    pub fn peer(&self) -> Peer {
        Peer {
            address: self.address,
            role: self.card().map(|card| card.role),
        }
    }

    pub fn confirmed_steps(&self) -> u64 {
        self.card().map_or(0, |card| card.confirmed.0)
    }

    fn take_card(&mut self, token: u64, card: Card, own: &Card) {
        let is_known = self.heard.as_ref().is_some_and(|heard| heard.0 == token);
        let disagreement =
            own.disagreement(&card)
                .or_else(|| match (self.is_spectator, card.role) {
                    (true, Role::Player(_)) => {
                        Some("plays, and is named here as a spectator".into())
                    }
                    (false, Role::Spectator) => {
                        Some("only watches, and is named here as a player".into())
                    }
                    _ => None,
                });
        let farewell = card.farewell.map(|farewell| match farewell {
            Farewell::Leaving => Cause::Left,
            Farewell::Over(Trouble::Desync(pair, step))
                if pair.contains(&own.role) && pair.contains(&card.role) =>
            {
                Cause::Desync(step)
            }
            Farewell::Over(trouble) => Cause::Tells(trouble),
            Farewell::Dropped => {
                Cause::Disagrees("has gone on without this spectator, which did not keep up".into())
            }
        });
        // The last words of an earlier match may still be on their way.
        if farewell.is_some() && disagreement.is_none() && !is_known {
            return;
        }
        self.fault = disagreement.map(Cause::Disagrees).or(farewell);
        if !is_known || card.confirmed.0 >= self.confirmed_steps() {
            self.heard = Some((token, card));
        }
    }
}

pub(super) struct Roster {
    link: Box<dyn Link>,
    token: u64,
    pub own: Card,
    pub entries: Vec<Entry>,
    /// Once the match has begun, nobody can be replaced by another start of the program.
    pub is_closed: bool,
    deadline: Duration,
    wait: Duration,
    card_due: Duration,
}

impl Roster {
    pub fn new(link: Box<dyn Link>, own: Card, setup: &Setup) -> Self {
        let entry = |is_spectator| {
            move |&address| Entry {
                address,
                is_spectator,
                heard: None,
                heard_at: Duration::ZERO,
                claim: None,
                fault: None,
            }
        };
        Self {
            token: RandomState::new().hash_one(0),
            own,
            entries: (setup.peers.iter().map(entry(false)))
                .chain(setup.spectators.iter().map(entry(true)))
                .collect(),
            is_closed: false,
            deadline: link.now().saturating_add(setup.wait),
            wait: setup.wait,
            card_due: Duration::ZERO,
            link,
        }
    }

    pub fn now(&self) -> Duration {
        self.link.now()
    }

    /// Takes one datagram, if there is any. If it is a peer's message for GGRS, that is returned, with its entry.
    pub fn receive(&mut self) -> Option<Option<(usize, Vec<u8>)>> {
        let mut buffer = [0; MAX_BYTES + 1];
        let (length, from) = self.link.receive(&mut buffer)?;
        Some(self.take(from, &buffer[..length]))
    }

    fn take(&mut self, from: SocketAddr, bytes: &[u8]) -> Option<(usize, Vec<u8>)> {
        let index = (self.entries.iter())
            .position(|entry| entry.address == from && entry.fault.is_none())?;
        let entry = &mut self.entries[index];
        let known = entry.heard.as_ref().map(|heard| heard.0);
        let mut message = None;
        match packet::open(bytes)? {
            Received::OtherVersion(version) if !self.is_closed => {
                let how = format!(
                    "speaks version {version} of the protocol, and this build {VERSION}: use the same version of Truestep"
                );
                entry.fault = Some(Cause::Disagrees(how));
            }
            Received::Sound(token, Body::Card(card)) if known == Some(token) || !self.is_closed => {
                entry.take_card(token, card, &self.own);
            }
            Received::Sound(token, Body::Rollback(bytes)) if known == Some(token) => {
                message = Some((index, bytes))
            }
            _ => return None,
        }
        entry.heard_at = self.link.now();
        message
    }

    pub fn send(&mut self, to: SocketAddr, body: &Body) {
        self.link.send(to, &packet::seal(self.token, body));
    }

    /// Sends cards if they are due, and finds who is late or silent.
    pub fn keep_time(&mut self) {
        let now = self.now();
        if now >= self.card_due {
            self.send_cards();
        }
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| entry.fault.is_none())
        {
            entry.fault = match entry.heard {
                None => (now > self.deadline).then_some(Cause::NeverCame(self.wait)),
                Some(_) => (now > entry.heard_at + PATIENCE).then_some(Cause::Silent(PATIENCE)),
            };
        }
    }

    pub fn send_cards(&mut self) {
        self.card_due = self.now() + CARD_INTERVAL;
        let bytes = packet::seal(self.token, &Body::Card(self.own.clone()));
        for entry in &self.entries {
            self.link.send(entry.address, &bytes);
        }
    }

    /// To one entry, or else to all.
    pub fn bid_farewell(&mut self, farewell: Farewell, only: Option<SocketAddr>) {
        let card = Body::Card(Card {
            farewell: Some(farewell),
            ..self.own.clone()
        });
        let all: Vec<_> = self.entries.iter().map(|entry| entry.address).collect();
        for address in only.map_or(all, |one| vec![one]).repeat(FAREWELLS) {
            self.send(address, &card);
        }
    }

    /// Each player's role and address, in the order of their seats, once all have come. One's own has no address.
    pub fn seating(&mut self) -> Option<Vec<(Role, Option<SocketAddr>)>> {
        let mut seats = vec![(self.own.role, None)];
        for entry in &mut self.entries {
            let role = entry.card().filter(|_| entry.fault.is_none())?.role;
            if seats.iter().any(|seat| seat.0 == role) && !entry.is_spectator {
                entry.fault = Some(Cause::Disagrees(
                    "has the same number as another player".into(),
                ));
                return None;
            }
            seats.extend((!entry.is_spectator).then_some((role, Some(entry.address))));
        }
        seats.sort();
        Some(seats)
    }
}
