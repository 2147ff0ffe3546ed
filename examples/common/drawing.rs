use std::io;

use super::{Picture, svg, terminal};

/// What `--svg` and `--show` draw.
pub trait Drawing {
    fn to_svg(&self) -> String;

    /// On standard output.
    fn show(&self) -> io::Result<()>;
}

impl Drawing for Vec<Picture> {
    fn to_svg(&self) -> String {
        svg::draw(with_cells(self))
    }

    fn show(&self) -> io::Result<()> {
        terminal::draw(with_cells(self))
    }
}

fn with_cells(pictures: &[Picture]) -> impl Iterator<Item = &Picture> {
    pictures.iter().filter(|picture| !picture.tiles.as_slice().is_empty())
}
