//! Random bodies, and all that can be done to one.

use truestep::{
    BodyDef, BodyId, BodyKind, Error, Filter, Locks, MassDef, PairRule, Pose, Shape, Vec3,
};

use super::{Chaos, Temper};
use crate::r;

impl Chaos {
    pub(super) fn any_body(&mut self) -> BodyId {
        let pick = self.rng.below(self.world.bodies().count() as u32 + 1);
        self.world
            .bodies()
            .nth(pick as usize)
            .map_or(BodyId::from_bits(self.rng.next_u64()), |body| body.id())
    }

    fn kind(&mut self) -> BodyKind {
        match self.rng.below(12) {
            0 => BodyKind::Static,
            1 => BodyKind::Kinematic,
            _ => BodyKind::Dynamic,
        }
    }

    pub(super) fn primitive(&mut self, moves: bool) -> Shape {
        let sizes = if moves {
            [0.01, 100.0]
        } else {
            [0.001, 2000.0]
        };
        let size = Vec3::from([0; 3].map(|_| self.value([0.3, 1.6], sizes)));
        let shape = match self.rng.below(12) {
            0 | 1 => Shape::sphere(size.x / 2),
            2 => Shape::wheel(size.x / 2, size.y),
            3 => Shape::capsule(size.x / 4, size.y / 2),
            4 => Shape::cylinder(size.x / 2, size.y),
            5 => Shape::cone(size.x / 2, size.y),
            6 if self.one_in(3) => Shape::point(),
            7 if self.temper == Temper::Wild => Shape::plane(),
            _ => Shape::cuboid(size),
        };
        if self.one_in(5) {
            shape.rounded(self.value([0.0, 0.1], [0.0, 50.0]))
        } else {
            shape
        }
    }

    pub(super) fn shape(&mut self, moves: bool) -> Shape {
        if self.one_in(3) {
            Shape::geometry(self.any_geometry())
        } else {
            self.primitive(moves)
        }
    }

    fn mass_def(&mut self) -> MassDef {
        let mut def = MassDef::new();
        if self.one_in(2) {
            def.mass = Some(self.value([100.0, 1000.0], [0.0001, 1e9]));
        } else if self.one_in(4) {
            def.density = self.value([300.0, 3000.0], [0.001, 1e6]);
        }
        if self.one_in(6) {
            def.centre_of_mass = Some(self.vector(0.2, 120.0));
        }
        if self.one_in(8) {
            let inertia = [0; 3].map(|_| self.value([0.1, 0.2], [4e-6, 1e4]));
            def = def
                .inertia_per_mass(inertia.into())
                .inertia_axes(self.pose().rotation);
        }
        def
    }

    fn filter(&mut self) -> Filter {
        Filter::new(1 + self.rng.below(3), 1 + self.rng.below(3))
    }

    fn locks(&mut self) -> Locks {
        if self.one_in(2) {
            Locks::ROTATION
        } else {
            Locks::from_bits(self.rng.below(64) as u8)
        }
    }

    pub(super) fn add_body(&mut self) -> Result<(), Error> {
        let (kind, mass) = (self.kind(), self.mass_def());
        let mut def = BodyDef::new(kind, self.shape(kind != BodyKind::Static))
            .material(self.material())
            .sensor(self.one_in(16))
            .ccd(self.one_in(6))
            .report_contacts(self.one_in(2))
            .asleep(self.one_in(10))
            .user_data(self.rng.below(24).into());
        (def.mass, def.density, def.centre_of_mass) =
            (mass.mass, mass.density, mass.centre_of_mass);
        (def.inertia_per_mass, def.inertia_axes, def.pose) =
            (mass.inertia_per_mass, mass.inertia_axes, self.pose());
        if kind != BodyKind::Static && self.one_in(2) {
            (def.velocity, def.spin) = (self.vector(4.0, 500.0), self.vector(6.0, 1000.0));
        }
        if self.one_in(8) {
            def.locks = self.locks();
        }
        if self.one_in(8) {
            def.filter = self.filter();
        }
        self.world.add_body(def).map(drop)
    }

    pub(super) fn change_body(&mut self, id: BodyId) -> Result<(), Error> {
        let (yes, share) = (self.one_in(3), self.value([0.0, 1.0], [0.0, 1000.0]));
        // The values are drawn first, since drawing borrows all of `self`.
        macro_rules! set {
            ($setter:ident, $($value:expr),+) => {{
                let values = ($($value,)+);
                set!(@call $setter, values, $($value),+)
            }};
            (@call $setter:ident, $values:ident, $first:expr) => { self.world.$setter(id, $values.0) };
            (@call $setter:ident, $values:ident, $first:expr, $second:expr) => { self.world.$setter(id, $values.0, $values.1) };
        }
        match self.rng.below(20) {
            0 | 1 => set!(set_kind, self.kind()),
            2 | 3 => set!(set_shape, self.shape(true)),
            4 => set!(set_mass, self.value([100.0, 1000.0], [0.0001, 1e9])),
            5 => set!(set_mass_def, self.mass_def()),
            6 => set!(set_locks, self.locks()),
            7 => set!(set_filter, self.filter()),
            8 => set!(set_material, self.material()),
            9 => set!(
                set_pair_rule,
                self.any_body(),
                self.one_of([PairRule::Filtered, PairRule::Never, PairRule::Always])
            ),
            10 => set!(set_gravity_scale, self.value([0.0, 2.0], [-16.0, 16.0])),
            11 => self
                .world
                .set_sensor(id, yes)
                .and(self.world.set_report_contacts(id, !yes)),
            12 => self
                .world
                .set_damping(id, share, share / 2)
                .and(self.world.set_ccd(id, yes)),
            13 => self
                .world
                .set_drag(id, share)
                .and(self.world.set_wake_speed(id, share)),
            _ => set!(set_pose, self.pose()),
        }
    }

    pub(super) fn push(&mut self, id: BodyId) -> Result<(), Error> {
        let (vector, pose) = (self.vector(8.0, 500.0), self.pose());
        let body = self.world.body(id)?;
        let (scaled, ahead) = (vector * body.mass(), body.position() + vector * r(0.01));
        match self.rng.below(9) {
            0 => self.world.set_velocity(id, vector),
            1 => self.world.set_spin(id, vector + vector),
            2 => self.world.apply_force(id, scaled * r(30)),
            3 => self.world.apply_torque(id, scaled),
            4 => self
                .world
                .apply_impulse_at(id, scaled * r(0.01), pose.position),
            5 => self.world.apply_force_at(id, scaled, pose.position),
            6 => self.world.apply_angular_impulse(id, scaled * r(0.1)),
            7 => self
                .world
                .move_kinematic(id, Pose::new(ahead, pose.rotation)),
            _ => self.world.apply_impulse(id, scaled),
        }
    }
}
