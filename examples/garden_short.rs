//! Garden (Baekjoon 18809), with the four blocks alone. Put green and red sources on distinct
//! fertile cells. Both colours spread over the land, and a cell that they reach in the same second
//! becomes a flower, which spreads no further. Print the most flowers.

use std::error::Error;
use std::process::ExitCode;

use gridcomb::{Board, Placements, Spread, TextReader};

fn most_flowers() -> Result<usize, Box<dyn Error>> {
    // A cell is 0 for lake, 1 for land, or 2 for land that can take a source.
    let mut input = TextReader::new(std::io::stdin());
    let [rows, cols, green, red] = input.header()?;
    let soil = input.chars((rows, cols), "012")?;
    input.finish()?;

    let land = Board::from_grid(&soil, |&cell| cell != '0');
    let placements = Placements::new(soil.positions(|&cell| cell == '2'), [green, red]);
    // Each group of a placement spreads in its own colour, so a flower is a tie.
    let mut spread = Spread::on(&land);
    let flowers = placements.iter().map(|placement| spread.run(&placement).ties());
    Ok(flowers.max().ok_or("there are fewer cells of 2 than sources")?)
}

fn main() -> ExitCode {
    match most_flowers() {
        Ok(flowers) => {
            println!("{flowers}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
