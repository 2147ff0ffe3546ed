//! Call sites and trait implementations that users rely on.

use std::collections::HashSet;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use gridcomb::{
    Board, Combinations, ConnectedSets, Connectivity, CountError, Crossings, Graph, GraphError,
    Grid, IntoCell, IntoSeed, ParseError, Partitions, Placements, Pos, RankError, Seed, SeedError,
    ShapeError, Spread, TopologyError,
};

/// Checks the traits as it compiles, and that a clone prints as its original does.
#[track_caller]
fn assert_well_behaved<T: Clone + Debug + Send + Sync + UnwindSafe + RefUnwindSafe>(value: &T) {
    let text = format!("{value:?}");
    assert!(!text.is_empty());
    assert_eq!(format!("{:?}", value.clone()), text);
}

#[test]
fn types_can_be_cloned_shared_and_printed() {
    let grid: Grid<char> = ".#\n..".parse().unwrap();
    let board = Board::from_grid(&grid, |&c| c == '.');
    let mut spread = Spread::on(&board);
    let sets = ConnectedSets::on(&board);
    let placements = Placements::new(board.cells(), [1, 1]);
    assert_well_behaved(&board);
    assert_well_behaved(&board.cells());
    assert_well_behaved(&grid.positions(|_| true));
    assert_well_behaved(&Graph::new(1, []).unwrap());
    assert_well_behaved(&placements.iter());
    assert_well_behaved(&spread);
    assert_well_behaved(&spread.sweep(&placements));
    assert_well_behaved(&spread.summaries(&placements));
    assert_well_behaved(&spread.run([(0, 0)]).settled());
    assert_well_behaved(&spread.run([(0, 0)]));
    assert_well_behaved(&spread.run([(0, 0)]).path((1, 1)));
    assert_well_behaved(&spread.try_sweep(&placements));
    let siting = gridcomb::Siting::on(&spread, board.cells(), 1);
    assert_well_behaved(&siting);
    assert_well_behaved(&siting.most_weight().unwrap().unwrap());
    assert_well_behaved(&grid.indexed_iter());
    assert_well_behaved(&board.border());
    assert_well_behaved(&gridcomb::Layers::new(&board, 2).unwrap());
    assert_well_behaved(&gridcomb::GrowingSet::on(&board));
    assert_well_behaved(&Connectivity::on(&board).labels());
    assert_well_behaved(&Connectivity::on(&board));
    assert_well_behaved(&Partitions::on(&board));
    assert_well_behaved(&Partitions::on(&board).iter());
    assert_well_behaved(&Partitions::on(&board).parts(1).iter().next());
    assert_well_behaved(&Partitions::on(&board).samples(0).unwrap());
    assert_well_behaved(&Crossings::on(&board, [(0, 0)], [(1, 1)]));
    assert_well_behaved(&Crossings::on(&board, [(0, 0)], [(1, 1)]).estimate(2, 0).unwrap());
    assert_well_behaved(&Partitions::on(&board).parts(2).walk(0).unwrap());
    assert_well_behaved(&sets.walk(0).unwrap());
    assert_well_behaved(&sets);
    assert_well_behaved(&sets.iter());
    assert_well_behaved(&sets.samples(0).unwrap());
    let mut sweep = spread.sweep(&placements);
    sweep.next();
    assert!(sweep.clone().eq(sweep));
}

const _: () = {
    const fn is_error<E: std::error::Error + Clone + Eq + Send + Sync + 'static>() {}
    is_error::<CountError>();
    is_error::<GraphError>();
    is_error::<ParseError>();
    is_error::<RankError>();
    is_error::<SeedError<Pos>>();
    is_error::<ShapeError>();
    is_error::<TopologyError>();
};

#[track_caller]
fn assert_len_counts_down(mut iterator: impl ExactSizeIterator, len: usize) {
    for left in (0..=len).rev() {
        assert_eq!(iterator.size_hint(), (left, Some(left)));
        assert_eq!(iterator.next().is_some(), left > 0);
    }
}

