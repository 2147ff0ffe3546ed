//! Everyday calls against the loops that they replace. Both sides start from the `Grid`, and pay for their tables.

use std::hint::black_box;

use gridcomb::{Board, Combinations, Grid, Layers, Neighborhood, Pos, Seed, Spread, Wrap};
use itertools::Itertools;

use super::terrain::{LAKE, LAND, Random, SITE, Terrain};
use super::{Race, Runner};

const SIDE: usize = 1000;
const UNSEEN: u32 = u32::MAX;
const FOUR: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const EIGHT: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
const KNIGHT: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

type Solver = fn(&Grid<u8>) -> u128;

fn race(
    work: &str,
    against: &'static str,
    input: impl Fn() -> Grid<u8> + 'static,
    sides: [Solver; 2],
) -> Race {
    Race::new(work, against, move || {
        sides.map(|solve| -> Runner {
            let grid = input();
            Box::new(move || solve(black_box(&grid)))
        })
    })
}

pub fn races() -> Vec<Race> {
    let lakes = || Terrain::Lakes.garden(SIDE, 1);
    let open = || Terrain::Open.garden(SIDE, 1);
    let noise = || {
        let mut random = Random(3);
        Grid::from_fn(SIDE, SIDE, |_| u8::from(random.below(2) == 0)).unwrap()
    };
    let field = || Terrain::Lakes.garden(200, 0);
    vec![
        race(
            "a BFS through `Grid::neighbors`",
            "a table of four steps",
            lakes,
            [own_bfs, table_bfs],
        ),
        race(
            "counting through `neighbors_in`",
            "a table of eight steps",
            noise,
            [own_life, table_life],
        ),
        race("`Board::from_grid` and a run, Lakes", "a queue", lakes, [one_run, queue_bfs]),
        race("`Board::from_grid` and a run, Open", "a queue", open, [one_run, queue_bfs]),
        race(
            "`by_steps` on 31 layers of 200x200",
            "a BFS that stops at the goal",
            field,
            [monkey, monkey_by_hand],
        ),
        race(
            "sweep, all choices of four walls, 8x8",
            "a flood in one `u64`",
            laboratory,
            [walls, walls_in_a_word],
        ),
    ]
}

fn start(soil: &Grid<u8>) -> Pos {
    soil.positions(|&s| s == SITE).next().unwrap()
}

fn own_bfs(soil: &Grid<u8>) -> u128 {
    let mut distances = soil.map(|&s| if s == LAKE { 0 } else { UNSEEN });
    let mut queue = Vec::with_capacity(SIDE * SIDE);
    queue.push(start(soil));
    distances[queue[0]] = 0;
    let mut head = 0;
    while let Some(&pos) = queue.get(head) {
        head += 1;
        let distance = distances[pos] + 1;
        for next in distances.neighbors(pos) {
            if distances[next] == UNSEEN {
                distances[next] = distance;
                queue.push(next);
            }
        }
    }
    queue.len() as u128
}

fn table_bfs(soil: &Grid<u8>) -> u128 {
    let (rows, cols) = soil.shape();
    let mut distances = soil.map(|&s| if s == LAKE { 0 } else { UNSEEN }).into_vec();
    let mut queue: Vec<(usize, usize)> = Vec::with_capacity(SIDE * SIDE);
    queue.push(start(soil).into());
    distances[queue[0].0 * cols + queue[0].1] = 0;
    let mut head = 0;
    while let Some(&(row, col)) = queue.get(head) {
        head += 1;
        let distance = distances[row * cols + col] + 1;
        for (down, right) in FOUR {
            let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            if row < rows && col < cols && distances[row * cols + col] == UNSEEN {
                distances[row * cols + col] = distance;
                queue.push((row, col));
            }
        }
    }
    queue.len() as u128
}

/// The cells with exactly three live neighbours.
fn own_life(cells: &Grid<u8>) -> u128 {
    let mut born = 0_u64;
    for row in 0..cells.rows() {
        for col in 0..cells.cols() {
            let around = cells.neighbors_in((row, col), &Neighborhood::Eight, Wrap::None).unwrap();
            born += u64::from(around.filter(|&pos| cells[pos] == 1).count() == 3);
        }
    }
    born.into()
}

fn table_life(grid: &Grid<u8>) -> u128 {
    let (rows, cols) = grid.shape();
    let cells = grid.as_slice();
    let mut born = 0_u64;
    for row in 0..rows {
        for col in 0..cols {
            let mut live = 0;
            for (down, right) in EIGHT {
                let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
                if row < rows && col < cols {
                    live += usize::from(cells[row * cols + col] == 1);
                }
            }
            born += u64::from(live == 3);
        }
    }
    born.into()
}

fn one_run(soil: &Grid<u8>) -> u128 {
    let board = Board::from_grid(soil, |&s| s != LAKE);
    Spread::on(&board).run([start(soil)]).summary().cells(0) as u128
}

/// A flat array with a frame `width` cells wide. The frame and the lakes hold 0, and the land is unseen.
fn framed(soil: &Grid<u8>, width: usize) -> Vec<u32> {
    let stride = soil.cols() + 2 * width;
    let mut cells = vec![0; (soil.rows() + 2 * width) * stride];
    for (row, cells) in soil.iter_rows().zip(cells.chunks_mut(stride).skip(width)) {
        for (cell, &s) in cells[width..].iter_mut().zip(row) {
            *cell = if s == LAKE { 0 } else { UNSEEN };
        }
    }
    cells
}

