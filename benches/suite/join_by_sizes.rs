//! An example for the first release, which has no `heaviest`: the fewest cells that join the black ones are
//! found by halving the range of sizes that have a set.

use gridcomb::{BigUint, Board, ConnectedSets, Grid};

fn main() {
    let paper: Grid<char> = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap().parse().unwrap();
    let (board, black): (_, Vec<_>) = (Board::new(paper.rows(), paper.cols()), paper.positions(|&c| c == '#').collect());
    let has_none = |&size: &usize| {
        ConnectedSets::on(&board).size(size).quota(&black, black.len()..).total_big() == Ok(BigUint::ZERO)
    };
    let sizes: Vec<_> = (black.len()..=paper.rows() * paper.cols()).collect();
    println!("{}", sizes.partition_point(has_none));
}
