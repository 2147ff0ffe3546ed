//! The exact chances and curves of `percolation`.

use std::path::Path;

use crate::{answer, finish, start};

#[test]
fn percolation_finds_the_even_chance() {
    assert_eq!(
        answer("percolation --size 1,2,4,8", ""),
        "0.500000000000\n0.541196100146\n0.569724133968\n0.584241466490"
    );
    assert_eq!(answer("percolation", "#..\n#.."), "0.541196100146");
    // A single column needs all its cells, and a single row any one.
    let [column, row] = [0.5_f64.powf(1.0 / 3000.0), 1.0 - 0.5_f64.powf(1.0 / 3000.0)];
    assert_eq!(answer("percolation --size 3000x1,1x3000", ""), format!("{column:.12}\n{row:.12}"));
    for (command, input, words) in [
        ("percolation", ".#\n#.", "no crossing"),
        ("percolation --size 4 --wrap rows", "", "the top row touch the bottom one"),
        ("percolation --wrap both", "..\n..\n..", "the top row touch the bottom one"),
        ("percolation --size 0", "", "--size"),
        ("percolation --size 40", "", "too wide"),
        ("percolation --size 99999x99999", "", "--max-cells"),
        ("percolation --size 4 map.txt", "", "cannot be used with"),
    ] {
        let (status, output, errors) = finish(start(command), input);
        assert!(
            status == Some(2) && output.is_empty() && errors.contains(words),
            "{command}: {errors}"
        );
    }
}

#[test]
fn percolation_plots_a_curve_for_each_size() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("curves.svg");
    let shown = answer(&format!("percolation --size 2,3x5 --show --svg {}", path.display()), "");
    let picture = std::fs::read_to_string(path).unwrap();
    assert_eq!(picture.matches("<polyline").count(), 2);
    for words in ["chance of each cell", "chance of a crossing", "2x2: even at 0.5412", "3x5"] {
        assert!(shown.contains(words) && picture.contains(words), "{words}");
    }
}
