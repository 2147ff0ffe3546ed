//! Pictures as one SVG document, side by side.

use gridcomb::Pos;
use itertools::Itertools;
use svg::node::element::{Circle, Group, Path, Rectangle, Text};
use svg::{Document, Node};

use super::picture::Rgb;
use super::{Paint, Picture, Relief, Tile};

const CELL: usize = 24;
/// Hexagons interlock, so their rows are closer.
const HEX_ROW: usize = 21;
const MARGIN: usize = 16;
const LINE: usize = 28;
/// The width of a character of the legend, at most.
const CHARACTER: usize = 9;
/// Past this many cells, plain characters would be too small to read.
const MOST_LETTERED: usize = 2500;

pub fn draw<'a>(pictures: impl Iterator<Item = &'a Picture>) -> String {
    let mut width = MARGIN;
    let mut height = 2 * MARGIN;
    let mut panels = Group::new();
    for picture in pictures {
        let (panel, panel_width, panel_height) = panel(picture);
        panels.append(panel.set("transform", format!("translate({width} {MARGIN})")));
        width += panel_width + MARGIN;
        height = height.max(panel_height + 2 * MARGIN);
    }
    document(panels, width, height)
}

/// `content` on white paper.
pub fn document(content: Group, width: usize, height: usize) -> String {
    let content = content.set("font-family", "sans-serif").set("font-size", 14);
    let paper = Rectangle::new().set("width", width).set("height", height).set("fill", "white");
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height);
    format!("{}\n", document.add(paper).add(content))
}

/// The caption, the board and the legend, with their width and height.
fn panel(picture: &Picture) -> (Group, usize, usize) {
    let (rows, cols) = picture.tiles.shape();
    let (row_height, shift) = if picture.hexagons { (HEX_ROW, CELL / 2) } else { (CELL, 0) };
    let center = |Pos { row, col }| {
        (CELL * col + CELL / 2 + shift * (row % 2), LINE + row_height * row + CELL / 2)
    };
    let mut placed = picture
        .tiles
        .positions(|_| true)
        .map(|pos| (center(pos), picture.tiles[pos]))
        .collect_vec();

    let mut panel =
        Group::new().add(Text::new(&picture.caption).set("y", 14).set("font-weight", "bold"));
    let mut width = (CELL * cols + shift).max(CHARACTER * picture.caption.len());
    let mut x = 0;
    let mut y = LINE + row_height * rows + LINE;
    for (tile, meaning) in &picture.legend {
        let entry = CELL + 6 + CHARACTER * meaning.len();
        if x > 0 && x + entry > width {
            x = 0;
            y = y + LINE + 2;
        }
        placed.push(((x + CELL / 2, y), *tile));
        panel.append(Text::new(meaning).set("x", x + CELL + 6).set("y", y + 5));
        x += entry + 8;
        width = width.max(entry);
    }
    (panel.add(tiles(&placed, picture.hexagons)), width, y + CELL / 2)
}

fn tiles(placed: &[((usize, usize), Tile)], hexagons: bool) -> Group {
    let outline = if hexagons { "m0-14l12 7v14l-12 7l-12-7v-14z" } else { "m-12-12h24v24h-24z" };
    let mut group = Group::new().set("text-anchor", "middle");
    for paint in placed.iter().map(|(_, tile)| tile.paint).unique() {
        group.append(
            Path::new()
                .set("d", shapes(placed, outline, |tile| tile.paint == paint))
                .set("fill", hex(paint.fill()))
                .set("stroke", "white")
                .set("stroke-opacity", 0.5),
        );
    }
    let tree = "m0-10l5 8h-3l5 7h-5.5v4h-3v-4h-5.5l5-7h-3z";
    for (relief, outline, opacity) in
        [(Relief::Forest, tree, 0.3), (Relief::Mountain, "m-10 7l7-15l4 8l3-4l6 11z", 0.55)]
    {
        let shapes = shapes(placed, outline, |tile| tile.relief == Some(relief));
        if !shapes.is_empty() {
            group.append(Path::new().set("d", shapes).set("opacity", opacity));
        }
    }
    for &((x, y), tile) in placed {
        let glyph =
            Text::new(tile.glyph).set("x", x).set("y", y + if tile.glyph == '*' { 8 } else { 5 });
        if tile.marked {
            group.append(
                Circle::new()
                    .set("cx", x)
                    .set("cy", y)
                    .set("r", 9)
                    .set("fill", "white")
                    .set("stroke", "black"),
            );
            group.append(glyph.set("font-weight", "bold"));
        } else if placed.len() <= MOST_LETTERED
            && (tile.relief.is_none() || tile.paint == Paint::Tie)
            && matches!(tile.paint, Paint::Color(_) | Paint::Tint(_) | Paint::Tie)
        {
            group.append(if tile.paint == Paint::Tie { glyph } else { glyph.set("opacity", 0.45) });
        }
    }
    group
}

/// Path data with `outline` around the centre of each tile that is `wanted`.
fn shapes(
    placed: &[((usize, usize), Tile)],
    outline: &str,
    wanted: impl Fn(&Tile) -> bool,
) -> String {
    let centers = placed.iter().filter(|(_, tile)| wanted(tile));
    centers.map(|((x, y), _)| format!("M{x} {y}{outline}")).join("")
}

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
