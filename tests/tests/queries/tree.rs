//! The public tree, against a search of every box.

use truestep::query::{Bounds, Tree, tree_words};
use truestep::*;
use truestep_tests::*;

use crate::support::*;

const ITEMS: u32 = 200;

#[test]
fn a_tree_answers_as_a_list_does_while_boxes_come_move_and_go() {
    let mut tree = Tree::new(ITEMS, vec![u64::MAX; tree_words(ITEMS)]).unwrap();
    let mut list = [None::<Bounds>; ITEMS as usize];
    let mut dice = Dice::new(1);
    for round in 0..1500 {
        let item = dice.0.below(ITEMS);
        let slot = &mut list[item as usize];
        if dice.0.below(4) == 0 {
            assert_eq!(tree.remove(item), slot.take());
        } else {
            let corner = slot.map_or(dice.point(10.0), |old| old.low + dice.point(0.2));
            tree.set(item, *slot.insert(Bounds::new(corner, corner + v(2, 1, 3))))
                .unwrap();
        }
        let present = || (0..ITEMS).filter_map(|item| Some((item, list[item as usize]?)));
        let probe = Bounds::new(dice.point(12.0), dice.point(12.0));
        let overlapping = present().filter(|(_, bounds)| bounds.overlaps(&probe));
        assert!(
            tree.overlapping(probe)
                .unwrap()
                .eq(overlapping.map(|(item, _)| item))
        );

        let inner = |bounds: Bounds| at(Shape::sphere(r(0.5)), (bounds.low + bounds.high) * r(0.5));
        let ray = ray(probe.low, dice.direction(), 30.0);
        let on_ray = |item: u32| Some(inner(list[item as usize]?).cast_ray(&ray)?.distance);
        let first = (0..ITEMS)
            .filter_map(|item| Some((on_ray(item)?, item)))
            .min();
        assert_eq!(
            tree.cast_ray(&ray, |item, _| on_ray(item)),
            first.map(|(distance, item)| (item, distance))
        );

        let away = |bounds: Bounds| {
            box_distance(
                floats(probe.high - bounds.low - v(1, 0.5, 1.5)),
                [1.0, 0.5, 1.5],
            )
            .max(0.0)
        };
        let nearest = present().min_by(|a, b| away(a.1).total_cmp(&away(b.1)));
        assert_eq!(
            tree.nearest(probe.high).unwrap().map(|found| found.0),
            nearest.map(|found| found.0)
        );

        if round % 100 == 0 {
            let pairs = present().flat_map(|a| {
                present()
                    .filter(move |b| a.0 < b.0 && a.1.overlaps(&b.1))
                    .map(move |b| [a.0, b.0])
            });
            assert!(tree.pairs().eq(pairs));
        }
    }
}

#[test]
fn a_tree_refuses_what_it_cannot_hold() {
    assert!(matches!(
        Tree::new(9, [0; tree_words(8)]),
        Err(Error::MemoryTooSmall { .. })
    ));
    let mut tree = Tree::new(8, [0; tree_words(8)]).unwrap();
    let inside_out = Bounds {
        low: Vec3::X,
        high: Vec3::ZERO,
    };
    for (item, bounds, name) in [
        (8, Bounds::at(Vec3::ZERO), "item"),
        (0, inside_out, "high"),
        (0, Bounds::at(v(-5e6, 0, 0)), "low"),
    ] {
        assert!(
            matches!(tree.set(item, bounds), Err(Error::OutOfRange { quantity, .. }) if quantity == name)
        );
    }
    assert_eq!((tree.get(0), tree.remove(99)), (None, None));
}
