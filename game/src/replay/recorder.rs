//! Writing a replay as a game is played.

use super::poses::PoseKey;
use super::{BUILT_IN, HEAD, Head, LEVEL, POSES, STATE, STEPS, Step};
use crate::SIMULATION_REVISION;
use crate::container::{FileKind, Tag, Writer, append_to};
use crate::game::Game;
use crate::input::Inputs;
use crate::wire::{Sink, Wire};

/// Steps between keys of the pose track. A straight line between two keys strays from a falling
/// body's parabola by at most g t² / 8, which is 3.4 cm.
const KEY_INTERVAL: usize = 10;

/// Records a game from its step 0.
///
/// It only ever appends whole sections to its output, six times a second of play, so a caller can
/// move them to a file or a serial port as they come.
#[derive(Clone, Debug)]
pub struct Recorder<W> {
    output: W,
    writer: Writer,
    pending: heapless::Vec<Step, KEY_INTERVAL>,
    /// Whether there are keys between the first and the last.
    has_track: bool,
    drivers: u8,
}

impl<W> Recorder<W> {
    /// What has been written so far.
    pub fn output(&self) -> &W {
        &self.output
    }

    /// The same, which the caller may drain.
    pub fn output_mut(&mut self) -> &mut W {
        &mut self.output
    }

    /// A copy that goes on in another output. To roll a recording back, keep such a copy and the output's length, and
    /// later give it the output, cut to that length.
    pub fn with_output<V>(&self, output: V) -> Recorder<V> {
        Recorder {
            output,
            writer: self.writer.clone(),
            pending: self.pending.clone(),
            has_track: self.has_track,
            drivers: self.drivers,
        }
    }
}

impl<W: Extend<u8>> Recorder<W> {
    /// Starts a replay that holds a copy of the level, and so needs no other file.
    pub fn new<M, B>(game: &Game<M, B>, output: W) -> Self
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        Self::start(game, output, LEVEL, &|sink| game.level().write_copy(sink))
    }

    /// Starts a golden replay, which only names its level. It is recorded again for each revision and must fit a
    /// chip, so its pose track has only the first key and the last.
    #[doc(hidden)]
    pub fn golden<M, B>(game: &Game<M, B>, output: W) -> Self
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        Self::start(game, output, BUILT_IN, &|sink| {
            sink(game.level().name().as_bytes())
        })
    }

    fn start<M, B>(game: &Game<M, B>, mut output: W, tag: Tag, level: &dyn Fn(&mut Sink)) -> Self
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        let head = Head {
            revision: SIMULATION_REVISION,
            simulation_id: game.level().simulation_id(),
            start_hash: game.hash(),
            drivers: game.level().seat_count() as u8,
        };
        let writer = {
            let sink = &mut append_to(&mut output);
            let mut writer = Writer::new(FileKind::Replay, sink);
            writer.section(HEAD, sink, &|sink| head.write(sink));
            writer.section(tag, sink, level);
            writer.section(POSES, sink, &|sink| PoseKey::write(game, sink));
            writer
        };
        Self {
            output,
            writer,
            pending: heapless::Vec::new(),
            has_track: tag == LEVEL,
            drivers: head.drivers,
        }
    }

    /// Records the step that `game` has just taken with `inputs`. Call it after every step.
    pub fn record<M, B>(&mut self, game: &Game<M, B>, inputs: impl Into<Inputs>)
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        let (inputs, hash) = (inputs.into(), game.hash());
        self.pending.extend([Step { inputs, hash }]);
        if self.pending.is_full() {
            self.flush(game, self.has_track);
        }
    }

    /// Adds the [save](Game::save) of the game after so many steps. It shows what a fault did, which no inputs repeat.
    #[doc(hidden)]
    pub fn keep_state(&mut self, steps: u64, save: &[u8]) {
        self.writer
            .section(STATE, &mut append_to(&mut self.output), &|sink| {
                steps.write(sink);
                sink(save);
            });
    }

    /// Closes the replay and hands back the output. Without this it reads as truncated, until it is
    /// [salvaged](crate::Replay::salvage).
    pub fn finish<M, B>(mut self, game: &Game<M, B>) -> W
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        if !self.pending.is_empty() || !self.has_track && game.steps() > 0 {
            self.flush(game, true);
        }
        self.writer.finish(&mut append_to(&mut self.output));
        self.output
    }

    fn flush<M, B>(&mut self, game: &Game<M, B>, with_key: bool)
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        let sink = &mut append_to(&mut self.output);
        self.writer.section(STEPS, sink, &|sink| {
            self.pending
                .iter()
                .for_each(|step| step.write(self.drivers, sink))
        });
        if with_key {
            self.writer
                .section(POSES, sink, &|sink| PoseKey::write(game, sink));
        }
        self.pending.clear();
    }
}
