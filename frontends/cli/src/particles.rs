//! What `run` says of ropes, cloth, soft bodies and fluids.

use serde_json::{Map, Value, json};
use truestep::{Real, Vec3};
use truestep_host::{HostGame, nodes_of};

type Point = [f64; 3];

struct Summary {
    name: String,
    count: usize,
    /// The least, the most and the mean of the nodes' centres. A fluid may have none.
    places: Option<[Point; 3]>,
    max_speed: f64,
}

impl Summary {
    fn new(name: String, nodes: &[[Vec3; 2]]) -> Self {
        let along = |axis: usize| {
            nodes
                .iter()
                .map(move |[at, _]| at.to_array()[axis].to_num::<f64>())
        };
        let axes = [0, 1, 2];
        let places = [
            axes.map(|axis| along(axis).fold(f64::INFINITY, f64::min)),
            axes.map(|axis| along(axis).fold(f64::NEG_INFINITY, f64::max)),
            axes.map(|axis| along(axis).sum::<f64>() / nodes.len() as f64),
        ];
        let speeds = nodes.iter().map(|[_, velocity]| velocity.length());
        Self {
            name,
            count: nodes.len(),
            places: (!nodes.is_empty()).then_some(places),
            max_speed: speeds.max().map_or(0.0, Real::to_num),
        }
    }
}

/// One for each that is still there. One with no name goes by its index.
fn summaries(game: &HostGame) -> impl Iterator<Item = Summary> {
    let level = game.level();
    (0..level.deformable_count()).filter_map(move |index| {
        let name = level
            .deformable_name(index)
            .map_or(index.to_string(), String::from);
        Some(Summary::new(name, &nodes_of(game.deformable(index)?)?))
    })
}

pub fn to_json(game: &HostGame) -> Value {
    let entries = summaries(game).map(|summary| {
        let [min, max, centre] = [0, 1, 2].map(|which| summary.places.map(|places| places[which]));
        let (count, speed) = (summary.count, summary.max_speed);
        (
            summary.name,
            json!({ "count": count, "min": min, "max": max, "centre": centre, "max_speed": speed }),
        )
    });
    entries.collect::<Map<_, _>>().into()
}

pub fn to_rows(game: &HostGame) -> impl Iterator<Item = (&'static str, String)> {
    summaries(game).map(
        |Summary {
             name,
             count,
             places,
             max_speed,
         }| {
            let details = places.map(|[min, max, centre]| {
                format!(
                    " from {min:.3?} to {max:.3?}, centre {centre:.3?}, at up to {max_speed:.3} m/s"
                )
            });
            (
                "particles",
                format!("{name:?}: {count}{}", details.unwrap_or_default()),
            )
        },
    )
}
