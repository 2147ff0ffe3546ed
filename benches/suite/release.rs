//! The example programs as whole processes: today's, and those of the first release.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Runner;

pub const FIRST_RELEASE: &str = "the first release";
const COMMIT: &str = "e1b2599";

pub fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn git() -> Command {
    let mut git = Command::new("git");
    git.current_dir(env!("CARGO_MANIFEST_DIR"));
    git
}

/// It takes a clone with its history.
pub fn is_at_hand() -> bool {
    git().args(["cat-file", "-e", COMMIT]).output().is_ok_and(|output| output.status.success())
}

fn build(root: &Path, target: &Path, example: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--example", example, "--target-dir"]).arg(target);
    assert!(cargo.current_dir(root).status().unwrap().success());
    target.join("release").join("examples").join(example)
}

pub fn today(example: &str) -> Command {
    Command::new(build(Path::new(env!("CARGO_MANIFEST_DIR")), scratch().parent().unwrap(), example))
}

/// With a `source`, that is the example.
pub fn released(example: &str, source: Option<&str>) -> Command {
    let root = scratch().join(COMMIT);
    let archive = scratch().join("release.tar");
    if !root.exists() {
        std::fs::create_dir(&root).unwrap();
        assert!(
            git().args(["archive", COMMIT, "--output"]).arg(&archive).status().unwrap().success()
        );
        assert!(
            Command::new("tar")
                .arg("-xf")
                .arg(&archive)
                .current_dir(&root)
                .status()
                .unwrap()
                .success()
        );
    }
    if let Some(source) = source {
        std::fs::write(root.join("examples").join(example).with_extension("rs"), source).unwrap();
    }
    Command::new(build(&root, &root.join("target"), example))
}

/// Runs `program` on one thread. Its answer is the digits that it prints, wrapping around.
pub fn on_input(mut program: Command, input: &str, flags: &str) -> Runner {
    let file = scratch().join("input.txt");
    std::fs::write(&file, input).unwrap();
    program.arg(file).args(["--threads", "1"]).args(flags.split_whitespace());
    printed(program)
}

pub fn printed(mut program: Command) -> Runner {
    Box::new(move || {
        let output = program.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let digits = output.stdout.into_iter().filter(u8::is_ascii_digit);
        digits.fold(0, |number: u128, digit| {
            number.wrapping_mul(10).wrapping_add((digit - b'0').into())
        })
    })
}
