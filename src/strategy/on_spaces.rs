//! Boards, and the things that are chosen on a space.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::{Bound, RangeBounds, RangeInclusive};

use itertools::Itertools;
use proptest::collection::{SizeRange, vec};
use proptest::sample::{Index, select, subsequence};
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::grids::{grids, inclusive};
use crate::connect::Connectivity;
use crate::grid::{Direction, Neighborhood, Wrap};
#[cfg(feature = "shapes")]
use crate::shapes::Partition;
use crate::space::{Adjacency, Board, Graph, Polyform, Space};
use crate::spread::Seed;
use crate::util::UnionFind;

use proptest::prelude::*;

/// The four directions. They shrink toward `Up`.
///
/// ```
/// use proptest::prelude::*;
///
/// proptest!(|(heading in gridcomb::strategy::directions())| {
///     prop_assert_eq!(heading.turn_left().turn_right(), heading);
/// });
/// ```
pub fn directions() -> BoxedStrategy<Direction> {
    proptest::sample::select(&Direction::ALL[..]).boxed()
}

/// Four, eight and hex neighbours, and symmetric offsets of up to three cells. They shrink to four.
///
/// ```
/// use proptest::prelude::*;
///
/// proptest!(|(around in gridcomb::strategy::neighborhoods())| {
///     let lone = gridcomb::Board::new(1, 1).with_neighborhood(around)?;
///     prop_assert_eq!(lone.neighbors((0, 0)).count(), 0);
/// });
/// ```
pub fn neighborhoods() -> BoxedStrategy<Neighborhood> {
    // `prop_oneof!` will not do, because its `complicate` can go back further than the last
    // `simplify`.
    let build = |(kind, half): (u8, Vec<(isize, isize)>)| match kind {
        0 | 1 => Neighborhood::Four,
        2 => Neighborhood::Eight,
        3 => Neighborhood::Hex,
        _ => {
            let both_ways = half.into_iter().flat_map(|(row, col)| [(row, col), (-row, -col)]);
            Neighborhood::from_offsets(both_ways).unwrap_or_default()
        }
    };
    (0..5_u8, vec((-3..=3_isize, -3..=3_isize), 0..=5)).prop_map(build).boxed()
}

/// Boards with sides in the given ranges, and any closed cells, neighbourhood and wrap. They shrink
/// toward a small, open, plain rectangle.
///
/// ```
/// use proptest::prelude::*;
///
/// proptest!(|(board in gridcomb::strategy::boards(0..=4, 0..=4))| {
///     let is_mutual = |a| board.neighbors(a).all(|b| board.neighbors(b).any(|c| c == a));
///     prop_assert!(board.cells().all(is_mutual));
/// });
/// ```
///
/// # Panics
/// If a range is empty.
pub fn boards(rows: impl Into<SizeRange>, cols: impl Into<SizeRange>) -> BoxedStrategy<Board> {
    let wraps =
        select(&[Wrap::None, Wrap::None, Wrap::None, Wrap::Rows, Wrap::Cols, Wrap::Both][..]);
    // Each cell draws a height from 0 to 9, and the highest are closed. How many tenths those are
    // varies by board.
    let build = |(heights, closed_tenths, neighborhood, wrap): (_, u8, _, _)| {
        let flat = Board::from_grid(&heights, |&height: &u8| height + closed_tenths < 10);
        let board = flat.clone().with_neighborhood(neighborhood).unwrap_or(flat);
        board.clone().with_wrap(wrap).unwrap_or(board)
    };
    (grids(0..10_u8, rows, cols), 0..=4_u8, neighborhoods(), wraps).prop_map(build).boxed()
}

