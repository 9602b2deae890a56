//! What `bake` says that a level needs.

mod support;

use support::Folder;

#[test]
fn the_report_adds_up_to_the_file_and_a_budget_is_met_to_the_byte() {
    let folder = Folder::new();
    let report = folder.json("bake minnesota --out baked");
    let number = |owner: &str, kind: &str| report[owner][kind].as_u64().unwrap();
    assert_eq!(number("level", "flash"), folder.read("baked").len() as u64);
    let items = report["items"].as_array().unwrap();
    let terrain = items.iter().find(|item| item["kind"] == "terrain");
    assert!(terrain.unwrap()["flash"].as_u64() >= Some(2 * 257 * 257));
    let [ram, flash] = ["ram", "flash"].map(|kind| number("level", kind) + number("program", kind));
    let fit = |ram, flash| format!("bake minnesota --out fitted --fit {ram},{flash}");
    folder.refuses(
        &fit(ram - 1, flash),
        &["of RAM, which is 1 B more", "`contacts` under [capacity]"],
    );
    folder.refuses(
        &fit(ram, flash - 1),
        &[
            "of flash, which is 1 B more",
            "257 x 257 samples",
            "--resample",
        ],
    );
    let printed = folder.expect(1, &(fit(1, 1) + " --json"));
    assert!(printed.0.contains("items") && printed.1.contains("the program alone"));
    folder.expect(0, &fit(ram, flash));
    folder.expect(
        0,
        "bake minnesota --out fitted --fit 80KiB,0.3m --program 8k,100K",
    );
    assert!(
        folder
            .expect(2, "bake minnesota --out fitted --fit 192K")
            .1
            .contains("192K,1.5M")
    );
}

#[test]
fn a_level_whose_art_is_too_large_fits_when_bare_and_plays_alike() {
    let folder = Folder::with_drive("9");
    let source = String::from_utf8(folder.read("level.toml")).unwrap();
    folder.write(
        "level.toml",
        source.replace("cell = 1,", "cell = 1, photo = 'height.png',"),
    );
    let bake = "bake level.toml --out baked --program 0,0 --fit 1M,20K";
    folder.refuses(bake, &["texture: 64 x 64", "`max_texture`", "--bare"]);
    folder.expect(0, &format!("{bake} --bare"));
    assert_eq!(
        folder.json("run baked")["hash"],
        folder.json("run level.toml")["hash"]
    );
}
