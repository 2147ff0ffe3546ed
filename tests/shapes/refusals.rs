//! A refusal comes early, and advises only what can work.

use std::ops::ControlFlow;

use gridcomb::{
    Board, ConnectedSets, CountError, Crossings, Engine, Graph, Layers, Partitions, Siting, Spread,
};

use crate::limits::{board_of, scattered};

#[track_caller]
fn assert_too_wide<T>(result: Result<T, CountError>) {
    let error = result.err().expect("it was not refused");
    let message = error.to_string();
    assert!(message.contains("wider than 25 cells") && !message.contains("; raise"), "{message}");
    assert!(matches!(error, CountError::TooWide { .. }) && !error.can_be_lifted());
}

#[test]
fn no_limit_is_blamed_for_a_space_that_is_too_wide() {
    for board in [Board::new(40, 40), Board::new(300, 300), board_of(&scattered(170, 15))] {
        let ends = || (board.cells().take(500), board.cells().rev().take(500));
        for limit in [1000, 1_000_000_000_000] {
            assert_too_wide(ConnectedSets::on(&board).work_limit(limit).total());
            assert_too_wide(
                Crossings::on(&board, ends().0, ends().1).work_limit(limit).probability(|_| 0.5),
            );
        }
    }
    for side in [40, 300] {
        let board = Board::new(side, side);
        for limit in [1000, 1_000_000_000_000] {
            let refusal = Partitions::on(&board).work_limit(limit).total();
            assert!(matches!(refusal, Err(CountError::TooWide { .. })), "{refusal:?}");
        }
    }
}

#[test]
fn a_huge_board_is_refused_without_planning_all_of_it() {
    let board = Board::new(1500, 1500);
    let halves = Partitions::on(&board).parts(2).on_progress(|progress| {
        if progress.engine() == Engine::Frontier {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    // Planning would report its progress, and would not fit in this.
    assert_too_wide(halves.force_memory_pool(200 << 20).total());
}

#[test]
fn the_figure_in_a_refusal_is_enough() {
    let board = Board::new(10, 10);
    let halves = || ConnectedSets::on(&board).size(50);
    let total = halves().total().unwrap();
    let Err(CountError::WorkLimit { needed, .. }) = halves().work_limit(1000).total() else {
        panic!()
    };
    assert_eq!(halves().work_limit(2 * u64::try_from(needed).unwrap()).total(), Ok(total));
    let Err(CountError::MemoryLimit { needed, .. }) = halves().memory_limit(1000).total() else {
        panic!()
    };
    assert_eq!(halves().memory_limit(2 * usize::try_from(needed).unwrap()).total(), Ok(total));
}

#[test]
fn more_memory_is_not_advised_where_the_work_is_past_every_limit() {
    let board = Board::new(24, 24);
    let error = Partitions::on(&board).part_sizes(24..=24).total().unwrap_err();
    assert!(error.to_string().contains("it cannot help to raise the work limit"), "{error}");
}

#[test]
fn more_memory_is_not_promised_to_help_before_the_query_is_priced() {
    let advice = |side| {
        let refusal = ConnectedSets::on(&Board::new(side, side)).total().unwrap_err();
        refusal.to_string().rsplit_once("; ").unwrap().1.to_owned()
    };
    assert_eq!(advice(21), "raise the memory limit of 1073741824");
    assert_eq!(
        advice(40_000),
        "try a smaller space, or raise the memory limit of 1073741824, which may not be enough"
    );
}

#[test]
fn advice_fits_the_query() {
    let board = Board::new(10, 10);
    let side = |row| (0..10).map(move |col| (row, col));
    for refusal in [
        Partitions::on(&board).work_limit(1000).total().unwrap_err(),
        Crossings::on(&board, side(0), side(9)).work_limit(1000).total().unwrap_err(),
    ] {
        let advice = refusal.to_string().replace(&refusal.reason(), "");
        assert_eq!(advice, "; raise the work limit of 1000");
        assert!(!refusal.reason().contains("sets"), "{refusal}");
    }
    assert_eq!(CountError::Canceled.to_string(), "the progress callback canceled the query");
}

#[test]
fn a_cell_beyond_the_edge_is_named() {
    let board = Board::from_fn(2, 5, |pos| pos != (1, 1).into()).unwrap();
    let (swapped, closed) = ([(0, 0), (4, 1), (5, 1)], [(0, 0), (1, 1)]);
    let sets = || ConnectedSets::on(&board);
    let message = |role| format!("the {role} (4, 1) is beyond the edge of the space");
    let quota = sets().quota(swapped, ..=1).size(2);
    let crossings = Crossings::on(&board, [(0, 4)], swapped);
    let siting = Siting::on(&Spread::on(&board), swapped, 1);
    for (error, role) in [
        (quota.total().err(), "quota's cell"),
        (quota.shard(1, 2).unwrap().total().err(), "quota's cell"),
        (quota.heaviest(|_| 1).err(), "quota's cell"),
        (quota.samples(0).err(), "quota's cell"),
        (quota.walk(0).err(), "quota's cell"),
        (quota.walk_from([(0, 0), (0, 1)], 0).err(), "quota's cell"),
        (sets().without_holes(swapped).total().err(), "outside's cell"),
        (crossings.total().err(), "side's cell"),
        (crossings.probability(|_| 0.5).err(), "side's cell"),
        (crossings.estimate(10, 0).err(), "side's cell"),
        (Crossings::on(&board, swapped, [(0, 4)]).total().err(), "side's cell"),
        (siting.least_total_time().err(), "candidate"),
        (siting.most_weight().err(), "candidate"),
    ] {
        assert_eq!(error.unwrap().to_string(), message(role));
    }
    let panic = std::panic::catch_unwind(|| quota.iter().count()).unwrap_err();
    assert_eq!(panic.downcast_ref::<String>(), Some(&message("quota's cell")));

    assert_eq!(sets().size(2).quota(closed, 1..).total(), Ok(2));
    assert_eq!(Crossings::on(&board, closed, [(0, 1)]).total(), Ok(1 << 7));

    let path = Graph::new(3, [(0, 1), (1, 2)]).unwrap();
    let layers = Layers::new(&path, 2).unwrap();
    for error in [
        ConnectedSets::on(&path).quota([3], 1..).total(),
        ConnectedSets::on(&&path).quota([3], 1..).total(),
        ConnectedSets::on(&layers).quota([(3, 0)], 1..).total(),
        ConnectedSets::on(&layers).quota([(0, 2)], 1..).total(),
    ] {
        assert!(matches!(error, Err(CountError::BeyondEdge { .. })), "{error:?}");
    }
}
