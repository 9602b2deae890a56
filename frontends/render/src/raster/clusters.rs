//! Draws a render mesh a cluster at a time: one that is out of sight costs nothing more, and a vertex is lit once.

use glam::{Mat3A, Vec3A};
use truestep_game::art::{Cluster, RenderMesh};

use super::Band;
use super::lens::{Lens, Vertex};
use super::sampler::Sampler;
use super::surface::{self, Coat, Spot, packed};
use crate::model::{Corner, sphere_of};
use crate::shading::LEAST_GROUND_RISE;
use crate::{Part, Setting};

pub(super) fn draw(
    band: &mut Band,
    lens: &Lens,
    setting: &Setting,
    part: &Part,
    mesh: RenderMesh,
    is_ground: bool,
) {
    let Mat3A {
        x_axis,
        y_axis,
        z_axis,
    } = part.transform.matrix3;
    let stretch = x_axis.length().max(y_axis.length()).max(z_axis.length());
    let turn_normal = part.normal_matrix();
    let mut spots = heapless::Vec::<Spot, { Cluster::MAX_VERTICES }>::new();
    for cluster in mesh.clusters() {
        let (centre, radius) = sphere_of(cluster.bounds());
        let centre = part.transform.transform_point3(centre);
        if !lens.sight.may_see(centre, centre, radius * stretch) {
            continue;
        }
        spots.clear();
        spots.extend(cluster.vertices().map(Corner::of).map(|corner| Spot {
            position: part.transform.transform_point3a(corner.position.into()),
            normal: (turn_normal * Vec3A::from(corner.normal)).normalize(),
            colour: corner.colour_over(part.colour),
            uv: corner.uv,
            shine: corner.shine,
        }));
        draw_cluster(band, lens, setting, &cluster, &spots, is_ground);
    }
}

fn draw_cluster(
    band: &mut Band,
    lens: &Lens,
    setting: &Setting,
    cluster: &Cluster,
    spots: &[Spot],
    is_ground: bool,
) {
    let sampler = cluster.texture().map(Sampler::new);
    let light = |spot: &Spot| spot.vertex(lens, setting, sampler.is_some());
    let fronts: heapless::Vec<Vertex, { Cluster::MAX_VERTICES }> =
        spots.iter().map(light).collect();
    for [a, b, c] in cluster.triangles() {
        let mut draw = |corners: [&Vertex; 3], rise: f32| {
            let is_patterned = is_ground && sampler.is_none() && rise > LEAST_GROUND_RISE;
            let coat = Coat {
                flags: if is_patterned { packed::PATTERNED } else { 0 },
                sampler: sampler.as_ref(),
            };
            surface::draw_triangle(band, lens, corners, coat);
        };
        // The exact test on the screen rejects whichever side is turned away.
        draw([a, b, c].map(|index| &fronts[index]), spots[a].normal.y);
        if cluster.skin().is_two_sided {
            let [from, near, far] = [a, c, b].map(|index| spots[index].position);
            if !surface::is_clearly_turned_away(lens, [from, near, far, far]) {
                let [a, b, c] = [a, c, b].map(|index| Spot {
                    normal: -spots[index].normal,
                    ..spots[index]
                });
                draw([&light(&a), &light(&b), &light(&c)], a.normal.y);
            }
        }
    }
}
