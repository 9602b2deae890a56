//! Whether a match is over, and why.

use super::packet::Farewell;
use super::roster::Entry;
use super::{Cause, Ending, Match, STALL, Trouble};

impl Match {
    /// GGRS compares hashes between players, now and then. Cards do so for spectators too, and for the last step.
    fn compare_claims(&mut self) {
        let simulation = &self.simulation;
        for entry in &mut self.roster.entries {
            // A peer that is always ahead would never be checked, if each of its cards replaced the last.
            let latest = entry.card().map(|card| card.confirmed);
            for (steps, hash) in [entry.claim.take(), latest].into_iter().flatten() {
                if steps > simulation.confirmed {
                    entry.claim.get_or_insert((steps, hash));
                } else if simulation.hash_after(steps).is_some_and(|own| own != hash)
                    && self.rollback.is_some()
                {
                    entry.fault = entry
                        .fault
                        .take()
                        .filter(|cause| matches!(cause, Cause::Desync(_)))
                        .or(Some(Cause::Desync(steps)));
                }
            }
        }
    }

    /// The limit, once every step up to it is confirmed. One of no steps must still have started.
    fn reached_limit(&self) -> Option<u64> {
        (self.simulation.limit)
            .filter(|&limit| self.confirmed_frames > 0 && self.simulation.confirmed >= limit)
    }

    /// Before the start, one that never came or that disagrees is a mistake in a command, and ends the match.
    fn let_spectators_go(&mut self) {
        let (has_begun, is_over) = (self.rollback.is_some(), self.reached_limit().is_some());
        let goes = |entry: &mut Entry| match entry.fault {
            Some(Cause::NeverCame(_) | Cause::Disagrees(_)) => entry.is_spectator && has_begun,
            Some(_) => entry.is_spectator,
            None => false,
        };
        for entry in self.roster.entries.extract_if(.., goes).collect::<Vec<_>>() {
            let ending = Ending::Broken(entry.peer(), entry.fault.unwrap_or(Cause::Left));
            let trouble = ending
                .trouble(self.setup.role)
                .filter(|_| ending.is_desync());
            (self.roster).bid_farewell(
                trouble.map_or(Farewell::Dropped, Farewell::Over),
                Some(entry.address),
            );
            if let Some(rollback) = &mut self.rollback {
                rollback.drop_spectator(entry.address);
            }
            self.departures
                .extend((!is_over || !ending.is_leaving()).then_some(ending));
        }
    }

    /// Why it is over, if it now is.
    pub(super) fn judge(&mut self) -> Option<Ending> {
        self.compare_claims();
        self.let_spectators_go();
        let (entries, limit) = (&self.roster.entries, self.reached_limit());
        let has_all = |entry: &Entry| {
            self.simulation
                .limit
                .is_some_and(|own| entry.confirmed_steps() >= own)
        };
        let is_done = |entry: &Entry| match entry.fault {
            // One who has every step may go, while a third is still waiting for its last.
            Some(Cause::Left) => limit.is_some() || self.rollback.is_some() && has_all(entry),
            Some(Cause::Silent(_) | Cause::Tells(Trouble::Left(_) | Trouble::Gone(_))) => {
                limit.is_some()
            }
            Some(_) => false,
            None => limit.is_some() && has_all(entry),
        };
        let faults = entries.iter().filter(|entry| !is_done(entry));
        let faults =
            faults.filter_map(|entry| Some(Ending::Broken(entry.peer(), entry.fault.clone()?)));
        let is_hearsay = |ending: &Ending| matches!(ending, Ending::Broken(_, Cause::Tells(_)));
        if let Some(ending) = faults
            .min_by_key(|ending| (!ending.is_desync(), ending.is_leaving(), is_hearsay(ending)))
        {
            return Some(ending);
        }
        let is_stalled = self.roster.now() > self.stalls_at;
        if limit.is_some() && (is_stalled || entries.iter().all(is_done)) {
            return Some(Ending::Finished);
        }
        let players = entries.iter().filter(|entry| !entry.is_spectator);
        let slowest = players.min_by_key(|entry| entry.confirmed_steps())?;
        is_stalled.then(|| match self.confirmed_frames {
            0 => Ending::Broken(
                slowest.peer(),
                Cause::NotStarted(self.setup.wait.max(STALL)),
            ),
            _ => Ending::Broken(slowest.peer(), Cause::Stalled(STALL)),
        })
    }
}