#[test]
fn iterators_know_how_much_is_left() {
    let (board, graph) = (Board::new(2, 3), Graph::new(4, [(0, 1), (0, 2), (2, 3)]).unwrap());
    let placements = Placements::new(board.cells(), [1, 2]);
    let (placement, mut spread) = (placements.get(7).unwrap(), Spread::on(&board));
    assert_len_counts_down(placement.iter(), 3);
    assert_len_counts_down(placement.into_iter(), 3);
    assert_len_counts_down(Combinations::new(0..5, 2).get(3).unwrap().into_iter(), 2);
    assert_len_counts_down(board.cells(), 6);
    assert_len_counts_down(Grid::filled(4, 2, 0).unwrap().iter_rows(), 4);
    assert_len_counts_down(graph.edges(), 3);
    assert_len_counts_down(graph.neighbors(0), 2);
    assert_len_counts_down(spread.run([(0, 0)]).settled(), 6);
    assert_len_counts_down(spread.sweep([[(0, 0)], [(1, 1)]]), 2);
    assert_len_counts_down(Partitions::on(&board).parts(4).iter().next().unwrap().parts(), 4);

    let samples = |size| ConnectedSets::on(&board).size(size).samples(0).unwrap().size_hint();
    assert_eq!((samples(6), samples(7)), ((usize::MAX, None), (0, Some(0))));
}

#[test]
fn a_query_lets_go_of_its_space_after_its_last_use() {
    let board = Board::new(2, 2);
    let query = ConnectedSets::on(&board);
    let total = query.total();
    let moved = Arc::new(board);
    assert_eq!(ConnectedSets::on(&moved).total(), total);
    assert_eq!(Spread::on(&&moved).run([(0, 0)]).time((1, 1)), Some(2));
    assert!(Connectivity::on(&Box::new(Board::new(9, 9))).is_connected([(4, 4), (4, 5)]));
}

#[test]
fn families_of_references_are_cells_and_seeds() {
    let (board, tuples) = (Board::new(1, 3), vec![(0, 0), (0, 2)]);
    let (mut spread, mut check) = (Spread::on(&board), Connectivity::on(&board));
    let pair = Combinations::new(&tuples, 2).get(0).unwrap();
    assert!(!check.is_connected(&pair) && spread.run(&pair).ties() == 0);
    let cells: Vec<Pos> = tuples.iter().map(Pos::from).collect();
    assert_eq!(spread.run(&Placements::new(&cells, [1, 1]).get(0).unwrap()).ties(), 1);
    assert_eq!(IntoCell::<Pos>::into_cell((1, 2)), Pos::new(1, 2));
    assert_eq!(IntoSeed::<usize>::into_seed((1, 2)), Seed::source(1, 2));
    assert!(Combinations::new(0..4, 2).iter().collect::<HashSet<_>>().contains(&[1, 3][..]));
}

#[test]
fn a_precision_reaches_floats_and_spares_positions() {
    assert_eq!(format!("{:.2?}", (Pos::new(10, 20), 0.125_f64 + 0.001)), "((10, 20), 0.13)");
    assert_eq!(format!("{:>7}", Pos::new(1, 2)), " (1, 2)");
    assert_eq!(format!("{:.1}", Grid::from_rows([[1.26, 2.0]]).unwrap()), "1.3 2.0");
}

#[test]
fn an_owned_spread_outlives_its_board_and_keeps_its_settings() {
    let mut spread: Spread<'static, Board> = {
        let board = Board::new(1, 9);
        Spread::on(&board).with_costs(|_, _| Some(2)).until(5).with_seeds([(0, 8)]).into_owned()
    };
    assert_well_behaved(&spread);
    let swept = spread.try_sweep([[(0, 0)]]).next().unwrap().1.unwrap();
    let run = std::thread::spawn(move || spread.run([(0, 0)]).summary()).join().unwrap();
    assert_eq!((run.cells(0), run.last_tick(), &run), (6, Some(4), &swept));
}

/// A spread that borrows its space can be shared as far as a reference can.
const _: () = {
    fn _is_shared<S: gridcomb::Space<Cell: Sync> + Sync>(spread: &Spread<'_, S>) -> impl Sync {
        spread
    }
};
