//! Cases that are kept outside the project, in subfolders of `GRIDCOMB_CASES`.
//!
//! `PROGRAM_NAME.in` is the input, and a `.args` file beside it may hold flags. A `.out` file holds the answer, or a
//! `.err` file a pattern that the refusal must match.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex_lite::Regex;

use crate::{finish, start};

/// Runs the program whose name is that of the case, followed by the `suffix`.
fn check_case(input: &Path, suffix: &str) {
    let beside = |extension| fs::read_to_string(input.with_extension(extension));
    let name = input.file_stem().unwrap().to_str().unwrap();
    let flags = beside("args").unwrap_or_default();
    let program = format!("{}{suffix}", name.split('_').next().unwrap());
    let command = std::iter::once(&*program).chain(flags.split_whitespace()).join(" ");
    let (status, output, errors) = finish(start(&command), fs::read(input).unwrap());
    if let Ok(pattern) = beside("err") {
        assert_eq!((status, output.as_str()), (Some(2), ""), "{name}");
        let cause = Regex::new(&format!("(?i){}", pattern.trim())).unwrap();
        assert!(cause.is_match(&errors), "{name}: {errors}");
    } else {
        let expected = beside("out").unwrap();
        assert_eq!((status, output.trim()), (Some(0), expected.trim()), "{name}: {errors}");
    }
}

#[test]
#[ignore = "needs GRIDCOMB_CASES"]
fn the_programs_answer_or_refuse_each_case() {
    let root = std::env::var_os("GRIDCOMB_CASES").expect("GRIDCOMB_CASES names no folder");
    for folder in ["judge", "boards", "counting", "typed"] {
        let files = Path::new(&root).join(folder).read_dir().unwrap();
        let inputs = files
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
            .collect_vec();
        assert!(!inputs.is_empty(), "no cases in {folder}");
        for input in inputs {
            check_case(&input, "");
            // The short solvers take the judge's own form of input, and no flags.
            let is_past_the_judge = input.to_string_lossy().contains("past_the_judge");
            if folder == "judge" && !input.with_extension("args").exists() && !is_past_the_judge {
                check_case(&input, "_short");
            }
        }
    }
}
