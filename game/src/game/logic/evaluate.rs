//! Working out a formula in a game.

use truestep::{Axis, Body, BodyId, Real, Rng, Vec3, math};

use crate::logic::{Formula, Gauge, MAX_DEPTH, Op, Sense, degrees};
use crate::wire::read;
use crate::{Game, Input, Outcome, deformable};

pub(super) type Values = heapless::Vec<Real, MAX_DEPTH>;

/// What a formula knows besides the game.
pub(super) struct Occasion {
    pub input: Input,
    /// The bodies of the trigger's cause.
    pub parties: [Real; 2],
    pub impact: Real,
    /// The body that the trigger spawned last.
    pub new: Real,
    pub rng: Rng,
    pub verdict: Outcome,
}

impl Occasion {
    pub fn new(input: Input, rng: Rng) -> Self {
        Self {
            input,
            parties: [Real::ZERO; 2],
            impact: Real::ZERO,
            new: Real::ZERO,
            rng,
            verdict: Outcome::Playing,
        }
    }
}

pub(super) fn value_of(id: BodyId) -> Real {
    Real::from_bits(id.to_bits() as i64)
}

pub(super) fn id_of(value: Real) -> BodyId {
    BodyId::from_bits(value.to_bits() as u64)
}

pub(super) fn is_turn(axis: Axis) -> bool {
    matches!(axis, Axis::AboutX | Axis::AboutY | Axis::AboutZ)
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// All that it leaves on the stack. `None` if it takes more than is there, or needs more room.
    #[inline(never)]
    pub(super) fn evaluate(
        &self,
        Formula(mut bytes): Formula<'_>,
        occasion: &mut Occasion,
    ) -> Option<Values> {
        let mut values = Values::new();
        while !bytes.is_empty() {
            let op: Op = read(&mut bytes)?;
            let first = values.len().checked_sub(op.arity())?;
            let result = self.result_of(op, &values[first..], occasion);
            values.truncate(first);
            values.push(result.unwrap_or_default()).ok()?;
        }
        Some(values)
    }

    /// An empty one does.
    pub(super) fn holds(&self, formula: Formula<'_>, occasion: &mut Occasion) -> bool {
        formula.0.is_empty()
            || (self.evaluate(formula, occasion))
                .is_some_and(|values| values.iter().all(|&value| value != 0))
    }

    fn result_of(&self, op: Op, arguments: &[Real], occasion: &mut Occasion) -> Option<Real> {
        let body = |index: usize| self.world.body(id_of(*arguments.get(index)?)).ok();
        Some(match op {
            Op::Number(number) => number,
            Op::Variable(index) => *self.logic.variables.get(usize::from(index))?,
            Op::Body(slot) => value_of(self.site.body(slot)),
            Op::Apply(operator) => operator.apply(arguments),
            Op::Sense(sense) => self.sense(sense, occasion)?,
            Op::Gauge(gauge) => self.gauge(gauge, &body(0)?),
            Op::Random => occasion
                .rng
                .between(*arguments.first()?, *arguments.get(1)?),
            Op::Distance => (body(0)?.position() - body(1)?.position()).length(),
            Op::Is(group) => self.is_in(group, body(0)?.id()).into(),
            Op::Count(group) => Real::saturating_from_num(self.members(group).count()),
            Op::Inside(group) => {
                let zone = self.world.posed(body(0)?.id()).ok()?;
                let inside = self
                    .members(group)
                    .filter(|member| zone.contains(member.centre_of_mass()) == Ok(true));
                Real::saturating_from_num(inside.count())
            }
            Op::Fastest(group) => self
                .members(group)
                .map(|member| member.velocity().length())
                .max()?,
            Op::Nearest(group) => {
                let point = self.place(arguments.first_chunk()?);
                let members = self.members(group);
                value_of(
                    members
                        .min_by_key(|member| (member.position() - point).length())?
                        .id(),
                )
            }
            Op::Travel(index) => {
                let joint = self.world.joint(self.site.joint(index)).ok()?;
                match joint.kind().main_axis() {
                    axis if is_turn(axis) => degrees(joint.position(axis)),
                    axis => joint.position(axis),
                }
            }
            Op::Stress(index) if deformable::IS_BUILT => {
                self.world
                    .structure(self.site.deformable(index))
                    .ok()?
                    .max_stress()
                    / 1_000_000
            }
            Op::Stress(_) => return None,
        })
    }

    /// A point of the level, in the world. One far out of the engine's range stays out of it, and overflows nothing.
    pub(super) fn place(&self, point: &[Real; 3]) -> Vec3 {
        let most = *truestep::limits::POSITION.end() * 4;
        Vec3::from(point.map(|part| part.clamp(-most, most))) + self.site.offset
    }

    pub(super) fn is_in(&self, group: u16, id: BodyId) -> bool {
        self.source_of(id)
            .is_some_and(self.level().logic().group(group))
    }

    fn members(&self, group: u16) -> impl Iterator<Item = Body<'_>> {
        let has = self.level().logic().group(group);
        (self.world.bodies()).filter(move |body| self.source_of(body.id()).is_some_and(&has))
    }

    fn sense(&self, sense: Sense, occasion: &Occasion) -> Option<Real> {
        let button = |index: u8| Real::from(occasion.input.buttons >> index & 1);
        Some(match sense {
            Sense::Time => {
                let (steps, rate) = (self.steps(), u64::from(self.rate()));
                let part = Real::saturating_from_num(steps % rate) / i64::from(self.rate());
                Real::saturating_from_num(steps / rate).saturating_add(part)
            }
            Sense::Player => value_of(self.player_body()?.id()),
            Sense::Checkpoints => Real::saturating_from_num(self.checkpoints_passed()),
            Sense::Playing => {
                (self.outcome() == Outcome::Playing && occasion.verdict == Outcome::Playing).into()
            }
            Sense::Throttle => occasion.input.controls().throttle,
            Sense::Brake => occasion.input.controls().brake,
            Sense::Steer => occasion.input.controls().steer,
            Sense::Button1 => button(0),
            Sense::Button2 => button(1),
            Sense::Button3 => button(2),
            Sense::Button4 => button(3),
            Sense::It => occasion.parties[0],
            Sense::Other => occasion.parties[1],
            Sense::Impact => occasion.impact,
            Sense::New => occasion.new,
        })
    }

    fn gauge(&self, gauge: Gauge, body: &Body<'_>) -> Real {
        let (position, own) = (body.position() - self.site.offset, |axis| {
            body.rotation().rotate(axis)
        });
        let rise = |way: Vec3| {
            degrees(math::atan2(
                way.y,
                Vec3::new(way.x, Real::ZERO, way.z).length(),
            ))
        };
        match gauge {
            Gauge::X => position.x,
            Gauge::Y => position.y,
            Gauge::Z => position.z,
            Gauge::Vx => body.velocity().x,
            Gauge::Vy => body.velocity().y,
            Gauge::Vz => body.velocity().z,
            Gauge::Wx => body.spin().x,
            Gauge::Wy => body.spin().y,
            Gauge::Wz => body.spin().z,
            Gauge::Speed => body.velocity().length(),
            Gauge::Upright => own(Vec3::Y).y,
            Gauge::Heading => degrees(math::atan2(-own(Vec3::X).z, own(Vec3::X).x)),
            Gauge::Pitch => rise(own(Vec3::X)),
            Gauge::Roll => -rise(own(Vec3::Z)),
            Gauge::Mass => body.mass(),
            Gauge::Exists => Real::ONE,
        }
    }
}
