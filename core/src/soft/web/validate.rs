//! Checks a [`SoftDef`].

use super::{SoftDef, SoftForm};
use crate::limits::{self, *};
use crate::soft::{Items, Lattice};
use crate::{DeformableError, Error, Real, features};

impl SoftDef<'_> {
    /// Checks it against [`limits`]. The distances between its nodes are checked when it is added.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`Error::Deformable`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        self.check_form()?;
        self.check_relevance()?;
        limits::check_pose(self.pose)?;
        limits::check_length("velocity", self.velocity, SPEED)?;
        check_nodes("pinned", self.pinned.iter(), self.node_count())?;
        for (quantity, value, range) in [
            ("mass", self.mass, &MASS),
            ("stretch", self.stretch, &THREAD_STIFFNESS),
            ("shear", self.shear, &THREAD_STIFFNESS),
            ("bending", Some(self.bending), &BENDING),
            ("tear", self.tear, &THREAD_STIFFNESS),
            ("pressure", Some(self.pressure), &PRESSURE),
            ("young", Some(self.young), &MODULUS),
            ("poisson", Some(self.poisson), &POISSON),
            ("yield_stress", self.yield_stress, &MODULUS),
            ("damping", Some(self.damping), &DAMPING),
            ("friction", Some(self.friction), &FRICTION),
            ("radius", self.radius, &NODE_RADIUS),
            ("gravity_scale", Some(self.gravity_scale), &GRAVITY_SCALE),
            ("drag", Some(self.drag), &AERODYNAMIC),
            ("lift", Some(self.lift), &AERODYNAMIC),
            (
                "turbulence",
                Some(self.turbulence),
                &(Real::ZERO..=Real::ONE),
            ),
        ] {
            value.map_or(Ok(()), |value| {
                limits::check(quantity, value, range.clone())
            })?;
        }
        limits::check_count("divisions", self.divisions.unwrap_or(1) as usize, DIVISIONS)?;
        limits::check_count("ties", self.ties as usize, TIES)?;
        limits::check_count("contacts", self.contacts.unwrap_or(0) as usize, TOUCHES)
    }

    fn check_form(&self) -> Result<(), Error> {
        let count = self.node_count();
        let points = match self.form {
            SoftForm::Rope { points, segments } => {
                limits::check_count("segments", segments as usize, SEGMENTS)?;
                limits::check_count("points", points.len(), 2..=*NODES.end())?;
                points
            }
            SoftForm::Grid { edges, nodes } => {
                for (edge, count) in edges.into_iter().zip(nodes) {
                    limits::check_length("edges", edge, SOFT_SIZE)?;
                    limits::check_count("nodes", count as usize, 2..=*NODES.end() / 2)?;
                }
                limits::check_count("nodes in all", (nodes[0] * nodes[1]) as usize, NODES)?;
                Items::NONE
            }
            SoftForm::Sheet {
                vertices,
                triangles,
            } => {
                check_elements("triangles", triangles.iter(), count)?;
                vertices
            }
            SoftForm::Springs { nodes, springs } => {
                check_elements("springs", springs.iter().map(|spring| spring.nodes), count)?;
                for spring in springs.iter() {
                    limits::check("stiffness", spring.stiffness, THREAD_STIFFNESS)?;
                    limits::check("rest_length", spring.rest_length, SOFT_SIZE)?;
                }
                nodes
            }
            SoftForm::Solid(Lattice {
                nodes,
                cells,
                faces,
            }) => {
                check_elements("cells", cells.iter(), count)?;
                check_elements("faces", faces.iter(), count)?;
                nodes
            }
        };
        if !matches!(self.form, SoftForm::Rope { .. } | SoftForm::Grid { .. }) {
            limits::check_count("nodes in all", points.len(), NODES)?;
        }
        points
            .iter()
            .try_for_each(|point| limits::check_each("points", point, VERTEX))?;
        match self.form {
            SoftForm::Solid(_) => features::require(features::SOFT_BODIES, "soft-bodies"),
            _ => features::require(features::CLOTH, "cloth"),
        }
    }

    fn check_relevance(&self) -> Result<(), Error> {
        use SoftForm::{Grid, Sheet, Solid, Springs};
        let is_solid = matches!(self.form, Solid(_));
        let is_woven = !is_solid && !matches!(self.form, Springs { .. });
        let settings = [
            ("stretch", self.stretch.is_some(), is_woven),
            ("bending", self.bending != 0, is_woven),
            ("self_collision", self.self_collision, is_woven),
            ("tear", self.tear.is_some(), !is_solid),
            (
                "shear",
                self.shear.is_some(),
                matches!(self.form, Grid { .. }),
            ),
            (
                "pressure",
                self.pressure != 0,
                matches!(self.form, Sheet { .. }),
            ),
            ("yield_stress", self.yield_stress.is_some(), is_solid),
        ];
        match settings
            .iter()
            .find(|(_, is_set, applies)| *is_set && !applies)
        {
            Some((name, ..)) => Err(DeformableError::NotForThisForm(name).into()),
            None => Ok(()),
        }
    }
}

fn check_nodes(
    quantity: &'static str,
    nodes: impl Iterator<Item = u32>,
    count: u32,
) -> Result<(), Error> {
    let last = nodes.max().unwrap_or(0) as usize;
    limits::check_count(quantity, last, 0..=count.saturating_sub(1))
}

fn check_elements<const N: usize>(
    quantity: &'static str,
    mut elements: impl ExactSizeIterator<Item = [u32; N]> + Clone,
    nodes: u32,
) -> Result<(), Error> {
    limits::check_count(quantity, elements.len(), ELEMENTS)?;
    check_nodes("number of a node", elements.clone().flatten(), nodes)?;
    match elements.any(|ends| (1..N).any(|i| ends[..i].contains(&ends[i]))) {
        true => Err(DeformableError::Repeated.into()),
        false => Ok(()),
    }
}
