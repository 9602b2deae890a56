//! Pictures of a game that no clock is running: screenshots, clips, and the tiles of the level menu.

use truestep_game::Replay;
use truestep_levels::BuiltIn;
use truestep_render::{Camera, Effects, Hud, Moment, Scene, Viewpoint};

use crate::{Frame, OwnedGame, Painter, Picture, start_built_in};

/// A level's tile shows its demo after this many steps.
const TILE_STEPS: usize = 100;

/// Follows a game from step to step, so that its pictures have tracks, dust and a camera that has kept up.
#[derive(Default)]
pub struct Photographer {
    camera: Camera,
    effects: Box<Effects>,
    painter: Painter,
    /// Whether pictures have the debug view.
    pub is_debug: bool,
    /// Whether they have no HUD.
    pub is_bare: bool,
    /// Whether [`shoot`](Self::shoot) draws as a microcontroller would.
    pub is_lcd: bool,
}

impl Photographer {
    /// With no viewpoint, a player is seen from the rear quarter.
    pub fn new(game: &OwnedGame, viewpoint: Option<Viewpoint>) -> Self {
        let mut own = Self::default();
        let usual = game
            .player_body()
            .filter(|_| game.shot().is_none())
            .map(|_| Viewpoint::Quarter);
        own.camera.move_to(viewpoint.or(usual).unwrap_or_default());
        own
    }

    /// Call it after every step.
    pub fn observe(&mut self, game: &OwnedGame) {
        self.effects.observe(game);
    }

    /// Lends `show` the game as it stands, `seconds` after the last picture. The first has a settled camera.
    pub fn present<T>(
        &mut self,
        game: &OwnedGame,
        size: [u32; 2],
        seconds: f32,
        show: impl FnOnce(Picture<'_>) -> T,
    ) -> T {
        let moment = Moment::latest(game);
        let view = self.camera.follow(&moment, seconds);
        let scene = Scene::new(&moment, view).with_effects(&self.effects);
        let (mut hud, readouts) = (
            Hud::new(&moment, &view),
            game.readouts().collect::<Vec<_>>(),
        );
        hud.readouts = &readouts;
        show(Picture {
            list: &scene.with_debug_view(self.is_debug),
            panes: &[],
            hud: &if self.is_bare { Hud::default() } else { hud },
            size,
            edition: 0,
            painter: &mut self.painter,
        })
    }

    /// The same, drawn by software.
    pub fn shoot(&mut self, game: &OwnedGame, size: [u32; 2], seconds: f32) -> &Frame {
        let is_lcd = self.is_lcd;
        self.present(game, size, seconds, |picture| match is_lcd {
            true => {
                _ = picture
                    .painter
                    .paint_as_lcd(picture.list, Some(picture.hud), size)
            }
            false => _ = picture.paint(),
        });
        self.painter.frame()
    }
}

/// A built-in level, early in its demo.
pub(crate) fn tile(level: &BuiltIn, size: [u32; 2]) -> Frame {
    let mut game = start_built_in(level);
    let mut photographer = Photographer::new(&game, None);
    photographer.is_bare = true;
    let demo = Replay::parse(level.golden).ok();
    for step in demo.iter().flat_map(Replay::iter).take(TILE_STEPS) {
        game.step(step.inputs);
        photographer.observe(&game);
    }
    photographer.shoot(&game, size, 0.0).clone()
}
