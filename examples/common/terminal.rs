//! Pictures as text: in colour on a terminal, and plain otherwise.

use std::io::{self, BufWriter, Write};

use anstream::ColorChoice;
use itertools::Itertools;

use super::{Picture, Relief, Tile};

pub fn draw<'a>(pictures: impl Iterator<Item = &'a Picture>) -> io::Result<()> {
    let stdout = anstream::stdout();
    let text = if stdout.current_choice() == ColorChoice::Never { plain } else { in_color };
    let mut out = BufWriter::new(stdout);
    for picture in pictures {
        writeln!(out, "\n{}", picture.caption)?;
        for (row, tiles) in picture.tiles.iter_rows().enumerate() {
            let indent = if picture.hexagons && row % 2 == 1 { " " } else { "" };
            writeln!(out, "{indent}{}", tiles.iter().map(text).join("").trim_end())?;
        }
        let mut legend = picture
            .legend
            .iter()
            .map(|(tile, meaning)| format!("{} {meaning}", text(tile).trim_end()));
        writeln!(out, "{}", legend.join(", "))?;
    }
    out.flush()
}

fn plain(tile: &Tile) -> String {
    let beside = match tile.relief {
        None => ' ',
        Some(Relief::Forest) => '"',
        Some(Relief::Mountain) => '^',
    };
    String::from_iter([tile.glyph, beside])
}

fn in_color(tile: &Tile) -> String {
    let ink = tile.paint.ink().iter().join(";");
    let fill = tile.paint.fill().iter().join(";");
    let emphasis = if tile.marked { "1;7;" } else { "" };
    format!("\x1b[{emphasis}38;2;{ink};48;2;{fill}m{}\x1b[0m", plain(tile))
}
