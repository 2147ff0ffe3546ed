//! One spread against an expert's loop on a padded array. Both sides go from the `Grid` to the
//! answer, which is the number of cells reached and the last tick. Small maps come by the hundred, so
//! that no branch predictor learns them.

use std::hint::black_box;

use gridcomb::{Board, Grid, Neighborhood, Outcome, Pos, Spread, Wrap};
use itertools::iproduct;

use super::terrain::{LAKE, Random, Terrain};
use super::{Race, Runner};

const UNSEEN: u32 = u32::MAX;
/// The width of the rivals' frame, which is that of a knight's move.
const FRAME: usize = 2;
const FOUR: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const EIGHT: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
const KNIGHT: [(isize, isize); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
const QUEUE: &str = "a padded queue";
const DIAL: &str = "Dial's buckets";

/// A cell that is no lake holds a number from 1 up.
struct Map {
    cells: Grid<u8>,
    start: Pos,
}

type Solver = fn(&Map) -> u64;

fn maps(terrain: Terrain, side: usize, kinds: usize) -> Vec<Map> {
    let map = |seed: u64| {
        let mut random = Random(seed);
        let ground = terrain.seeded_garden(side, 0, seed);
        let cells = ground.map(|&cell| cell * u8::try_from(1 + random.below(kinds)).unwrap());
        let board = Board::from_grid(&cells, |&cell| cell != LAKE);
        let pieces = gridcomb::Connectivity::on(&board).labels();
        let largest = (0..pieces.sizes().len()).max_by_key(|&label| pieces.sizes()[label]);
        let mainland = board.cells().filter(|&pos| pieces.get(pos) == largest);
        Map {
            start: mainland.min_by_key(|pos| pos.manhattan((side / 2, side / 2))).unwrap(),
            cells,
        }
    };
    (1..=(1_000_000 / side / side).max(1) as u64).map(map).collect()
}

fn race(
    work: &str,
    against: &'static str,
    input: (Terrain, usize, usize),
    sides: [Solver; 2],
) -> Race {
    let (terrain, side, kinds) = input;
    Race::new(format!("{work}, {terrain:?}, {side}x{side}"), against, move || {
        sides.map(|solve| -> Runner {
            let maps = maps(terrain, side, kinds);
            Box::new(move || maps.iter().map(|map| u128::from(solve(black_box(map)))).sum())
        })
    })
}

pub fn races() -> Vec<Race> {
    use Terrain::{Cave, Lakes, Maze, Open};
    const SIDES: [usize; 3] = [50, 256, 2048];
    let mut races = Vec::new();
    for (terrain, side) in iproduct!([Lakes, Open, Cave, Maze], SIDES) {
        races.push(race("one run", QUEUE, (terrain, side, 1), [four, |map| by_queue(map, FOUR)]));
    }
    for (terrain, side) in iproduct!([Lakes], SIDES).chain([(Open, 256), (Cave, 256), (Maze, 256)])
    {
        let sides =
            [|map: &_| on(map, Neighborhood::Eight, Wrap::None), |map: &_| by_queue(map, EIGHT)];
        races.push(race("one run, 8 neighbours", QUEUE, (terrain, side, 1), sides));
    }
    let knight = |map: &_| on(map, Neighborhood::from_offsets(KNIGHT).unwrap(), Wrap::None);
    let others: [(&str, [Solver; 2]); 3] = [
        ("one run, hex", [|map| on(map, Neighborhood::Hex, Wrap::None), hex_by_queue]),
        ("one run, a knight's moves", [knight, |map| by_queue(map, KNIGHT)]),
        ("one run, torus", [|map| on(map, Neighborhood::Four, Wrap::Both), torus_by_queue]),
    ];
    races.extend(others.map(|(work, sides)| race(work, QUEUE, (Lakes, 256, 1), sides)));
    for (terrain, side) in iproduct!([Lakes], SIDES).chain([(Open, 256), (Cave, 256), (Maze, 256)])
    {
        let sides = [on_terrain::<0>, by_buckets::<0>];
        races.push(race("`with_terrain` of 1 to 9", DIAL, (terrain, side, 9), sides));
        let sides = [on_terrain::<1>, by_buckets::<1>];
        races.push(race("`with_terrain` of 0 and 1", DIAL, (terrain, side, 2), sides));
    }
    #[expect(clippy::redundant_closure_for_method_calls, reason = "a path would fix the lifetime")]
    let readings: [(&str, Solver); 4] = [
        ("a run and `settled`", |map| {
            reading(map, |run| run.settled().fold(0, |sum, (pos, ..)| sum ^ pos.col))
        }),
        ("a run and `times`", |map| reading(map, |run| run.times())),
        ("a run and `times_with`, as `u32`", |map| {
            reading(map, |run| {
                run.times_with(|time| time.map_or(UNSEEN, |tick| tick.try_into().unwrap()))
            })
        }),
        ("a run and `next_steps`", |map| reading(map, |run| run.next_steps())),
    ];
    for ((work, read), side) in iproduct!(readings, [256, 2048]) {
        races.push(race(work, "the run alone", (Lakes, side, 1), [read, four]));
    }
    let sides = [every_time, on_terrain::<1>];
    races.push(race("a run of 0 and 1, and each `time`", "the run alone", (Lakes, 2048, 2), sides));
    races
}

fn land(map: &Map) -> Board {
    Board::from_grid(&map.cells, |&cell| cell != LAKE)
}

fn answer(cells: usize, last_tick: u64) -> u64 {
    (cells as u64) << 32 | last_tick
}

fn answer_of(run: &Outcome<'_, Board>) -> u64 {
    answer(run.summary().cells(0), run.last_tick().unwrap())
}

fn four(map: &Map) -> u64 {
    answer_of(&Spread::on(&land(map)).run([map.start]))
}

fn on(map: &Map, neighborhood: Neighborhood, wrap: Wrap) -> u64 {
    let board = land(map).with_neighborhood(neighborhood).unwrap().with_wrap(wrap).unwrap();
    answer_of(&Spread::on(&board).run([map.start]))
}

/// A cell costs its number, `LESS` so much.
fn on_terrain<const LESS: u8>(map: &Map) -> u64 {
    let board = land(map);
    let mut spread = Spread::on(&board).with_terrain(|pos| Some((map.cells[pos] - LESS).into()));
    answer_of(&spread.run([map.start]))
}

fn reading<T>(map: &Map, read: impl for<'a> Fn(&Outcome<'a, Board>) -> T) -> u64 {
    let board = land(map);
    let mut spread = Spread::on(&board);
    let run = spread.run([map.start]);
    black_box(read(&run));
    answer_of(&run)
}

