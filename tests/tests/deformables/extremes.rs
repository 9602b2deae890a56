//! Settings from the ends of every range, at random. `cargo xtask soak` runs more of them.

use std::ops::RangeInclusive;

use truestep::limits::*;

use crate::support::*;

struct Dice(Rng);

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.0, choices)
    }

    /// Either end of a range, or a usual value.
    fn corner(&mut self, range: RangeInclusive<Real>, usual: f64) -> Real {
        self.pick(&[*range.start(), *range.end(), r(usual)])
    }

    fn maybe(&mut self, range: RangeInclusive<Real>, usual: f64) -> Option<Real> {
        let value = self.corner(range, usual);
        self.pick(&[None, Some(value)])
    }

    fn form(&mut self, size: f64) -> SoftDef<'static> {
        let nodes = self.pick(&[2, 3, 6]);
        let mut def = match self.0.below(6) {
            0 => SoftDef::rope(vec![Vec3::ZERO, v(size, 0, 0)].leak(), nodes),
            1 => SoftDef::cloth([v(size, 0, 0), v(0, 0, size)], [nodes; 2]),
            2 => {
                let (vertices, triangles) = globe(size / 2.0, 2);
                SoftDef::sheet(vertices.leak(), triangles.leak())
                    .pressure(self.corner(PRESSURE, 300.0))
            }
            3 => {
                let points = vec![Vec3::ZERO, v(size, 0, 0), v(0, size, 0), v(0, 0, size)];
                let stiffness = self.corner(THREAD_STIFFNESS, 100.0);
                let pairs = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
                let springs = pairs.map(|nodes| SoftSpring {
                    nodes,
                    stiffness,
                    rest_length: Real::ZERO,
                });
                return SoftDef::springs(points.leak(), springs.to_vec().leak());
            }
            shape => {
                let size = size.min(29.0);
                let shape = if shape == 4 {
                    Shape::sphere(r(size / 2.0))
                } else {
                    Shape::cuboid(v(size, size / 8.0, size))
                };
                let mut def = solid(shape, size / 3.0)
                    .young(self.corner(MODULUS, 1e5))
                    .poisson(self.corner(POISSON, 0.3));
                def.yield_stress = self.maybe(MODULUS, 1e4);
                return def;
            }
        };
        (def.stretch, def.tear) = (
            self.maybe(THREAD_STIFFNESS, 100.0),
            self.maybe(THREAD_STIFFNESS, 100.0),
        );
        if let SoftForm::Grid { .. } = def.form {
            def.shear = self.maybe(THREAD_STIFFNESS, 10.0);
        }
        def.bending(self.corner(BENDING, 0.01))
            .self_collision(self.pick(&[false, true]))
    }

    fn soft(&mut self, size: f64) -> SoftDef<'static> {
        let mut def = self.form(size).rotated(turn(
            any_vector(&mut self.0, 1.0) + Vec3::X * r(2),
            self.pick(&[0, 50]),
        ));
        (def.mass, def.divisions) = (self.maybe(MASS, 1.0), self.pick(&[None, Some(1), Some(32)]));
        (def.damping, def.friction) = (self.corner(DAMPING, 0.0), self.corner(FRICTION, 0.5));
        (def.drag, def.lift) = (self.corner(AERODYNAMIC, 1.0), self.corner(AERODYNAMIC, 1.0));
        def.turbulence(self.pick(&[r(0), r(1)]))
    }

    fn fluid(&mut self, at: Vec3) -> FluidDef<'static> {
        let spacing = self.corner(SPACING, 0.05);
        let mut def = FluidDef::new(spacing).fill(at, at + v(3, 4, 3) * spacing);
        (def.density, def.divisions) = (
            self.pick(&[1, 1000, 100_000]).into(),
            self.pick(&[None, Some(1), Some(32)]),
        );
        def.viscosity(self.corner(VISCOSITY, 0.01))
            .damping(self.corner(DAMPING, 0.0))
    }

    fn world(&mut self, lanes: Lanes) -> Scene {
        let mut def = WorldDef::new();
        (def.rate, def.substeps) = self.pick(&[(60, 4), (60, 4), (30, 2), (480, 4)]);
        let mut scene = stage_with(def, [BodyDef::fixed(Shape::plane())]);
        scene.world.set_lanes(lanes);
        scene
    }
}

fn cases() -> u64 {
    effort("TRUESTEP_SOAK_STEPS", 3000) / 15
}

