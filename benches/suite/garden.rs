//! The garden against a tuned queue search.

use gridcomb::{Backend, Board, Grid, Placements, Pos, Spread};
use rayon::prelude::*;

use super::queue_bfs::QueueBfs;
use super::terrain::{LAKE, SITE, Terrain};
use super::{Race, on_threads, process};

const TERRAINS: [Terrain; 4] = [Terrain::Open, Terrain::Lakes, Terrain::Corridor, Terrain::Maze];
const QUEUE: &str = "tuned queue BFS";

type Solver = fn(Spread<'_, Board>, &Placements<Pos>) -> usize;

fn by_summaries(spread: &Spread<'_, Board>, placements: &Placements<Pos>) -> usize {
    spread.summaries(placements).map(|run| run.ties()).sum()
}

fn by_sweep(spread: &Spread<'_, Board>, placements: &Placements<Pos>) -> usize {
    spread.sweep(placements).map(|(_, run)| run.ties()).sum()
}

pub fn races() -> Vec<Race> {
    let mut races = Vec::new();
    races.extend(TERRAINS.map(|terrain| {
        Race::new(format!("`garden` process, 14 sites, {terrain:?}"), QUEUE, move || {
            let soil = terrain.garden(50, 14);
            let mut queue = QueueBfs::new(&soil, [4, 5]);
            let input = format!("50 50 4 5\n{soil:#}\n");
            [process::example("garden", &input), Box::new(move || queue.flowers().max().unwrap())]
        })
    }));
    races.extend(
        TERRAINS.map(|terrain| ten_sites("`summaries`", terrain, |s, p| by_summaries(&s, p))),
    );
    races.extend(TERRAINS.map(|terrain| ten_sites("`sweep`", terrain, |s, p| by_sweep(&s, p))));
    races.push(ten_sites("`summaries` without SIMD", Terrain::Lakes, |spread, placements| {
        by_summaries(&spread.force_backend(Backend::Portable), placements)
    }));
    races.push(Race::new("garden by `sweep`, 16 sites, Lakes, two threads", "one thread", || {
        [2, 1].map(|threads| {
            let soil = Terrain::Lakes.garden(50, 16);
            on_threads(threads, move || {
                let (board, placements) = setup(&soil, [4, 5]);
                let spread = Spread::on(&board);
                placements.par_shards().map(|shard| by_sweep(&spread, &shard) as u128).sum()
            })
        })
    }));
    races
}

fn setup(soil: &Grid<u8>, sizes: [usize; 2]) -> (Board, Placements<Pos>) {
    (Board::from_grid(soil, |&s| s != LAKE), Placements::new(soil.positions(|&s| s == SITE), sizes))
}

/// All of the work, from the grid on.
fn ten_sites(way: &str, terrain: Terrain, solve: Solver) -> Race {
    Race::new(format!("garden by {way}, 10 sites, {terrain:?}"), QUEUE, move || {
        let soil = terrain.garden(50, 10);
        let mut queue = QueueBfs::new(&soil, [3, 4]);
        let ours = move || {
            let (board, placements) = setup(&soil, [3, 4]);
            solve(Spread::on(&board), &placements) as u128
        };
        [Box::new(ours), Box::new(move || queue.flowers().sum())]
    })
}
