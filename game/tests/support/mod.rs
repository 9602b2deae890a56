//! Small levels, and a second reading of the file framing, written from `docs/formats.md`.

#![allow(dead_code, reason = "each test program uses a part")]

use truestep::{BodyDef, Shape, real, vec3};
use truestep_game::jeep::JEEP;
use truestep_game::{Cue, Expiry, Game, Input, Label, Level, LevelDef, Recorder, TerrainDef};
use xxhash_rust::xxh64::xxh64;

pub type TestGame = Game<Vec<u64>, Vec<u8>>;

pub const FULL_THROTTLE: Input = Input::new(127, 0, 0);

pub fn start(baked: &[u8]) -> TestGame {
    let capacity = Level::parse(baked).unwrap().capacity();
    Game::new(baked.to_vec(), capacity, vec![0; capacity.words()]).unwrap()
}

/// The jeep on an endless plane.
pub fn jeep_on_a_plane() -> LevelDef<'static> {
    static GROUND: [BodyDef; 1] = [BodyDef::fixed(Shape::plane())];
    let mut level = LevelDef::default();
    level.bodies = &GROUND;
    level.vehicles = &[JEEP];
    level
}

/// A level with something in every section: terrain in slot 0, a ball in 1, the jeep from 2.
pub fn level_with_everything(name: &str, colour: [u8; 3]) -> Vec<u8> {
    let terrain = TerrainDef {
        columns: 3,
        rows: 2,
        cell: [real!(40), real!(60)],
        heights: [real!(0), real!(1)],
        position: vec3!(0, 0, 0),
        friction: real!(0.8),
        restitution: real!(0),
    };
    let ball = [BodyDef::dynamic(Shape::sphere(real!(0.5))).at(vec3!(0, 3, 5))];
    let controls = Input::new(0, 0, 40).controls();
    let script = [Cue { step: 5, controls }];
    let colour = Some(colour);
    let labels = [Label::default(), Label { name, colour }];
    let mut level = jeep_on_a_plane();
    level.name = name;
    level.terrain = Some((terrain, &[0; 12]));
    level.bodies = &ball;
    level.script = &script;
    level.expiries = &[Expiry { step: 25, slot: 1 }];
    level.labels = &labels;
    level.write(Vec::new())
}

pub fn record(baked: &[u8], steps: u8) -> Vec<u8> {
    let mut game = start(baked);
    let mut recorder = Recorder::new(&game, Vec::new());
    for step in 0..steps {
        let input = Input::new(127, 0, (step / 2) as i8);
        game.step(input);
        recorder.record(input, &game);
    }
    recorder.finish(&game)
}

/// A file taken apart, to be changed and sealed again with right checksums.
pub struct Parts {
    pub header: Vec<u8>,
    pub sections: Vec<([u8; 4], Vec<u8>)>,
}

impl Parts {
    pub fn of(file: &[u8]) -> Self {
        let (header, mut rest) = file.split_at(16);
        let mut sections = Vec::new();
        while !rest.is_empty() {
            let length = u32::from_le_bytes(rest[4..8].try_into().unwrap()) as usize;
            sections.push((rest[..4].try_into().unwrap(), rest[8..8 + length].to_vec()));
            rest = &rest[8 + length.next_multiple_of(8) + 8..];
        }
        let header = header.to_vec();
        Self { header, sections }
    }

    pub fn payloads(&mut self, tag: &[u8; 4]) -> impl Iterator<Item = &mut Vec<u8>> {
        let tagged = self
            .sections
            .iter_mut()
            .filter(move |(other, _)| other == tag);
        tagged.map(|(_, payload)| payload)
    }

    pub fn seal(&self) -> Vec<u8> {
        let mut file = self.header.clone();
        let mut checksum = xxh64(&file, 0);
        for (tag, payload) in &self.sections {
            let start = file.len();
            file.extend(tag);
            file.extend((payload.len() as u32).to_le_bytes());
            file.extend(payload);
            file.resize(file.len().next_multiple_of(8), 0);
            checksum = xxh64(&file[start..], checksum);
            file.extend(checksum.to_le_bytes());
        }
        file
    }
}
