//! The nearest points of triangles and segments, as shares of their corners.

use crate::math::{Fx, Point, Unit, V3, Wide, per_axis};

/// Vectors are cut to this many bits, so that a product of two of their dot products fits.
const KEPT_BITS: u32 = 14;

fn coarse(vectors: [Point; 3]) -> [V3<0>; 3] {
    let largest = V3(vectors.map(V3::largest)).largest();
    let excess = (32 - largest.0.leading_zeros()).saturating_sub(KEPT_BITS);
    vectors.map(|vector| V3(per_axis!(i => Fx(vector[i].0 >> excess))))
}

/// `top / bottom`, from 0 to 1.
fn share(top: i64, bottom: i64) -> Unit {
    match top {
        ..=0 => Unit::ZERO,
        _ if top >= bottom => Unit::ONE,
        _ => Wide::<0, 0>(top).ratio(Wide::<0, 0>(bottom)).min(Unit::ONE),
    }
}

/// The point that has these shares of each corner.
#[inline]
pub(crate) fn blend<const F: u32>([a, b, c]: [V3<F>; 3], shares: [Unit; 3]) -> V3<F> {
    (a * shares[0] + b * shares[1] + c * shares[2]).round()
}

/// The shares of a triangle's point that is nearest to `point`. A segment has its second end twice.
pub(crate) fn nearest_shares([a, b, c]: [Point; 3], point: Point) -> [Unit; 3] {
    let [ab, ac, ap] = coarse([b - a, c - a, point - a]);
    let [bb, bc, cc] = [ab.dot(ab).0, ab.dot(ac).0, ac.dot(ac).0];
    let [bp, cp] = [ab.dot(ap).0, ac.dot(ap).0];
    let (area, of_b, of_c) = (bb * cc - bc * bc, cc * bp - bc * cp, bb * cp - bc * bp);
    let is_beyond = [of_c < 0, of_b < 0, of_b + of_c > area];
    if area > 0 && is_beyond == [false; 3] {
        let (of_b, of_c) = (share(of_b, area), share(of_c, area));
        let of_c = of_c.min(Unit::ONE - of_b);
        return [Unit::ONE - of_b - of_c, of_b, of_c];
    }
    // For each side: its ends, its square, its product with the way to the point, and how much farther, squared, its
    // start is from the point than `a`.
    let sides = [
        ([0, 1], bb, bp, 0),
        ([0, 2], cc, cp, 0),
        ([1, 2], bb - 2 * bc + cc, cp - bp - bc + bb, bb - 2 * bp),
    ];
    let (mut least, mut shares) = (i64::MAX, [Unit::ONE, Fx::ZERO, Fx::ZERO]);
    for (([from, to], square, along, start), is_beyond) in sides.into_iter().zip(is_beyond) {
        if is_beyond || area <= 0 {
            let part = share(along, square);
            let scaled = |value: i64| (value * i64::from(part.0 >> 2)) >> 28;
            let distance = start + scaled(scaled(square) - 2 * along);
            if distance < least {
                (least, shares) = (distance, [Fx::ZERO; 3]);
                (shares[from], shares[to]) = (Unit::ONE - part, part);
            }
        }
    }
    shares
}

/// How far along each of two segments their nearest points are.
pub(crate) fn nearest_between([a, b]: [Point; 2], [c, d]: [Point; 2]) -> [Unit; 2] {
    let [u, v, w] = coarse([b - a, d - c, a - c]);
    let [uu, uv, vv, uw, vw] = [u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w)].map(|dot| dot.0);
    let scaled = |value: i64, part: Unit| (value * i64::from(part.0)) >> 30;
    let first = share(uv * vw - vv * uw, uu * vv - uv * uv);
    let second = share(scaled(uv, first) + vw, vv);
    [share(scaled(uv, second) - uw, uu), second]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, Vec3, real};

    fn any_point(rng: &mut Rng) -> Point {
        V3::from_vec3(Vec3::from([0; 3].map(|_| rng.between(real!(-1), real!(1)))))
    }

    fn eighths() -> impl Iterator<Item = [Unit; 2]> {
        (0..81).map(|i| [i % 9, i / 9].map(|count| Unit::ONE.over(8).times(count)))
    }

    #[test]
    fn no_point_of_a_triangle_or_a_segment_is_nearer() {
        let (mut rng, slack) = (Rng::new(3), Fx::ONE.over(1000));
        for round in 0..3000 {
            let [a, b, c, point] = [0; 4].map(|_| any_point(&mut rng));
            let corners = [a, b, if round % 4 == 0 { b } else { c }];
            let distance = |shares| (blend(corners, shares) - point).length();
            let found = distance(nearest_shares(corners, point));
            for [u, v] in eighths().filter(|&[u, v]| v <= Unit::ONE - u) {
                assert!(found <= distance([Unit::ONE - u - v, u, v]) + slack);
            }
            let between = |[s, t]: [Unit; 2]| (a.lerp(b, s) - c.lerp(point, t)).length();
            let found = between(nearest_between([a, b], [c, point]));
            assert!(eighths().all(|shares| found <= between(shares) + slack));
        }
    }
}