/// One thing is dropped on a plane. Nothing gives it energy, so no node may go much faster than it could fall.
#[test]
fn no_setting_makes_a_thing_blow_up() {
    let mut faults = Vec::new();
    // Rounding at the shortest ticks, stiff hinges with no stretch, plastic flow, and rubber under great tension.
    let hardest = [1174, 1707, 451, 2720, 966, 3128, 5312, 5534, 7204, 7631];
    for seed in (0..cases()).chain(hardest) {
        let mut dice = Dice(Rng::new(seed));
        let (mut scene, size) = (dice.world(Lanes::Scalar), dice.pick(&[0.03, 1.0, 50.0]));
        let (def, size): (DeformableDef<'_>, f64) = match dice.0.below(5) {
            0 => {
                let def = dice.fluid(v(0, 0.5, 0));
                (def.into(), 4.0 * def.spacing.to_num::<f64>())
            }
            _ => {
                let def = dice
                    .soft(size)
                    .at(v(0, 1.5 * size + 0.1, 0))
                    .pressure(Real::ZERO);
                (def.pinned(dice.pick(&[&[][..], &[0]])).into(), size)
            }
        };
        let id = scene.put(def);
        let limit = 3.0 * (2.0 * G * (3.0 * size + 0.6)).sqrt();
        for _ in 0..90 {
            scene.world.step();
            let nodes = scene.nodes(id);
            if !nodes.at.is_empty() && (nodes.fastest() > limit || nodes.low(1) < -0.01 * size) {
                faults.push(format!(
                    "seed {seed}: {} m/s, at {} m",
                    nodes.fastest(),
                    nodes.low(1)
                ));
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Here anything may fly apart, and be clamped. But nothing overflows, and all lanes agree.
#[test]
fn no_mixture_of_extremes_overflows_or_depends_on_the_lanes() {
    let run = |seed: u64, lanes: Lanes| {
        let mut dice = Dice(Rng::new(seed));
        let (mut scene, size) = (dice.world(lanes), dice.pick(&[0.03, 1.0, 50.0]));
        scene
            .world
            .set_gravity(v(0, dice.pick(&[-9.81, -1000.0]), 0))
            .unwrap();
        let air = Air::new().wind(v(dice.corner(SPEED, 9.0).to_num::<f64>(), 0, 0));
        scene
            .world
            .add_force_field(ForceField::air(
                air.density(dice.corner(MEDIUM_DENSITY, 1.2)),
            ))
            .unwrap();
        let fling = |dice: &mut Dice| {
            let speed = dice.pick(&[0.0, 5.0, 280.0]);
            any_vector(&mut dice.0, speed)
        };
        let bodies = [0; 3].map(|_| {
            let width = dice.pick(&[0.02, size, 99.0]);
            let def = dice.pick(&[
                cube(width),
                ball(width / 2.0),
                BodyDef::kinematic(Shape::capsule(r(width / 2.0), r(0.5))),
            ]);
            let def = def
                .mass(dice.corner(MASS, 5.0))
                .at(any_vector(&mut dice.0, size) + v(0, size, 0));
            scene.add(def.velocity(fling(&mut dice)).spin(fling(&mut dice)))
        });
        scene.add(block(v(2000, 1, 2000), v(700, 0, 0)).rotated(turn(v(1, 2, 3), 20)));
        let softs = [0; 2].map(|_| {
            let mut def = dice.soft(size).at(v(0, size, 0)).velocity(fling(&mut dice));
            (def.radius, def.gravity_scale) = (
                dice.maybe(NODE_RADIUS, 0.02),
                dice.corner(GRAVITY_SCALE, 1.0),
            );
            scene.put(def)
        });
        scene.put(dice.fluid(v(0, size, 0)).velocity(fling(&mut dice)));
        let reports = (0..30).map(|_| {
            let (soft, world) = (dice.pick(&softs), &mut scene.world);
            // Refusals are part of the test.
            _ = match dice.0.below(12) {
                0 => world.anchor_node(
                    soft,
                    dice.0.below(3),
                    dice.pick(&bodies),
                    dice.pick(&[false, true]),
                ),
                1 => world.link_nodes(
                    (soft, 1),
                    (dice.pick(&softs), 0),
                    dice.corner(SOFT_SIZE, 0.1),
                ),
                2 => world.pin_node(soft, dice.0.below(3)),
                3 => world.release_node(soft, dice.0.below(3)),
                4 => world.apply_soft_force(soft, fling(&mut dice)),
                5 => world.set_node(soft, 2, any_vector(&mut dice.0, 50.0), fling(&mut dice)),
                _ => Ok(()),
            };
            (world.step(), world.hash())
        });
        reports.collect::<Vec<_>>()
    };
    for seed in 0..cases() / 8 {
        println!("seed {seed}");
        assert!(
            run(seed, Lanes::Scalar) == run(seed, Lanes::widest()),
            "seed {seed}"
        );
    }
}
