//! Numbers the equations so that those which share an element are close. The work of factoring grows with
//! the square of that distance.

use super::Frame;

pub(super) struct Numbering {
    /// By node and axis. One that is held has none.
    pub equations: Vec<[Option<usize>; 3]>,
    /// By equation: the first that it shares an element with.
    pub firsts: Vec<usize>,
}

/// The best of reverse Cuthill-McKee, which follows a winding shape, and of a sweep along each axis, which
/// does better on a block.
pub(super) fn narrowest(frame: &Frame) -> Numbering {
    let sweep = |axis: usize| {
        let mut order: Vec<usize> = (0..frame.nodes.len()).collect();
        order.sort_by(|&a, &b| frame.nodes[a][axis].total_cmp(&frame.nodes[b][axis]));
        order
    };
    let sweeps = (0..3).map(|axis| Numbering::new(frame, &sweep(axis)));
    // All have the same rows, so the one whose rows start latest has the fewest entries.
    let saved = |numbering: &Numbering| numbering.firsts.iter().sum::<usize>();
    let first = Numbering::new(frame, &reverse_cuthill_mckee(frame));
    sweeps.fold(first, |best, next| std::cmp::max_by_key(best, next, saved))
}

impl Numbering {
    fn new(frame: &Frame, order: &[usize]) -> Self {
        let mut equations = vec![[None; 3]; order.len()];
        let mut firsts = Vec::new();
        for &node in order {
            for axis in (0..3).filter(|&axis| !frame.held[node][axis]) {
                equations[node][axis] = Some(firsts.len());
                firsts.push(firsts.len());
            }
        }
        for group in frame.groups() {
            let own = || group.iter().flat_map(|&node| equations[node]).flatten();
            let first = own().min().unwrap_or(0);
            own().for_each(|equation| firsts[equation] = firsts[equation].min(first));
        }
        Self { equations, firsts }
    }
}

fn reverse_cuthill_mckee(frame: &Frame) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); frame.nodes.len()];
    for group in frame.groups() {
        (group.iter()).for_each(|&node| neighbours[node].extend_from_slice(group));
    }
    let degrees: Vec<usize> = neighbours.iter().map(Vec::len).collect();
    for list in &mut neighbours {
        list.sort_by_key(|&node| (degrees[node], node));
    }
    let spread = |start: usize, seen: &mut [bool]| {
        let (mut reached, mut next) = (vec![start], 0);
        seen[start] = true;
        while let Some(&node) = reached.get(next) {
            let is_new = |&&other: &&usize| !std::mem::replace(&mut seen[other], true);
            reached.extend(neighbours[node].iter().filter(is_new));
            next += 1;
        }
        reached
    };
    let (mut order, mut seen) = (Vec::new(), vec![false; degrees.len()]);
    for node in 0..degrees.len() {
        if !seen[node] {
            // The last that a search reaches is at an end of the shape, which is the place to start.
            let end = spread(node, &mut seen.clone()).pop().unwrap_or(node);
            order.extend(spread(end, &mut seen));
        }
    }
    order.reverse();
    order
}
