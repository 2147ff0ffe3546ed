//! The garden against a tuned queue search.

use gridcomb::{Backend, Board, Grid, Placements, Pos, Spread};
use itertools::Itertools;
use rayon::prelude::*;

use super::queue_bfs::QueueBfs;
use super::terrain::{LAKE, SITE, Terrain};
use super::{Race, on_threads, process};

const TERRAINS: [Terrain; 4] = [Terrain::Open, Terrain::Lakes, Terrain::Corridor, Terrain::Maze];
const QUEUE: &str = "tuned queue BFS";
const BY_AVX2: &str = "`summaries` with AVX2";

/// The number of sites, and how many of them get each colour.
type Size = (usize, [usize; 2]);
const TEN_SITES: Size = (10, [3, 4]);
const FOURTEEN_SITES: Size = (14, [4, 5]);

type Solver = fn(Spread<'_, Board>, &Placements<Pos>) -> usize;

fn by_summaries(spread: &Spread<'_, Board>, placements: &Placements<Pos>) -> usize {
    spread.summaries(placements).map(|run| run.ties()).sum()
}

/// Forces AVX2, so that a machine with AVX-512 gives the figures of both.
fn by_avx2(spread: Spread<'_, Board>, placements: &Placements<Pos>) -> usize {
    by_summaries(&spread.force_backend(Backend::Avx2), placements)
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
        TERRAINS
            .map(|terrain| garden("`summaries`", terrain, TEN_SITES, |s, p| by_summaries(&s, p))),
    );
    races.extend(
        TERRAINS.map(|terrain| garden("`sweep`", terrain, TEN_SITES, |s, p| by_sweep(&s, p))),
    );
    if Backend::available().contains(&Backend::Avx2) {
        races.extend(TERRAINS.map(|terrain| garden(BY_AVX2, terrain, FOURTEEN_SITES, by_avx2)));
        races.extend(TERRAINS.map(|terrain| garden(BY_AVX2, terrain, TEN_SITES, by_avx2)));
    }
    races.push(garden(
        "`summaries` without SIMD",
        Terrain::Lakes,
        TEN_SITES,
        |spread, placements| by_summaries(&spread.force_backend(Backend::Portable), placements),
    ));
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

/// Times all of the work, from the grid on.
fn garden(way: &str, terrain: Terrain, (sites, sources): Size, solve: Solver) -> Race {
    Race::new(format!("garden by {way}, {sites} sites, {terrain:?}"), QUEUE, move || {
        let soil = terrain.garden(50, sites);
        let mut queue = QueueBfs::new(&soil, sources);
        let ours = move || {
            let (board, placements) = setup(&soil, sources);
            solve(Spread::on(&board), &placements) as u128
        };
        [Box::new(ours), Box::new(move || queue.flowers().sum())]
    })
}
