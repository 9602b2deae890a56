//! A shape moved along a line until it touches another.

use super::pieces::Piece;
use super::{Beam, Gap, Hit, Posed};
use crate::limits::{self, QUERY_LENGTH};
use crate::math::{Direction, Fx, Unit, far, fx};
use crate::{Error, Real, Vec3, real};

/// Shapes that are this near, or overlap by no more, touch. In metres.
pub(super) const TOUCH: Real = real!(0.00002);
/// A shape that already overlaps may go this much deeper and still be leaving. In metres.
const GRAZE: Real = real!(0.000003);
/// A motion that closes a gap at less than this share of its speed runs along it: 8 µm a metre.
const PARALLEL: Unit = Fx(1 << 13);
/// A round shape that closes a gap at more than this share of its speed does not merely graze.
const SQUARELY: Unit = fx!(0.1);
/// Each advance at least halves the gap.
const MAX_ADVANCES: u32 = 48;

/// A shape that moves along a line without turning.
///
/// It hits what it would move into. It does not hit what it only touches and slides along, so a box that
/// rests on a floor can be swept over it. What it overlaps at the start, it hits at once, unless it is
/// [`leaving`](Self::leaving).
///
/// ```
/// use truestep::query::{Posed, Sweep};
/// use truestep::{Shape, Vec3, real, vec3};
///
/// let wall = Posed::at(Shape::cuboid(vec3!(0.01, 4, 4)), vec3!(10, 0, 0))?;
/// let ball = Posed::at(Shape::sphere(real!(0.5)), Vec3::ZERO)?;
/// let hit = wall.sweep(&Sweep::new(ball, vec3!(500, 0, 0))?).unwrap();
/// assert!(hit.distance.dist(real!(9.495)) < real!(0.0001));
/// assert_eq!(hit.normal, -Vec3::X);
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    shape: Posed<'a>,
    direction: Direction,
    length: Real,
    margin: Real,
    is_leaving: bool,
}

impl<'a> Sweep<'a> {
    /// A shape that moves by `travel`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`QUERY_LENGTH`].
    pub fn new(shape: Posed<'a>, travel: Vec3) -> Result<Self, Error> {
        limits::check_length("travel", travel, QUERY_LENGTH)?;
        Ok(Self::along(shape, travel, Real::ZERO))
    }

    pub(crate) fn along(shape: Posed<'a>, travel: Vec3, margin: Real) -> Self {
        let direction = far::direction_of(travel).unwrap_or(Direction::X);
        Self {
            shape,
            direction,
            length: far::along(travel, direction),
            margin,
            is_leaving: false,
        }
    }

    /// The same sweep, stopping `margin` metres short of each surface.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless it is from 0 to 100 m.
    pub fn margin(mut self, margin: Real) -> Result<Self, Error> {
        limits::check("margin", margin, Real::ZERO..=real!(100))?;
        self.margin = margin;
        Ok(self)
    }

    /// The same sweep, hitting what it overlaps at the start only if it moves deeper into it.
    #[must_use]
    pub const fn leaving(mut self) -> Self {
        self.is_leaving = true;
        self
    }

    /// The shape, where it starts.
    #[must_use]
    pub const fn shape(&self) -> Posed<'a> {
        self.shape
    }

    /// Its direction, of length 1. With no travel it is +x.
    #[must_use]
    pub fn direction(&self) -> Vec3 {
        self.direction.to_vec3()
    }

    /// How far it moves, in metres.
    #[must_use]
    pub const fn length(&self) -> Real {
        self.length
    }

    pub(crate) fn beam(&self) -> Beam {
        Beam::new(
            &self.shape.reach(),
            self.direction,
            self.length,
            self.margin,
        )
    }

    /// Conservative advancement: the plane between two convex pieces is crossed no later than they
    /// meet. Returns the distance moved and the gap there.
    fn advance(
        &self,
        fixed: &Posed<'_>,
        [a, b]: [&Piece<'_>; 2],
        beam: &Beam,
    ) -> Option<(Real, Gap)> {
        let gap_at = |moved: Real| {
            let b = b.moved(far::reach(self.direction, moved));
            fixed.gap_of(&self.shape, [a, &b])
        };
        let is_sharp = a.rounding() + b.rounding() == Fx::ZERO && self.margin == 0;
        let mut moved = beam.entry(&a.bounds())?;
        let mut aimed_at = None;
        for advances in 0.. {
            let mut gap = gap_at(moved);
            let clearance = gap.distance - self.margin;
            if clearance < -TOUCH && moved == 0 && !self.is_leaving {
                return Some((moved, gap));
            }
            if clearance <= TOUCH && is_sharp {
                // Where sharp shapes touch, many planes part them, and rounding picks one.
                gap.normal = aimed_at.unwrap_or(gap.normal);
            }
            let closing = -self.direction.along(gap.normal);
            let still_to_close = far::scaled(self.length - moved, closing);
            if closing <= PARALLEL || still_to_close <= (clearance + TOUCH).max(GRAZE) {
                return None;
            }
            if clearance <= TOUCH || advances == MAX_ADVANCES {
                let is_hit = (!is_sharp && closing > SQUARELY) || self.sinks_in(moved, gap, gap_at);
                return is_hit.then_some((moved, gap));
            }
            moved = moved.saturating_add(far::over(clearance, closing));
            if moved > beam.length() {
                return None;
            }
            aimed_at = Some(gap.normal);
        }
        None
    }

    /// Whether a touch goes on to become an overlap, and is not a slide over a seam.
    fn sinks_in(&self, mut moved: Real, touch: Gap, gap_at: impl Fn(Real) -> Gap) -> bool {
        let mut gap = touch;
        for _ in 0..MAX_ADVANCES {
            let clearance = gap.distance - self.margin;
            let closing = -self.direction.along(gap.normal);
            // A point is never inside a triangle: it comes out behind.
            if clearance < -TOUCH || gap.normal.along(touch.normal) < fx!(-0.5) {
                return true;
            }
            if closing <= PARALLEL {
                return false;
            }
            moved += far::over(clearance + TOUCH * 2, closing);
            gap = gap_at(moved);
        }
        true
    }
}

impl Posed<'_> {
    /// Where a moving shape first hits this one. See [`Sweep`] for an example.
    #[must_use]
    pub fn sweep(&self, sweep: &Sweep<'_>) -> Option<Hit> {
        self.sweep_within(sweep, sweep.length)
    }

    /// `limit` only saves work: it never changes a hit.
    pub(crate) fn sweep_within(&self, sweep: &Sweep<'_>, limit: Real) -> Option<Hit> {
        let hit = |distance, gap: &Gap, [part, own_part]: [u32; 2]| Hit {
            distance,
            point: gap.points[0],
            normal: gap.normal.to_vec3(),
            part,
            own_part,
        };
        if !sweep.is_leaving
            && let Some((gap, parts)) = self.burial(&sweep.shape)
            && gap.distance < -TOUCH
        {
            return Some(hit(Real::ZERO, &gap, parts));
        }
        let mut beam = sweep.beam();
        beam.shorten(limit);
        let mut best = None;
        self.piece_pairs(&sweep.shape, &beam, &mut |beam, pieces, parts| {
            if let Some((distance, gap)) = sweep.advance(self, pieces, beam) {
                // Of parts that are overlapped at the start, the deepest says most.
                let rank = (distance, gap.distance, parts);
                if best.is_none_or(|(best, _)| rank < best) {
                    best = Some((rank, hit(distance, &gap, parts)));
                    beam.shorten(distance);
                }
            }
        });
        best.map(|(_, hit)| hit)
    }
}
