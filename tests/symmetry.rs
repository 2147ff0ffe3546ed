//! `Symmetry` and `Polyform`, against published counts and their definitions.

mod common;

use std::collections::BTreeSet;

use common::{assert_overrides_agree, cases};
use gridcomb::{Board, Combinations, Neighborhood, Polyform, Pos, Symmetry, Wrap, strategy};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;

/// The numbers of fixed, one-sided and free forms of each size from 1.
fn counts(
    neighborhood: Neighborhood,
    form_of: fn(Vec<Pos>) -> Polyform,
    largest: usize,
) -> [Vec<usize>; 3] {
    let plane = Board::new(20, 20).with_neighborhood(neighborhood).unwrap();
    let grow = |form: &Polyform| {
        let cells = form.cells().iter().map(|pos| Pos::new(pos.row + 2, pos.col + 2)).collect_vec();
        let beside =
            cells.iter().flat_map(|&pos| plane.neighbors(pos)).filter(|to| !cells.contains(to));
        beside.map(|to| form_of([&cells[..], &[to]].concat())).collect_vec()
    };
    let one = BTreeSet::from([form_of(vec![Pos::new(0, 0)])]);
    let by_size = std::iter::successors(Some(one), |forms| {
        (forms.len() < 3000).then(|| forms.iter().flat_map(grow).collect())
    });
    let by_size = by_size.take(largest).collect_vec();
    [Polyform::clone, Polyform::one_sided, Polyform::free]
        .map(|key| by_size.iter().map(|forms| forms.iter().map(key).unique().count()).collect())
}

/// OEIS A001168, A000988 and A000105.
#[test]
fn polyominoes_have_their_published_counts() {
    let [fixed, one_sided, free] = counts(Neighborhood::Four, Polyform::square, 9);
    assert_eq!(fixed, [1, 2, 6, 19, 63, 216, 760, 2725, 9910]);
    assert_eq!(one_sided, [1, 1, 2, 7, 18, 60, 196, 704, 2500]);
    assert_eq!(free, [1, 1, 2, 5, 12, 35, 108, 369, 1285]);
}

/// OEIS A001207, A006535 and A000228.
#[test]
fn polyhexes_have_their_published_counts() {
    let [fixed, one_sided, free] = counts(Neighborhood::Hex, Polyform::hex, 7);
    assert_eq!(fixed, [1, 3, 11, 44, 186, 814, 3652]);
    assert_eq!(one_sided, [1, 1, 3, 10, 33, 147, 620]);
    assert_eq!(free, [1, 1, 3, 7, 22, 82, 333]);
}

#[cfg(feature = "shapes")]
#[test]
fn four_by_four_has_22_jigsaws() {
    let board = Board::new(4, 4);
    let symmetries = board.symmetries();
    let least = |jigsaw: gridcomb::Partition<Pos>| {
        let image = |symmetry: &Symmetry| {
            let parts =
                jigsaw.parts().map(|part| part.iter().map(|pos| symmetry.apply(pos)).collect());
            parts.collect::<BTreeSet<BTreeSet<Pos>>>()
        };
        symmetries.iter().map(image).min()
    };
    assert_eq!(
        gridcomb::Partitions::on(&board).part_size(4).iter().map(least).unique().count(),
        22
    );
}

