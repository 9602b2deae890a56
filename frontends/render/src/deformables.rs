//! How ropes, cloth, soft bodies and fluids look.

use glam::{Affine3A, Vec3};
use truestep::{Deformable, Soft};
use truestep_game::art::SoftSkin;

use crate::colour::{from_levels, hex};
use crate::model::Sketch;
use crate::view::{float, to_float};
use crate::{Block, Colour, Face, Faces, Item, Model, Moment, Paint, Part, Solid, View, structure};

/// For those that the level gives no colour.
const ROPE: Colour = hex(0xb8925a);
const CLOTH: Colour = hex(0xd44c3c);
const JELLY: Colour = hex(0x3ca88c);
const WATER: Colour = hex(0x2f7fd0);

/// A thing at the instant that is drawn, in metres from its middle.
#[derive(Debug)]
struct Deformed<'a> {
    thing: Deformable<'a>,
    skin: Option<SoftSkin<'a>>,
    middle: truestep::Vec3,
    /// The seconds from that instant to the end of the last step.
    lag: f32,
    colour: Colour,
}

/// The centre and the radius of a sphere around a thing. `None` if it has no nodes to draw.
pub(crate) fn bounding_sphere(thing: &Deformable<'_>) -> Option<(truestep::Vec3, f32)> {
    let (bounds, radius) = match thing {
        Deformable::Soft(soft) => (soft.bounds(), float(soft.radius())),
        Deformable::Fluid(fluid) if fluid.node_count() > 0 => {
            (fluid.bounds(), float(fluid.radius()))
        }
        Deformable::Loop(cloth) => (cloth.bounds(), 0.0),
        Deformable::Structure(own) => return Some(structure::bounding_sphere(own)),
        _ => return None,
    };
    let half = (bounds.high - bounds.low) * truestep::real!(0.5);
    let radius = to_float(half).length() + Sketch::reach(radius);
    Some((bounds.low + half, radius))
}

/// Visits every thing that is made of nodes.
#[inline(never)]
pub(crate) fn draw<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    view: &View,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    for (id, thing) in moment.game.world().deformables() {
        if let Deformable::Structure(own) = &thing {
            structure::draw(own, moment.game.world(), view, visit);
            continue;
        }
        let Some((middle, radius)) = bounding_sphere(&thing) else {
            continue;
        };
        let level = moment.game.level();
        let given = level.deformable_colour(id.index());
        let deformed = Deformed {
            thing,
            skin: level.art().soft_skin(id.index()),
            middle,
            lag: moment.lag(),
            colour: given.map_or(usual_colour(&thing), from_levels),
        };
        let centre = view.relative(middle);
        let (model, place) = (Model::Faces(&deformed), Affine3A::from_translation(centre));
        let parts = [Part::new(model, place, Vec3::ONE, deformed.colour)];
        let radius = radius + deformed.overhang();
        visit(&Item::Solid(Solid::new(&parts, centre, radius)));
    }
}

fn usual_colour(thing: &Deformable<'_>) -> Colour {
    match thing {
        Deformable::Fluid(_) => WATER,
        Deformable::Soft(soft) if soft.is_closed() => JELLY,
        Deformable::Soft(soft) if soft.triangles().next().is_none() => ROPE,
        _ => CLOTH,
    }
}

impl Deformed<'_> {
    /// A node's place and velocity, as the last step left them.
    fn node(&self, node: u32) -> Option<(truestep::Vec3, truestep::Vec3)> {
        match &self.thing {
            Deformable::Soft(soft) => soft.position(node).zip(soft.velocity(node)),
            Deformable::Fluid(fluid) => fluid.position(node).zip(fluid.velocity(node)),
            Deformable::Loop(cloth) => cloth.position(node).zip(cloth.velocity(node)),
            _ => None,
        }
    }

    /// Each node's speed, in order.
    fn speeds(&self) -> impl Iterator<Item = f32> {
        (0..).map_while(|node| Some(to_float(self.node(node)?.1).length()))
    }

    fn place(&self, node: u32) -> Vec3 {
        self.node(node).map_or(Vec3::ZERO, |(position, velocity)| {
            to_float(position - self.middle) - to_float(velocity) * self.lag
        })
    }

    /// How far what is drawn may lie outside the bounds of the nodes: by their lag, and a skin by a cell.
    fn overhang(&self) -> f32 {
        let cell = match (&self.thing, self.skin) {
            (Deformable::Soft(soft), Some(_)) => soft.cell(0),
            _ => None,
        };
        let diagonal = cell.map_or(0.0, |nodes| {
            self.place(nodes[0]).distance(self.place(nodes[7]))
        });
        diagonal + self.lag * self.speeds().fold(0.0, f32::max)
    }

    fn soft(&self, soft: &Soft<'_>, sketch: &mut Sketch<'_>) {
        let (count, at) = (soft.node_count(), &|node| self.place(node));
        match (self.skin, soft.columns()) {
            (Some(skin), _) => self.skin(soft, &skin, sketch),
            _ if soft.triangles().next().is_none() => {
                sketch.threads(soft.threads(), float(soft.radius()), at);
            }
            (_, Some(columns)) => sketch.grid([columns, count], soft.triangles(), at),
            _ => sketch.mesh(count, soft.triangles(), soft.is_closed(), at),
        }
    }

    fn skin(&self, soft: &Soft<'_>, skin: &SoftSkin<'_>, sketch: &mut Sketch<'_>) {
        let vertex = |index: u32| {
            let vertex = skin.vertices.get(index as usize)?;
            let corners = soft.cell(vertex.cell)?.map(|node| self.place(node));
            Some(Sketch::in_cell(&vertex, &corners))
        };
        for indices in skin.triangles.iter() {
            if let [Some(a), Some(b), Some(c)] = indices.map(vertex) {
                sketch.triangle([a.0, b.0, c.0], [a.1, b.1, c.1], Paint::Part(1.0));
            }
        }
    }
}

impl Faces for Deformed<'_> {
    fn faces(&self, pixels: f32, visit: &mut dyn FnMut(&Face)) {
        let (sketch, at) = (&mut Sketch { pixels, visit }, &|node| self.place(node));
        match &self.thing {
            Deformable::Soft(soft) => self.soft(soft, sketch),
            Deformable::Fluid(fluid) => {
                let all = (0..).map(at).zip(self.speeds());
                sketch.particles(all, float(fluid.radius()), self.colour);
            }
            Deformable::Loop(cloth) => {
                let book = cloth.flipbook();
                match book.columns() {
                    Some(columns) => {
                        sketch.grid([columns, book.node_count()], book.triangles(), at)
                    }
                    None => sketch.mesh(book.node_count(), book.triangles(), false, at),
                }
            }
            _ => {}
        }
    }
}
