//! `Partitions::walk` against the listing of all partitions.

use std::collections::HashSet;
use std::ops::ControlFlow;

use gridcomb::{
    Alternative, Board, Burden, Connectivity, CountError, Graph, Neighborhood, Partition,
    Partitions, Pos, Space, strategy,
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::uniformity::distance_from_law;
use crate::common::{cases, check_enough_cases, graphs};

/// Kirchhoff's theorem: the determinant of the Laplacian without its last row and column.
fn spanning_trees<S: Space>(space: &S, cells: &[S::Cell]) -> f64 {
    let entry = |a: S::Cell, b: S::Cell| {
        let around = space.neighbors(a).filter(|other| cells.contains(other));
        around.map(|other| f64::from(a == b) - f64::from(other == b)).sum::<f64>()
    };
    let mut rows = cells[1..]
        .iter()
        .map(|&a| cells[1..].iter().map(|&b| entry(a, b)).collect_vec())
        .collect_vec();
    let mut determinant = 1.0;
    while let Some(pivot) = rows.pop() {
        let at = rows.len();
        determinant *= pivot[at];
        for row in &mut rows {
            let factor = row[at] / pivot[at];
            row.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    determinant
}

fn distance_from_tree_law<S: Space<Cell: std::hash::Hash>>(
    space: &S,
    query: &Partitions<'_, S>,
    steps: usize,
) -> f64 {
    let with_trees = |plan: Partition<S::Cell>| {
        let trees = plan.parts().map(|part| spanning_trees(space, part)).product();
        (plan, trees)
    };
    distance_from_law(
        query.iter().map(with_trees),
        query.walk(1).unwrap().reversible().step_by(4).take(steps / 4),
    )
}

#[test]
fn the_reversible_walk_has_the_spanning_tree_law() {
    let square = Board::new(4, 4);
    assert!(distance_from_tree_law(&square, &Partitions::on(&square).part_size(4), 400_000) < 0.03);

    // Here a tree has several cuts that fit, and the plans differ much in their edges between
    // parts.
    let king = Board::new(2, 4).with_neighborhood(Neighborhood::Eight).unwrap();
    assert!(
        distance_from_tree_law(&king, &Partitions::on(&king).parts(3).part_sizes(2..), 200_000)
            < 0.03
    );
    let kite = Graph::new(
        7,
        [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 6), (6, 0)],
    )
    .unwrap();
    let by_weight =
        Partitions::on(&kite).parts(3).part_weights(|vertex| [1, 2, 0, 3, 1, 4, 1][vertex], 1..=8);
    assert!(distance_from_tree_law(&kite, &by_weight, 200_000) < 0.03);
}

/// The two islands can share the four parts in two ways.
#[test]
fn the_law_holds_across_pieces_and_closed_classes() {
    let edges = [(0, 1), (1, 2), (2, 3), (3, 4), (5, 6), (6, 7), (7, 8), (8, 5), (8, 9), (9, 10)];
    let islands = Graph::new(11, edges).unwrap();
    let query = Partitions::on(&islands).parts(4).part_sizes(..=5);
    assert!(distance_from_tree_law(&islands, &query, 800_000) < 0.04);

    // Two of the three turns of this ring have a part with a triangle, which has three trees.
    let ring = (0..9).map(|vertex| (vertex, (vertex + 1) % 9));
    let ring = Graph::new(9, ring.chain([(0, 2), (4, 6)])).unwrap();
    assert!(distance_from_tree_law(&ring, &Partitions::on(&ring).part_size(3), 400_000) < 0.04);
}

const PEOPLE: [[u32; 6]; 5] = [
    [12, 18, 25, 14, 9, 0],
    [20, 46, 73, 31, 12, 8],
    [17, 58, 95, 44, 15, 10],
    [11, 27, 38, 22, 26, 34],
    [0, 13, 16, 19, 41, 52],
];

fn town() -> Board {
    Board::from_fn(5, 6, |pos| PEOPLE[pos.row][pos.col] > 0).unwrap()
}

#[test]
fn it_leaves_the_classes_that_steps_of_two_parts_are_closed_in() {
    let seen = |query: &Partitions<'_, Board>, seed| {
        query.walk(seed).unwrap().step_by(5).take(20_000).unique().count()
    };
    let town = town();
    let plans =
        Partitions::on(&town).parts(5).part_weights(|pos| PEOPLE[pos.row][pos.col], 154..=169);
    assert_eq!(plans.total(), Ok(197));
    assert!((0..3).all(|seed| seen(&plans, seed) >= 180));

    // All eight parts of a ring must turn at once.
    let ring = Board::from_fn(7, 7, |pos| pos.row % 6 == 0 || pos.col % 6 == 0).unwrap();
    assert_eq!(seen(&Partitions::on(&ring).part_size(3), 0), 3);
    let courtyard = Board::from_fn(5, 5, |pos| pos != Pos::new(2, 2)).unwrap();
    assert_eq!(seen(&Partitions::on(&courtyard).part_size(2), 0), 196);
}

/// Returns whether there was any partition.
fn check_items<S: Space<Cell: std::hash::Hash>>(
    space: &S,
    (parts, slack, by_weight, seed): (usize, u64, bool, u64),
) -> bool {
    let weight = |cell| u32::try_from(space.index_of(cell).unwrap() * 7 % 5).unwrap();
    let query = Partitions::on(space).parts(parts).work_limit(20_000_000);
    let query = if by_weight {
        let mean = space.cells().map(weight).map(u64::from).sum::<u64>() / parts as u64;
        query.part_weights(weight, mean.saturating_sub(slack)..=mean + slack + 1)
    } else {
        let (mean, slack) = (space.cell_count() / parts, usize::try_from(slack).unwrap());
        query.part_sizes(mean.saturating_sub(slack)..=mean + slack)
    };
    let all: HashSet<_> = query.iter().collect();
    let Ok(walk) =
        query.clone().work_limit(if all.is_empty() { 100_000 } else { 50_000_000 }).walk(seed)
    else {
        assert!(all.is_empty(), "it found none of {}", all.len());
        return false;
    };
    assert_eq!(walk.size_hint(), (usize::MAX, None));
    let items = walk.clone().take(30).collect_vec();
    assert!(
        items
            .iter()
            .cloned()
            .chain(walk.clone().reversible().take(30))
            .all(|plan| all.contains(&plan))
    );
    assert!(walk.step_by(7).take(5).eq(items.iter().step_by(7).cloned()));
    assert_eq!(query.walk_from(&items[29], 0).unwrap().next().as_ref(), Some(&items[29]));
    true
}

#[test]
fn it_finds_a_start_and_every_item_meets_the_conditions() {
    let settings = (1..=4_usize, 0..3_u64, any::<bool>(), any::<u64>());
    let on_boards = (strategy::boards(1..=3, 1..=4), settings.clone());
    check_enough_cases(cases(300), 40, &on_boards, |(board, settings)| {
        check_items(&board, settings)
    });
    check_enough_cases(cases(300), 30, &(graphs(11), settings), |(graph, settings)| {
        check_items(&graph, settings)
    });
}

#[test]
fn the_larger_component_need_not_get_more_parts() {
    let star_and_path =
        Graph::new(9, [(0, 1), (0, 2), (0, 3), (0, 4), (5, 6), (6, 7), (7, 8)]).unwrap();
    let query = Partitions::on(&star_and_path).parts(3).part_sizes(2..);
    assert_eq!(query.walk(0).unwrap().next(), query.iter().next());
}

#[test]
fn it_starts_at_real_sizes() {
    for (side, size) in [(9, 9), (12, 12), (40, 200), (30, 4)] {
        let board = Board::new(side, side);
        for seed in 0..3 {
            let plan = Partitions::on(&board).part_size(size).walk(seed).unwrap().nth(50).unwrap();
            assert!(
                plan.parts()
                    .all(|part| part.len() == size && Connectivity::on(&board).is_connected(part))
            );
        }
    }

    let from = |pos: Pos, row: usize, col: usize| {
        pos.row.abs_diff(row).pow(2) + pos.col.abs_diff(col).pow(2)
    };
    let land = Board::from_fn(70, 60, |pos| from(pos, 45, 35) > 150).unwrap();
    let people = |pos| u32::try_from(5 + 60_000 / (20 + from(pos, 20, 25))).unwrap();
    let mean = land.cells().map(people).map(u64::from).sum::<u64>() / 13;
    let fair = mean - mean / 100..=mean + mean / 100;
    for seed in 0..3 {
        let plan = Partitions::on(&land)
            .parts(13)
            .part_weights(people, fair.clone())
            .walk(seed)
            .unwrap()
            .nth(50)
            .unwrap();
        assert_eq!(plan.parts().len(), 13);
        assert!(
            plan.parts()
                .all(|part| fair.contains(&part.iter().map(|&pos| u64::from(people(pos))).sum()))
        );
    }
}

/// Parts of even weight alone would be small in the crowded east, and large in the west.
#[test]
fn it_starts_within_bounds_on_both_size_and_weight() {
    let board = Board::new(20, 20);
    let people = |pos: Pos| if pos.col < 15 { 1 } else { 9 };
    let plans = Partitions::on(&board).parts(5).part_sizes(76..=84).part_weights(people, 100..=400);
    for seed in 0..3 {
        let plan = plans.walk(seed).unwrap().next().unwrap();
        for part in plan.parts() {
            let weight: u32 = part.iter().copied().map(people).sum();
            assert!((76..=84).contains(&part.len()) && (100..=400).contains(&weight));
        }
    }
}

/// A start within a twentieth of the default work, which `walk_from` must accept.
#[track_caller]
fn check_starts(query: Partitions<'_, Board>, seeds: u64) {
    let query = query.work_limit(100_000_000);
    for seed in 0..seeds {
        let start = query.walk(seed).unwrap().next().unwrap();
        query.walk_from(&start, 0).map(drop).unwrap();
    }
}

#[test]
fn it_starts_with_tiny_parts_and_with_huge_ones() {
    check_starts(Partitions::on(&Board::new(100, 100)).part_size(2), 2);
    check_starts(Partitions::on(&Board::new(60, 60)).part_size(3), 2);
    check_starts(Partitions::on(&Board::new(160, 160)).part_size(3200), 2);
}

#[test]
fn it_starts_within_tight_bounds_on_weights() {
    let land = Board::new(120, 120);
    let people = |pos: Pos| {
        let from_city = pos.row.abs_diff(40).pow(2) + pos.col.abs_diff(70).pow(2);
        u32::try_from(pos.row * pos.col % 17 + 40_000 / (60 + from_city)).unwrap()
    };
    let mean = land.cells().map(people).map(u64::from).sum::<u64>() / 50;
    let fair = mean - mean / 100..=mean + mean / 100;
    check_starts(Partitions::on(&land).parts(50).part_weights(people, fair), 2);

    let town = town();
    let people = |pos: Pos| PEOPLE[pos.row][pos.col];
    check_starts(Partitions::on(&town).parts(6).part_weights(people, 128..=141), 20);
}

/// Each part must have half of its cells on each side of the board.
#[test]
fn it_starts_where_size_and_weight_conflict() {
    for (side, size) in [(16, 32), (24, 48), (32, 128)] {
        let board = Board::new(side, side);
        let weight = 3 * size as u64;
        let plans = Partitions::on(&board)
            .parts(side * side / size)
            .part_sizes(size - 1..=size + 1)
            .part_weights(|pos| if pos.col < side / 2 { 5 } else { 1 }, weight - 4..=weight + 4);
        check_starts(plans, 5);
    }
}

#[test]
fn a_bad_start_is_refused_with_its_part_and_cause() {
    let path = Graph::new(6, (0..5).map(|vertex| (vertex, vertex + 1))).unwrap();
    let query = Partitions::on(&path)
        .parts(2)
        .part_sizes(2..=4)
        .part_weights(|vertex| [9, 1, 1, 1, 1, 1][vertex], 3..);
    let refusal =
        |parts: &[&[usize]]| query.walk_from(parts.iter().copied(), 0).unwrap_err().to_string();
    assert_eq!(refusal(&[&[0, 1, 2, 3, 4, 5]]), "the start has 1 parts, expected 2");
    assert_eq!(
        refusal(&[&[0, 1, 2], &[3, 4, 6]]),
        "part 1 of the start holds 6, which is not in the space"
    );
    assert_eq!(
        refusal(&[&[0, 1, 2], &[2, 3, 4, 5]]),
        "part 1 of the start holds 2, which is in part 0 too"
    );
    assert_eq!(refusal(&[&[0, 1, 2], &[4, 5]]), "the start leaves out 3");
    assert_eq!(refusal(&[&[], &[0, 1, 2, 3, 4, 5]]), "part 0 of the start is empty");
    assert_eq!(
        refusal(&[&[0, 1, 5], &[2, 3, 4]]),
        "part 0 of the start is not connected: nothing joins 0 to 5"
    );
    assert_eq!(
        refusal(&[&[1, 2, 3, 4, 5], &[0]]),
        "part 0 of the start has 5 cells, expected at most 4"
    );
    assert_eq!(
        refusal(&[&[0, 1, 2, 3], &[4, 5]]),
        "part 1 of the start weighs 2, expected at least 3"
    );
    assert!(query.walk_from([[5, 4, 3, 3], [0, 2, 1, 0]], 0).is_ok());
}

#[test]
fn the_search_for_a_start_keeps_the_limits() {
    // Both closed corners have one colour, so there is no tiling by dominoes. Only on the small
    // board can a search prove that.
    let mutilated = |side| {
        Board::from_fn(side, side, |pos| pos.row != pos.col || pos.row % (side - 1) != 0).unwrap()
    };
    let refusal = Partitions::on(&mutilated(6)).part_size(2).walk(0).unwrap_err();
    assert!(matches!(refusal, CountError::NoStart { .. }));
    let board = mutilated(40);
    let dominoes = Partitions::on(&board).part_size(2);
    let refusal = dominoes.clone().work_limit(1_000_000).walk(0).unwrap_err();
    assert!(matches!(refusal, CountError::WorkLimit { burden: Some(Burden::Start), .. }));
    assert_eq!(
        dominoes.clone().on_progress(|_| ControlFlow::Break(())).walk(0).unwrap_err(),
        CountError::Canceled
    );
    // Progress is the share of the work that the search may take, so more work shows as less of it.
    let first_progress = |limit| {
        let (sender, receiver) = std::sync::mpsc::channel();
        let query = dominoes.clone().work_limit(limit).on_progress(move |progress| {
            sender.send(progress.fraction()).unwrap();
            ControlFlow::Break(())
        });
        assert_eq!(query.walk(0).unwrap_err(), CountError::Canceled);
        receiver.recv().unwrap()
    };
    assert!(first_progress(10_u64.pow(14)) * 20.0 < first_progress(10_u64.pow(12)));
    assert!(matches!(dominoes.part_size(4).walk(0), Err(CountError::NoStart { .. })));
    assert!(matches!(Partitions::on(&board).walk(0), Err(CountError::CannotWalk { .. })));
    assert_eq!(
        Partitions::on(&Board::new(0, 0)).parts(0).walk(0).unwrap().nth(3).unwrap().parts().len(),
        0
    );

    let wide = Board::new(40, 40);
    let alternative = |query: Partitions<'_, Board>| query.samples(0).unwrap_err().alternative();
    assert_eq!(alternative(Partitions::on(&wide).parts(8)), Some(Alternative::Walk));
    assert_eq!(alternative(Partitions::on(&wide)), None);
}
