//! Runs whole programs: the examples, and the rivals in `rivals/`.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Runner;

fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn input_file(input: &[u8]) -> PathBuf {
    let file = scratch().join("input");
    std::fs::write(&file, input).unwrap();
    file
}

/// Builds the package in `folder`, and returns the folder of its programs.
fn build(folder: &Path, flags: &[&str]) -> PathBuf {
    let target = scratch().parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--target-dir"]).arg(target).args(flags);
    assert!(cargo.current_dir(folder).status().unwrap().success());
    target.join("release")
}

/// Builds an example, and runs it on one thread on a file that holds `input`.
pub fn example(name: &str, input: &str) -> Runner {
    let programs = build(Path::new(env!("CARGO_MANIFEST_DIR")), &["--example", name]);
    let mut program = Command::new(programs.join("examples").join(name));
    program.arg(input_file(input.as_bytes())).args(["--threads", "1"]);
    printed(program)
}

/// A rival that is a package of its own, so that the tests need not build its `dependency`.
pub fn rust(name: &str, dependency: &str, source: &str) -> Command {
    let name = format!("rival_{name}");
    let folder = scratch().join(&name);
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependency}\n"
    );
    std::fs::create_dir_all(folder.join("src")).unwrap();
    std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    std::fs::write(folder.join("src").join("main.rs"), source).unwrap();
    Command::new(build(&folder, &[]).join(name))
}

/// The interpreter that `PYTHON` names, on one thread.
pub fn python(script: &str) -> Command {
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    python.env("OMP_NUM_THREADS", "1").args(["-c", script]);
    python
}

/// Whether the interpreter has the module. If not, it prints a note.
pub fn python_has(module: &str) -> bool {
    let has =
        python(&format!("import {module}")).output().is_ok_and(|output| output.status.success());
    if !has {
        eprintln!(
            "The rows for `{module}` are left out: set PYTHON to an interpreter that has it."
        );
    }
    has
}

/// Runs a program to its end. Its answer is the number that the digits of its output form, modulo
/// 2^128.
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

/// A program that is started once, outside the clock, with `numbers` and a file of `input` as its
/// arguments. For each line that it reads, it does the work and prints its answer. It ends when its
/// input is closed.
#[expect(clippy::zombie_processes, reason = "it ends by itself, and few are started")]
pub fn served(mut program: Command, numbers: &[usize], input: &[u8]) -> Runner {
    program.args(numbers.iter().map(usize::to_string)).arg(input_file(input));
    let child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut requests = child.stdin.unwrap();
    let mut answers = BufReader::new(child.stdout.unwrap()).lines();
    Box::new(move || {
        writeln!(requests).unwrap();
        answers.next().expect("the rival ended").unwrap().trim().parse().unwrap()
    })
}
