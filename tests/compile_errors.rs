//! What the compiler tells a user who makes a likely mistake.

use std::path::Path;
use std::process::Command;

/// Each mistake, and words that its error must hold.
const MISTAKES: [(&str, &str); 11] = [
    ("Spread::on(&grid)", "Board::from_grid"),
    ("ConnectedSets::on(&grid)", "Board::from_grid"),
    ("Spread::on(&board).run([(0_i32, 0_i32)])", "where both are `usize`"),
    ("Connectivity::on(&board).is_connected([(0_i32, 0_i32)])", "where both are `usize`"),
    ("Spread::on(&board).run([(Pos::new(0, 0), 1_u8)])", "a color is a `usize`"),
    ("StateSearch::over(&board)", "expected `&grid`, a `usize`"),
    ("StateSearch::over((&grid, 0..4))", "an axis `n` stands for the numbers `0..n`"),
    ("StateSearch::over((&grid, 2_u8))", "is not an axis of a `StateSearch`"),
    ("StateSearch::over(9).run([0], |n, _| [(n + 1, 1)]).count()", "give its steps to `next`"),
    ("StateSearch::over(9).run([0], |n| [(n + 1, 1)]).count()", "expected to take 2 arguments"),
    ("ConnectedSets::on(&board).count()", "no method named `count`"),
];

#[test]
fn likely_mistakes_get_errors_that_help() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let user = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mistakes");
    std::fs::create_dir_all(user.join("src")).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = 'user'\nedition = '2024'\n\
         [dependencies]\ngridcomb = {{ path = '{}', default-features = false, features = ['shapes'] }}\n",
        root.display()
    );
    std::fs::write(user.join("Cargo.toml"), manifest).unwrap();
    std::fs::copy(root.join("Cargo.lock"), user.join("Cargo.lock")).unwrap();
    for (mistake, help) in MISTAKES {
        let source =
            format!("use gridcomb::*;\npub fn f(grid: Grid<char>, board: Board) {{ {mistake}; }}");
        std::fs::write(user.join("src/lib.rs"), source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--offline", "--quiet", "--target-dir", "target"]).current_dir(&user);
        let errors = String::from_utf8(cargo.output().unwrap().stderr).unwrap();
        assert!(errors.contains(help) && !errors.contains("private"), "{mistake}:\n{errors}");
    }
}
