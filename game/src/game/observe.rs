//! Folds what a step reported into the game's hash, so that replays hold events and queries to the
//! same bits as the world.

use truestep::{Event, Impact, Party};
use xxhash_rust::xxh64::Xxh64;

use super::{Game, Item, Refusal};
use crate::probe::Reading;
use crate::wire::{Sink, Wire};

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    #[inline(never)]
    pub(super) fn observe(&mut self) {
        let mut hasher = Xxh64::new(self.progress.observed);
        let mut has_news = false;
        let sink: &mut Sink = &mut |bytes| {
            has_news = true;
            hasher.update(bytes);
        };
        self.world.events().for_each(|event| digest(event, sink));
        let mut refusal = None;
        for (probe, index) in self.level().probes().zip(0..) {
            let reading = self.read(&probe).unwrap_or_else(|error| {
                refusal.get_or_insert(Refusal::new(Item::Probe(index), error));
                Reading::Nothing
            });
            reading.digest(sink);
        }
        self.refusal = self.refusal.or(refusal);
        if has_news {
            self.progress.observed = hasher.digest();
        }
    }
}

fn digest(event: Event, sink: &mut Sink) {
    let (code, parties, impact) = match event {
        Event::Begin(impact) => (0, impact.parties, Some(impact)),
        Event::Hit(impact) => (1, impact.parties, Some(impact)),
        Event::End { parties, .. } => (2, parties, None),
        Event::Enter {
            sensor, visitor, ..
        } => (3, [sensor, visitor], None),
        Event::Leave {
            sensor, visitor, ..
        } => (4, [sensor, visitor], None),
        Event::JointBroken {
            joint,
            user_data,
            bodies,
            ..
        } => {
            [5, joint.to_bits(), user_data].write(sink);
            return bodies.write(sink);
        }
        _ => return sink(&[u8::MAX]),
    };
    sink(&[code]);
    for Party {
        body, user_data, ..
    } in parties
    {
        [body.to_bits(), user_data].write(sink);
    }
    if let Some(Impact {
        parts,
        point,
        normal,
        speed,
        impulse,
        ..
    }) = impact
    {
        parts.write(sink);
        [point, normal].write(sink);
        [speed, impulse].write(sink);
    }
}
