//! How time and memory grow with the job. `-- frontier` prints the reach of counting instead,
//! `-- questions` that of the other questions, and `-- walks` the speed of the methods that are not
//! exact.

#[path = "suite/terrain.rs"]
#[expect(dead_code, reason = "two of the terrains are enough here")]
mod terrain;

use std::fmt::Display;
use std::time::{Duration, Instant};

use gridcomb::{
    BigUint, Board, ConnectedSets, CountError, Crossings, Direction, Engine, Grid, Neighborhood,
    Partitions, Placements, Pos, Spread, StateSearch, Wrap,
};
use terrain::{LAKE, SITE, Terrain};

/// Prints the median time of `runs`, that time for each of `units`, and the peak of the heap.
#[expect(clippy::cast_precision_loss, reason = "for display")]
fn report(work: &str, runs: usize, units: usize, mut run: impl FnMut()) {
    let mut times = Vec::with_capacity(runs);
    let heap = allocation_counter::measure(|| {
        for _ in 0..runs {
            let start = Instant::now();
            run();
            times.push(start.elapsed());
        }
    });
    times.sort();
    let time: Duration = times[runs / 2];
    let nanoseconds = time.as_secs_f64() * 1e9 / units as f64;
    let megabytes = heap.bytes_max as f64 / 1e6;
    let each = if units > 1 { format!("{nanoseconds:.2} ns") } else { String::new() };
    println!("| {work} | {time:.2?} | {each} | {megabytes:.2} MB |");
}

fn growth() {
    for (side, runs) in [(50, 51), (500, 5)] {
        let soil = Terrain::Lakes.garden(side, 10);
        let board = Board::from_grid(&soil, |&s| s != LAKE);
        let placements = Placements::new(soil.positions(|&s| s == SITE), [3, 4]);
        let (best, flowers) =
            Spread::on(&board).sweep(&placements).map(|(p, run)| (p, run.ties())).last().unwrap();
        assert_eq!(Spread::on(&board).run(&best).ties(), flowers);
        report(
            &format!("sweep, {side}x{side}, by cell and placement"),
            runs,
            4200 * board.cell_count(),
            || {
                assert_eq!(Spread::on(&board).sweep(&placements).last().unwrap().1.ties(), flowers);
            },
        );
    }
    for (side, runs) in [(400, 51), (4000, 5)] {
        let board = Board::new(side, side);
        report(&format!("one spread, {side}x{side}, by cell"), runs, side * side, || {
            assert_eq!(
                Spread::on(&board).run([(0, 0)]).summary().last_tick(),
                Some(2 * side as u64 - 2)
            );
        });
    }
    for (side, runs) in [(200, 11), (2000, 3)] {
        let map = Grid::filled(side, side, ()).unwrap();
        let states = 4 * side * side;
        report(
            &format!("a `StateSearch`, {side}x{side} with a heading, by state"),
            runs,
            states,
            || {
                let mut search = StateSearch::over((&map, Direction::ALL));
                let run =
                    search.run([(Pos::new(0, 0), Direction::Right)], |(pos, heading), next| {
                        next.step((pos, heading.turn_right()), 3);
                        if let Some(ahead) = map.step(pos, heading) {
                            next.step((ahead, heading), 1);
                        }
                    });
                assert_eq!(run.count(), states);
            },
        );
    }
    let map = Grid::filled(10_000, 10_000, ()).unwrap();
    report("a new `StateSearch`, 10000x10000, to the 100th state", 51, 1, || {
        let mut search = StateSearch::over(&map);
        let mut run = search.run([Pos::new(5000, 5000)], |pos, next| {
            map.neighbors(pos).for_each(|to| next.step(to, 1));
        });
        assert_eq!(run.nth(99).map(|(_, time)| time), Some(7));
    });
    let board = Board::new(8, 8);
    for (power, runs) in [(4, 51), (6, 5), (8, 1)] {
        let count = 10_usize.pow(power);
        let placements = Placements::new(board.cells(), [3, 4]).slice(..count as u128).unwrap();
        report(&format!("sweep, 8x8, 10^{power} placements, by placement"), runs, count, || {
            let whole = |run: &gridcomb::Summary| {
                run.cells(0) + run.cells(1) + run.ties() + run.unreached() == 64
            };
            assert_eq!(
                Spread::on(&board).sweep(&placements).filter(|(_, run)| whole(run)).count(),
                count
            );
        });
    }
}

/// Reports one run, and then what it gave.
fn answer<T: Display>(work: &str, ask: impl Fn() -> Result<T, CountError>) {
    let mut answer = String::new();
    report(work, 1, 1, || {
        answer = ask().map_or_else(|refusal| refusal.to_string(), |value| value.to_string());
    });
    println!("| {answer} | | | |");
}

