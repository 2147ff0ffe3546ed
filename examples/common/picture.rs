//! A drawing of a board, apart from how it is shown.

use gridcomb::{Board, Grid, Neighborhood, Pos};

pub type Rgb = [u8; 3];

/// Okabe and Ito's palette, which people with any common colour blindness can tell apart. Tiles carry
/// a character too, so nothing rests on colour alone.
const COLORS: [Rgb; PALETTE_LEN] =
    [[0, 158, 115], [213, 94, 0], [86, 180, 233], [230, 159, 0], [204, 121, 167], [0, 114, 178]];
pub const PALETTE_LEN: usize = 6;
const YELLOW: Rgb = [240, 228, 66];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Paint {
    Closed,
    Blank,
    Color(usize),
    /// Past the palette, its colours come again, paler each time.
    Tint(usize),
    Tie,
}

impl Paint {
    pub fn fill(self) -> Rgb {
        match self {
            Self::Closed => [38, 50, 66],
            Self::Blank => [236, 236, 236],
            Self::Color(color) => COLORS[color % COLORS.len()],
            Self::Tint(color) => COLORS[color % PALETTE_LEN].map(|channel| {
                (0..color / PALETTE_LEN).fold(channel, |channel, _| channel.midpoint(u8::MAX))
            }),
            Self::Tie => YELLOW,
        }
    }

    /// For a character on top of the fill.
    pub fn ink(self) -> Rgb {
        if self == Self::Closed { [150, 165, 185] } else { [0, 0, 0] }
    }
}

/// Rough ground, which shows through whatever else is on a tile.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relief {
    Forest,
    Mountain,
}

impl Relief {
    pub fn name(self) -> &'static str {
        match self {
            Self::Forest => "forest",
            Self::Mountain => "mountain",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Tile {
    pub glyph: char,
    pub paint: Paint,
    /// Whether it stands out, as a source does.
    pub marked: bool,
    pub relief: Option<Relief>,
}

impl Tile {
    pub fn new(glyph: char, paint: Paint) -> Self {
        Self { glyph: printable_char(glyph), paint, marked: false, relief: None }
    }

    pub fn marked(glyph: char, paint: Paint) -> Self {
        Self { marked: true, ..Self::new(glyph, paint) }
    }
}

pub struct Picture {
    pub caption: String,
    pub hexagons: bool,
    pub tiles: Grid<Tile>,
    pub legend: Vec<(Tile, String)>,
}

impl Picture {
    pub fn new(
        caption: String,
        board: &Board,
        tile: impl FnMut(Pos) -> Tile,
        legend: impl IntoIterator<Item = (Tile, impl Into<String>)>,
    ) -> Self {
        Self {
            caption,
            hexagons: *board.neighborhood() == Neighborhood::Hex,
            tiles: Grid::from_fn(board.rows(), board.cols(), tile)
                .expect("the input had as many cells"),
            legend: legend.into_iter().map(|(tile, meaning)| (tile, meaning.into())).collect(),
        }
    }
}

/// Text from the input must not steer a terminal, and XML forbids these characters too.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|character| if character == '\t' { ' ' } else { printable_char(character) })
        .collect()
}

fn printable_char(character: char) -> char {
    if character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}') {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}
