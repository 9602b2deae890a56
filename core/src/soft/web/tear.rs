//! What goes with a torn thread: its faces, the bends across it, and the diagonals of its squares.

use super::WebMut;
use super::thread::{FRAYING, TORN};
use crate::math::Fx;

impl WebMut<'_> {
    /// One thread of each node is taken at a time, which keeps this linear. The rest wait for the next step.
    pub(super) fn drop_torn_faces(&mut self) {
        const NONE: i32 = -1;
        let partners = &mut *self.work.aims;
        partners
            .iter_mut()
            .for_each(|partner| partner[0] = Fx(NONE));
        for thread in self
            .threads
            .iter_mut()
            .filter(|thread| thread.strength == FRAYING)
        {
            let [from, to] = thread.nodes();
            if partners[from][0] == Fx(NONE) {
                partners[from][0] = Fx(to as i32);
                thread.cut(TORN);
                self.head.fraying -= 1;
            }
        }
        let is_split = |nodes: &[u16]| {
            let is_partner =
                |node: &u16| nodes.contains(&(partners[usize::from(*node)][0].0 as u16));
            nodes.iter().any(is_partner)
        };
        for face in self.faces.iter_mut().filter(|face| is_split(&face.nodes)) {
            face.area = 0;
        }
        self.bends
            .iter_mut()
            .filter(|bend| is_split(&bend.nodes))
            .for_each(|bend| bend.cut());
        let columns = self.head.columns as usize;
        for thread in self
            .threads
            .iter_mut()
            .filter(|thread| columns != 0 && !thread.is_torn())
        {
            let [a, b] = thread.nodes();
            let others = [a - a % columns + b % columns, b - b % columns + a % columns];
            if !others.contains(&a)
                && is_split(&[a, b, others[0], others[1]].map(|node| node as u16))
            {
                thread.cut(FRAYING);
                self.head.fraying += 1;
            }
        }
        self.head.gas.burst();
        self.head.is_closed = 0;
        self.head.is_reheld |= u8::from(self.head.ties != 0);
    }
}