fn frontier() {
    let topologies = [
        ("4 neighbours", Neighborhood::Four, Wrap::None, 15..=18),
        ("8 neighbours", Neighborhood::Eight, Wrap::None, 15..=16),
        ("hex", Neighborhood::Hex, Wrap::None, 15..=16),
        ("cylinder", Neighborhood::Four, Wrap::Cols, 14..=14),
        ("torus", Neighborhood::Four, Wrap::Both, 7..=8),
    ];
    for (name, neighborhood, wrap, sides) in topologies {
        for side in sides {
            let board = Board::new(side, side)
                .with_neighborhood(neighborhood.clone())
                .unwrap()
                .with_wrap(wrap)
                .unwrap();
            let gibibytes = if side < 18 { 1 } else { 4 };
            let query = ConnectedSets::on(&board)
                .with_engine(Engine::Frontier)
                .memory_limit(gibibytes << 30);
            answer(&format!("{name}, {side}x{side}"), || query.total_big());
        }
    }
}

fn questions() {
    let grid = Grid::filled(12, 12, ()).unwrap();
    let board = Board::new(12, 12);
    let sets = || ConnectedSets::on(&board);
    answer("12x12 cut in two", || sets().rest_connected().total_big());
    answer("12x12 without holes", || sets().without_holes(grid.border()).total_big());
    answer("12x12 in equal halves", || sets().rest_connected().size(72).total_big());

    let chessboard = Board::new(8, 8);
    let partitions = || Partitions::on(&chessboard);
    answer("all partitions of 8x8", || partitions().total());
    answer("8x8 into eight parts of 8, within 16 GiB", || {
        partitions().part_sizes(8..=8).memory_limit(16 << 30).total()
    });

    let downward = |board| {
        let row = |row| Board::cells(board).filter(move |pos| pos.row == row);
        Crossings::on(board, row(0), row(board.rows() - 1)).memory_limit(2 << 30)
    };
    let wide = Board::new(16, 16);
    answer("crossings of 12x12 by size, within 2 GiB", || {
        downward(&board).totals_by_size_big().map(|totals| totals.iter().sum::<BigUint>())
    });
    answer("the probability of a crossing on 16x16, within 2 GiB", || {
        downward(&wide).probability(|_| 0.59)
    });
}

fn main() {
    println!("| Work | Time | Each | Peak heap |\n|---|--:|--:|--:|");
    match std::env::args().nth(1).as_deref() {
        Some("frontier") => frontier(),
        Some("questions") => questions(),
        Some("walks") => walks(),
        _ => growth(),
    }
}

fn walks() {
    const STEPS: usize = 3_000_000;
    for (side, size) in [(60, 1200), (256, 29_491)] {
        let board = Board::new(side, side);
        let doors = [(side / 2, 0), (side / 2, side - 1)];
        let sets =
            ConnectedSets::on(&board).size(size).quota(doors, 2..).without_holes(board.border());
        let name = format!("a set of {size} cells on {side}x{side}");
        report(&format!("{name}, the start"), 5, 1, || assert!(sets.walk(0).is_ok()));
        // The start is compact, and its steps are not typical.
        let mut walk = sets.walk(0).unwrap();
        walk.nth(1000 * size);
        report(&format!("{name}, by step"), 3, STEPS, || {
            assert!(walk.clone().nth(STEPS).is_some());
        });
    }
    for (side, size) in [(9, 9), (12, 12), (40, 200), (1000, 125_000)] {
        let board = Board::new(side, side);
        let plans = Partitions::on(&board)
            .part_sizes(size - size / 50..=size + size / 50)
            .parts(side * side / size);
        report(&format!("{side}x{side} into parts of {size}, the start"), 3, 1, || {
            assert!(plans.walk(0).is_ok());
        });
    }
    for (side, size) in [(100, 2), (300, 11_250)] {
        let board = Board::new(side, side);
        report(&format!("{side}x{side} into parts of exactly {size}, the start"), 3, 1, || {
            assert!(Partitions::on(&board).part_size(size).walk(0).is_ok());
        });
    }
    let board = Board::new(200, 200);
    let row = |row| (0..200).map(move |col| (row, col));
    answer("5,000 trials of 200x200, at a chance of 0.5927", || {
        let curve = Crossings::on(&board, row(0), row(199)).estimate(5000, 0)?;
        Ok(format!("{:.3} ± {:.3}", curve.probability(0.5927), curve.standard_error(0.5927)))
    });
}
