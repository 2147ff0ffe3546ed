//! Runs whole programs: the examples, and rivals in other languages.

use std::path::Path;
use std::process::Command;

use super::Runner;

/// Builds an example, and runs it on one thread on a file that holds `input`.
pub fn example(name: &str, input: &str) -> Runner {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let target = scratch.parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--example", name, "--target-dir"]).arg(target);
    assert!(cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success());
    let file = scratch.join("input.txt");
    std::fs::write(&file, input).unwrap();
    let mut program = Command::new(target.join("release").join("examples").join(name));
    program.arg(file).args(["--threads", "1"]);
    printed(program)
}

/// Its answer is the number that the digits of its output form, modulo 2^128.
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
