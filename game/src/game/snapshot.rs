//! A game's state as bytes: a head for the rules, and then the world's own.

use truestep::{Error, RestoreError, World};
use xxhash_rust::xxh64::Xxh64;

use super::Game;
use super::logic::State;
use crate::rules::Progress;
use crate::wire::{Fixed, Wire, read};

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// The bytes that a [`snapshot`](Self::snapshot) would take now.
    pub fn snapshot_len(&self) -> usize {
        self.head_len() + self.world.snapshot_len()
    }

    /// Copies the game's state into `buffer` for a rollback, and returns its length.
    ///
    /// ```
    /// use truestep_game::{Game, Input, Level, LevelDef, jeep::JEEP};
    ///
    /// let mut def = LevelDef::default();
    /// def.vehicles = &[JEEP];
    /// let baked = def.write(Vec::new());
    /// let capacity = Level::parse(&baked)?.capacity();
    /// let mut game = Game::new(&baked, capacity, vec![0u64; capacity.words()])?;
    ///
    /// let (mut buffer, start) = (vec![0; game.snapshot_len()], game.hash());
    /// game.snapshot(&mut buffer)?;
    /// game.step(Input::new(127, 0, 0));
    /// game.restore(&buffer)?;
    /// assert_eq!((game.steps(), game.hash()), (0, start));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`].
    pub fn snapshot(&self, buffer: &mut [u8]) -> Result<usize, Error> {
        self.write_state(buffer, World::snapshot)
    }

    /// Goes back to a snapshot of a game of the same level. Later steps are then the same as if it
    /// had never left. Like [`World::restore`], it takes the world's part on trust.
    ///
    /// # Errors
    ///
    /// [`Error::Restore`], which is [`RestoreError::Damaged`] for another level's too. Nothing has
    /// then changed.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        self.read_state(snapshot, World::restore)
    }

    /// The bytes that a [`save`](Self::save) would take now.
    pub fn save_len(&self) -> usize {
        self.head_len() + self.world.save_len()
    }

    /// As [`snapshot`](Self::snapshot), in the form that [`World::save`] has: to keep, or to send to
    /// another device.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`].
    pub fn save(&self, buffer: &mut [u8]) -> Result<usize, Error> {
        self.write_state(buffer, World::save)
    }

    /// As [`restore`](Self::restore), from a [`save`](Self::save).
    ///
    /// # Errors
    ///
    /// Those of [`restore`](Self::restore).
    pub fn load(&mut self, save: &[u8]) -> Result<(), Error> {
        self.read_state(save, World::load)
    }

    /// The state of the rules, and a checksum that ties it to its level.
    fn head_len(&self) -> usize {
        let mut length = Progress::SIZE + u64::SIZE;
        self.logic.write(&mut |bytes| length += bytes.len());
        length
    }

    fn write_state(
        &self,
        buffer: &mut [u8],
        write_world: impl FnOnce(&World<M, B>, &mut [u8]) -> Result<usize, Error>,
    ) -> Result<usize, Error> {
        let (given, head_len) = (buffer.len(), self.head_len());
        let (head, rest) = buffer.split_at_mut(head_len.min(given));
        let length = write_world(&self.world, rest).map_err(|error| match error {
            Error::BufferTooSmall { needed, .. } => Error::BufferTooSmall {
                needed: head_len + needed,
                given,
            },
            other => other,
        })?;
        let mut head = head.iter_mut();
        let sink = &mut |bytes: &[u8]| {
            bytes
                .iter()
                .zip(&mut head)
                .for_each(|(from, to)| *to = *from)
        };
        self.progress.write(sink);
        self.logic.write(sink);
        self.checksum(&self.progress, &self.logic).write(sink);
        Ok(head_len + length)
    }

    fn read_state(
        &mut self,
        mut bytes: &[u8],
        read_world: impl FnOnce(&mut World<M, B>, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (progress, logic) = read::<Progress>(&mut bytes)
            .zip(self.logic.read_like(&mut bytes))
            .filter(|(progress, logic)| read(&mut bytes) == Some(self.checksum(progress, logic)))
            .ok_or(RestoreError::Damaged)?;
        read_world(&mut self.world, bytes)?;
        (self.progress, self.logic, self.refusal) = (progress, logic, None);
        Ok(())
    }

    fn checksum(&self, progress: &Progress, logic: &State) -> u64 {
        let mut hasher = Xxh64::new(self.layout.simulation_id);
        let sink = &mut |bytes: &[u8]| hasher.update(bytes);
        self.site.offset.write(sink);
        progress.write(sink);
        logic.write(sink);
        hasher.digest()
    }
}
