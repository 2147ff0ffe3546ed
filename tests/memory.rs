//! Promises about memory, held by counting this thread's allocations.

use std::ops::RangeInclusive;

use allocation_counter::measure;
use gridcomb::{
    Board, Combinations, ConnectedSets, Connectivity, CountError, Crossings, Engine, Graph, Grid,
    IndexKind, Method, Neighborhood, Partitions, Placements, Space, Spread, TextReader, TieRule,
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
fn siting_stays_within_the_least_limit_that_it_accepts() {
    let lakes = Board::from_fn(24, 24, |pos| (pos.row * 7 + pos.col * pos.col) % 9 != 0).unwrap();
    for (until, every, k) in [(u64::MAX, 3, 6), (u64::MAX, 200, 1), (4, 1, 25), (1, 1, 150)] {
        let spread = Spread::on(&lakes)
            .with_costs(|_, to| Some(1 + u32::from(to.row % 5 == 0)))
            .until(until);
        let siting =
            gridcomb::Siting::on(&spread, lakes.cells().step_by(every), k).work_limit(20_000_000);
        let mut limit = 0;
        while let Err(CountError::MemoryLimit { needed, .. }) =
            siting.clone().memory_limit(limit).most_weight()
        {
            limit = usize::try_from(needed).unwrap();
        }
        let siting = siting.memory_limit(limit);
        let peak = measure(|| {
            assert!(siting.most_weight().unwrap().is_some());
            let [total, last] =
                [siting.least_total_time(), siting.least_last_tick()].map(Result::unwrap);
            assert!(until < u64::MAX || (total.is_some() && last.is_some()));
        });
        assert!((limit as u64 / 4..=limit as u64).contains(&peak.bytes_max), "{peak:?} of {limit}");
    }
}

#[test]
fn walks_and_estimates_stay_within_the_least_limit_that_they_accept() {
    let king = Board::new(50, 50).with_neighborhood(Neighborhood::Eight).unwrap();
    for board in [Board::from_fn(50, 50, |pos| pos.row % 7 != 3 || pos.col % 5 != 0).unwrap(), king]
    {
        let plans = |parts| Partitions::on(&board).parts(parts);
        let caves = ConnectedSets::on(&board)
            .size(1500)
            .quota([(0, 0), (49, 49)], 2..)
            .without_holes(board.border());
        let crossings = Crossings::on(&board, board.cells().take(50), board.cells().rev().take(50));
        let methods: [&dyn Fn(usize) -> Result<bool, CountError>; 4] = [
            &|limit| Ok(plans(2).memory_limit(limit).walk(0)?.reversible().nth(20).is_some()),
            &|limit| Ok(plans(2000).memory_limit(limit).walk(0)?.nth(20).is_some()),
            &|limit| Ok(caves.clone().memory_limit(limit).walk(0)?.nth(20_000).is_some()),
            &|limit| {
                Ok(crossings.clone().memory_limit(limit).estimate(5, 0)?.probability(0.9) > 0.5)
            },
        ];
        for (number, method) in methods.into_iter().enumerate() {
            let Err(CountError::MemoryLimit { needed, .. }) = method(0) else {
                panic!("method {number} was not refused")
            };
            let limit = usize::try_from(needed).unwrap();
            assert!(method(limit - 1).is_err());
            let peak = measure(|| assert_eq!(method(limit), Ok(true))).bytes_max;
            assert!(
                (limit as u64 / 4..=limit as u64).contains(&peak),
                "method {number}: {peak} of {limit}"
            );
        }
    }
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
    let choices = Placements::new(board.cells().step_by(83), [1, 1]);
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
        (IndexKind::Hashed, [300, 500, 700, 1024, 2048]),
        (IndexKind::Ranked, [100, 150, 250, 400, 800]),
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

/// Runs a query under limits that rise by a quarter, until memory no longer stops it. Returns what
/// it gave then.
#[track_caller]
fn within_every_limit<T>(run: impl Fn(usize) -> Result<T, CountError>) -> Result<T, CountError> {
    /// The tables of a fixed size may take this much more.
    const SLACK: u64 = 32 << 10;
    let mut limit = 1 << 16;
    loop {
        let mut result = Err(CountError::Canceled);
        let used = measure(|| result = run(limit));
        assert!(used.bytes_max <= limit as u64 + SLACK, "{used:?} for {limit}");
        if result.is_ok() || limit > 64 << 20 {
            assert!(limit > 1 << 16, "the least limit was enough");
            return result;
        }
        limit += limit / 4;
    }
}

#[test]
fn every_table_of_a_partition_query_counts() {
    let square = Board::new(100, 100);
    let kings = Board::new(60, 60).with_neighborhood(Neighborhood::Eight).unwrap();
    let path = Board::new(1, 5000);
    let ragged =
        Board::from_fn(900, 2, |pos| pos.col == 1 || pos.row * pos.row / 3 % 7 > 1).unwrap();
    let cuts = ConnectedSets::on(&ragged).rest_connected().total().unwrap() / 2;
    for (query, total) in [
        (Partitions::on(&square).part_sizes(1..=1), 1),
        (Partitions::on(&square).parts(1), 1),
        (Partitions::on(&kings).part_sizes(1..=1), 1),
        (Partitions::on(&path).parts(3), 4999 * 4998 / 2),
        (Partitions::on(&ragged).parts(2).with_engine(Engine::Frontier), cuts),
    ] {
        let limited = |limit| query.clone().work_limit(20_000_000).force_memory_pool(limit);
        assert_eq!(within_every_limit(|limit| limited(limit).total()), Ok(total));
        assert!(within_every_limit(|limit| limited(limit).samples(0)).unwrap().next().is_some());
    }
}

#[test]
fn every_table_of_a_set_query_counts() {
    let square = Board::new(100, 100);
    let kings = Board::new(70, 70).with_neighborhood(Neighborhood::Eight).unwrap();
    let path = Board::new(1, 5000);
    let rooms = || Board::from_fn(100, 100, |pos| pos.row % 5 > 0 && pos.col % 5 > 0).unwrap();
    let graph = Graph::new(5000, (0..50_000).map(|n| (n % 5000, n * n / 7 % 5000))).unwrap();
    let by_rows = (0..100).fold(ConnectedSets::on(&square).size(3), |query, row| {
        query.quota((0..100).map(|col| (row, col)), ..=2)
    });
    let listed = |query: ConnectedSets<'_, Board>| query.with_engine(Engine::Listing).total();
    // A query keeps its tables, and a new condition drops them.
    let check = |query: &ConnectedSets<'_, Board>, sizes: RangeInclusive<usize>| {
        let limited = |limit| query.clone().sizes(sizes.clone()).force_memory_pool(limit);
        let total = within_every_limit(|limit| limited(limit).total()).unwrap();
        assert_eq!(within_every_limit(|limit| listed(limited(limit))), Ok(total));
        assert_eq!(
            within_every_limit(|limit| limited(limit).totals_by_size())
                .unwrap()
                .iter()
                .sum::<u128>(),
            total
        );
        assert!(within_every_limit(|limit| limited(limit).heaviest(|_| 1)).unwrap().is_some());
        assert!(within_every_limit(|limit| limited(limit).samples(0)).unwrap().next().is_some());
    };
    check(&ConnectedSets::on(&kings), 1..=3);
    check(&by_rows, 3..=3);
    check(&ConnectedSets::on(&Board::new(50, 50)).without_holes([(0, 0), (9, 9)]), 1..=1);
    check(&ConnectedSets::on(&path), 4998..=5000);
    check(&ConnectedSets::on(&path).quota([(0, 1), (0, 99), (0, 4998)], 3..), 4999..=4999);
    // A board with closed cells numbers them on first use, so each run gets a new one.
    let in_rooms =
        within_every_limit(|limit| ConnectedSets::on(&rooms()).force_memory_pool(limit).total());
    assert_eq!(in_rooms, Ok(400 * 11_506));
    let edges = within_every_limit(|limit| {
        ConnectedSets::on(&graph).size(2).force_memory_pool(limit).total()
    });
    assert_eq!(edges, Ok(graph.edges().len() as u128));
}

#[test]
fn every_table_of_a_crossing_query_counts() {
    let column = Board::new(5000, 1);
    let ladder = Board::new(3000, 2).with_neighborhood(Neighborhood::Eight).unwrap();
    let down = |board, limit| {
        Crossings::on(board, [(0, 0)], Board::cells(board).next_back()).force_memory_pool(limit)
    };
    assert_eq!(within_every_limit(|limit| down(&column, limit).totals_by_size()).unwrap()[5000], 1);
    assert_eq!(within_every_limit(|limit| down(&ladder, limit).probability(|_| 1.0)), Ok(1.0));
}

/// A lower limit holds only the frontier. All the rest may still take 1 GiB, and no more.
#[test]
fn all_of_a_count_stays_within_the_default_limit() {
    const GIB: usize = 1 << 30;
    let refusal = |count: &dyn Fn() -> Result<u128, CountError>| {
        let mut result = Ok(0);
        let used = measure(|| result = count()).bytes_max;
        let Err(CountError::MemoryLimit { needed, .. }) = result else { panic!("{result:?}") };
        assert!(needed > GIB as u128 && used <= GIB as u64, "needs {needed}, and took {used}");
    };
    // The tables that describe this board would not fit, whatever the engine.
    let board = Board::new(5000, 5000);
    for limit in [0, 1 << 20, GIB] {
        refusal(&|| ConnectedSets::on(&board).size(2).memory_limit(limit).total());
        refusal(&|| Partitions::on(&board).parts(1).memory_limit(limit).total());
        refusal(&|| Crossings::on(&board, [(0, 0)], [(0, 1)]).memory_limit(limit).total());
    }
    // This board alone would fit, but each quota takes a byte for every cell.
    let board = Board::new(1000, 1000);
    let sets = ConnectedSets::on(&board).size(2);
    let sets = board.cells().take(1100).fold(sets, |sets, cell| sets.quota([cell], ..=0));
    refusal(&|| sets.clone().memory_limit(1 << 20).total());
}

#[test]
fn every_question_keeps_its_frontier_within_the_limit() {
    let (board, small) = (Board::new(8, 12), Board::new(5, 5));
    let sets = |limit| ConnectedSets::on(&board).with_engine(Engine::Frontier).memory_limit(limit);
    let crossings = |limit| Crossings::on(&board, [(0, 0)], [(7, 11)]).memory_limit(limit);
    let plans = |limit| {
        Partitions::on(&small).part_sizes(5..=5).with_engine(Engine::Frontier).memory_limit(limit)
    };
    let by_size = within_every_limit(|limit| sets(limit).totals_by_size()).unwrap();
    assert_eq!(Ok(by_size.iter().sum()), ConnectedSets::on(&board).total());
    let heaviest = within_every_limit(|limit| sets(limit).heaviest(|_| 1));
    assert_eq!(heaviest.unwrap().unwrap().0, 96);
    assert!(within_every_limit(|limit| sets(limit).samples(0)).unwrap().next().is_some());
    assert_eq!(within_every_limit(|limit| crossings(limit).totals_by_size()).unwrap()[96], 1);
    assert_eq!(within_every_limit(|limit| plans(limit).total()), Ok(4006));
}

#[test]
fn a_long_strip_takes_no_more_than_is_set_aside_for_its_cells() {
    let (board, cells) = (Board::new(4, 100_000), 400_000);
    let used = measure(|| {
        assert_eq!(ConnectedSets::on(&board).total(), Err(CountError::Overflow));
    });
    assert!(used.bytes_max <= (64 + 96) * cells, "{used:?}");
    let used = measure(|| {
        assert!(ConnectedSets::on(&board).size(8).with_engine(Engine::Listing).engine().is_ok());
    });
    assert!(used.bytes_max <= 64 * cells, "{used:?}");
}
