//! Unite: the fewest cells to paint, so that all the black ones are connected.

use gridcomb::{Board, ConnectedSets};

use crate::{Answer, Input, check};

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [rows, cols] = input.header()?;
    let paper = input.chars(Some((rows, cols)), "#.")?;

    let board = Board::new(rows, cols);
    let black: Vec<_> = paper.positions(|&c| c == '#').collect();
    let joining = ConnectedSets::on(&board).quota(&black, black.len()..);
    let (gain, _) = joining.heaviest(|pos| -i32::from(paper[pos] == '.'))?.ok_or("no cells")?;
    Ok((-gain).to_string())
}

#[test]
fn unites() {
    let corners = format!("100 7\n#.....#\n{}#.....#", ".......\n".repeat(98));
    check(solve, &[("1 1\n#", "0"), ("3 3\n.#.\n#.#\n.#.", "1"), (&corners, "108")]);
}
