//! Labelling and listing the pieces of square maps, and finding their borders and cuts. Both sides
//! start from the maps.

use std::hint::black_box;

use gridcomb::{Board, Connectivity, Grid, Neighborhood, Pos};

use super::terrain::{Random, Terrain};
use super::{Race, Runner, process};

const SIDE: usize = 1000;
const LABELS: &str = "a flood that labels";
const LISTS: &str = "a flood that lists each piece";
const IMAGEPROC: &str = r#"imageproc = { version = "=0.27.0", default-features = false }"#;

#[derive(Clone, Copy, Debug)]
enum Map {
    /// Near the percolation threshold, where the pieces are of every size.
    Noise,
    /// One cell in five is closed.
    Walls,
    Maze,
    Blobs,
    /// Upright, so that every run is one cell.
    Stripes,
    /// Slanted, so that no two rows are alike either. It suits runs least.
    Diagonals,
}

impl Map {
    /// Small maps come in numbers, so that no branch predictor learns them.
    fn cells(self, side: usize, neighbors: usize) -> Vec<Grid<u8>> {
        let mut random = Random(5927);
        let map = |seed| {
            let discs = [(); 150].map(|()| [side, side, 60].map(|bound| random.below(bound)));
            let maze =
                matches!(self, Self::Maze).then(|| Terrain::Maze.seeded_garden(side, 0, seed));
            let is_held = |Pos { row, col }| match self {
                Self::Noise => random.below(100) < if neighbors == 4 { 59 } else { 41 },
                Self::Walls => random.below(5) != 0,
                Self::Maze => maze.as_ref().is_some_and(|maze| maze[(row, col)] != 0),
                Self::Blobs => discs.iter().any(|&[down, right, radius]| {
                    row.abs_diff(down).pow(2) + col.abs_diff(right).pow(2) < (radius + 10).pow(2)
                }),
                Self::Stripes => col % 2 == 0,
                Self::Diagonals => (row + col) % 3 != 0,
            };
            Grid::from_fn(side, side, is_held).unwrap().map(|&held| held.into())
        };
        (0..(SIDE / side).pow(2).max(1) as u64).map(map).collect()
    }
}

/// What one side does with a map. It gives a count that the other must match.
type Work = fn(&Grid<u8>) -> usize;

fn on_each(maps: Vec<Grid<u8>>, work: Work) -> Runner {
    Box::new(move || maps.iter().map(work).sum::<usize>() as u128)
}

pub fn races() -> Vec<Race> {
    use Map::{Blobs, Diagonals, Maze, Noise, Stripes, Walls};
    let mut races = Vec::new();
    let mut race = |work, against, map: Map, side: usize, neighbors: usize, sides: [Work; 2]| {
        let work = format!("{work}, {map:?}, {side}x{side}, {neighbors} neighbours");
        let setup = move || sides.map(|side_work| on_each(map.cells(side, neighbors), side_work));
        races.push(Race::new(work, against, setup));
    };
    let four: [Work; 2] = [labels::<4>, |map| flood::<4>(map).1.len()];
    for side in [50, 256, 2048] {
        race("`labels`", LABELS, Walls, side, 4, four);
    }
    for map in [Noise, Walls] {
        race("`labels`", LABELS, map, SIDE, 8, [labels::<8>, |map| flood::<8>(map).1.len()]);
    }
    for map in [Noise, Maze, Blobs, Stripes, Diagonals] {
        race("`labels`", LABELS, map, SIDE, 4, four);
    }
    for map in [Noise, Blobs, Stripes] {
        let [held, all]: [Work; 2] = [|map| list(map, 0), |map| list(map, 1)];
        race("`components`", LISTS, map, SIDE, 4, [components, held]);
        race("`regions`", LISTS, map, SIDE, 4, [regions, all]);
        race("`Labels::cells`", "a flood into one list", map, SIDE, 4, [cells, plain_cells]);
        race("`Labels::borders`", "a flood and a scan", map, SIDE, 4, [borders, plain_borders]);
    }
    for map in [Walls, Maze] {
        race("`cut_cells_between`", "Tarjan's search", map, SIDE, 4, [cuts, plain_cuts]);
    }

    let mut race = |against, rival: fn() -> std::process::Command| {
        let four = [Noise, Walls, Maze, Blobs, Stripes, Diagonals].map(|map| (map, 4));
        for (map, neighbors) in four.into_iter().chain([(Noise, 8), (Walls, 8)]) {
            let work = format!("Labels as a `u32` image, {map:?}, {neighbors} neighbours");
            races.push(Race::new(work, against, move || {
                let maps = map.cells(SIDE, neighbors);
                let other = process::served(rival(), &[SIDE, neighbors], maps[0].as_slice());
                [on_each(maps, if neighbors == 4 { image::<4> } else { image::<8> }), other]
            }));
        }
    };
    race("imageproc `connected_components`", || {
        process::rust("imageproc", IMAGEPROC, include_str!("rivals/imageproc.rs"))
    });
    if process::python_has("cv2") {
        race("OpenCV `connectedComponents`", || process::python(include_str!("rivals/opencv.py")));
    }
    races
}