/// Sets of distinct cells, sorted by index. `size` is capped at the number of cells.
///
/// ```
/// use proptest::prelude::*;
///
/// let board = gridcomb::Board::new(3, 3);
/// let subsets = gridcomb::strategy::subsets(&board, 2..=4);
/// proptest!(|(cells in subsets)| prop_assert!(cells.is_sorted()));
/// ```
///
/// # Panics
/// If the range is empty.
pub fn subsets<S: Space<Cell: 'static>>(
    space: &S,
    size: impl Into<SizeRange>,
) -> BoxedStrategy<Vec<S::Cell>> {
    subsequence(space.cells().collect_vec(), capped(size, space.cell_count())).boxed()
}

/// Connected sets, sorted by index, which shrink by any cell that they can lose and stay connected.
/// `size` is raised to 1 and capped at the largest component, so the set is empty only if the space
/// is.
///
/// ```
/// use proptest::prelude::*;
///
/// let board = gridcomb::Board::new(9, 9);
/// proptest!(|(cells in gridcomb::strategy::connected_subsets(&board, 1..=20))| {
///     prop_assert!(gridcomb::Connectivity::on(&board).is_connected(cells));
/// });
/// ```
///
/// # Panics
/// If the range is empty.
pub fn connected_subsets<S: Space<Cell: 'static>>(
    space: &S,
    size: impl Into<SizeRange>,
) -> BoxedStrategy<Vec<S::Cell>> {
    let cells = space.cells().collect_vec();
    let table = Adjacency::of_space(space);
    let components = Connectivity::on(space).components(&cells);
    let size = inclusive(size);
    let largest = components.iter().map(Vec::len).max().unwrap_or(0);
    let size = capped(*size.start().max(&1)..=*size.end().max(&1), largest);
    let roomy = components.iter().filter(|component| component.len() >= *size.start());
    let starts = roomy.flatten().filter_map(|&cell| space.index_of(cell)).collect_vec();

    let least_size = *size.start();
    let grow = move |picks: Vec<Index>| {
        let mut set = Vec::new();
        let mut seen = vec![false; cells.len()];
        let mut edge = picks.first().map(|pick| *pick.get(&starts)).into_iter().collect_vec();
        if let Some(&start) = edge.first() {
            seen[start] = true;
        }
        for pick in picks {
            if !edge.is_empty() {
                let cell = edge.swap_remove(pick.index(edge.len()));
                let is_new = |&other: &usize| !std::mem::replace(&mut seen[other], true);
                edge.extend(table.indices_around(cell).filter(is_new));
                set.push(cell);
            }
        }
        set.sort_unstable();
        let edges = set.iter().enumerate().flat_map(|(place, &cell)| {
            let around =
                table.indices_around(cell).filter_map(|other| set.binary_search(&other).ok());
            around.map(move |other| (place, other))
        });
        let graph = Graph::new(set.len(), edges).expect("the places lie within the set");
        ConnectedTree::new(set.iter().map(|&index| cells[index]).collect(), graph, least_size)
    };
    SelfShrinking(vec(any::<Index>(), size).prop_map(grow)).boxed()
}

/// Connected forms of square cells, which shrink toward fewer cells.
///
/// ```
/// use proptest::prelude::*;
///
/// proptest!(|(piece in gridcomb::strategy::polyominoes(4..=6))| {
///     prop_assert!(piece.orientations().contains(&piece.free()));
/// });
/// ```
///
/// # Panics
/// If the range is empty, or reaches 46,341 cells.
pub fn polyominoes(cells: impl Into<SizeRange>) -> BoxedStrategy<Polyform> {
    let cells = cells.into();
    let room = Board::new(cells.end_incl(), cells.end_incl());
    connected_subsets(&room, cells).prop_map(Polyform::square).boxed()
}

/// Like [`polyominoes`], of hex cells.
///
/// # Panics
/// If the range is empty, or reaches 46,341 cells.
pub fn polyhexes(cells: impl Into<SizeRange>) -> BoxedStrategy<Polyform> {
    let cells = cells.into();
    let room = Board::new(cells.end_incl(), cells.end_incl()).with_neighborhood(Neighborhood::Hex);
    connected_subsets(&room.expect("it does not wrap"), cells).prop_map(Polyform::hex).boxed()
}

