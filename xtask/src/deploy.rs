//! `cargo xtask deploy`: builds for a device with the chosen levels, and hands the result to the usual tool.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use serde_json::Value;

use crate::firmware;
use crate::shell::{Run, cargo, target_dir};
use crate::target::{AARCH64, ARMV7, CORTEX_M0, CORTEX_M4, Chip, Linux, RISCV32};

const COMMAND_LINE: [&str; 3] = ["--release", "--package", "truestep-cli"];

/// The one folder of an Android device from which its shell may run a program.
const ANDROID_FOLDER: &str = "/data/local/tmp/";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Device {
    Aarch64,
    Armv7,
    CortexM4,
    CortexM0,
    Riscv32,
}

#[derive(clap::Args)]
pub struct Options {
    /// What to build for
    device: Device,
    /// Built-in levels by name, sources or baked levels; for a chip, replays too
    #[arg(required = true)]
    levels: Vec<PathBuf>,
    #[command(flatten)]
    way: Way,
    /// The board's memory map, as in frontends/firmware/board/memory [default: that of QEMU's board]
    #[arg(long, value_name = "FILE.x", requires = "probe")]
    memory: Option<PathBuf>,
    /// Build, and print the command that would hand it over
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args, Default)]
#[group(required = true, multiple = false)]
struct Way {
    /// Copy to an ARM Linux machine
    #[arg(long, value_name = "[USER@]HOST:FOLDER")]
    scp: Option<String>,
    /// Push to the Android device that adb picks; ANDROID_SERIAL picks among several
    #[arg(long)]
    adb: bool,
    /// Flash and run through a debug probe; `probe-rs chip list` has the names
    #[arg(long, value_name = "CHIP")]
    probe: Option<String>,
    /// Run a chip's image under QEMU instead
    #[arg(long)]
    qemu: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let (linux, chip) = match options.device {
        Device::Aarch64 => (Some(&AARCH64), None),
        Device::Armv7 => (Some(&ARMV7), None),
        Device::CortexM4 => (None, Some(&CORTEX_M4)),
        Device::CortexM0 => (None, Some(&CORTEX_M0)),
        Device::Riscv32 => (None, Some(&RISCV32)),
    };
    let way = &options.way;
    way.check(chip.is_some())?;
    let names = names(&options.levels)?;
    let host = cargo().arg("build").args(COMMAND_LINE).executable()?;
    let levels: Vec<_> = options
        .levels
        .iter()
        .map(PathBuf::as_path)
        .zip(names)
        .collect();
    let built = match (linux, chip) {
        (Some(linux), _) => bundle(linux, way.adb, &host, &levels)?,
        (_, Some(chip)) => image(chip, options.memory.as_deref(), &host, &levels)?,
        _ => unreachable!("each device is one or the other"),
    };
    println!("built {}", built.display());
    let mut command = way.command(&built, chip);
    if options.dry_run {
        println!("would run: {}", quoted(&command));
        return Ok(());
    }
    match chip.filter(|_| way.qemu) {
        None => command.stdin(Stdio::inherit()).run(),
        Some(chip) => {
            let log = firmware::run(chip, &built)?;
            log.lines.iter().for_each(|line| println!("{line}"));
            log.failure.map_or(Ok(()), |failure| bail!(failure))
        }
    }
}

impl Way {
    fn check(&self, is_chip: bool) -> Result<()> {
        match (is_chip, self.qemu || self.probe.is_some()) {
            (true, false) => bail!("a chip takes --probe or --qemu"),
            (false, true) => bail!("an ARM Linux or Android device takes --scp or --adb"),
            _ => {}
        }
        // Without one, scp would copy to a folder on this machine.
        let has_host = self.scp.as_ref().is_none_or(|place| place.contains(':'));
        ensure!(
            has_host,
            "--scp needs a colon after its host, as in pi@tablet:games"
        );
        Ok(())
    }

    fn command(&self, built: &Path, chip: Option<&Chip>) -> Command {
        let with = |program: &str, before: &[&str], after: Option<&str>| {
            let mut command = Command::new(program);
            command.args(before).arg(built).args(after);
            command
        };
        match (&self.scp, &self.probe, chip) {
            (Some(place), ..) => with("scp", &["-r", "-p", "--"], Some(place)),
            (_, Some(name), _) => with("probe-rs", &["run", &format!("--chip={name}")], None),
            (.., Some(chip)) => firmware::emulator(chip, built),
            _ => with("adb", &["push"], Some(ANDROID_FOLDER)),
        }
    }
}

/// What each is called on the device. A `level.toml` is called after its folder.
fn names(levels: &[PathBuf]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for level in levels {
        let whole = level.canonicalize().unwrap_or(level.clone());
        let named = whole
            .parent()
            .filter(|_| whole.ends_with("level.toml"))
            .unwrap_or(&whole);
        let name = if named.is_dir() {
            named.file_name()
        } else {
            named.file_stem()
        };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        ensure!(
            !names.contains(&name),
            "two of the levels are called {name}: rename one"
        );
        names.push(name);
    }
    Ok(names)
}

