//! Running the `truestep` binary in a scratch folder.

#![allow(dead_code, reason = "each test program uses a part")]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;
use xxhash_rust::xxh64::xxh64;

pub const BALL: &str = "[[body]]\nname = 'ball'\nshape = { type = 'sphere', radius = 0.1 }\n";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `source` as `level.toml`.
    pub fn with_level(source: &str) -> Self {
        let folder = Self::new();
        folder.write("level.toml", source);
        folder
    }

    /// With a scripted drive over rolling ground into a crate at `crate_x`.
    pub fn with_drive(crate_x: &str) -> Self {
        let folder = Self::with_level(&format!(
            "terrain = {{ heightmap = 'height.png', cell = 1, height = [-0.3, 0.3] }}
             body = [{{ shape = {{ type = 'box', size = [1, 1, 1] }}, mass = 30, position = [{crate_x}, 1, 0] }}]
             vehicle = [{{ name = 'jeep', position = [0, 0.3, 0] }}]
             input = [{{ step = 20, throttle = 1 }}, {{ step = 150, throttle = 0.5, steer = -0.5 }}]"
        ));
        let wave = |index: i32, length: f64| (f64::from(index - 32) / length).sin();
        let grey = |index| (127.5 + 127.5 * wave(index % 65, 3.0) * wave(index / 65, 4.0)) as u8;
        let file = fs::File::create(folder.path("height.png")).unwrap();
        let mut writer = png::Encoder::new(file, 65, 65).write_header().unwrap();
        writer
            .write_image_data(&(0..65 * 65).map(grey).collect::<Vec<_>>())
            .unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The program, with arguments split at spaces, and no display to open.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_truestep"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The same under limits of the shell's `ulimit`, one to each comma. A file that grows past its limit is as on a full disk.
    pub fn limited(&self, limits: &str, arguments: &str) -> Command {
        let limits: String = limits
            .split(',')
            .map(|limit| format!("ulimit {limit}; "))
            .collect();
        let mut command = Command::new("sh");
        command
            .args([
                "-c",
                &format!("trap '' XFSZ; {limits}exec \"$@\""),
                "sh",
                env!("CARGO_BIN_EXE_truestep"),
            ])
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command
    }

    /// Runs a command that must end with `status`, and returns its stdout and stderr.
    pub fn expect(&self, status: i32, arguments: &str) -> (String, String) {
        let Output {
            status: got,
            stdout,
            stderr,
        } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(got.code(), Some(status), "truestep {arguments}\n{stderr}");
        (stdout, stderr)
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.expect(0, &format!("{arguments} --json")).0).unwrap()
    }

    /// Runs a command that must exit with 1, say all of `words`, and leave no file behind.
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let before = self.names();
        let (stdout, stderr) = self.expect(1, arguments);
        assert!(
            words.iter().all(|word| stderr.contains(word)),
            "{words:?} in {stderr}"
        );
        assert_eq!((stdout.as_str(), self.names()), ("", before));
    }

    /// Changes the payload of the `nth` section with `tag`, and makes the checksums right again.
    pub fn edit_section(&self, name: &str, tag: &[u8; 4], nth: usize, edit: impl Fn(&mut [u8])) {
        let mut file = self.read(name);
        let (mut checksum, mut rest) = (xxh64(&file[..16], 0), &mut file[16..]);
        let mut seen = 0;
        while !rest.is_empty() {
            let length = u32::from_le_bytes(rest[4..8].try_into().unwrap()) as usize;
            let section = rest
                .split_off_mut(..8 + length.next_multiple_of(8))
                .unwrap();
            if section.starts_with(tag) {
                if seen == nth {
                    edit(&mut section[8..]);
                }
                seen += 1;
            }
            checksum = xxh64(section, checksum);
            rest.split_off_mut(..8)
                .unwrap()
                .copy_from_slice(&checksum.to_le_bytes());
        }
        self.write(name, file);
    }
}