/// Partitions into connected parts, which shrink toward fewer parts. `parts` is raised to the
/// number of components, and capped at the number of cells. Any partition can come, but not all
/// equally often; for that, see [`Partitions::samples`](crate::Partitions::samples). Needs the
/// `shapes` feature.
///
/// ```
/// use proptest::prelude::*;
///
/// let board = gridcomb::Board::new(20, 20);
/// proptest!(|(plan in gridcomb::strategy::partitions(&board, 2..=9))| {
///     prop_assert_eq!(plan.parts().flatten().count(), 400);
/// });
/// ```
///
/// # Panics
/// If the range is empty.
#[cfg(feature = "shapes")]
pub fn partitions<S: Space<Cell: 'static>>(
    space: &S,
    parts: impl Into<SizeRange>,
) -> BoxedStrategy<Partition<S::Cell>> {
    let cells = space.cells().collect_vec();
    let table = Adjacency::of_space(space);
    let edges =
        (0..table.arc_count()).map(|arc| table.ends_of(arc)).filter(|[a, b]| a < b).collect_vec();
    let turns = vec(any::<u32>(), edges.len());
    let join_up = move |(parts, turns): (usize, Vec<u32>)| {
        let mut groups = UnionFind::new(cells.len());
        let joining = turns.iter().zip(&edges).sorted().filter(|&(_, &edge)| groups.union(edge));
        joining.take(cells.len() - parts).for_each(drop);
        Partition::of_owners(&groups.into_labels().0, |index| cells[index])
    };
    (capped(parts, space.cell_count()), turns).prop_map(join_up).boxed()
}

/// The `ticks` of each step from a cell to a neighbour, for
/// [`Spread::with_costs`](crate::Spread::with_costs). The two directions may differ, and about one
/// step in eight is left out, to be forbidden. They shrink toward all steps at the fewest ticks.
///
/// ```
/// use proptest::prelude::*;
///
/// let board = gridcomb::Board::new(4, 4);
/// proptest!(|(costs in gridcomb::strategy::costs(&board, 1..=9))| {
///     let cost = |from, to| costs.get(&(from, to)).copied();
///     let mut spread = gridcomb::Spread::on(&board).with_costs(cost);
///     prop_assert!(spread.run([(0, 0)]).time((3, 3)).is_none_or(|ticks| ticks >= 6));
/// });
/// ```
///
/// # Panics
/// If the range is empty.
#[expect(clippy::type_complexity, reason = "an alias would hide that it is a plain map")]
pub fn costs<S: Space<Cell: Ord + 'static>>(
    space: &S,
    ticks: impl RangeBounds<u32>,
) -> BoxedStrategy<BTreeMap<(S::Cell, S::Cell), u32>> {
    let inside = |bound: Bound<&u32>, extreme, inward| match bound {
        Bound::Included(&ticks) => Some(ticks),
        Bound::Excluded(ticks) => ticks.checked_add_signed(inward),
        Bound::Unbounded => Some(extreme),
    };
    let ends = inside(ticks.start_bound(), 0, 1).zip(inside(ticks.end_bound(), u32::MAX, -1));
    let ticks = ends.map(|(fewest, most)| fewest..=most).filter(|ticks| !ticks.is_empty());
    let ticks = ticks.expect("the range of ticks is not empty");
    let table = Adjacency::of_space(space);
    let ends = |arc| table.ends_of(arc).map(|index| space.cell_at(index as usize)).into();
    let steps: Vec<(_, _)> = (0..table.arc_count()).map(ends).collect();
    let costs = vec((proptest::bool::weighted(0.125), ticks), steps.len());
    let by_step = move |costs: Vec<(bool, u32)>| {
        let steps = steps.iter().zip(costs);
        steps
            .filter_map(|(&step, (is_forbidden, ticks))| (!is_forbidden).then_some((step, ticks)))
            .collect()
    };
    costs.prop_map(by_step).boxed()
}