fn board<const NEIGHBORS: usize>(map: &Grid<u8>) -> Board {
    let around = if NEIGHBORS == 4 { Neighborhood::Four } else { Neighborhood::Eight };
    Board::from_grid(map, |&held| held == 1).with_neighborhood(around).unwrap()
}

fn labels<const NEIGHBORS: usize>(map: &Grid<u8>) -> usize {
    black_box(Connectivity::on(&board::<NEIGHBORS>(map)).labels()).sizes().len()
}

#[expect(clippy::cast_possible_truncation, reason = "a board has fewer than 2^31 cells")]
fn image<const NEIGHBORS: usize>(map: &Grid<u8>) -> usize {
    let board = board::<NEIGHBORS>(map);
    let labels = Connectivity::on(&board).labels();
    black_box(labels.to_grid_with(|label| label.map_or(0, |label| label as u32 + 1)));
    labels.sizes().len()
}

fn components(map: &Grid<u8>) -> usize {
    let board = Board::new(map.rows(), map.cols());
    black_box(Connectivity::on(&board).components(map.positions(|&held| held == 1))).len()
}

fn regions(map: &Grid<u8>) -> usize {
    let board = Board::new(map.rows(), map.cols());
    black_box(Connectivity::on(&board).regions(|a, b| map[a] == map[b])).len()
}

fn cells(map: &Grid<u8>) -> usize {
    let board = board::<4>(map);
    let labels = Connectivity::on(&board).labels();
    (0..labels.sizes().len()).map(|label| black_box(labels.cells(label))[0].col).sum()
}

fn borders(map: &Grid<u8>) -> usize {
    let board = Board::new(map.rows(), map.cols());
    let labels = Connectivity::on(&board).labels_by(|a, b| map[a] == map[b]);
    labels.borders().map(|(a, b)| a.row ^ b.col).sum()
}

/// Two open cells that lie far apart.
fn ends(map: &Grid<u8>) -> [Pos; 2] {
    [map.rows() / 4, map.rows() * 3 / 4].map(|row| {
        (row..map.cols()).map(|col| Pos::new(row, col)).find(|&pos| map[pos] == 1).unwrap()
    })
}

fn cuts(map: &Grid<u8>) -> usize {
    let [from, to] = ends(map);
    let cuts = Connectivity::on(&board::<4>(map)).cut_cells_between(from, to).unwrap();
    cuts.iter().map(|pos| pos.col).sum()
}

/// The plain loops work on a flat array, whose frame holds the default value. Gives its width too.
fn framed<T: Copy + Default>(map: &Grid<u8>, value: impl Fn(u8) -> T) -> (Vec<T>, usize) {
    let stride = map.cols() + 2;
    let mut cells = vec![T::default(); stride * (map.rows() + 2)];
    for (row, cells) in map.iter_rows().zip(cells.chunks_mut(stride).skip(1)) {
        cells[1..].iter_mut().zip(row).for_each(|(cell, &kind)| *cell = value(kind));
    }
    (cells, stride)
}

fn around(at: usize, stride: usize) -> [usize; 8] {
    let [up, down] = [at - stride, at + stride];
    [up, at - 1, at + 1, down, up - 1, up + 1, down - 1, down + 1]
}

fn pos_at(at: usize) -> Pos {
    Pos::new(at / (SIDE + 2) - 1, at % (SIDE + 2) - 1)
}