fn queue_bfs(soil: &Grid<u8>) -> u128 {
    let stride = u32::try_from(soil.cols() + 2).unwrap();
    let mut distances = framed(soil, 1);
    let mut queue = vec![0; distances.len()];
    let Pos { row, col } = start(soil);
    queue[0] = u32::try_from((row + 1) * stride as usize + col + 1).unwrap();
    distances[queue[0] as usize] = 0;
    let mut head = 0;
    let mut tail = 1;
    while head < tail {
        let at = queue[head];
        let distance = distances[at as usize] + 1;
        for next in [at - stride, at - 1, at + 1, at + stride] {
            if distances[next as usize] == UNSEEN {
                distances[next as usize] = distance;
                queue[tail] = next;
                tail += 1;
            }
        }
        head += 1;
    }
    tail as u128
}

const JUMPS: usize = 30;

fn far_corners(soil: &Grid<u8>) -> [Pos; 2] {
    let land = || soil.indexed_iter().filter(|&(_, &s)| s != LAKE).map(|(pos, _)| pos);
    [land().next().unwrap(), land().next_back().unwrap()]
}

/// Baekjoon 1600: the fewest moves from corner to corner, of which up to 30 may be a knight's.
fn monkey(soil: &Grid<u8>) -> u128 {
    let [start, goal] = far_corners(soil);
    let board = Board::from_grid(soil, |&s| s != LAKE);
    let states = Layers::new(&board, JUMPS + 1).unwrap();
    let mut spread = Spread::by_steps(&states, |(pos, jumps)| {
        let step = move |(down, right), jumps| Some(((pos.checked_offset(down, right)?, jumps), 1));
        let walking = FOUR.iter().filter_map(move |&by| step(by, jumps));
        walking.chain(KNIGHT.iter().filter_map(move |&by| step(by, jumps + 1)))
    });
    let goals = (0..=JUMPS).map(|jumps| (goal, jumps));
    spread.run_to([(start, 0)], goals).last_tick().unwrap().into()
}

fn monkey_by_hand(soil: &Grid<u8>) -> u128 {
    let stride = soil.cols() + 4;
    let [start, goal] = far_corners(soil).map(|pos| (pos.row + 2) * stride + pos.col + 2);
    let layer = framed(soil, 2);
    let flat = |(down, right)| down * stride.cast_signed() + right;
    let walks = FOUR.map(flat);
    let jumps = KNIGHT.map(|by| flat(by) + layer.len().cast_signed());
    let mut distances = layer.repeat(JUMPS + 1);
    let mut queue = Vec::with_capacity(distances.len());
    distances[start] = 0;
    queue.push(u32::try_from(start).unwrap());
    let mut head = 0;
    loop {
        let at = queue[head] as usize;
        head += 1;
        if at % layer.len() == goal {
            return distances[at].into();
        }
        let distance = distances[at] + 1;
        let mut step = |by: isize| {
            let next = at.wrapping_add_signed(by);
            if distances[next] == UNSEEN {
                distances[next] = distance;
                queue.push(u32::try_from(next).unwrap());
            }
        };
        walks.into_iter().for_each(&mut step);
        if at < JUMPS * layer.len() {
            jumps.into_iter().for_each(&mut step);
        }
    }
}

/// Baekjoon 14502: lakes are walls, and sites are viruses.
fn laboratory() -> Grid<u8> {
    Terrain::Lakes.garden(8, 2)
}

fn walls(lab: &Grid<u8>) -> u128 {
    let board = Board::from_grid(lab, |&s| s != LAKE);
    let choices = Combinations::new(lab.positions(|&s| s == LAND).map(Seed::wall), 4);
    let spread = Spread::on(&board).with_seeds(lab.positions(|&s| s == SITE));
    spread.sweep(&choices).map(|(_, run)| run.unreached()).sum::<usize>() as u128
}

fn walls_in_a_word(lab: &Grid<u8>) -> u128 {
    const FIRST_COL: u64 = 0x0101_0101_0101_0101;
    let bit = |pos: Pos| 1_u64 << (8 * pos.row + pos.col);
    let clean = lab.positions(|&s| s == LAND).map(bit).collect_vec();
    let viruses: u64 = lab.positions(|&s| s == SITE).map(bit).sum();
    let land = clean.iter().sum::<u64>() | viruses;
    let unreached = |open: u64| {
        let mut reached = viruses;
        loop {
            let sideways = (reached << 1 & !FIRST_COL) | (reached & !FIRST_COL) >> 1;
            let grown = (reached | sideways | reached << 8 | reached >> 8) & open;
            if grown == reached {
                return u64::from((open & !reached).count_ones());
            }
            reached = grown;
        }
    };
    let mut sum = 0;
    for (a, first) in clean.iter().enumerate() {
        for (b, second) in clean[..a].iter().enumerate() {
            for (c, third) in clean[..b].iter().enumerate() {
                for fourth in &clean[..c] {
                    sum += unreached(land & !(first | second | third | fourth));
                }
            }
        }
    }
    sum.into()
}
