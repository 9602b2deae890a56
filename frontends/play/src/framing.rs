//! The command-line options of a picture.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use truestep_render::Viewpoint;

use crate::{OwnedGame, Photographer};

/// The most pixels along an edge.
const MAX_SIDE: u32 = 8192;
/// The most pixels in all: those of 7680 x 4320, which take about 500 MB to draw.
const MAX_AREA: u32 = 7680 * 4320;

/// How a screenshot or a clip is taken.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Framing {
    /// The size of a picture, such as 1920x1080 [default: 960x540, or 480x270 for a clip]
    #[arg(long, value_name = "WxH", value_parser = size, requires = "picture")]
    pub size: Option<[u32; 2]>,
    /// Where the camera stands [default: quarter, for a player]
    #[arg(long, value_name = "VIEW", value_parser = viewpoint(), requires = "picture")]
    pub view: Option<Viewpoint>,
    /// Draw collision shapes, contacts, joints and the boxes of the tree
    #[arg(long, requires = "picture")]
    pub debug_view: bool,
    /// Leave the clock and the dials out of a picture
    #[arg(long, requires = "picture")]
    pub no_hud: bool,
}

impl Framing {
    /// One who takes such pictures of a game.
    pub fn photographer(&self, game: &OwnedGame) -> Photographer {
        let mut photographer = Photographer::new(game, self.view);
        (photographer.is_debug, photographer.is_bare) = (self.debug_view, self.no_hud);
        photographer
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| -> Option<u32> {
        text.trim()
            .parse()
            .ok()
            .filter(|side| (1..=MAX_SIDE).contains(side))
    };
    let sides = text.split_once(['x', 'X', '×']);
    match sides.and_then(|(width, height)| Some([side(width)?, side(height)?])) {
        Some([width, height]) if width * height <= MAX_AREA => Ok([width, height]),
        Some(_) => Err(format!(
            "a picture may have up to {MAX_AREA} pixels, as 7680x4320 has"
        )),
        None => Err(format!(
            "expected a width and a height from 1 to {MAX_SIDE}, such as 1920x1080"
        )),
    }
}

fn viewpoint() -> impl TypedValueParser<Value = Viewpoint> {
    let all = || Viewpoint::ALL.iter().copied();
    PossibleValuesParser::new(all().map(Viewpoint::name)).map(move |name| {
        all()
            .find(|viewpoint| viewpoint.name() == name)
            .unwrap_or_default()
    })
}