#[test]
fn boards_have_all_their_symmetries() {
    let count = |board: &Board, neighborhood, wrap| {
        board
            .clone()
            .with_neighborhood(neighborhood)
            .unwrap()
            .with_wrap(wrap)
            .unwrap()
            .symmetries()
            .len()
    };
    let offsets = |moves: [(isize, isize); 2]| Neighborhood::from_offsets(moves).unwrap();
    let square = Board::new(4, 4);
    assert_eq!(count(&square, Neighborhood::Eight, Wrap::Both), 8);
    assert_eq!(count(&square, Neighborhood::Four, Wrap::Cols), 4);
    assert_eq!(count(&square, Neighborhood::Hex, Wrap::None), 2);
    assert_eq!(count(&square, offsets([(1, 1), (-1, -1)]), Wrap::None), 4);
    assert_eq!(count(&square, offsets([(1, 2), (-1, -2)]), Wrap::None), 2);
    let in_a_corner = Board::from_fn(5, 9, |pos| pos.row >= 2 && pos.col >= 6).unwrap();
    assert_eq!(count(&in_a_corner, Neighborhood::Four, Wrap::None), 8);
    for middle in [(4, 4), (3, 5)] {
        let plane = Board::new(9, 9).with_neighborhood(Neighborhood::Hex).unwrap();
        let times = gridcomb::Spread::on(&plane).until(2).run([middle]).times();
        assert_eq!(
            count(&Board::from_grid(&times, Option::is_some), Neighborhood::Hex, Wrap::None),
            12
        );
    }
}

#[test]
fn a_small_form_stays_off_the_heap_and_a_sparse_one_is_small() {
    let pentomino = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 0)];
    let used = allocation_counter::measure(|| {
        assert!(Polyform::square(pentomino).free() != Polyform::hex(pentomino).one_sided());
    });
    assert_eq!(used.count_total, 0);
    let far = Polyform::square([(0, 0), (1 << 30, 1 << 29), (0, 0)]);
    assert_eq!((far.cells().len(), far.orientations().len()), (2, 4));
    assert_eq!(Polyform::square(None::<Pos>).free().to_string(), "");
}

#[test]
fn a_form_goes_round_a_wrapped_edge_but_not_over_itself() {
    let ring = Board::new(1, 3).with_wrap(Wrap::Cols).unwrap();
    let places =
        |cells| Polyform::square((0..cells).map(|col| (0, col))).positions_on(&ring).count();
    assert_eq!([2, 3, 4].map(places), [3, 1, 0]);
}

