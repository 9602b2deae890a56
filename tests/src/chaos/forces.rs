//! Random air, water, magnets and blasts.

use truestep::{Air, Blast, Error, Falloff, ForceField, Per, Radial, Water};

use super::Chaos;

/// No more fields than this are alive at once.
const MOST: usize = 3;

impl Chaos {
    pub(super) fn change_forces(&mut self) -> Result<(), Error> {
        let all: Vec<_> = self.world.force_fields().map(|(id, _)| id).collect();
        if let Some(id) = self
            .pick(&all)
            .filter(|_| all.len() == MOST || self.one_in(3))
        {
            return self.world.remove_force_field(id);
        }
        let (centre, flow) = (self.pose().position, self.vector(3.0, 500.0));
        let (strength, radius) = (
            self.value([0.0, 10.0], [-1e9, 1e9]),
            self.value([1.0, 10.0], [0.001, 4e6]),
        );
        let falloff = self.one_of([Falloff::Constant, Falloff::Linear, Falloff::InverseSquare]);
        let per = self.one_of([Per::Kilogram, Per::Body, Per::SquareMetre]);
        let drag = self.value([0.0, 1.0], [0.0, 100.0]);
        let field = match self.rng.below(5) {
            0 => ForceField::air(
                Air::new()
                    .wind(flow)
                    .drag(drag)
                    .density(self.value([1.0, 2.0], [0.0, 1e5])),
            ),
            1 => ForceField::water(
                Water::new(centre.y)
                    .current(flow)
                    .drag(drag)
                    .density(self.value([800.0, 1200.0], [0.0, 1e5])),
            ),
            2 => ForceField::radial(
                Radial::new(centre, strength, radius)
                    .falloff(falloff)
                    .per(per),
            ),
            3 => ForceField::radial(
                Radial::new(flow, strength, radius)
                    .carrier(self.any_body())
                    .falloff(falloff)
                    .per(per),
            ),
            _ => {
                return self
                    .world
                    .blast(
                        Blast::new(centre, strength, radius)
                            .falloff(falloff)
                            .per(per),
                    )
                    .map(drop);
            }
        };
        self.world.add_force_field(field).map(drop)
    }
}
