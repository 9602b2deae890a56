//! `cargo xtask web`: builds the page into `target/web-page`, and serves it on loopback or tests it in Chromium.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Response, Server};

use crate::programs;
use crate::shell::{Run, root, target_dir};
use crate::target::wasm_cargo;

const MODULE: &str = "truestep.wasm";
/// Every file of the page, with its type.
const FILES: [(&str, &str); 5] = [
    ("index.html", "text/html; charset=utf-8"),
    ("main.js", "text/javascript"),
    ("input.js", "text/javascript"),
    ("engine.js", "text/javascript"),
    (MODULE, "application/wasm"),
];

#[derive(clap::Args)]
pub struct Options {
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// Only build it, to be copied to a web server
    #[arg(long, conflicts_with_all = ["port", "test"])]
    build: bool,
    /// Play it in Chromium, which CHROMIUM may name, instead of waiting for a browser
    #[arg(long, conflicts_with = "port")]
    test: bool,
    /// Build sooner: optimize less, and check recordings with the host's test build
    #[arg(long)]
    short: bool,
}

/// The web frontend's own folder.
pub fn folder() -> PathBuf {
    root().join("frontends/web")
}

pub fn run(options: &Options) -> Result<()> {
    let site = build(options.short)?;
    if options.build {
        println!("The page is in {}.", site.display());
        return Ok(());
    }
    let port = if options.test { 0 } else { options.port };
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; try another --port"))?;
    let address = format!("http://{}/", server.server_addr());
    if options.test {
        thread::spawn(move || serve(&server, &site));
        return test(&address, options.short);
    }
    println!("Serving {} at {address} until Ctrl-C.", site.display());
    serve(&server, &site);
    Ok(())
}

/// Returns where the WebAssembly module is.
pub fn module(is_short: bool) -> Result<PathBuf> {
    let mut command = wasm_cargo("build")?;
    command.args(["--package", "truestep-web"]);
    match is_short {
        true => command.args([
            "--profile=emulated",
            "--config=profile.emulated.package.truestep-render.opt-level=1",
        ]),
        false => command.arg("--profile=web"),
    };
    command.artifact(".wasm")
}

fn build(is_short: bool) -> Result<PathBuf> {
    let (module, site) = (module(is_short)?, target_dir().join("web-page"));
    fs::create_dir_all(&site)?;
    for (name, _) in FILES {
        let source = if name == MODULE {
            module.clone()
        } else {
            folder().join("page").join(name)
        };
        fs::copy(&source, site.join(name)).with_context(|| source.display().to_string())?;
    }
    Ok(site)
}

fn serve(server: &Server, site: &Path) {
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default();
        let found = file_at(path).and_then(|(name, kind)| {
            let kind = Header::from_bytes("Content-Type", kind).ok()?;
            Some(Response::from_data(fs::read(site.join(name)).ok()?).with_header(kind))
        });
        // A browser may have gone meanwhile.
        _ = request.respond(
            found.unwrap_or_else(|| Response::from_string("not found").with_status_code(404)),
        );
    }
}

fn file_at(path: &str) -> Option<(&'static str, &'static str)> {
    let name = path.strip_prefix('/')?;
    FILES
        .into_iter()
        .find(|&(own, _)| own == name || name.is_empty())
}

fn test(address: &str, is_short: bool) -> Result<()> {
    let kept = target_dir().join("windows/web");
    fs::create_dir_all(&kept)?;
    Command::new("node")
        .current_dir(folder())
        .args(["--test", "--test-reporter=spec", "scripts/page.test.js"])
        .env("TRUESTEP_URL", address)
        .env("TRUESTEP_OUT", &kept)
        .env("TRUESTEP_PROGRAM", programs::command_line(is_short)?)
        .env("TRUESTEP_CHROMIUM", chromium()?)
        .run()
        .with_context(|| format!("its screenshots are in {}", kept.display()))
}

fn chromium() -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let mut candidates =
        env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
    (env::var_os("CHROMIUM").map(PathBuf::from))
        .or_else(|| candidates.find(|program| program.is_file()))
        .context("Chromium is not installed: run `cargo xtask setup`, or name it in CHROMIUM")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_files_of_the_page_are_served() {
        assert_eq!(file_at("/"), Some(FILES[0]));
        assert_eq!(
            file_at("/truestep.wasm"),
            Some((MODULE, "application/wasm"))
        );
        for path in ["/../Cargo.toml", "//main.js", "main.js", "/page/"] {
            assert_eq!(file_at(path), None, "{path}");
        }
    }
}