fn every_time(map: &Map) -> u64 {
    let board = land(map);
    let mut spread = Spread::on(&board).with_terrain(|pos| Some((map.cells[pos] - 1).into()));
    let run = spread.run([map.start]);
    let positions = iproduct!(0..board.rows(), 0..board.cols());
    black_box(positions.map(|pos| run.time(pos).unwrap_or(0)).sum::<u64>());
    answer_of(&run)
}

/// A stride near a power of two would put the cells of a front into a few cache sets.
fn stride(map: &Map) -> usize {
    map.cells.cols() + if map.cells.cols() < 128 { FRAME } else { 24 }
}

fn framed<T: Copy + Default>(map: &Map, convert: impl Fn(u8) -> T) -> Vec<T> {
    let mut table = vec![T::default(); (map.cells.rows() + 2 * FRAME + 1) * stride(map)];
    for (row, slots) in map.cells.iter_rows().zip(table.chunks_mut(stride(map)).skip(FRAME)) {
        slots[FRAME..].iter_mut().zip(row).for_each(|(slot, &cell)| *slot = convert(cell));
    }
    table
}

/// The lakes and the frame have the time 0, so that nothing enters them.
fn times_and_start(map: &Map) -> (Vec<u32>, u32) {
    let mut times = framed(map, |cell| if cell == LAKE { 0 } else { UNSEEN });
    let start = (map.start.row + FRAME) * stride(map) + map.start.col + FRAME;
    times[start] = 0;
    (times, start.try_into().unwrap())
}

fn short_stride(map: &Map) -> u32 {
    stride(map).try_into().unwrap()
}

#[inline]
fn breadth_first<const N: usize>(map: &Map, around: impl Fn(u32) -> [u32; N]) -> u64 {
    let (mut times, start) = times_and_start(map);
    let mut queue = vec![0; times.len()];
    queue[0] = start;
    let (mut head, mut tail) = (0, 1);
    while head < tail {
        let at = queue[head];
        let time = times[at as usize] + 1;
        head += 1;
        for to in around(at) {
            if times[to as usize] == UNSEEN {
                times[to as usize] = time;
                queue[tail] = to;
                tail += 1;
            }
        }
    }
    answer(tail, times[queue[tail - 1] as usize].into())
}

#[inline]
fn by_queue<const N: usize>(map: &Map, moves: [(isize, isize); N]) -> u64 {
    let offset = |(down, right)| i32::try_from(down * stride(map).cast_signed() + right).unwrap();
    let offsets = moves.map(offset);
    breadth_first::<N>(map, |at| std::array::from_fn(|way| at.wrapping_add_signed(offsets[way])))
}

fn hex_by_queue(map: &Map) -> u64 {
    let stride = short_stride(map);
    breadth_first(map, |at| {
        let shifted = at + at / stride % 2;
        let (above, below) = (shifted - stride, shifted + stride);
        [above - 1, above, at - 1, at + 1, below - 1, below]
    })
}

fn torus_by_queue(map: &Map) -> u64 {
    let (stride, side) = (short_stride(map), u32::try_from(map.cells.rows()).unwrap());
    let (first, last) = (u32::try_from(FRAME).unwrap(), side + 1);
    breadth_first(map, |at| {
        let (row, col) = (at / stride, at % stride);
        [
            if row == first { at + (side - 1) * stride } else { at - stride },
            if col == first { at + side - 1 } else { at - 1 },
            if col == last { at + 1 - side } else { at + 1 },
            if row == last { at - (side - 1) * stride } else { at + stride },
        ]
    })
}

/// A cost belongs to the cell that is entered, so the first time found for a cell is its best.
fn by_buckets<const LESS: u8>(map: &Map) -> u64 {
    const BUCKETS: usize = 16;
    let (costs, stride) = (framed(map, |cell| cell.wrapping_sub(LESS)), short_stride(map));
    let (mut times, start) = times_and_start(map);
    let mut buckets: [Vec<u32>; BUCKETS] = Default::default();
    let (mut due, mut reached) = (vec![start], 0);
    let (mut now, mut last_tick) = (0, 0);
    while (now - last_tick) < 10 {
        for &at in &due {
            for to in [at - stride, at - 1, at + 1, at + stride] {
                if times[to as usize] == UNSEEN {
                    times[to as usize] = now + u32::from(costs[to as usize]);
                    buckets[times[to as usize] as usize % BUCKETS].push(to);
                }
            }
        }
        reached += due.len();
        last_tick = if due.is_empty() { last_tick } else { now };
        now += u32::from(buckets[now as usize % BUCKETS].is_empty());
        due.clear();
        std::mem::swap(&mut due, &mut buckets[now as usize % BUCKETS]);
    }
    answer(reached, last_tick.into())
}
