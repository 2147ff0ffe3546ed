//! Labelling and listing the pieces of a 1000x1000 map. Both sides start from the map, and count the pieces.

use std::hint::black_box;

use gridcomb::{Board, Connectivity, Grid, Neighborhood, Pos};

use super::terrain::Random;
use super::{Race, Runner, process};

const SIDE: usize = 1000;
/// The floods work on a flat array with a frame.
const STRIDE: usize = SIDE + 2;
const LABELS: &str = "a flood that labels";
const LISTS: &str = "a flood that lists each piece";

#[derive(Clone, Copy, Debug)]
enum Map {
    /// Near the percolation threshold, where the pieces are of every size.
    Noise,
    Blobs,
    /// Upright, so that every run is one cell.
    Stripes,
    /// Slanted, so that no two rows are alike either. It suits runs least.
    Diagonals,
}

impl Map {
    fn cells(self, neighbors: usize) -> Grid<u8> {
        let mut random = Random(5927);
        let discs: Vec<_> =
            (0..150).map(|_| [SIDE, SIDE, 60].map(|bound| random.below(bound))).collect();
        let is_held = |Pos { row, col }| match self {
            Self::Noise => random.below(100) < if neighbors == 4 { 59 } else { 41 },
            Self::Blobs => discs.iter().any(|&[down, right, radius]| {
                row.abs_diff(down).pow(2) + col.abs_diff(right).pow(2) < (radius + 10).pow(2)
            }),
            Self::Stripes => col % 2 == 0,
            Self::Diagonals => (row + col) % 3 != 0,
        };
        Grid::from_fn(SIDE, SIDE, is_held).unwrap().map(|&held| held.into())
    }
}

pub fn races() -> Vec<Race> {
    let maps =
        [(Map::Noise, 4), (Map::Noise, 8), (Map::Blobs, 4), (Map::Stripes, 4), (Map::Diagonals, 4)];
    let labels = |against, rival: fn(Grid<u8>, usize) -> Runner| {
        maps.map(|(map, neighbors)| {
            Race::new(format!("`labels`, {map:?}, {neighbors} neighbours"), against, move || {
                [by_labels(map.cells(neighbors), neighbors), rival(map.cells(neighbors), neighbors)]
            })
        })
    };
    let mut races = Vec::from(labels(LABELS, |map, neighbors| {
        Box::new(move || if neighbors == 4 { label::<4>(&map) } else { label::<8>(&map) })
    }));
    races.extend(labels("imageproc `connected_components`", |map, neighbors| {
        let rival = process::rust("imageproc", IMAGEPROC, include_str!("rivals/imageproc.rs"));
        process::served(rival, &[SIDE, neighbors], map.as_slice())
    }));
    if process::python_has("cv2") {
        races.extend(labels("OpenCV `connectedComponents`", |map, neighbors| {
            let rival = process::python(include_str!("rivals/opencv.py"));
            process::served(rival, &[SIDE, neighbors], map.as_slice())
        }));
    }
    for map in [Map::Noise, Map::Blobs, Map::Stripes] {
        races.push(Race::new(format!("`components`, {map:?}"), LISTS, move || {
            components(map.cells(4))
        }));
        races.push(Race::new(format!("`regions`, {map:?}"), LISTS, move || regions(map.cells(4))));
    }
    races
}

const IMAGEPROC: &str = r#"imageproc = { version = "=0.27.0", default-features = false }"#;

fn by_labels(map: Grid<u8>, neighbors: usize) -> Runner {
    Box::new(move || {
        let around = if neighbors == 4 { Neighborhood::Four } else { Neighborhood::Eight };
        let board = Board::from_grid(&map, |&held| held == 1).with_neighborhood(around).unwrap();
        black_box(Connectivity::on(&board).labels()).sizes().len() as u128
    })
}

fn components(map: Grid<u8>) -> [Runner; 2] {
    let map: &Grid<u8> = Box::leak(Box::new(map));
    let ours =
        || Connectivity::on(&Board::new(SIDE, SIDE)).components(map.positions(|&held| held == 1));
    [Box::new(move || black_box(ours()).len() as u128), Box::new(|| list(framed(map, |held| held)))]
}

fn regions(map: Grid<u8>) -> [Runner; 2] {
    let map: &Grid<u8> = Box::leak(Box::new(map));
    let ours = || Connectivity::on(&Board::new(SIDE, SIDE)).regions(|a, b| map[a] == map[b]);
    [
        Box::new(move || black_box(ours()).len() as u128),
        Box::new(|| list(framed(map, |kind| kind + 1))),
    ]
}

/// The frame holds the default value.
fn framed<T: Copy + Default>(map: &Grid<u8>, value: impl Fn(u8) -> T) -> Vec<T> {
    let mut cells = vec![T::default(); STRIDE * STRIDE];
    for (row, cells) in map.iter_rows().zip(cells.chunks_mut(STRIDE).skip(1)) {
        cells[1..].iter_mut().zip(row).for_each(|(cell, &kind)| *cell = value(kind));
    }
    cells
}

fn around(at: usize) -> [usize; 8] {
    let [up, down] = [at - STRIDE, at + STRIDE];
    [up, at - 1, at + 1, down, up - 1, up + 1, down - 1, down + 1]
}

fn label<const NEIGHBORS: usize>(map: &Grid<u8>) -> u128 {
    const UNSEEN: u32 = u32::MAX;
    let mut labels = framed(map, |held| if held == 1 { UNSEEN } else { 0 });
    let mut sizes = Vec::new();
    let mut stack = Vec::new();
    for first in 0..labels.len() {
        if labels[first] != UNSEEN {
            continue;
        }
        let label = u32::try_from(sizes.len() + 1).unwrap();
        let mut size = 0_usize;
        labels[first] = label;
        stack.push(first);
        while let Some(at) = stack.pop() {
            size += 1;
            for &next in &around(at)[..NEIGHBORS] {
                if labels[next] == UNSEEN {
                    labels[next] = label;
                    stack.push(next);
                }
            }
        }
        sizes.push(size);
    }
    black_box((labels, sizes)).1.len() as u128
}

/// The pieces of equal kind, other than 0. Unlike gridcomb's, their cells are not sorted.
fn list(mut kinds: Vec<u8>) -> u128 {
    let mut pieces = Vec::new();
    let mut stack = Vec::new();
    for first in 0..kinds.len() {
        let kind = std::mem::take(&mut kinds[first]);
        if kind == 0 {
            continue;
        }
        let mut piece = Vec::new();
        stack.push(first);
        while let Some(at) = stack.pop() {
            piece.push(Pos::new(at / STRIDE - 1, at % STRIDE - 1));
            for &next in &around(at)[..4] {
                if kinds[next] == kind {
                    kinds[next] = 0;
                    stack.push(next);
                }
            }
        }
        pieces.push(piece);
    }
    black_box(pieces).len() as u128
}
