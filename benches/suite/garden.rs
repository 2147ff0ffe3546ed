//! `sweep` against a tuned queue search.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use gridcomb::{Backend, Board, Grid, Placements, Spread};
use rayon::prelude::*;

use super::queue_bfs::QueueBfs;
use super::terrain::{LAKE, SITE, Terrain};
use super::{Race, Runner, on_threads};

const TERRAINS: [Terrain; 4] = [Terrain::Open, Terrain::Lakes, Terrain::Corridor, Terrain::Maze];
const QUEUE: &str = "tuned queue BFS";

pub fn races() -> Vec<Race> {
    let mut races = Vec::new();
    for backend in Backend::available().filter(|&backend| backend != Backend::Narrow) {
        races.extend(TERRAINS.map(|terrain| {
            Race::new(format!("sweep, 10 sites, {terrain:?}, {backend:?}"), QUEUE, move || {
                let soil = terrain.garden(50, 10);
                let queue = faster_queue(&soil, [3, 4], |(sum, _)| sum);
                [Box::new(move || all_flowers(&soil, backend)), queue]
            })
        }));
    }
    races.extend(TERRAINS.map(|terrain| {
        Race::new(format!("garden process, 14 sites, {terrain:?}"), QUEUE, move || {
            let soil = terrain.garden(50, 14);
            [whole_process(&soil), faster_queue(&soil, [4, 5], |(_, most)| most)]
        })
    }));
    races.push(Race::new("sweep, 14 sites, Lakes, two threads", "one thread", || {
        [2, 1].map(|threads| {
            let soil = Terrain::Lakes.garden(50, 14);
            on_threads(threads, move || {
                let board = Board::from_grid(&soil, |&s| s != LAKE);
                let spread = Spread::on(&board);
                let shards = Placements::new(soil.positions(|&s| s == SITE), [4, 5]).par_shards();
                shards
                    .flat_map_iter(|shard| spread.sweep(shard))
                    .map(|(_, run)| run.ties() as u128)
                    .sum()
            })
        })
    }));
    races
}

/// All of the work, from the grid on.
fn all_flowers(soil: &Grid<u8>, backend: Backend) -> u128 {
    let board = Board::from_grid(soil, |&s| s != LAKE);
    let placements = Placements::new(soil.positions(|&s| s == SITE), [3, 4]);
    Spread::on(&board)
        .force_backend(backend)
        .sweep(placements)
        .map(|(_, run)| run.ties() as u128)
        .sum()
}

/// Branches win where they can be predicted, so each terrain gets the faster of two searches.
fn faster_queue(soil: &Grid<u8>, sizes: [usize; 2], answer: fn((usize, usize)) -> usize) -> Runner {
    let mut trial = QueueBfs::new(soil, [sizes[0], 1]);
    let solve =
        [QueueBfs::solve::<true>, QueueBfs::solve::<false>].into_iter().min_by_key(|solve| {
            let mut timed = || {
                let start = Instant::now();
                std::hint::black_box(solve(&mut trial));
                start.elapsed()
            };
            (0..5).map(|_| timed()).min()
        });
    let (solve, mut search) = (solve.unwrap(), QueueBfs::new(soil, sizes));
    Box::new(move || answer(solve(&mut search)) as u128)
}

fn whole_process(soil: &Grid<u8>) -> Runner {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--example", "garden"])
        .status();
    assert!(built.unwrap().success());
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let input = scratch.join("garden.txt");
    std::fs::write(&input, format!("{} {} 4 5\n{soil:#}\n", soil.rows(), soil.cols())).unwrap();
    let mut garden =
        Command::new(scratch.with_file_name("release").join("examples").join("garden"));
    garden.arg(input).args(["--threads", "1"]);
    Box::new(move || {
        String::from_utf8(garden.output().unwrap().stdout).unwrap().trim().parse().unwrap()
    })
}
