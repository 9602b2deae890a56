//! Reading baked levels, sound and damaged.

mod support;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use support::{FULL_THROTTLE, Parts, jeep_on_a_plane, level_with_everything, record, start};
use truestep::{BodyDef, Error, Pool, Shape, real};
use truestep_game::art::Art;
use truestep_game::{FileKind, FormatError, Game, GameError, Level, LevelDef, Tag};

fn sample() -> Vec<u8> {
    level_with_everything("boule é", [1, 2, 3])
}

#[test]
fn names_and_colours_are_found_by_slot() {
    let baked = sample();
    let level = Level::parse(&baked).unwrap();
    assert_eq!(level.name(), "boule é");
    assert_eq!(
        [0, 1, 2, u32::MAX].map(|slot| level.body_name(slot)),
        [None, Some("boule é"), None, None]
    );
    assert_eq!(
        [0, 1].map(|slot| level.body_colour(slot)),
        [None, Some([1, 2, 3])]
    );
}

#[test]
fn art_reads_back_and_a_bare_copy_has_none_and_simulates_alike() {
    let baked = sample();
    let level = Level::parse(&baked).unwrap();
    let art = level.art();
    let outfit = art.outfit(1).unwrap();
    assert_eq!(
        (art.outfit(0), outfit.scale, art.outfit(2)),
        (None, real!(2), None)
    );
    let mesh = art.mesh(outfit.mesh).unwrap();
    assert_eq!(mesh.bounds(), [[0; 3], [1 << 14, 1 << 14, 0]]);
    let cluster = mesh.clusters().next().unwrap();
    assert!(cluster.triangles().eq([[0, 1, 2]]));
    let mipmaps: Vec<_> = cluster.texture().unwrap().mipmaps().collect();
    assert_eq!(
        mipmaps,
        [([2, 1], &[[1; 4], [2; 4]][..]), ([1, 1], &[[3; 4]])]
    );
    assert_eq!(
        (art.photo().unwrap().size(), art.finish(0).shine),
        ([1, 1], 7)
    );
    assert_eq!(art.relief().unwrap().sample(9, 1), 260);

    let bare = level.write_bare(Vec::new());
    let bare = Level::parse(&bare).unwrap();
    assert_eq!((bare.art().outfit(1), bare.art().texture(0)), (None, None));
    assert_eq!(
        (bare.simulation_id(), bare.name()),
        (level.simulation_id(), "boule é")
    );
}

/// Reads all of it, and counts the triangles.
fn walk(art: Art<'_>) -> usize {
    _ = (
        art.photo().map(|photo| photo.mipmaps().count()),
        art.finish(0),
    );
    _ = art.relief().map(|relief| relief.sample(u32::MAX, u32::MAX));
    let meshes = (0..8).filter_map(|slot| art.mesh(art.outfit(slot)?.mesh));
    let triangles = meshes.flat_map(|mesh| mesh.clusters()).map(|cluster| {
        _ = cluster.texture().map(|texture| texture.mipmaps().count());
        let vertices: Vec<_> = cluster.vertices().collect();
        cluster
            .triangles()
            .inspect(|corners| _ = corners.map(|corner| vertices[corner]))
            .count()
    });
    triangles.sum()
}

#[test]
fn the_framing_is_as_documented() {
    assert_eq!(Parts::of(&sample()).seal(), sample());
}

#[test]
fn a_level_plays_alike_at_every_alignment() {
    let mut aligned = start(&sample());
    aligned.step(FULL_THROTTLE);
    let capacity = aligned.level().capacity();
    for shift in 1..8 {
        let shifted = [vec![0; shift], sample()].concat();
        let mut game = Game::new(&shifted[shift..], capacity, vec![0; capacity.words()]).unwrap();
        game.step(FULL_THROTTLE);
        assert_eq!(game.hash(), aligned.hash());
    }
}

#[test]
fn looks_and_capacity_are_no_part_of_the_simulation() {
    let id = |baked: Vec<u8>| Level::parse(&baked).unwrap().simulation_id();
    assert_eq!(id(sample()), id(level_with_everything("other", [9, 9, 9])));

    let mut level = jeep_on_a_plane();
    let plain = id(level.write(Vec::new()));
    level.pools.contacts = Some(512);
    assert_eq!(id(level.write(Vec::new())), plain);
    level.rules.time_limit = Some(60);
    assert_ne!(id(level.write(Vec::new())), plain);
}

