//! A land cover, a photo and finer heights, over terrain.

use tempfile::TempDir;
use truestep::{Shape, real};
use truestep_game::Level;

use crate::support::{assert_refused, bake_in, folder_of, paint, start};

const TERRAIN: &str = "[terrain]\nheightmap = 'map.png'\nheight = [0, 8]\n";

/// With 4 x 2 level cells.
fn folder() -> TempDir {
    let folder = folder_of(&[]);
    paint(&folder, "map.png", [5, 3], |_, _| [0; 3]);
    folder
}

#[test]
fn each_cell_gets_the_material_of_the_colour_over_it() {
    let folder = folder();
    // With the noise of a JPEG file.
    paint(&folder, "cover.png", [40, 20], |x, z| match (x, z) {
        (..10, ..10) => [5, 0, 245 + x as u8],
        (20.., _) => [255, 250, z as u8],
        _ => [0; 3],
    });
    let source = |legend| {
        format!(
            "{TERRAIN}cover = 'cover.png'\nlegend = {{ '#0000FF' = 'ice', '#000000' = ''{legend} }}
             patches = [{{ min = [3, 1], hole = true }}]
             [[material]]\nname = 'sand'\nfriction = 0.3\nrolling_resistance = 0.5\nshine = 0.2\ncolour = '#010203'"
        )
    };
    let game = start(bake_in(folder.path(), source(", '#ffff00' = 'sand'")));
    let Shape::Geometry(id) = game.world().bodies().next().unwrap().shape() else {
        panic!("slot 0 is not the terrain");
    };
    let field = game.world().height_field(id).unwrap();
    let friction =
        |[column, row]: [u32; 2]| Some(field.material(column, row)?.friction.to_num::<f32>());
    let got = [[0, 0], [0, 1], [1, 0], [2, 1]]
        .map(|cell| friction(cell).map(|value| (100.0 * value).round()));
    assert_eq!(got, [Some(3.0), None, None, Some(30.0)]);
    assert!(field.is_hole(3, 1));
    let finish = |column| game.level().art().finish(field.material_number(column, 0));
    assert_eq!(
        (finish(0).shine, finish(2).shine, finish(2).colour),
        (204, 51, Some([1, 2, 3]))
    );

    assert_refused(&folder, &source(""), "`legend` lacks: #fffa00 (40%)");
    assert_refused(&folder, &source(", '#ffff00' = 'snad'"), "`sand`");
    assert_refused(&folder, &source(", yellow = 'sand'"), "no colour");
}

#[test]
fn a_photo_and_finer_heights_are_only_drawn() {
    let folder = folder();
    paint(&folder, "photo.png", [2, 2], |x, z| [x as u8, z as u8, 9]);
    paint(&folder, "fine.png", [9, 5], |x, z| [(x + 10 * z) as u8; 3]);
    let [plain, rich] = [
        "",
        "photo = 'photo.png'\ndetail = 'fine.png'\ndetail_height = [-1, 9]",
    ]
    .map(|keys| bake_in(folder.path(), format!("{TERRAIN}{keys}")).unwrap());
    let [plain, rich] = [&plain, &rich].map(|baked| Level::parse(baked).unwrap());
    assert_eq!(plain.simulation_id(), rich.simulation_id());
    assert_eq!(
        rich.art().photo().unwrap().mipmaps().next().unwrap().1[1],
        [1, 0, 9, 255]
    );
    let relief = rich.art().relief().unwrap();
    assert_eq!(
        (relief.size(), relief.heights()),
        ([9, 5], [real!(-1), real!(9)])
    );
    assert_eq!(relief.sample(7, 3), 37 * 257);
    assert_refused(
        &folder,
        &format!("{TERRAIN}detail_height = [0, 1]"),
        "goes with `detail`",
    );
}
