//! Where each section of a baked level lies.

use crate::container::{self, FormatError, Tag};
use crate::wire::{Fixed, read_bytes};

/// Declares the sections of a baked level with their tags, in the order in which they are stored.
macro_rules! parts {
    ($($part:ident = $tag:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Part {
            $($part,)+
        }

        impl Part {
            const ALL: &[Self] = &[$(Self::$part,)+];

            pub(crate) const fn tag(self) -> Tag {
                Tag(*match self {
                    $(Self::$part => $tag,)+
                })
            }
        }
    };
}

// Those with a tag in capitals decide the simulation, and come first: the checksum of the last of
// them then identifies it, whatever the level looks like.
parts! {
    World = b"WRLD",
    Terrain = b"TERR",
    GeometryBytes = b"GEOM",
    Geometries = b"GIDX",
    Bodies = b"BDYS",
    Vehicles = b"VHCL",
    Joints = b"JNTS",
    Fields = b"FLDS",
    Deformables = b"DFRM",
    Ties = b"TIES",
    ContactRules = b"CNTC",
    Characters = b"CHRS",
    Timeline = b"TIME",
    Probes = b"PRBS",
    Script = b"SCPT",
    Expiries = b"EXPR",
    Logic = b"LOGC",
    Rules = b"RULE",
    Pools = b"pool",
    Name = b"name",
    Description = b"desc",
    Looks = b"look",
    JointLooks = b"jlok",
    ProbeLooks = b"plok",
    DeformableLooks = b"dlok",
    Text = b"text",
    Show = b"show",
    Route = b"path",
    Textures = b"txtr",
    Meshes = b"mesh",
    Outfits = b"fits",
    Finishes = b"fnsh",
    Photo = b"foto",
    Relief = b"rlef",
    Skins = b"skin",
    Trims = b"trim",
    ShineMap = b"shin",
    Weather = b"wthr",
}

impl Part {
    /// Those that [`Art`](crate::art::Art) reads.
    pub(crate) const ART: [Self; 10] = [
        Self::Textures,
        Self::Meshes,
        Self::Outfits,
        Self::Finishes,
        Self::Photo,
        Self::Relief,
        Self::Skins,
        Self::Trims,
        Self::ShineMap,
        Self::Weather,
    ];
}

/// An index of a baked level that borrows nothing, so a game can keep it beside the bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// Where each part's payload starts, or zero if it is absent. Its length stands just before it in the file, and is
    /// not kept here too, because a chip's stack holds several copies of this.
    starts: [u32; Part::ALL.len()],
    pub simulation_id: u64,
}

impl Layout {
    /// Indexes a file whose framing has been checked.
    pub(crate) fn of(file: &[u8]) -> Result<Self, FormatError> {
        let mut layout = Self {
            starts: [0; Part::ALL.len()],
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
            layout.starts[index] = match u32::try_from(section.offset) {
                Ok(start) if index >= first_allowed => start,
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
        self.starts[part as usize] as usize
    }

    pub(crate) fn payload<'a>(&self, part: Part, file: &'a [u8]) -> &'a [u8] {
        let sized = self
            .start(part)
            .checked_sub(u32::SIZE)
            .and_then(|length| file.get(length..));
        sized
            .and_then(|mut sized| read_bytes(&mut sized))
            .unwrap_or_default()
    }
}
