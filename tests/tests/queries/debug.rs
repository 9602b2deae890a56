//! The lines of the debug view.

use truestep::query::Bounds;
use truestep::*;
use truestep_tests::*;

fn lines(scene: &Scene, reach: i32) -> Vec<([[f64; 3]; 2], DebugLine)> {
    let (region, mut lines) = (
        Bounds::at(Vec3::ZERO).widened(v(reach, reach, reach)),
        Vec::new(),
    );
    let pen = &mut |from, to, what| lines.push(([from, to].map(floats), what));
    scene.world.debug_draw(region, pen).unwrap();
    lines
}

#[test]
fn a_ball_is_drawn_on_its_surface_with_its_contact_and_its_box_until_it_sleeps() {
    let mut scene = Scene::with(WorldDef::new(), [BodyDef::fixed(Shape::plane())]);
    let id = scene.add(ball(0.5).at(v(1, 0.5, 0)));
    scene.add(cube(1).at(v(50, 0.5, 0)));
    scene.run(0.1);
    let of = |scene: &Scene, wanted: DebugLine| -> Vec<_> {
        let own = lines(scene, 5)
            .into_iter()
            .filter(|(_, what)| *what == wanted);
        own.map(|(ends, _)| ends).collect()
    };
    let outline = of(&scene, DebugLine::Awake(id));
    assert!(outline.len() >= 72);
    for end in outline.into_iter().flatten() {
        assert_near!(distance(end, [1.0, 0.5, 0.0]), 0.5, 0.005);
    }
    let [[foot, tip]] = of(&scene, DebugLine::Contact)[..] else {
        panic!("it has one contact, and the cube is out of the region");
    };
    assert_below!(
        distance(foot, [1.0, 0.0, 0.0]) + distance(tip, [1.0, 0.2, 0.0]),
        0.01
    );
    assert_eq!(
        [0, 1].map(|height| of(&scene, DebugLine::TreeBox(height)).len()),
        [12; 2]
    );

    scene.run(1);
    assert!(
        of(&scene, DebugLine::Awake(id)).is_empty()
            && !of(&scene, DebugLine::Asleep(id)).is_empty()
    );
}