/// The label of each cell, and the size of each piece.
fn flood<const NEIGHBORS: usize>(map: &Grid<u8>) -> (Vec<u32>, Vec<usize>) {
    const UNSEEN: u32 = u32::MAX;
    let (mut labels, stride) = framed(map, |held| if held == 1 { UNSEEN } else { 0 });
    let mut sizes = Vec::new();
    let mut stack = Vec::new();
    for first in 0..labels.len() {
        if labels[first] != UNSEEN {
            continue;
        }
        let label = u32::try_from(sizes.len() + 1).unwrap();
        let mut size = 0;
        labels[first] = label;
        stack.push(first);
        while let Some(at) = stack.pop() {
            size += 1;
            for &next in &around(at, stride)[..NEIGHBORS] {
                if labels[next] == UNSEEN {
                    labels[next] = label;
                    stack.push(next);
                }
            }
        }
        sizes.push(size);
    }
    black_box((labels, sizes))
}

/// Floods the pieces of equal kind, other than 0, after adding `offset` to each kind. `visit` gets
/// each cell, and then `None` at the end of its piece. Unlike gridcomb's, the cells are not sorted.
fn flood_kinds(map: &Grid<u8>, offset: u8, mut visit: impl FnMut(Option<usize>)) {
    let (mut kinds, _) = framed(map, |kind| kind + offset);
    let mut stack = Vec::new();
    for first in 0..kinds.len() {
        let kind = std::mem::take(&mut kinds[first]);
        if kind == 0 {
            continue;
        }
        stack.push(first);
        while let Some(at) = stack.pop() {
            visit(Some(at));
            for &next in &around(at, SIDE + 2)[..4] {
                if kinds[next] == kind {
                    kinds[next] = 0;
                    stack.push(next);
                }
            }
        }
        visit(None);
    }
}

fn list(map: &Grid<u8>, offset: u8) -> usize {
    let (mut pieces, mut piece) = (Vec::new(), Vec::new());
    flood_kinds(map, offset, |at| match at {
        Some(at) => piece.push(pos_at(at)),
        None => pieces.push(std::mem::take(&mut piece)),
    });
    black_box(pieces).len()
}

fn plain_cells(map: &Grid<u8>) -> usize {
    let (mut cells, mut bounds) = (Vec::with_capacity(SIDE * SIDE), vec![0]);
    flood_kinds(map, 0, |at| match at {
        Some(at) => cells.push(pos_at(at)),
        None => bounds.push(cells.len()),
    });
    bounds.windows(2).map(|piece| black_box(&cells[piece[0]..piece[1]])[0].col).sum()
}

fn plain_borders(map: &Grid<u8>) -> usize {
    let (mut labels, mut label) = (vec![0_u32; (SIDE + 2).pow(2)], 0);
    flood_kinds(map, 1, |at| match at {
        Some(at) => labels[at] = label,
        None => label += 1,
    });
    let mut sum = 0;
    for row in 0..SIDE {
        for col in 0..SIDE {
            let at = (row + 1) * (SIDE + 2) + col + 1;
            if col + 1 < SIDE && labels[at] != labels[at + 1] {
                sum += row ^ (col + 1);
            }
            if row + 1 < SIDE && labels[at] != labels[at + SIDE + 2] {
                sum += row ^ col;
            }
        }
    }
    sum
}

fn plain_cuts(map: &Grid<u8>) -> usize {
    const UNMET: u32 = u32::MAX;
    let (mut numbers, stride) = framed(map, |held| if held == 1 { UNMET } else { 0 });
    let [from, to] = ends(map).map(|pos| (pos.row + 1) * stride + pos.col + 1);
    let (mut count, mut sum) = (1, 0);
    numbers[from] = count;
    // Each entry has a cell, its low link, and the number of its neighbours that were tried.
    let mut path = vec![(from, count, 0_u8)];
    while let Some((at, low, tried)) = path.last_mut() {
        if *tried < 4 {
            let next = around(*at, stride)[usize::from(*tried)];
            *tried += 1;
            if numbers[next] == UNMET {
                count += 1;
                numbers[next] = count;
                path.push((next, count, 0));
            } else if numbers[next] != 0 {
                *low = numbers[next].min(*low);
            }
        } else if let Some(((child, child_low, _), (at, low, _))) = path.pop().zip(path.last_mut())
        {
            *low = child_low.min(*low);
            let holds_goal = (numbers[child]..=count).contains(&numbers[to]);
            if child_low >= numbers[*at] && holds_goal && *at != from {
                sum += pos_at(*at).col;
            }
        }
    }
    sum
}
