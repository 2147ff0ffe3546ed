//! One `Spread::run` against other single searches. Each counts the cells that it reaches.

use gridcomb::{Board, Grid, Pos, Spread};
use pathfinding::prelude::bfs_reach;

use super::terrain::{LAKE, SITE, Terrain};
use super::{Race, Runner};

type Rival = fn(&Grid<u8>, Vec<Pos>) -> Runner;

/// Searches start from each of these in turn, so that no one pattern of branches can be learnt.
const STARTS: usize = 8;

pub fn races() -> Vec<Race> {
    let rivals: [(&str, Rival); 2] =
        [("pathfinding `bfs_reach`", with_pathfinding), ("flat BFS", by_hand)];
    let cases = itertools::iproduct!([50, 1000], [Terrain::Open, Terrain::Lakes], rivals);
    let race = |(side, terrain, (against, rival)): (usize, Terrain, (_, Rival))| {
        Race::new(format!("{STARTS} runs, {side}x{side}, {terrain:?}"), against, move || {
            let soil = terrain.garden(side, STARTS);
            let starts: Vec<Pos> = soil.positions(|&s| s == SITE).collect();
            [with_gridcomb(&soil, starts.clone()), rival(&soil, starts)]
        })
    };
    cases.map(race).collect()
}

fn with_gridcomb(soil: &Grid<u8>, starts: Vec<Pos>) -> Runner {
    let mut spread = Spread::on(Box::leak(Box::new(Board::from_grid(soil, |&s| s != LAKE))));
    Box::new(move || {
        starts.iter().map(|start| spread.run([start]).summary().cells(0) as u128).sum()
    })
}

fn with_pathfinding(soil: &Grid<u8>, starts: Vec<Pos>) -> Runner {
    let padded = soil.pad(1, LAKE).unwrap();
    Box::new(move || {
        let cells = padded.as_slice();
        let stride = padded.cols();
        let around = |&at: &usize| {
            [at - stride, at - 1, at + 1, at + stride]
                .into_iter()
                .filter(|&next| cells[next] != LAKE)
        };
        starts
            .iter()
            .map(|start| {
                bfs_reach((start.row + 1) * stride + start.col + 1, around).count() as u128
            })
            .sum()
    })
}

fn by_hand(soil: &Grid<u8>, starts: Vec<Pos>) -> Runner {
    const FREE: u32 = u32::MAX;
    let blank = soil.pad(1, LAKE).unwrap().map(|&s| if s == LAKE { 0 } else { FREE });
    let mut distances = blank.as_slice().to_vec();
    let mut queue = vec![0_u32; blank.as_slice().len()];
    let stride = u32::try_from(blank.cols()).unwrap();
    let mut search = move |start: Pos| {
        let distances = distances.as_mut_slice();
        let queue = queue.as_mut_slice();
        distances.copy_from_slice(blank.as_slice());
        queue[0] = u32::try_from((start.row + 1) * blank.cols() + start.col + 1).unwrap();
        distances[queue[0] as usize] = 0;
        let mut head = 0;
        let mut tail = 1;
        while head < tail {
            let at = queue[head];
            let distance = distances[at as usize] + 1;
            for next in [at - stride, at - 1, at + 1, at + stride] {
                if distances[next as usize] == FREE {
                    distances[next as usize] = distance;
                    queue[tail] = next;
                    tail += 1;
                }
            }
            head += 1;
        }
        tail as u128
    };
    Box::new(move || starts.iter().map(|&start| search(start)).sum())
}
