//! The framing that baked levels, replays and saved games share: a header, then tagged sections.
//!
//! Each section's checksum is seeded with the one before it, so none can be dropped, repeated or
//! moved, and a file can still be written a section at a time. A closing section marks the end.

use core::fmt;

use xxhash_rust::xxh64::{Xxh64, xxh64};

use crate::wire::{Fixed, Sink, Wire, narrow, read};

const MAGIC_SIZE: usize = 12;
const HEADER_SIZE: usize = MAGIC_SIZE + u32::SIZE;
/// A tag and a length.
const SECTION_HEADER_SIZE: usize = 8;
/// Sections start at multiples of this, so baked geometry is as aligned as its file.
const ALIGNMENT: usize = 8;
const END: Tag = Tag(*b"DONE");

/// The kinds of binary file that Truestep writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// A baked level.
    Level,
    /// A replay.
    Replay,
    /// A saved game.
    Save,
}

impl FileKind {
    /// Tells the kind from a file's first bytes, without checking the rest.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Level, Self::Replay, Self::Save]
            .into_iter()
            .find(|kind| bytes.starts_with(kind.magic()))
    }

    /// The newest version of this format. Every older one opens too.
    pub const fn version(self) -> u32 {
        match self {
            Self::Level | Self::Replay | Self::Save => 1,
        }
    }

    /// As in PNG, the high bit and the line end expose a transfer that took the file for text.
    const fn magic(self) -> &'static [u8; MAGIC_SIZE] {
        match self {
            Self::Level => b"\x89TSLEVEL\r\n\x1a\n",
            Self::Replay => b"\x89TSREPLAY\r\n\x1a",
            Self::Save => b"\x89TSSAVED\r\n\x1a\n",
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Level => "baked level",
            Self::Replay => "replay",
            Self::Save => "saved game",
        })
    }
}

/// The four letters that name a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag(pub [u8; 4]);

impl Tag {
    /// A reader must understand a section whose tag starts with a capital, and may skip the others.
    pub(crate) fn is_essential(self) -> bool {
        self.0[0].is_ascii_uppercase()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// Why bytes are not a file that this build can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormatError {
    /// The file is of another kind.
    Foreign {
        /// The kind that was asked for.
        expected: FileKind,
        /// What it is, if it is one of Truestep's.
        found: Option<FileKind>,
    },
    /// The format's version is not one that this build knows.
    Version {
        /// The file's version.
        found: u32,
        /// The newest that this build reads.
        newest: u32,
    },
    /// The file stops before its closing section.
    Truncated {
        /// How many bytes there are.
        length: usize,
    },
    /// A section does not match its checksum.
    Checksum {
        /// Where the section starts.
        offset: usize,
    },
    /// Something follows the closing section.
    TrailingBytes {
        /// Where the file should end.
        offset: usize,
    },
    /// A section that may not be skipped is unknown to this build.
    UnknownSection(Tag),
    /// A section needs a cargo feature that this build leaves out.
    LeftOut(Tag),
    /// A section that must be there is not.
    MissingSection(Tag),
    /// A section passes its checksum, but is out of place or its content means nothing.
    Malformed(Tag),
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Foreign { expected, found } => match found {
                Some(found) => write!(f, "this is a {found}, not a {expected}"),
                None => write!(f, "this is not a Truestep {expected}"),
            },
            Self::Version { found, newest } => write!(
                f,
                "format version {found} is from a newer Truestep, or damaged; \
                 this build reads up to version {newest}"
            ),
            Self::Truncated { length } => write!(
                f,
                "the file is truncated: it stops after {length} bytes, before its closing section"
            ),
            Self::Checksum { offset } => write!(
                f,
                "the file is damaged: the section at byte {offset} does not match its checksum"
            ),
            Self::TrailingBytes { offset } => write!(
                f,
                "the file is damaged: it should end at byte {offset}, but goes on"
            ),
            Self::UnknownSection(tag) => write!(f, "section `{tag}` needs a newer Truestep"),
            Self::LeftOut(tag) => write!(f, "section `{tag}` needs a feature that is off"),
            Self::MissingSection(tag) => write!(f, "section `{tag}` is missing"),
            Self::Malformed(tag) => write!(f, "section `{tag}` is malformed"),
        }
    }
}

impl core::error::Error for FormatError {}

pub(crate) struct Section<'a> {
    pub tag: Tag,
    pub payload: &'a [u8],
    /// Where the payload starts in the file.
    pub offset: usize,
    /// Covers this section and everything before it.
    pub checksum: u64,
}

/// Walks a file's sections without checking them. It ends where the bytes run out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    offset: usize,
}

impl Cursor {
    pub(crate) const START: Self = Self {
        offset: HEADER_SIZE,
    };