/// Lists of `count` seeds: walls, and sources with colours below `colors` and starts up to
/// `latest_start`. Cells may repeat. The list is empty if the space is.
///
/// ```
/// use proptest::prelude::*;
///
/// let board = gridcomb::Board::new(4, 4);
/// proptest!(|(seeds in gridcomb::strategy::seeds(&board, 0..=5, 1, 3))| {
///     prop_assert_eq!(gridcomb::Spread::on(&board).run(seeds).ties(), 0);
/// });
/// ```
///
/// # Panics
/// If the range is empty, or `colors` is 0.
pub fn seeds<S: Space<Cell: 'static>>(
    space: &S,
    count: impl Into<SizeRange>,
    colors: usize,
    latest_start: u32,
) -> BoxedStrategy<Vec<Seed<S::Cell>>> {
    assert!(colors > 0, "seeds need at least one color");
    let count = inclusive(count);
    if space.cell_count() == 0 {
        return Just(Vec::new()).boxed();
    }
    let starts = (any::<bool>(), 0..=latest_start)
        .prop_map(|(is_late, start)| if is_late { start } else { 0 });
    let parts =
        (select(space.cells().collect_vec()), proptest::bool::weighted(0.15), 0..colors, starts);
    let seed = |(cell, is_wall, color, start)| {
        if is_wall { Seed::wall(cell) } else { Seed::source_at(cell, color, start) }
    };
    vec(parts.prop_map(seed), count).boxed()
}

fn capped(size: impl Into<SizeRange>, most: usize) -> RangeInclusive<usize> {
    let size = inclusive(size);
    most.min(*size.start())..=most.min(*size.end())
}

/// How a connected set shrinks: by any one cell that it can lose without falling apart.
#[derive(Debug)]
struct ConnectedTree<C> {
    cells: Vec<C>,
    /// Its vertices are the places in `cells`, and its edges say which of them touch.
    graph: Graph,
    least_size: usize,
    is_kept: Vec<bool>,
    /// The cells that were put back since the set last shrank. They get another turn once it does.
    needed: Vec<usize>,
    /// The cell that `complicate` would put back.
    dropped: Option<usize>,
    next_turn: usize,
}

impl<C> ConnectedTree<C> {
    pub fn new(cells: Vec<C>, graph: Graph, least_size: usize) -> Self {
        let is_kept = vec![true; cells.len()];
        Self { cells, graph, least_size, is_kept, needed: Vec::new(), dropped: None, next_turn: 0 }
    }

    fn kept(&self) -> impl Iterator<Item = usize> {
        self.is_kept.iter().positions(|&is_kept| is_kept)
    }
}

impl<C: Copy + Debug> ValueTree for ConnectedTree<C> {
    type Value = Vec<C>;

    fn current(&self) -> Vec<C> {
        self.kept().map(|place| self.cells[place]).collect()
    }

    fn simplify(&mut self) -> bool {
        if self.dropped.take().is_some() {
            self.needed.clear();
        }
        if self.kept().count() <= self.least_size {
            return false;
        }
        let holding = Connectivity::on(&self.graph).cut_cells(self.kept());
        let spare =
            self.kept().filter(|place| !holding.contains(place) && !self.needed.contains(place));
        self.dropped = spare.min_by_key(|&place| (place < self.next_turn, place));
        let Some(place) = self.dropped else { return false };
        self.is_kept[place] = false;
        self.next_turn = place + 1;
        true
    }

    fn complicate(&mut self) -> bool {
        let Some(place) = self.dropped.take() else { return false };
        self.is_kept[place] = true;
        self.needed.push(place);
        true
    }
}

/// Draws a value tree from a strategy of them, and leaves all shrinking to that tree.
#[derive(Debug)]
struct SelfShrinking<S>(pub S);

impl<S: Strategy<Value: ValueTree>> Strategy for SelfShrinking<S> {
    type Tree = S::Value;
    type Value = <S::Value as ValueTree>::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(self.0.new_tree(runner)?.current())
    }
}
