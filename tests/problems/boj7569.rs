//! Tomatoes in a stack of boxes: the same in three dimensions, on a space of its own.

use gridcomb::{Grid, Pos, Space, Spread};

use crate::{Answer, Input, check, or_minus_one};

/// The tomatoes as `(layer, position)`, sorted.
struct Stack {
    layer: Grid<i8>,
    tomatoes: Vec<(usize, Pos)>,
}

impl Space for Stack {
    type Cell = (usize, Pos);

    fn cell_count(&self) -> usize {
        self.tomatoes.len()
    }

    fn index_of(&self, cell: Self::Cell) -> Option<usize> {
        self.tomatoes.binary_search(&cell).ok()
    }

    fn cell_at(&self, index: usize) -> Self::Cell {
        self.tomatoes[index]
    }

    fn neighbors(&self, (layer, pos): Self::Cell) -> impl Iterator<Item = Self::Cell> {
        let beside = self.layer.neighbors(pos).map(move |other| (layer, other));
        beside.chain([(layer.wrapping_sub(1), pos), (layer + 1, pos)])
    }
}

pub fn solve(input: &mut Input<'_>) -> Answer {
    let [cols, rows, height] = input.header()?;
    let layers =
        (0..height).map(|_| input.tokens::<i8>((rows, cols))).collect::<Result<Vec<_>, _>>()?;

    let at_least = |least| {
        (0..).zip(&layers).flat_map(move |(z, layer)| {
            layer.positions(move |&t| t >= least).map(move |pos| (z, pos))
        })
    };
    let stack = Stack { layer: layers[0].clone(), tomatoes: at_least(0).collect() };
    let summary = Spread::on(&stack).run(at_least(1)).summary();
    Ok(or_minus_one((summary.unreached() == 0).then(|| summary.last_tick().unwrap_or(0))))
}

#[test]
fn ripens() {
    check(
        solve,
        &[
            ("3 1 2\n1 -1 0\n0 0 0", "4"),
            ("1 1 3\n1\n-1\n0", "-1"),
            ("2 2 2\n1 0\n0 0\n0 0\n0 0", "3"),
        ],
    );
}
