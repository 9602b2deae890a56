//! Cuts a convex polyhedron into the Voronoi cells of seeded points.

use truestep::Rng;

use crate::point::{Point, cross, dot, length, minus, normal, plus, times, unit};

/// Each round moves every point to the centre of its cell. A few rid the pieces of slivers and leave them irregular.
const LLOYD_ROUNDS: usize = 3;

/// A corner that is nearer a cut than this many metres is on it.
const ON_PLANE: f64 = 1e-9;

/// What lies behind a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    /// Nothing: it is part of this face of the whole.
    Outside(usize),
    Cell(usize),
}

#[derive(Clone)]
pub(crate) struct Face {
    pub beyond: Beyond,
    /// Anticlockwise from outside.
    pub corners: Vec<Point>,
}

impl Face {
    fn triangles(&self) -> impl Iterator<Item = [Point; 3]> {
        (self.corners[1..].windows(2)).map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    pub fn area(&self) -> f64 {
        length(self.triangles().map(normal).fold([0.0; 3], plus)) / 2.0
    }
}

/// A convex one.
#[derive(Clone)]
pub(crate) struct Polyhedron(pub Vec<Face>);

impl Polyhedron {
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(|face| face.corners.iter().copied())
    }

    /// Those that fill it, with their volumes.
    fn tetrahedra(&self) -> impl Iterator<Item = ([Point; 4], f64)> {
        let apex = self.corners().next().unwrap_or_default();
        let triangles = self.0.iter().flat_map(Face::triangles);
        triangles.map(move |[a, b, c]| {
            let volume = dot(normal([a, b, c]), minus(a, apex)) / 6.0;
            ([apex, a, b, c], volume.max(0.0))
        })
    }

    fn volume(&self) -> f64 {
        self.tetrahedra().map(|(_, volume)| volume).sum()
    }

    pub fn centre(&self) -> Point {
        let moments = (self.tetrahedra())
            .map(|(corners, volume)| times(corners.into_iter().fold([0.0; 3], plus), volume));
        times(moments.fold([0.0; 3], plus), 0.25 / self.volume())
    }

    /// Any point of it is as likely as any other.
    fn sample(&self, rng: &mut Rng) -> Point {
        let mut share = || f64::from(rng.below(1 << 30)) / f64::from(1 << 30);
        let (mut left, mut chosen) = (share() * self.volume(), [[0.0; 3]; 4]);
        for (corners, volume) in self.tetrahedra() {
            (left, chosen) = (left - volume, corners);
            if left < 0.0 {
                break;
            }
        }
        let mut cuts = [0.0, share(), share(), share(), 1.0];
        cuts.sort_by(f64::total_cmp);
        let parts = (0..4).map(|corner| times(chosen[corner], cuts[corner + 1] - cuts[corner]));
        parts.fold([0.0; 3], plus)
    }

    /// Takes off what is beyond the plane through `at`, where `outward` points.
    fn clip(&mut self, at: Point, outward: Point, beyond: Beyond) {
        let height = |corner: Point| match dot(minus(corner, at), outward) {
            height if height.abs() < ON_PLANE => 0.0,
            height => height,
        };
        if self.corners().all(|corner| height(corner) <= 0.0) {
            return;
        }
        let mut rim = Vec::new();
        for face in &mut self.0 {
            let old = std::mem::take(&mut face.corners);
            for (&from, &to) in old.iter().zip(old.iter().cycle().skip(1)) {
                let (first, second) = (height(from), height(to));
                if first <= 0.0 {
                    face.corners.push(from);
                }
                // Each corner of the cut is noted once, by the face whose outline leaves there.
                if first == 0.0 && second > 0.0 {
                    rim.push(from);
                } else if first * second < 0.0 {
                    let crossing = plus(from, times(minus(to, from), first / (first - second)));
                    face.corners.push(crossing);
                    rim.extend((first < 0.0).then_some(crossing));
                }
            }
        }
        self.0.push(Face {
            beyond,
            corners: in_turn(rim, outward),
        });
        self.0.retain(|face| face.corners.len() >= 3);
    }

    /// The part that is nearest to each of `count` points, which the seed scatters.
    pub fn cells(&self, count: usize, seed: u64) -> Vec<Self> {
        let mut rng = Rng::new(seed);
        let sites: Vec<_> = (0..count).map(|_| self.sample(&mut rng)).collect();
        (0..LLOYD_ROUNDS).fold(self.cells_of(&sites), |cells, _| {
            self.cells_of(&cells.iter().map(Self::centre).collect::<Vec<_>>())
        })
    }

    fn cells_of(&self, sites: &[Point]) -> Vec<Self> {
        let cell = |&site: &Point| {
            let mut cell = self.clone();
            for (index, &other) in sites.iter().enumerate() {
                if let Some(outward) = unit(minus(other, site)) {
                    cell.clip(times(plus(site, other), 0.5), outward, Beyond::Cell(index));
                }
            }
            cell
        };
        sites.iter().map(cell).collect()
    }
}

/// Puts the corners of a convex polygon anticlockwise about `axis`.
fn in_turn(mut corners: Vec<Point>, axis: Point) -> Vec<Point> {
    let sum = corners.iter().copied().fold([0.0; 3], plus);
    let middle = times(sum, 1.0 / corners.len() as f64);
    let first = minus(corners.first().copied().unwrap_or_default(), middle);
    let second = cross(axis, first);
    let angle = |&corner: &Point| {
        let arm = minus(corner, middle);
        libm::atan2(dot(arm, second), dot(arm, first))
    };
    corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its volume is 4/3, and its area 4√3.
    fn octahedron() -> Polyhedron {
        let face = |index: usize| {
            let [x, y, z] = [1, 2, 4].map(|bit| if index & bit == 0 { 1.0 } else { -1.0 });
            let mut corners = vec![[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]];
            if x * y * z < 0.0 {
                corners.reverse();
            }
            let beyond = Beyond::Outside(index);
            Face { beyond, corners }
        };
        Polyhedron((0..8).map(face).collect())
    }

    fn area(cell: &Polyhedron, is_counted: impl Fn(Beyond) -> bool) -> f64 {
        let faces = cell.0.iter().filter(|face| is_counted(face.beyond));
        faces.map(Face::area).sum()
    }

    #[test]
    fn cells_fill_the_whole_and_agree_on_the_faces_that_they_share() {
        for (count, seed) in [(1, 0), (2, 1), (7, 2), (40, 3)] {
            let cells = octahedron().cells(count, seed);
            let volume: f64 = cells.iter().map(Polyhedron::volume).sum();
            assert!((volume - 4.0 / 3.0).abs() < 1e-9, "{volume}");
            let skin = |cell| area(cell, |beyond| matches!(beyond, Beyond::Outside(_)));
            assert!((cells.iter().map(skin).sum::<f64>() - 48_f64.sqrt()).abs() < 1e-9);
            let shared = |a: usize, b| area(&cells[a], |beyond| beyond == Beyond::Cell(b));
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!((shared(a, b) - shared(b, a)).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn a_cut_through_corners_leaves_a_closed_half() {
        let mut half = octahedron();
        half.clip([0.0; 3], [0.0, 1.0, 0.0], Beyond::Cell(1));
        assert!((area(&half, |beyond| beyond == Beyond::Cell(1)) - 2.0).abs() < 1e-12);
        assert!((half.volume() - 2.0 / 3.0).abs() < 1e-12);
        assert!((half.centre()[1] + 0.25).abs() < 1e-12);
    }
}
