//! What a radial field does to one body.

use super::drag::direction_of;
use super::subject::{Change, Subject, over, product};
use super::{Falloff, Per, Radial, silhouette};
use crate::dynamics::BodyState;
use crate::math::{mul, mul_div};
use crate::{Real, Vec3};

impl Radial {
    /// Whether a point that is `offset` from the centre is within its radius.
    #[inline]
    pub(crate) fn reaches(&self, offset: Vec3) -> bool {
        offset
            .to_array()
            .iter()
            .all(|part| part.abs() < self.radius)
            && offset.length() < self.radius
    }

    /// The acceleration of a body whose centre of mass is `offset` from the centre, within reach.
    pub(crate) fn acceleration(&self, subject: &Subject<'_>, offset: Vec3) -> Vec3 {
        let (body, distance) = (subject.body, offset.length());
        let Some(inward) = direction_of(-offset) else {
            return Vec3::ZERO;
        };
        let strength = match self.falloff {
            Falloff::Constant => self.strength,
            Falloff::Linear => mul(self.strength, over(self.radius - distance, self.radius)),
            Falloff::InverseSquare => {
                let nearness = over(self.core, distance.max(self.core));
                product(&[self.strength, nearness, nearness])
            }
        };
        let size = match self.per {
            Per::Kilogram => strength,
            Per::Body => over(strength, body.mass),
            Per::SquareMetre => {
                let area =
                    silhouette::area(&subject.surface, body.shape_frame().1.inner_of(inward));
                mul(strength, over(area, body.mass))
            }
        };
        inward.to_vec3() * size
    }

    pub(crate) fn act_on(&self, subject: &Subject<'_>, offset: Vec3) -> Change {
        let linear = self.acceleration(subject, offset) * subject.step();
        Change {
            linear,
            angular: Vec3::ZERO,
            is_driven: subject.is_free() && linear != Vec3::ZERO,
        }
    }
}

impl Change {
    /// What a carrier gets, at `arm` from its centre of mass, for giving this to `target`.
    pub(crate) fn reaction(&self, target: &BodyState, carrier: &BodyState, arm: Vec3) -> Self {
        let linear = -self
            .linear
            .map(|part| mul_div(part, target.mass, carrier.mass).unwrap_or(over(part, Real::ZERO)));
        let moment = carrier
            .frame
            .axes
            .inner_of_far(arm.cross(linear))
            .to_array();
        let angular =
            [0, 1, 2].map(|i| mul(moment[i], carrier.frame.inverse_gyration[i].to_real()));
        Self {
            linear,
            angular: angular.into(),
            is_driven: false,
        }
    }
}
