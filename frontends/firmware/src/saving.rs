//! Sends a saved game out through the log, for a desktop to go on with.

use truestep_game::{Level, Replay, SavedGame};

/// The game is saved after so many steps.
const STEPS: usize = 150;

/// Logs the file in lines of `save [1, 2, 3]`. A real board would write it to flash or a card instead.
struct Log(heapless::Vec<u8, 64>);

impl Log {
    fn flush(&mut self) {
        defmt::info!("save {=[u8]}", self.0[..]);
        self.0.clear();
    }
}

impl Extend<u8> for Log {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        for byte in bytes {
            if self.0.is_full() {
                self.flush();
            }
            _ = self.0.push(byte);
        }
    }
}

/// `None` if the block has no room for both the world and its save.
#[inline(never)]
pub fn play_and_save(level: &Level<'_>, replay: &Replay<'_>, block: &mut [u64]) -> Option<()> {
    let (memory, spare) = block.split_at_mut_checked(level.capacity().words())?;
    let mut game = crate::start(level, level.capacity(), memory).ok()?;
    replay
        .iter()
        .take(STEPS)
        .for_each(|step| _ = game.step(step.inputs));
    let log = Log(heapless::Vec::new());
    SavedGame::write(&game, bytemuck::cast_slice_mut(spare), log)
        .ok()?
        .flush();
    let place = game.player_body().map(|body| body.position());
    defmt::info!(
        "saved={=str} step={=u64} player={}",
        level.name(),
        game.steps(),
        place
    );
    Some(())
}