    pub(crate) fn next<'a>(&mut self, file: &'a [u8]) -> Option<Section<'a>> {
        let mut rest = file.get(self.offset..)?;
        let tag = Tag(read(&mut rest)?);
        let length = usize::try_from(read::<u32>(&mut rest)?).ok()?;
        let payload = rest.split_off(..length)?;
        rest.split_off(..padding(length))?;
        let section = Section {
            tag,
            payload,
            offset: self.offset + SECTION_HEADER_SIZE,
            checksum: read(&mut rest)?,
        };
        self.offset = file.len() - rest.len();
        Some(section)
    }
}

/// The sections before the closing one, of a file that passed [`check`].
pub(crate) fn sections(file: &[u8]) -> impl Iterator<Item = Section<'_>> {
    let mut cursor = Cursor::START;
    core::iter::from_fn(move || cursor.next(file)).take_while(|section| section.tag != END)
}

/// Checks the header, every checksum and the end of a file.
pub(crate) fn check(file: &[u8], expected: FileKind) -> Result<(), FormatError> {
    let mut sound = Sound::header(file, expected)?;
    while sound.extend(file)? {}
    match sound.end.offset {
        offset if offset < file.len() => Err(FormatError::TrailingBytes { offset }),
        _ => Ok(()),
    }
}

/// Writes a file up to its first section that is cut short or damaged, and closes it there.
pub(crate) fn salvage(file: &[u8], expected: FileKind, sink: &mut Sink) -> Result<(), FormatError> {
    let mut sound = Sound::header(file, expected)?;
    let mut open = sound;
    while sound.extend(file) == Ok(true) {
        open = sound;
    }
    sink(&file[..open.end.offset]);
    let checksum = open.checksum;
    Writer { checksum }.finish(sink);
    Ok(())
}

/// The start of a file, as far as it has been checked.
#[derive(Clone, Copy)]
struct Sound {
    end: Cursor,
    checksum: u64,
}

impl Sound {
    fn header(file: &[u8], expected: FileKind) -> Result<Self, FormatError> {
        let truncated = FormatError::Truncated { length: file.len() };
        let found = FileKind::of(file);
        if found != Some(expected) && !expected.magic().starts_with(file) {
            return Err(FormatError::Foreign { expected, found });
        }
        let header = file.get(..HEADER_SIZE).ok_or(truncated)?;
        let found: u32 = read(&mut &header[MAGIC_SIZE..]).ok_or(truncated)?;
        let newest = expected.version();
        if !(1..=newest).contains(&found) {
            return Err(FormatError::Version { found, newest });
        }
        Ok(Self {
            end: Cursor::START,
            checksum: xxh64(header, 0),
        })
    }

    /// Takes in the next section, and returns whether more should follow.
    fn extend(&mut self, file: &[u8]) -> Result<bool, FormatError> {
        let offset = self.end.offset;
        let section = (self.end.next(file)).ok_or(FormatError::Truncated { length: file.len() })?;
        self.checksum = xxh64(&file[offset..self.end.offset - u64::SIZE], self.checksum);
        if self.checksum != section.checksum {
            return Err(FormatError::Checksum { offset });
        }
        Ok(section.tag != END)
    }
}

fn padding(length: usize) -> usize {
    length.wrapping_neg() % ALIGNMENT
}

/// Frames sections. It only ever appends, and keeps nothing but the last checksum.
#[derive(Clone, Debug)]
pub(crate) struct Writer {
    checksum: u64,
}

impl Writer {
    pub(crate) fn new(kind: FileKind, sink: &mut Sink) -> Self {
        let mut header = [0; HEADER_SIZE];
        header[..MAGIC_SIZE].copy_from_slice(kind.magic());
        header[MAGIC_SIZE..].copy_from_slice(&kind.version().to_le_bytes());
        sink(&header);
        let checksum = xxh64(&header, 0);
        Self { checksum }
    }

    /// Calls `payload` twice, first to measure it, so that no buffer is needed.
    pub(crate) fn section(&mut self, tag: Tag, sink: &mut Sink, payload: &dyn Fn(&mut Sink)) {
        let mut length = 0;
        payload(&mut |bytes| length += bytes.len());

        let mut hasher = Xxh64::new(self.checksum);
        let hashed: &mut Sink = &mut |bytes| {
            hasher.update(bytes);
            sink(bytes);
        };
        hashed(&tag.0);
        // A section too long for its length field makes a file that no reader accepts.
        narrow(length).write(hashed);
        payload(hashed);
        hashed(&[0; ALIGNMENT][..padding(length)]);

        self.checksum = hasher.digest();
        self.checksum.write(sink);
    }

    pub(crate) fn finish(mut self, sink: &mut Sink) {
        self.section(END, sink, &|_| {});
    }
}

/// A sink that appends to a collection.
pub(crate) fn append_to(output: &mut impl Extend<u8>) -> impl FnMut(&[u8]) {
    |bytes| output.extend(bytes.iter().copied())
}
