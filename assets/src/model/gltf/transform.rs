//! Where a node puts its mesh.

use gltf_json::Node;

use crate::point::{self, Point, cross, dot, plus, times};

/// The images of the three axes, and of the origin.
#[derive(Clone, Copy)]
pub(super) struct Transform([Point; 3], Point);

impl Transform {
    pub const IDENTITY: Self = Self(
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [0.0; 3],
    );

    pub fn of(node: &Node) -> Self {
        if let Some(matrix) = node.matrix {
            let column = |index: usize| [0, 1, 2].map(|row| f64::from(matrix[4 * index + row]));
            return Self([0, 1, 2].map(column), column(3));
        }
        let [x, y, z, w] = node.rotation.unwrap_or_default().0.map(f64::from);
        let (axis, scale) = ([x, y, z], node.scale.unwrap_or([1.0; 3]));
        // Its parts were rounded, so it is not quite of length 1.
        let gain = 2.0 / (dot(axis, axis) + w * w);
        let turn = |vector: Point| {
            let aside = cross(axis, vector);
            plus(
                vector,
                times(plus(times(aside, w), cross(axis, aside)), gain),
            )
        };
        Self(
            [0, 1, 2].map(|index| times(turn(Self::IDENTITY.0[index]), scale[index].into())),
            node.translation.unwrap_or_default().map(f64::from),
        )
    }

    pub fn after(self, inner: Self) -> Self {
        Self(
            inner.0.map(|axis| combine(self.0, axis)),
            self.point(inner.1),
        )
    }

    pub fn point(&self, point: Point) -> Point {
        plus(combine(self.0, point), self.1)
    }

    pub fn normal(&self, normal: Point) -> [f32; 3] {
        let ([x, y, z], sign) = (self.0, if self.mirrors() { -1.0 } else { 1.0 });
        let turned = combine([cross(y, z), cross(z, x), cross(x, y)], times(normal, sign));
        point::unit(turned)
            .unwrap_or_default()
            .map(|part| part as f32)
    }

    pub fn mirrors(&self) -> bool {
        dot(cross(self.0[0], self.0[1]), self.0[2]) < 0.0
    }
}

fn combine([x, y, z]: [Point; 3], shares: Point) -> Point {
    plus(
        plus(times(x, shares[0]), times(y, shares[1])),
        times(z, shares[2]),
    )
}