/// Half of the boards are open, so that they have symmetries to test.
fn boards() -> impl Strategy<Value = Board> {
    (strategy::boards(0..=4, 0..=4), any::<bool>()).prop_map(|(board, is_open)| {
        let open =
            Board::new(board.rows(), board.cols()).with_neighborhood(board.neighborhood().clone());
        if is_open { open.unwrap().with_wrap(board.wrap()).unwrap() } else { board }
    })
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn symmetries_keep_the_neighbors_and_form_a_group(board in boards()) {
        let symmetries = board.symmetries();
        let images = |symmetry: &Symmetry| board.cells().map(|pos| symmetry.apply(pos)).collect_vec();
        prop_assert_eq!(images(&symmetries[0]), board.cells().collect_vec());
        for symmetry in &symmetries {
            prop_assert!(images(symmetry).into_iter().sorted().eq(board.cells()));
            for pos in board.cells() {
                let around = board.neighbors(pos).map(|to| symmetry.apply(to)).sorted();
                prop_assert!(around.eq(board.neighbors(symmetry.apply(pos)).sorted()));
            }
            for first in &symmetries {
                let both = images(first).iter().map(|pos| symmetry.apply(pos)).collect_vec();
                prop_assert!(symmetries.iter().map(images).contains(&both));
            }
        }
    }

    #[test]
    fn the_least_choice_of_each_class_passes(board in boards(), size in 0..=3_usize) {
        let symmetries = board.symmetries();
        for cells in &Combinations::new(board.cells(), size) {
            let image = |symmetry: &Symmetry| cells.iter().map(|pos| symmetry.apply(pos)).sorted().collect_vec();
            let is_least = symmetries.iter().all(|symmetry| *cells <= *image(symmetry));
            prop_assert_eq!(Symmetry::is_least(&symmetries, cells.iter().rev().chain(cells.last())), is_least);
        }
    }

    /// A set that is nearly symmetric agrees with its images in many of its first cells.
    #[test]
    fn the_least_of_large_choices_passes(gaps in strategy::subsets(&Board::new(7, 7), 0..=3)) {
        let board = Board::new(7, 7);
        let (symmetries, cells) = (board.symmetries(), board.cells().filter(|pos| !gaps.contains(pos)).collect_vec());
        let images = symmetries.iter().map(|symmetry| cells.iter().map(|pos| symmetry.apply(pos)).sorted().collect_vec()).collect_vec();
        for image in &images {
            prop_assert_eq!(Symmetry::is_least(&symmetries, image), Some(image) == images.iter().min());
        }
    }

    /// The boxes lie on both sides of 64 cells.
    #[test]
    fn a_form_keeps_its_class_under_the_symmetries_of_a_board(
        (board, cells) in prop_oneof![Just(Neighborhood::Four), Just(Neighborhood::Hex)].prop_flat_map(|neighborhood| {
            let plane = Board::new(13, 13).with_neighborhood(neighborhood.clone()).unwrap();
            let times = gridcomb::Spread::on(&plane).until(6).run([(6, 6)]).times();
            let board = Board::from_grid(&times, Option::is_some).with_neighborhood(neighborhood).unwrap();
            (Just(board.clone()), strategy::subsets(&board, 1..=5))
        }),
    ) {
        let form_of: fn(Vec<Pos>) -> _ = if *board.neighborhood() == Neighborhood::Hex { Polyform::hex } else { Polyform::square };
        let form = form_of(cells.clone());
        let images = board.symmetries().iter().map(|symmetry| form_of(cells.iter().map(|pos| symmetry.apply(pos)).collect())).collect_vec();
        prop_assert_eq!(form.orientations(), images.iter().cloned().sorted().dedup().collect_vec());
        prop_assert_eq!(Some(&form.free()), images.iter().min());
        prop_assert_eq!(Some(&form.one_sided()), images[..images.len() / 2].iter().min());
        prop_assert_eq!(form_of(form.cells()), form);
    }

    #[test]
    fn the_positions_of_a_form_are_the_choices_that_have_it(
        board in strategy::boards(0..=4, 0..=4),
        (form, is_hex) in prop_oneof![(strategy::polyominoes(1..=3), Just(false)), (strategy::polyhexes(1..=3), Just(true))],
    ) {
        let board = board.with_wrap(Wrap::None)?;
        let choices = Combinations::new(board.cells(), form.cells().len());
        let has_form = |cells: &Vec<Pos>| form == if is_hex { Polyform::hex(cells) } else { Polyform::square(cells) };
        let expected = choices.iter().map(|cells| cells.to_vec()).filter(has_form);
        prop_assert_eq!(form.positions_on(&board).collect_vec(), expected.collect_vec());
        assert_overrides_agree(|| form.positions_on(&board));
    }
}

#[test]
fn the_moves_of_a_grid_keep_hex_neighbors_as_their_docs_say() {
    let edges = |grid: &gridcomb::Grid<Option<Pos>>| -> BTreeSet<_> {
        let around = |pos| {
            grid.neighbors_in(pos, &Neighborhood::Hex, Wrap::None).unwrap().map(move |to| (pos, to))
        };
        grid.positions(|_| true)
            .flat_map(around)
            .filter_map(|(from, to)| grid[from].zip(grid[to]))
            .collect()
    };
    for (rows, cols) in iproduct!(3..=4, 3..=4) {
        let grid = gridcomb::Grid::from_fn(rows, cols, Some).unwrap();
        let keeps = |moved| edges(&moved) == edges(&grid);
        assert_eq!(keeps(grid.flip_rows()), rows % 2 == 1);
        assert_eq!(keeps(grid.flip_rows().flip_cols()), rows % 2 == 0);
        assert!(
            ![grid.flip_cols(), grid.transpose(), grid.rotate_clockwise()].into_iter().any(keeps)
        );
        assert_eq!([1, 2].map(|width| keeps(grid.pad(width, None).unwrap())), [false, true]);
        assert_eq!(
            [1, 2]
                .map(|top| edges(&grid.pad(2, None).unwrap().crop(top.., 1..).unwrap())
                    == edges(&grid)),
            [false, true]
        );
    }
}
