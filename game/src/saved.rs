//! Saved games: one instant of a level, as a file that opens on every target.

use core::fmt;

use crate::container::{self, FileKind, FormatError, Tag, Writer, append_to};
use crate::game::Game;
use crate::wire::{Wire, read_whole, wire_struct};

const HEAD: Tag = Tag(*b"HEAD");
const NAME: Tag = Tag(*b"NAME");
const STATE: Tag = Tag(*b"STAT");

#[derive(Clone, Copy, Debug)]
struct Head {
    simulation_id: u64,
    steps: u64,
    hash: u64,
}

wire_struct!(Head {
    simulation_id: u64,
    steps: u64,
    hash: u64
});

/// A checked view of a saved game.
///
/// ```
/// use truestep_game::{Game, Input, Level, LevelDef, SavedGame, jeep::JEEP};
///
/// let mut def = LevelDef::default();
/// def.vehicles = &[JEEP];
/// let baked = def.write(Vec::new());
/// let capacity = Level::parse(&baked)?.capacity();
/// let start = || Game::new(&baked, capacity, vec![0u64; capacity.words()]);
///
/// let mut game = start()?;
/// game.step(Input::new(127, 0, 0));
/// let file = SavedGame::write(&game, &mut vec![0; game.save_len()], Vec::new())?;
///
/// let mut elsewhere = start()?;
/// SavedGame::parse(&file)?.load_into(&mut elsewhere)?;
/// assert_eq!(elsewhere.hash(), game.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct SavedGame<'a> {
    head: Head,
    level_name: &'a str,
    state: &'a [u8],
}

/// Why a game did not take up a [`SavedGame`]. It is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// It was saved on another level than the game's.
    OtherLevel,
    /// The engine refuses it: for want of room, say.
    World(truestep::Error),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherLevel => {
                f.write_str("it was saved on another level, or another version of this one")
            }
            Self::World(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for LoadError {}

impl<'a> SavedGame<'a> {
    /// Appends the file for a game as it stands to `output`, and hands that back.
    ///
    /// # Errors
    ///
    /// [`truestep::Error::BufferTooSmall`], if `scratch` is shorter than [`Game::save_len`].
    pub fn write<M, B, W>(
        game: &Game<M, B>,
        scratch: &mut [u8],
        mut output: W,
    ) -> Result<W, truestep::Error>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
        W: Extend<u8>,
    {
        let length = game.save(scratch)?;
        let head = Head {
            simulation_id: game.level().simulation_id(),
            steps: game.steps(),
            hash: game.hash(),
        };
        {
            let sink = &mut append_to(&mut output);
            let mut writer = Writer::new(FileKind::Save, sink);
            writer.section(HEAD, sink, &|sink| head.write(sink));
            writer.section(NAME, sink, &|sink| sink(game.level().name().as_bytes()));
            writer.section(STATE, sink, &|sink| sink(&scratch[..length]));
            writer.finish(sink);
        }
        Ok(output)
    }

    /// Checks that the file is whole.
    ///
    /// # Errors
    ///
    /// If the bytes are foreign, truncated, damaged or from a newer format.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, FormatError> {
        container::check(bytes, FileKind::Save)?;
        let mut sections = container::sections(bytes).filter(|section| section.tag.is_essential());
        let mut take = |tag| {
            let section = sections.next().filter(|section| section.tag == tag);
            section
                .map(|section| section.payload)
                .ok_or(FormatError::MissingSection(tag))
        };
        let saved = Self {
            head: read_whole(take(HEAD)?).ok_or(FormatError::Malformed(HEAD))?,
            level_name: str::from_utf8(take(NAME)?).or(Err(FormatError::Malformed(NAME)))?,
            state: take(STATE)?,
        };
        (sections.next()).map_or(Ok(saved), |section| {
            Err(FormatError::UnknownSection(section.tag))
        })
    }

    /// Takes a game of the same level to the saved instant.
    ///
    /// # Errors
    ///
    /// If it is of another level, or its pools are too small.
    pub fn load_into<M, B>(&self, game: &mut Game<M, B>) -> Result<(), LoadError>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        if game.level().simulation_id() != self.simulation_id() {
            return Err(LoadError::OtherLevel);
        }
        game.load(self.state).map_err(LoadError::World)
    }

    /// The [`Level::simulation_id`](crate::Level::simulation_id) of its level.
    pub fn simulation_id(&self) -> u64 {
        self.head.simulation_id
    }

    /// That level's name, which may be empty.
    pub fn level_name(&self) -> &'a str {
        self.level_name
    }

    /// How many steps had run.
    pub fn steps(&self) -> u64 {
        self.head.steps
    }

    /// The game's hash then.
    pub fn hash(&self) -> u64 {
        self.head.hash
    }
}

impl fmt::Debug for SavedGame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedGame")
            .field("level_name", &self.level_name)
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}
