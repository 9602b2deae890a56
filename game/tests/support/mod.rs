//! Small levels, and a second reading of the file framing, written from `docs/formats.md`.

#![allow(dead_code, reason = "each test program uses a part")]

use truestep::{BodyDef, ForceField, JointDef, Mesh, MeshDef, Shape, Water, real, vec3};
use truestep_game::art::{
    ClusterDef, Finish, MeshVertex, Outfit, Relief, RenderMeshDef, Texture, Wrap,
};
use truestep_game::jeep::JEEP;
use truestep_game::{
    Action, BodyChange, CharacterDef, ContactRule, Cue, Expiry, Game, GeometryDef, Hits, Input,
    Label, Level, LevelDef, Probe, Query, Recorder, Reshape, Schedule, TerrainDef, Timed,
};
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

/// A level with something in every section: terrain in slot 0, a ball in 1, a rock in 2, a
/// character in 3, the jeep from 4.
pub fn level_with_everything(name: &str, colour: [u8; 3]) -> Vec<u8> {
    let mut terrain = TerrainDef::new(3, 2);
    terrain.cell = [real!(40), real!(60)];
    let corners = [
        vec3!(0, 0, 0),
        vec3!(1, 0, 0),
        vec3!(0, 1, 0),
        vec3!(0, 0, 1),
    ];
    let mesh = MeshDef::new(&corners, &[[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]);
    let mut bytes = vec![0; mesh.bytes_needed()];
    let bytes = Mesh::build(mesh, &mut bytes).unwrap().as_bytes();
    let geometries = [
        GeometryDef::Baked {
            bytes,
            user_data: 1,
        },
        GeometryDef::Copy { original: 0 },
    ];
    let bodies = [
        BodyDef::dynamic(Shape::sphere(real!(0.5))).at(vec3!(0, 3, 5)),
        BodyDef::fixed(Shape::geometry(Level::geometry_handle(1))).at(vec3!(0, 0, -9)),
        BodyDef::kinematic(Shape::sphere(real!(0.5))).at(vec3!(0, 0.6, -12)),
    ];
    let joints = [JointDef::ball(None, Level::body_handle(1), vec3!(1, 3, 5))];
    let fields = [ForceField::water(Water::new(real!(-1)))];
    let mut belt = ContactRule::default();
    (belt.slot, belt.conveyor) = (2, Some(vec3!(1, 0, 0)));
    let (belts, characters) = ([belt], [CharacterDef::new(3)]);
    let mound = Reshape::Raise {
        centre: [real!(0); 2],
        radius: real!(0.5),
        height: real!(0.1),
    };
    let timeline = [
        Action::Geometry(1, mound),
        Action::Body(
            1,
            BodyChange::Impulse(vec3!(0, 0, 9), Some(vec3!(0.1, 0, 0))),
        ),
        Action::Body(3, BodyChange::MoveTo(Some(vec3!(0, 1, -12)), None)),
    ]
    .map(|action| {
        let mut schedule = Schedule::once(2);
        (schedule.steps, schedule.period) = (3, 9);
        Timed::new(schedule, action)
    });
    let probes = [Probe::new(Query::Ray(vec3!(0, 0, 9), Hits::All))];
    let controls = Input::new(0, 0, 40).controls();
    let script = [Cue::new(5, controls)];
    let (red, colour) = (colour[0], Some(colour));
    let mut labels = [Label::default(), Label::new(name)];
    labels[1].colour = colour;
    let mut level = jeep_on_a_plane();
    level.name = name;
    level.terrain = Some((terrain, &[0; 12]));
    (level.geometries, level.bodies) = (&geometries, &bodies);
    (level.joints, level.fields) = (&joints, &fields);
    (level.contact_rules, level.characters) = (&belts, &characters);
    (level.timeline, level.probes) = (&timeline, &probes);
    level.script = &script;
    level.expiries = &[Expiry { step: 25, slot: 1 }];
    level.labels = &labels;
    let vertices = [[0, 0, 0], [1 << 14, 0, 0], [0, 1 << 14, 0]].map(|position| MeshVertex {
        position,
        ..MeshVertex::default()
    });
    let mut cluster = ClusterDef::new(&vertices, &[[0, 1, 2]]);
    (cluster.skin.texture, cluster.skin.is_two_sided) = (Some(1), true);
    let clusters = [cluster];
    let texels = [[red; 4], [2; 4], [3; 4]];
    let textures = [(1, &texels[..1]), (2, &texels[..])]
        .map(|(width, texels)| Texture::new([width, 1], [Wrap::Mirror; 2], texels).unwrap());
    let (mut outfit, mut finish) = (Outfit::new(0), Finish::default());
    (outfit.scale, finish.colour, finish.shine) = (real!(2), colour, 7);
    let meshes = [RenderMeshDef::new(&clusters)];
    let (outfits, finishes) = ([None, Some(outfit)], [finish]);
    let art = &mut level.art;
    (art.textures, art.meshes, art.outfits) = (&textures, &meshes, &outfits);
    (art.finishes, art.photo) = (&finishes, Some(0));
    art.relief = Relief::new([2, 2], terrain.heights, &[1, 0, 2, 0, 3, 0, 4, 1]);
    level.write(Vec::new())
}

pub fn record(baked: &[u8], steps: u8) -> Vec<u8> {
    let mut game = start(baked);
    let mut recorder = Recorder::new(&game, Vec::new());
    for step in 0..steps {
        let input = Input::new(127, 0, (step / 2) as i8);
        game.step(input);
        recorder.record(&game, input);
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
