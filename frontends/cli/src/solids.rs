//! What `run` says of trusses and elastic solids.

use serde_json::{Map, Value, json};
use truestep::{Deformable, Structure};
use truestep_host::HostGame;

use crate::report::{number, vector};

fn structures(game: &HostGame) -> impl Iterator<Item = (String, Structure<'_>)> {
    let level = game.level();
    (0..level.deformable_count()).filter_map(move |index| {
        let Deformable::Structure(structure) = game.deformable(index)? else {
            return None;
        };
        let name = level.deformable_name(index);
        Some((name.map_or(index.to_string(), String::from), structure))
    })
}

pub fn to_json(game: &HostGame) -> Value {
    let entries = structures(game).map(|(name, structure)| {
        let reaction = |(node, force)| json!({ "node": node, "force": vector(force) });
        let forces = (0..).map_while(|member| structure.member_force(member));
        let entry = json!({
            "max_displacement": number(structure.max_displacement()),
            "max_stress": number(structure.max_stress()),
            "reactions": Vec::from_iter(structure.reactions().map(reaction)),
            "member_forces": Vec::from_iter(forces.map(number)),
        });
        (name, entry)
    });
    entries.collect::<Map<_, _>>().into()
}

pub fn to_rows(game: &HostGame) -> impl Iterator<Item = (&'static str, String)> {
    structures(game).map(|(name, structure)| {
        let [moved, stress] =
            [structure.max_displacement(), structure.max_stress()].map(|most| most.to_num::<f64>());
        (
            "solid",
            format!(
                "{name:?}: moves by up to {moved:.3e} m, with a stress of up to {stress:.3e} Pa"
            ),
        )
    })
}
