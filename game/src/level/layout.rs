//! Where each section of a baked level lies.

use crate::container::{self, FormatError, Tag};

/// The sections of a baked level, in the order in which they are stored.
///
/// Those with a tag in capitals decide the simulation, and come first: the checksum of the last of
/// them then identifies it, whatever the level looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    World,
    Terrain,
    Bodies,
    Vehicles,
    Script,
    Expiries,
    Rules,
    Pools,
    Name,
    Description,
    Looks,
    Text,
    Route,
}

impl Part {
    const ALL: [Self; 13] = [
        Self::World,
        Self::Terrain,
        Self::Bodies,
        Self::Vehicles,
        Self::Script,
        Self::Expiries,
        Self::Rules,
        Self::Pools,
        Self::Name,
        Self::Description,
        Self::Looks,
        Self::Text,
        Self::Route,
    ];

    pub(crate) const fn tag(self) -> Tag {
        Tag(*match self {
            Self::World => b"WRLD",
            Self::Terrain => b"TERR",
            Self::Bodies => b"BODY",
            Self::Vehicles => b"VHCL",
            Self::Script => b"SCPT",
            Self::Expiries => b"EXPR",
            Self::Rules => b"RULE",
            Self::Pools => b"pool",
            Self::Name => b"name",
            Self::Description => b"desc",
            Self::Looks => b"look",
            Self::Text => b"text",
            Self::Route => b"path",
        })
    }
}

/// An index of a baked level that borrows nothing, so a game can keep it beside the bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// The start and end of each part's payload. One that is absent is empty.
    spans: [[u32; 2]; Part::ALL.len()],
    pub simulation_id: u64,
}

impl Layout {
    /// Indexes a file whose framing has been checked.
    pub(crate) fn of(file: &[u8]) -> Result<Self, FormatError> {
        let mut layout = Self {
            spans: Default::default(),
            simulation_id: 0,
        };
        let mut first_allowed = 0;
        for section in container::sections(file) {
            let tag = section.tag;
            let Some(index) = Part::ALL.iter().position(|part| part.tag() == tag) else {
                if tag.is_essential() {
                    return Err(FormatError::UnknownSection(tag));
                }
                continue;
            };
            let start = u32::try_from(section.offset);
            let end = u32::try_from(section.offset + section.payload.len());
            layout.spans[index] = match (start, end) {
                (Ok(start), Ok(end)) if index >= first_allowed => [start, end],
                _ => return Err(FormatError::Malformed(tag)),
            };
            first_allowed = index + 1;
            if tag.is_essential() {
                layout.simulation_id = section.checksum;
            }
        }
        Ok(layout)
    }

    pub(crate) fn start(&self, part: Part) -> usize {
        self.spans[part as usize][0] as usize
    }

    pub(crate) fn payload<'a>(&self, part: Part, file: &'a [u8]) -> &'a [u8] {
        let [start, end] = self.spans[part as usize];
        file.get(start as usize..end as usize).unwrap_or_default()
    }
}
