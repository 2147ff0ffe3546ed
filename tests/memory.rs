//! Promises about memory, held by counting this thread's allocations.

use allocation_counter::measure;
use gridcomb::{
    Board, Combinations, ConnectedSets, Connectivity, Engine, Grid, Indexing, Method, Placements,
    Space, Spread, TextReader, TieRule,
};

#[test]
fn borrowed_items_and_neighbors_allocate_nothing() {
    let (mut combinations, mut placements) =
        (Combinations::new(0..40, 30).iter(), Placements::new(0..40, [3; 9]).iter());
    let (grid, mut small) = (Grid::filled(3, 3, 0).unwrap(), Combinations::new(0..40, 8).iter());
    assert!(placements.next_ref().is_some());
    let used = measure(|| {
        for _ in 0..1000 {
            assert!(
                combinations.next_ref().is_some()
                    && placements.next_ref().is_some()
                    && small.next().is_some()
            );
        }
        assert_eq!(grid.neighbors((1, 1)).count(), 4);
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn buffers_are_kept_between_calls() {
    let board = Board::new(30, 30);
    let (mut spread, mut check) = (Spread::on(&board), Connectivity::on(&board));
    let mut work = || {
        assert_eq!(spread.run([((0, 0), 0), ((0, 2), 1)]).summary().ties(), 30);
        assert!(check.is_connected(board.cells().take(50)));
    };
    work();
    assert_eq!(measure(work).count_total, 0);
}

#[test]
fn huge_costs_take_no_more_memory_than_small_ones() {
    let board = Board::new(200, 200);
    let peak = |ticks: u32| {
        let run = || {
            let summary = Spread::on(&board).with_costs(|_, _| Some(ticks)).run([(0, 0)]).summary();
            assert_eq!(summary.last_tick(), Some(398 * u64::from(ticks)));
        };
        measure(run).bytes_max
    };
    assert!(peak(4_000_000_000) <= peak(4));
}

#[test]
fn a_huge_header_allocates_nothing() {
    let used = measure(|| {
        for side in [8000, 4_000_000_000] {
            assert!(TextReader::new("22\n".as_bytes()).chars((side, side), "012").is_err());
        }
    });
    assert!(used.bytes_max < 1 << 16, "{used:?}");
}

#[test]
fn a_huge_set_takes_linear_memory_and_no_stack() {
    let list = || {
        let board = Board::new(1000, 1000);
        let used = measure(|| {
            let sets: Vec<_> = ConnectedSets::on(&board).size(100_000).iter().take(2).collect();
            assert!(
                sets[0] != sets[1]
                    && sets[1].len() == 100_000
                    && Connectivity::on(&board).is_connected(&sets[1])
            );
        });
        assert!(used.bytes_max < 80 * 1_000_000, "{used:?}");
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(list).unwrap().join().unwrap();
}

#[test]
fn a_sweep_stays_within_its_limit_however_many_lists() {
    let board = Board::new(40, 40);
    let peak = |limit, lists| {
        let placements = Placements::new(board.cells().step_by(97), [2, 2]).slice(..lists).unwrap();
        measure(|| {
            assert!(
                Spread::on(&board)
                    .force_methods(&[Method::Lanes])
                    .memory_limit(limit)
                    .sweep(&placements)
                    .all(|(_, run)| run.cells(0) >= 2)
            );
        })
        .bytes_max
    };
    // Beside the lanes, a sweep holds one batch of lists and their totals.
    let batch = 256 << 10;
    assert!(peak(1 << 30, 600) > batch + (300 << 10));
    assert!(peak(300 << 10, 600) <= batch + (300 << 10));
    assert_eq!(peak(1 << 30, 14_000), peak(1 << 30, 1400));
}

#[test]
fn maps_stay_within_the_limit_and_are_made_once() {
    let board = Board::new(100, 100);
    let choices = Placements::new(board.cells().step_by(211), [1, 1]);
    let sweep = |spread: &Spread<'_, Board>| {
        measure(|| assert!(spread.summaries(&choices).all(|run| run.unreached() == 0)))
    };
    let spread = Spread::on(&board).on_tie(TieRule::Share).force_methods(&[Method::Maps]);
    // Beside the maps, a sweep holds the buffers of one run and a batch.
    for limit in [1 << 20, 3 << 20, 4 << 20] {
        let used = sweep(&spread.clone().memory_limit(limit)).bytes_max;
        assert!(
            (limit as u64 / 2..limit as u64 + (200 << 10)).contains(&used),
            "{used} for {limit}"
        );
    }
    assert!(sweep(&spread).bytes_max > 4 << 20);
    assert!(sweep(&spread.clone()).bytes_max < 100 << 10);
}

#[test]
fn a_sweep_that_gains_nothing_takes_the_memory_of_its_runs() {
    let board = Board::new(1000, 1000);
    let pair =
        |n: usize| [0, 1].map(|color| (board.cell_at((2 * n + color) * 7919 % 1_000_000), color));
    let (spread, lists) = (Spread::on(&board).until(3), (0..20_000).map(pair));
    let swept = measure(|| assert!(spread.sweep(lists.clone()).all(|(_, run)| run.cells(0) > 0)));
    let singly = measure(|| {
        let mut spread = spread.clone();
        assert!(lists.clone().all(|list| spread.run(list).summary().cells(0) > 0));
    });
    assert!(swept.bytes_max < singly.bytes_max + (256 << 10), "{swept:?} against {singly:?}");
}

#[test]
fn a_count_stays_within_its_limit() {
    let board = Board::new(9, 20);
    for (indexing, limits) in [
        (Indexing::Hashed, [300, 500, 700, 1024, 2048]),
        (Indexing::Ranked, [100, 150, 250, 400, 800]),
    ] {
        let mut answers = 0;
        for limit in limits.map(|kib| kib << 10) {
            let query = ConnectedSets::on(&board)
                .with_engine(Engine::Frontier)
                .force_indexing(indexing)
                .memory_limit(limit);
            let used = measure(|| answers += usize::from(query.steps().is_ok()));
            // Beside the tables, a count holds a few words for each cell.
            assert!(used.bytes_max <= limit as u64 + (32 << 10), "{used:?} for {limit}");
        }
        assert!((1..5).contains(&answers), "{answers} of the limits were enough");
    }
}

#[test]
fn a_long_strip_takes_no_more_than_is_booked_for_its_cells() {
    let (board, cells) = (Board::new(4, 100_000), 400_000);
    let used = measure(|| {
        assert_eq!(ConnectedSets::on(&board).total(), Err(gridcomb::CountError::Overflow));
    });
    assert!(used.bytes_max <= (64 + 96) * cells, "{used:?}");
    let used = measure(|| {
        assert!(ConnectedSets::on(&board).size(8).with_engine(Engine::Listing).engine().is_ok());
    });
    assert!(used.bytes_max <= 64 * cells, "{used:?}");
}
