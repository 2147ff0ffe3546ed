//! `sweep` against a tuned queue search.

use std::path::Path;
use std::process::Command;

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
                let mut queue = QueueBfs::new(&soil, [3, 4]);
                [
                    Box::new(move || all_flowers(&soil, backend)),
                    Box::new(move || queue.flowers().sum()),
                ]
            })
        }));
    }
    races.extend(TERRAINS.map(|terrain| {
        Race::new(format!("garden process, 14 sites, {terrain:?}"), QUEUE, move || {
            let soil = terrain.garden(50, 14);
            let mut queue = QueueBfs::new(&soil, [4, 5]);
            [whole_process(&soil), Box::new(move || queue.flowers().max().unwrap())]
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
