//! Holds the estimates of every kind of query to the work and the memory that it really takes, from
//! both sides.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use gridcomb::{
    Board, ConnectedSets, CountError, Crossings, Engine, Neighborhood, Partitions, Pos, Progress,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::{cases, check_enough_cases};
use crate::limits::{board_of, scattered};

const STEPS_PER_REPORT: u32 = 1 << 17;
/// A shorter count is too coarse to measure by its reports of progress. A longer one is canceled,
/// to keep tests quick.
const LEAST_REPORTS: usize = 4;
const MOST_REPORTS: usize = 600;
const NO_MEMORY_LIMIT: usize = 1 << 30;

#[derive(Clone, Copy, Debug)]
enum Query {
    Total,
    TotalOfHalf,
    TotalsBySize,
    Samples,
    SamplesOfHalf,
    Heaviest,
    RestConnected,
    Partitions,
    PartitionSamples,
    SmallParts,
    ThreeParts,
    BalancedParts,
    ListedParts,
    Crossings,
    CrossingsBySize,
    Probability,
}

fn people(pos: Pos) -> u32 {
    u32::try_from(50 + (pos.row * 37 + pos.col * pos.col * 11) % 101).unwrap()
}

impl Query {
    /// Runs the query on one engine, so that each estimate is tested by itself.
    fn run(
        self,
        board: &Board,
        memory: usize,
        on_progress: impl FnMut(Progress) -> ControlFlow<()> + Send + 'static,
    ) -> Result<(), CountError> {
        macro_rules! limited {
            ($query:expr) => {
                $query.memory_limit(memory).on_progress(on_progress)
            };
        }
        let cells = board.cell_count();
        let sets = ConnectedSets::on(board).with_engine(Engine::Frontier);
        let partitions = Partitions::on(board).with_engine(Engine::Frontier);
        let crossings = Crossings::on(board, board.cells().next(), board.cells().next_back());
        let third = board.cells().map(people).map(u64::from).sum::<u64>() / 3;
        match self {
            Self::Total => limited!(sets).total_big().map(drop),
            Self::TotalOfHalf => limited!(sets).size(cells / 2).total_big().map(drop),
            Self::TotalsBySize => limited!(sets).totals_by_size_big().map(drop),
            Self::Samples => limited!(sets).samples(0).map(drop),
            Self::SamplesOfHalf => limited!(sets).size(cells / 2).samples(0).map(drop),
            Self::Heaviest => {
                limited!(sets).heaviest(|pos| people(pos).cast_signed() - 100).map(drop)
            }
            Self::RestConnected => limited!(sets).rest_connected().total_big().map(drop),
            Self::Partitions => limited!(partitions).total_big().map(drop),
            Self::PartitionSamples => limited!(partitions).samples(0).map(drop),
            Self::SmallParts => limited!(partitions).part_sizes(..=5).total_big().map(drop),
            Self::ThreeParts => limited!(partitions).parts(3).total_big().map(drop),
            Self::BalancedParts => limited!(partitions)
                .parts(3)
                .part_weights(people, third * 9 / 10..=third * 11 / 10)
                .total_big()
                .map(drop),
            Self::ListedParts => {
                limited!(partitions).with_engine(Engine::Listing).parts(3).total_big().map(drop)
            }
            Self::Crossings => limited!(crossings).total_big().map(drop),
            Self::CrossingsBySize => limited!(crossings).totals_by_size_big().map(drop),
            Self::Probability => limited!(crossings).probability(|_| 0.6).map(drop),
        }
    }

    /// The most by which an estimate may be off, either way. Bounds on weights rule out states in
    /// ways that the shape of the frontier does not show.
    fn tolerance(self) -> f64 {
        if matches!(self, Self::BalancedParts) { 64.0 } else { 12.0 }
    }
}

/// Boards that grow with a number.
#[derive(Clone, Copy, Debug)]
enum Family {
    Strip { width: usize },
    Square,
    Scattered { closed_percent: u64 },
}

impl Family {
    fn board(self, step: usize, neighborhood: &Neighborhood) -> Board {
        let board = match self {
            Self::Strip { width } => Board::new(4 << step, width),
            Self::Square => Board::new(3 + step / 2, 4 + step.div_ceil(2)),
            Self::Scattered { closed_percent } => board_of(&scattered(4 + step, closed_percent)),
        };
        let board = board.with_neighborhood(neighborhood.clone()).unwrap();
        // Components are planned one by one, so only the largest is kept.
        let pieces = gridcomb::Connectivity::on(&board).components(board.cells());
        let largest = pieces.into_iter().max_by_key(Vec::len).unwrap();
        let piece =
            Board::from_fn(board.rows(), board.cols(), |pos| largest.binary_search(&pos).is_ok());
        piece.unwrap().with_neighborhood(neighborhood.clone()).unwrap()
    }
}