#[test]
fn every_flipped_bit_is_refused() {
    let mut baked = sample();
    for bit in 0..baked.len() * 8 {
        baked[bit / 8] ^= 1 << (bit % 8);
        assert!(Level::parse(&baked).is_err(), "bit {bit}");
        baked[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn every_truncation_is_named() {
    let baked = sample();
    for length in 0..baked.len() {
        assert_eq!(
            Level::parse(&baked[..length]).err(),
            Some(FormatError::Truncated { length })
        );
    }
    let offset = baked.len();
    let longer = [baked, vec![0]].concat();
    assert_eq!(
        Level::parse(&longer).err(),
        Some(FormatError::TrailingBytes { offset })
    );
}

#[test]
fn other_files_are_told_apart() {
    let foreign = |found| {
        Some(FormatError::Foreign {
            expected: FileKind::Level,
            found,
        })
    };
    assert_eq!(Level::parse(b"[world]").err(), foreign(None));
    assert_eq!(
        Level::parse(&record(&sample(), 1)).err(),
        foreign(Some(FileKind::Replay))
    );

    let mut newer = Parts::of(&sample());
    newer.header[12] = 2;
    assert_eq!(
        Level::parse(&newer.seal()).err(),
        Some(FormatError::Version {
            found: 2,
            newest: 1
        })
    );
}

#[test]
fn an_unknown_section_is_skipped_unless_its_tag_is_in_capitals() {
    let with = |tag: &[u8; 4]| {
        let mut parts = Parts::of(&sample());
        parts
            .sections
            .insert(parts.sections.len() - 1, (*tag, vec![7; 5]));
        Level::parse(&parts.seal()).err()
    };
    assert_eq!(with(b"snds"), None);
    assert_eq!(
        with(b"JOIN"),
        Some(FormatError::UnknownSection(Tag(*b"JOIN")))
    );
    assert_eq!(with(b"BDYS"), Some(FormatError::Malformed(Tag(*b"BDYS"))));
}

#[test]
fn the_list_of_pools_may_stop_early() {
    let mut level = jeep_on_a_plane();
    (level.pools.contacts, level.pools.events) = (Some(77), Some(99));
    let mut parts = Parts::of(&level.write(Vec::new()));
    // Four pools of five bytes each: the contacts are the third, and the events the sixth.
    parts.payloads(b"pool").for_each(|pools| pools.truncate(20));
    let capacity = start(&parts.seal()).level().capacity();
    assert_eq!((capacity.max_contacts(), capacity.max_events()), (77, 0));
}

#[test]
fn a_level_that_does_not_fit_its_pools_is_a_typed_error() {
    let capacity = Level::parse(&sample()).unwrap().capacity().bodies(4);
    let game = Game::new(sample(), capacity, vec![0; capacity.words()]);
    assert_eq!(
        game.err(),
        Some(GameError::World(Error::Full(Pool::Bodies)))
    );
}

#[test]
fn pools_are_tight_on_a_chip_and_generous_on_a_host_unless_the_level_sets_them() {
    let balls = [BodyDef::dynamic(Shape::sphere(real!(0.5))); 100];
    let mut level = LevelDef::default();
    level.bodies = &balls;
    let contacts = |level: &LevelDef<'_>| {
        let baked = level.write(Vec::new());
        let level = Level::parse(&baked).unwrap();
        [level.capacity(), level.host_capacity()].map(|capacity| capacity.max_contacts())
    };
    // A host has room for all 4,950 pairs to touch at once.
    assert_eq!(contacts(&level), [400, 4950]);
    level.pools.contacts = Some(20);
    assert_eq!(contacts(&level), [20, 20]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 2000,
        ..Default::default()
    })]

    /// Checksums stop accidents. This is what lies behind them.
    #[test]
    fn nonsense_under_right_checksums_is_refused_or_plays(
        changes in prop::collection::vec(any::<(Index, Index, u8)>(), 1..4),
    ) {
        let mut parts = Parts::of(&sample());
        let mut payloads: Vec<_> = parts.sections.iter_mut().map(|(_, payload)| payload).collect();
        payloads.retain(|payload| !payload.is_empty());
        for (section, byte, value) in changes {
            let payload = section.get_mut(&mut payloads);
            *byte.get_mut(payload) = value;
        }
        let baked = parts.seal();
        let Ok(level) = Level::parse(&baked) else { return Ok(()) };
        prop_assert!(level.host_capacity().bytes() > 0);
        prop_assert!(walk(level.art()) <= 8);
        let capacity = Level::parse(&sample()).unwrap().capacity();
        if let Ok(mut game) = Game::new(&baked, capacity, vec![0; capacity.words()]) {
            for _ in 0..30 {
                game.step(truestep_game::Input::NONE);
            }
            prop_assert_eq!(game.steps(), 30);
        }
    }
}
