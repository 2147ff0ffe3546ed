use gridcomb::{Board, Connectivity, Pos, Space, strategy};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{any_board, cases, graphs};

/// The components of cells that are sorted by index, by union-find.
fn union_find<S: Space>(space: &S, cells: &[S::Cell]) -> Vec<Vec<S::Cell>> {
    fn root(parents: &[usize], at: usize) -> usize {
        if parents[at] == at { at } else { root(parents, parents[at]) }
    }
    let mut parents = (0..cells.len()).collect_vec();
    for (a, &cell) in cells.iter().enumerate() {
        for b in space.neighbors(cell).filter_map(|other| cells.iter().position(|&c| c == other)) {
            let (a, b) = (root(&parents, a), root(&parents, b));
            parents[a.max(b)] = a.min(b);
        }
    }
    let members = |leader| {
        (0..cells.len())
            .filter(|&at| root(&parents, at) == leader)
            .map(|at| cells[at])
            .collect_vec()
    };
    (0..cells.len()).filter(|&at| parents[at] == at).map(members).collect()
}

fn with_subsets<S: Space<Cell: 'static> + Clone + std::fmt::Debug>(
    spaces: impl Strategy<Value = S>,
) -> impl Strategy<Value = (S, Vec<Vec<S::Cell>>)> {
    spaces.prop_flat_map(|space| {
        let subsets = prop_oneof![
            strategy::subsets(&space, 0..=130),
            strategy::connected_subsets(&space, 1..=130)
        ];
        (Just(space), vec(subsets, 4))
    })
}

fn check_subsets<S: Space>((space, subsets): &(S, Vec<Vec<S::Cell>>)) {
    let mut check = Connectivity::on(space);
    for cells in subsets {
        let expected = union_find(space, cells);
        let shuffled_with_repeats = cells.iter().rev().step_by(2).chain(cells);
        assert_eq!(check.is_connected(shuffled_with_repeats.clone()), expected.len() == 1);
        assert_eq!(check.components(shuffled_with_repeats), expected);
        assert_eq!(check.clone().is_connected(cells), expected.len() == 1);
    }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn boards_agree_with_union_find(case in with_subsets(prop_oneof![any_board(), strategy::boards(9..=11, 9..=11)])) {
        check_subsets(&case);
    }

    #[test]
    fn graphs_agree_with_union_find(case in with_subsets(graphs(130))) {
        check_subsets(&case);
    }
}

#[test]
fn the_ends_of_a_row_are_two_components() {
    let row = Board::new(1, 3);
    assert_eq!(
        Connectivity::on(&row).components([(0, 2), (0, 0)]),
        [[Pos::new(0, 0)], [Pos::new(0, 2)]]
    );
}

#[test]
fn cells_outside_never_connect() {
    for side in [3, 8, 9, 1000] {
        for board in [
            Board::new(side, side),
            Board::new(side, side).with_wrap(gridcomb::Wrap::Rows).unwrap(),
        ] {
            let mut check = Connectivity::on(&board);
            assert!(!check.is_connected([(0, side - 1), (0, side)]));
            assert!(!check.is_connected([(0, side - 1), (1, 0)]));
            assert!(!check.is_connected([(usize::MAX, usize::MAX)]));
            assert!(!check.is_connected(Vec::<Pos>::new()));
            assert!(check.is_connected([(side - 1, side - 1)]));
            assert_eq!(check.components([(0, side), (0, 0)]), [[Pos::new(0, 0)]]);
        }
    }
}
