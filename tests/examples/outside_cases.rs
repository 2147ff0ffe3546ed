//! Cases that are kept outside the project, in subfolders of `GRIDCOMB_CASES`.
//!
//! `PROGRAM_NAME.in` is the input, and a `.args` file beside it may hold flags. A `.out` file holds the answer, or a
//! `.err` file a pattern that the refusal must match.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex::bytes::Regex;

use crate::{finish, start};

fn check_case(input: &Path) {
    let beside = |extension| fs::read_to_string(input.with_extension(extension));
    let name = input.file_stem().unwrap().to_str().unwrap();
    let flags = beside("args").unwrap_or_default();
    let command = name.split('_').take(1).chain(flags.split_whitespace()).join(" ");
    let (status, output, errors) = finish(start(&command), fs::read(input).unwrap());
    if let Ok(pattern) = beside("err") {
        assert_eq!((status, output.as_str()), (Some(2), ""), "{name}");
        let cause = Regex::new(&format!("(?i-u){}", pattern.trim())).unwrap();
        assert!(cause.is_match(errors.as_bytes()), "{name}: {errors}");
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
            check_case(&input);
        }
    }
}
