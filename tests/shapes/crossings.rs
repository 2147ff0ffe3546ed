use gridcomb::{Board, Burden, Connectivity, CountError, Crossings, Graph, Pos, Space, strategy};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{cases, graphs};

fn downward(board: &Board) -> Crossings<'_, Board> {
    let row = |row| (0..board.cols()).map(move |col| (row, col));
    Crossings::on(board, row(0), row(board.rows() - 1))
}

/// Each cell's bit in the `sides` says whether it is on that side; its chance is in eighths.
fn check<S: Space>(space: &S, sides: [u16; 2], eighths: &[u8]) {
    let index = |cell| space.index_of(cell).unwrap();
    let [from, to] =
        sides.map(|side| space.cells().filter(|&cell| side >> index(cell) & 1 == 1).collect_vec());
    let chance = |cell| f64::from(eighths[index(cell)]) / 8.0;
    let (mut by_size, mut likelihood) = (vec![0; space.cell_count() + 1], 0.0);
    let mut check = Connectivity::on(space);
    for subset in space.cells().powerset() {
        let joins = |piece: &Vec<_>| {
            [&from, &to].iter().all(|side| piece.iter().any(|cell| side.contains(cell)))
        };
        if check.components(&subset).iter().any(joins) {
            by_size[subset.len()] += 1;
            let factors = space
                .cells()
                .map(|cell| if subset.contains(&cell) { chance(cell) } else { 1.0 - chance(cell) });
            likelihood += factors.product::<f64>();
        }
    }
    let crossings = Crossings::on(space, &from, &to);
    assert_eq!(crossings.total(), Ok(by_size.iter().sum()));
    // So few eighths multiply without rounding.
    assert_eq!(crossings.probability(chance), Ok(likelihood));
    assert_eq!(
        crossings.totals_by_size_big(),
        Ok(by_size.iter().map(|&count| count.into()).collect())
    );
    assert_eq!(crossings.totals_by_size(), Ok(by_size));
}

fn sides() -> impl Strategy<Value = [u16; 2]> {
    any::<[[u16; 2]; 2]>().prop_map(|sides| sides.map(|[a, b]| a & b))
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn they_equal_brute_force(
        board in strategy::boards(0..=3, 0..=4),
        graph in graphs(10),
        sides in sides(),
        eighths in proptest::collection::vec(0..=8_u8, 12),
    ) {
        check(&board, sides, &eighths);
        check(&graph, sides, &eighths);
    }

    #[test]
    fn the_probability_is_the_polynomial(board in strategy::boards(1..=5, 1..=4), chance in 0.0..=1.0_f64) {
        let (crossings, cells) = (downward(&board), i32::try_from(board.cell_count()).unwrap());
        let terms = crossings.totals_by_size().unwrap().into_iter().zip(0..).map(|(count, size)| {
            f64::from(u32::try_from(count).unwrap()) * chance.powi(size) * (1.0 - chance).powi(cells - size)
        });
        prop_assert!((crossings.probability(|_| chance).unwrap() - terms.sum::<f64>()).abs() < 1e-12);
    }
}

#[test]
fn published_counts_and_thresholds() {
    let totals = (1..=7).map(|side| downward(&Board::new(side, side)).total().unwrap());
    assert_eq!(
        totals.collect_vec(),
        [1, 7, 197, 22_193, 10_056_959, 18_287_614_751, 133_267_613_878_665],
        "A365988"
    );
    // Mertens 2022, arXiv:2109.12102, table 4.
    for (side, chance) in
        [(2, 0.541_196_100_146_197), (4, 0.569_724_133_968_027), (8, 0.584_241_466_489_848)]
    {
        assert!(
            (downward(&Board::new(side, side)).probability(|_| chance).unwrap() - 0.5).abs()
                < 1e-13
        );
    }
}

#[test]
fn either_player_wins_half_the_full_boards_of_hex() {
    let rhombus =
        gridcomb::Neighborhood::from_offsets([(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)]);
    let board = Board::new(9, 9).with_neighborhood(rhombus.unwrap()).unwrap();
    assert_eq!(downward(&board).total(), Ok(1 << 80));
}

#[test]
fn a_frontier_may_take_two_words() {
    // Any subset of a complete graph that holds both ends.
    let graph = Graph::new(16, (0..16).array_combinations().map(<[_; 2]>::into)).unwrap();
    assert_eq!(Crossings::on(&graph, [3], [15]).total(), Ok(1 << 14));
}

#[test]
fn components_that_lack_a_side_may_be_of_any_width() {
    let board = Board::from_fn(40, 42, |pos| pos.col != 1).unwrap();
    let crossings = Crossings::on(&board, [(0, 0), (0, 5)], [(2, 0), (5, 1)]);
    assert_eq!(crossings.probability(|_| 0.5), Ok(0.125));
    assert_eq!(Crossings::on(&board, [(0, 0)], [(0, 5)]).total(), Ok(0));
}

#[test]
fn a_count_overflows_only_if_it_must() {
    let count = |cells| Crossings::on(&Board::new(1, cells), [(0, 0)], [(0, 1)]).total();
    assert_eq!([129, 130].map(count), [Ok(1 << 127), Err(CountError::Overflow)]);
    let by_size =
        |cells| Crossings::on(&Board::new(1, cells), [(0, 0)], [(0, 1)]).totals_by_size().is_ok();
    assert_eq!([133, 134].map(by_size), [true, false]);
    assert_eq!(downward(&Board::new(16, 16)).total(), Err(CountError::Overflow));
}

#[test]
fn a_refusal_names_its_cause() {
    let board = Board::new(3, 3);
    for bad in [-0.1, 1.5, f64::NAN, f64::INFINITY] {
        let error = downward(&board)
            .probability(|pos| if pos == Pos::new(1, 2) { bad } else { 0.5 })
            .unwrap_err();
        assert!(matches!(error, CountError::NotAChance { index: 5, .. }));
        assert_eq!(error.to_string(), "the chance of cell (1, 2) is not a number from 0 to 1");
    }
    let likelihood = |side| downward(&Board::new(side, side)).probability(|_| 0.5).unwrap_err();
    assert!(matches!(
        likelihood(20),
        CountError::MemoryLimit { burden: Some(Burden::Width { cells: 20, .. }), .. }
    ));
    assert!(matches!(likelihood(30), CountError::TooWide { limit: 25, .. }));
    let by_size = downward(&Board::new(11, 11)).memory_limit(16 << 20).totals_by_size();
    assert!(matches!(by_size, Err(CountError::MemoryLimit { burden: Some(Burden::Sizes), .. })));
}