fn empty_folder(triple: &str) -> Result<PathBuf> {
    let folder = target_dir().join("deploy").join(triple).join("truestep");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// `truestep SUBCOMMAND --OPTION=FILE -- LEVEL`.
fn truestep(
    host: &Path,
    subcommand: &[&str],
    (option, file): (&str, &Path),
    level: &Path,
) -> Result<()> {
    let mut option = OsString::from(format!("--{option}="));
    option.push(file);
    Command::new(host)
        .args(subcommand)
        .arg(option)
        .arg("--")
        .arg(level)
        .run()
}

/// A folder with the program and the baked levels. Android has no GNU C library, so there the program brings its own.
fn bundle(
    linux: &Linux,
    is_static: bool,
    host: &Path,
    levels: &[(&Path, String)],
) -> Result<PathBuf> {
    let folder = empty_folder(linux.triple)?;
    for (level, name) in levels {
        truestep(
            host,
            &["bake"],
            ("out", &folder.join(format!("{name}.level"))),
            level,
        )?;
    }
    let mut build = linux.cargo("build")?;
    build.args(COMMAND_LINE);
    if is_static {
        let flags = format!(
            "target.{}.rustflags=[\"-Ctarget-feature=+crt-static\"]",
            linux.triple
        );
        build.args(["--config", &flags]);
    }
    fs::copy(build.executable()?, folder.join("truestep"))?;
    Ok(folder)
}

/// The firmware, with a drive of each level for it to check, and no other level.
fn image(
    chip: &Chip,
    memory: Option<&Path>,
    host: &Path,
    levels: &[(&Path, String)],
) -> Result<PathBuf> {
    let memory = memory.map(|map| {
        map.canonicalize()
            .with_context(|| format!("cannot read {}", map.display()))
    });
    let (memory, folder) = (memory.transpose()?, empty_folder(chip.triple)?);
    let (mut recordings, mut has_deformables) = (Vec::new(), false);
    for (level, name) in levels {
        let facts = Command::new(host)
            .args(["inspect", "--json", "--"])
            .arg(level)
            .read()?;
        let facts: Value = serde_json::from_str(&facts)?;
        let has_route = facts["waypoints"].as_u64() > Some(0);
        has_deformables |= facts["deformables"].as_u64() > Some(0);
        let recording = folder.join(format!("{name}.replay"));
        truestep(
            host,
            if has_route {
                &["run", "--drive"]
            } else {
                &["run"]
            },
            ("record", &recording),
            level,
        )?;
        recordings.push(recording);
    }
    let built = firmware::build_around(chip, &recordings, memory.as_deref(), has_deformables);
    let built = built
        .context("if the image outgrew its flash, `truestep bake --bare --fit` says what to cut")?;
    let image = folder.join("truestep.elf");
    fs::copy(built, &image)?;
    Ok(image)
}

/// As a POSIX shell would need it.
fn quoted(command: &Command) -> String {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    let quote = |word: &std::ffi::OsStr| {
        let word = word.to_string_lossy();
        match word
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "-_./:=@,".contains(letter))
        {
            true => word.into_owned(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        }
    };
    words.map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scp(place: &str) -> Way {
        Way {
            scp: Some(place.into()),
            ..Way::default()
        }
    }

    #[test]
    fn each_tool_gets_the_users_text_as_one_argument() {
        let line = |way: Way, chip| quoted(&way.command("/out/truestep".as_ref(), chip));
        assert_eq!(
            line(scp("-oX=y:it's; here"), None),
            r"scp -r -p -- /out/truestep '-oX=y:it'\''s; here'"
        );
        let adb = Way {
            adb: true,
            ..Way::default()
        };
        assert_eq!(line(adb, None), "adb push /out/truestep /data/local/tmp/");
        let probe = Way {
            probe: Some("nRF52840_xxAA".into()),
            ..Way::default()
        };
        assert_eq!(
            line(probe, Some(&CORTEX_M4)),
            "probe-rs run --chip=nRF52840_xxAA /out/truestep"
        );
    }

    #[test]
    fn a_tool_that_cannot_reach_the_device_is_refused() {
        assert!(scp("pi:games").check(false).is_ok());
        assert!(scp("pi:games").check(true).is_err());
        assert!(scp("games").check(false).is_err());
        assert!(
            Way {
                qemu: true,
                ..Way::default()
            }
            .check(false)
            .is_err()
        );
    }

    #[test]
    fn levels_are_called_after_their_files_or_folders_and_may_not_clash() {
        let paths = ["minnesota", "maps/coast/level.toml", "jump.v2.toml"].map(PathBuf::from);
        assert_eq!(names(&paths).unwrap(), ["minnesota", "coast", "jump.v2"]);
        assert!(names(&["a/jump.toml", "b/jump.level"].map(PathBuf::from)).is_err());
    }
}