/// Returns `None` if the count is too short to measure, and false if it is too long.
fn check(query: Query, board: &Board) -> Option<bool> {
    let fractions = Arc::new(Mutex::new(Vec::with_capacity(MOST_REPORTS + 1)));
    let log = Arc::clone(&fractions);
    let on_progress = move |progress: Progress| {
        let mut log = log.lock().unwrap();
        log.push(progress.fraction());
        if log.len() < MOST_REPORTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut result = Ok(());
    let heap =
        allocation_counter::measure(|| result = query.run(board, NO_MEMORY_LIMIT, on_progress));
    // While it is still estimating, the fraction is 0.
    let mut fractions = fractions.lock().unwrap();
    fractions.retain(|&fraction| fraction > 0.0);
    if result.is_err() {
        return Some(false);
    } else if fractions.len() < LEAST_REPORTS {
        return None;
    }

    // The fraction is the work so far over the estimate, until it stops at 1.
    let metered = (1..)
        .zip(&*fractions)
        .map(|(report, &fraction)| (f64::from(report * STEPS_PER_REPORT), fraction));
    let work = metered.clone().last().unwrap().0;
    let before_the_end = metered.filter(|&(_, fraction)| fraction < 1.0).last();
    let estimate =
        before_the_end.map_or(f64::from(STEPS_PER_REPORT / 2), |(work, fraction)| work / fraction);
    let tolerance = query.tolerance();
    let shape = (board.rows(), board.cols());
    assert!(
        (work / tolerance..=work * tolerance).contains(&estimate),
        "{query:?} on {shape:?}: {estimate:.0} steps estimated, {work} metered"
    );

    if !matches!(query, Query::ListedParts) {
        let within = |memory| query.run(board, memory, |_| ControlFlow::Continue(()));
        let Err(CountError::MemoryLimit { needed, .. }) = within(0) else {
            panic!("no memory was enough")
        };
        let needed = f64::from(u32::try_from(needed).unwrap());
        let used = f64::from(u32::try_from(heap.bytes_max).unwrap());
        assert!(
            needed <= tolerance * used,
            "{query:?} on {shape:?}: {needed} bytes estimated, {used} used"
        );
        // With room to spare, a count keeps more than it needs. So this side is tested by a limit.
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "a limit is rough"
        )]
        let enough = (tolerance * needed) as usize + (1 << 20);
        assert_eq!(within(enough), Ok(()), "{query:?} on {shape:?}");
    }
    Some(true)
}

/// Checks each of the `queries` on the first board of a family that takes long enough to measure.
#[track_caller]
fn check_families(queries: &'static [Query]) {
    let families = prop_oneof![
        (1..=4_usize).prop_map(|width| Family::Strip { width }),
        Just(Family::Square),
        (10..=33_u64).prop_map(|closed_percent| Family::Scattered { closed_percent }),
    ];
    let neighborhoods = select(vec![
        Neighborhood::Four,
        Neighborhood::Four,
        Neighborhood::Eight,
        Neighborhood::Hex,
    ]);
    for &query in queries {
        check_enough_cases(
            cases(10),
            60,
            &(families.clone(), neighborhoods.clone()),
            |(family, neighborhood)| {
                let steps = if matches!(family, Family::Strip { .. }) { 14 } else { 40 };
                (0..steps).find_map(|step| check(query, &family.board(step, &neighborhood)))
                    == Some(true)
            },
        );
    }
}

#[test]
fn counts_of_connected_sets() {
    check_families(&[Query::Total, Query::TotalOfHalf, Query::TotalsBySize, Query::RestConnected]);
}

#[test]
fn samples_and_heaviest_sets() {
    check_families(&[Query::Samples, Query::SamplesOfHalf, Query::Heaviest]);
}

#[test]
fn partitions() {
    check_families(&[
        Query::Partitions,
        Query::PartitionSamples,
        Query::SmallParts,
        Query::ThreeParts,
    ]);
}

#[test]
fn balanced_and_listed_partitions() {
    check_families(&[Query::BalancedParts, Query::ListedParts]);
}

#[test]
fn crossings() {
    check_families(&[Query::Crossings, Query::CrossingsBySize, Query::Probability]);
}

#[test]
fn counts_on_a_long_corridor_are_known_to_be_short() {
    let corridor = Board::new(1, 100_000);
    let sets = ConnectedSets::on(&corridor).memory_limit(32 << 20).work_limit(100_000_000);
    assert!(
        sets.samples(0)
            .unwrap()
            .take(5)
            .all(|set| set[set.len() - 1].col - set[0].col + 1 == set.len())
    );
    assert_eq!(
        ConnectedSets::on(&Board::new(1, 30_000)).size(15_000).engine(),
        Ok(Engine::Frontier)
    );

    let column = Board::new(100_000, 1);
    let by_size = Crossings::on(&column, [(0, 0)], [(99_999, 0)]).totals_by_size().unwrap();
    assert_eq!((by_size[100_000], by_size.iter().sum::<u128>()), (1, 1));
}

#[test]
fn components_share_one_bar_and_one_limit() {
    let four_rooms = Board::from_fn(11, 47, |pos| pos.col % 12 != 11).unwrap();
    let within = |limit| {
        let (sender, fractions) = std::sync::mpsc::channel();
        let query = ConnectedSets::on(&four_rooms).work_limit(limit).on_progress(move |progress| {
            sender.send(progress.fraction()).unwrap();
            ControlFlow::Continue(())
        });
        let total = query.total();
        (total, fractions.try_iter().filter(|&fraction| fraction > 0.0).collect::<Vec<_>>())
    };
    let (total, fractions) = within(u64::MAX);
    assert_eq!(total.unwrap(), 4 * ConnectedSets::on(&Board::new(11, 11)).total().unwrap());
    for quarter in [0.0, 0.25, 0.5, 0.75] {
        assert!(fractions.iter().any(|fraction| (quarter..quarter + 0.25).contains(fraction)));
    }

    // Each room would fit in this limit by itself.
    let (refusal, fractions) = within(fractions.len() as u64 * u64::from(STEPS_PER_REPORT / 2));
    assert!(matches!(refusal, Err(CountError::WorkLimit { .. })) && fractions.is_empty());
}
