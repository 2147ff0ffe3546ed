use clap::{Args, ValueEnum};
use gridcomb::{Board, Grid, Neighborhood, TopologyError, Wrap};

#[derive(Args)]
pub struct BoardFlags {
    /// Which cells touch; with hex, odd rows are shifted right
    #[arg(long, value_enum, default_value = "4")]
    neighbors: Neighbors,
    /// Which edges are joined; with rows, the last row touches the first
    #[arg(long, value_enum)]
    wrap: Option<Edges>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Neighbors {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    Hex,
}

#[derive(Clone, Copy, ValueEnum)]
enum Edges {
    Rows,
    Cols,
    Both,
}

impl BoardFlags {
    pub fn are_default(&self) -> bool {
        matches!((self.neighbors, self.wrap), (Neighbors::Four, None))
    }

    pub fn wraps_rows(&self) -> bool {
        matches!(self.wrap, Some(Edges::Rows | Edges::Both))
    }

    pub fn board<T>(
        &self,
        grid: &Grid<T>,
        is_open: impl Fn(&T) -> bool,
    ) -> Result<Board, TopologyError> {
        let neighborhood = match self.neighbors {
            Neighbors::Four => Neighborhood::Four,
            Neighbors::Eight => Neighborhood::Eight,
            Neighbors::Hex => Neighborhood::Hex,
        };
        let wrap = match self.wrap {
            None => Wrap::None,
            Some(Edges::Rows) => Wrap::Rows,
            Some(Edges::Cols) => Wrap::Cols,
            Some(Edges::Both) => Wrap::Both,
        };
        Board::from_grid(grid, is_open).with_neighborhood(neighborhood)?.with_wrap(wrap)
    }
}
