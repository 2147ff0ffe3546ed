//! Curves on axes that both run from 0 to 1.

use std::io::{self, Write};

use itertools::Itertools;
use svg::Node;
use svg::node::element::{Circle, Group, Line, Polygon, Polyline, Text};

use super::svg::{document, hex};
use super::{Drawing, Paint};

const SIDES: (f64, f64) = (480.0, 360.0);
/// The top left corner of the plot.
const CORNER: (f64, f64) = (68.0, 48.0);
/// Curves differ in these too, so that nothing rests on colour alone.
const DASHES: [&str; 5] = ["none", "9 4", "2 3", "9 3 2 3", "16 4"];
const TEXT_ROWS: u8 = 20;
const TEXT_COLUMNS: usize = 50;

pub struct Curve {
    pub name: String,
    /// From left to right, evenly spaced.
    pub points: Vec<(f64, f64)>,
    /// For an estimate: how far the truth may be above or below each of the points.
    pub errors: Vec<f64>,
    pub marked: (f64, f64),
}

pub struct Chart {
    pub caption: &'static str,
    /// What the axes stand for.
    pub across: &'static str,
    pub upward: &'static str,
    pub curves: Vec<Curve>,
}

fn place((across, upward): (f64, f64)) -> (f64, f64) {
    let rounded = |pixels: f64| (pixels * 10.0).round() / 10.0;
    (rounded(CORNER.0 + SIDES.0 * across), rounded(CORNER.1 + SIDES.1 * (1.0 - upward)))
}

fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64)) -> Line {
    Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2)
}

fn text(words: &str, (x, y): (f64, f64), anchor: &str) -> Text {
    Text::new(words).set("x", x).set("y", y).set("text-anchor", anchor)
}

impl Chart {
    fn axes(&self) -> Group {
        let mut axes = Group::new();
        for tenths in 0..=10 {
            let share = f64::from(tenths) / 10.0;
            let label = format!("{share:.1}");
            let (x, y) = place((share, share));
            let ink = match tenths {
                0 => "black",
                5 => "#aaa",
                _ => "#e6e6e6",
            };
            axes.append(line(place((share, 0.0)), place((share, 1.0))).set("stroke", ink));
            axes.append(line(place((0.0, share)), place((1.0, share))).set("stroke", ink));
            axes.append(text(&label, (x, CORNER.1 + SIDES.1 + 20.0), "middle"));
            axes.append(text(&label, (CORNER.0 - 8.0, y + 5.0), "end"));
        }
        let (x, y) = place((0.5, 0.5));
        axes.add(text(self.caption, (CORNER.0, 28.0), "start").set("font-weight", "bold"))
            .add(text(self.across, (x, CORNER.1 + SIDES.1 + 44.0), "middle"))
            .add(text(self.upward, (-y, 22.0), "middle").set("transform", "rotate(-90)"))
    }
}

impl Drawing for Chart {
    fn to_svg(&self) -> String {
        let mut chart = self.axes();
        let (right, mut y) = place((1.0, 0.98));
        for (curve, number) in self.curves.iter().zip(0..) {
            let color = hex(Paint::Color(number).fill());
            let points =
                curve.points.iter().map(|&point| place(point)).map(|(x, y)| format!("{x},{y}"));
            let strokes = Group::new()
                .set("fill", "none")
                .set("stroke", color.clone())
                .set("stroke-width", 2)
                .set("stroke-dasharray", DASHES[number % DASHES.len()])
                .add(Polyline::new().set("points", points.collect_vec().join(" ")))
                .add(line((right + 20.0, y), (right + 56.0, y)));
            let (cx, cy) = place(curve.marked);
            let with_errors = curve.points.iter().zip(&curve.errors);
            let edge = |side: f64| {
                with_errors
                    .clone()
                    .map(move |(&(x, y), error)| place((x, (y + side * error).clamp(0.0, 1.0))))
            };
            let outline =
                edge(1.0).chain(edge(-1.0).rev()).map(|(x, y)| format!("{x},{y}")).collect_vec();
            if !outline.is_empty() {
                chart.append(
                    Polygon::new()
                        .set("points", outline.join(" "))
                        .set("fill", color.clone())
                        .set("opacity", 0.3),
                );
            }
            chart.append(strokes);
            chart.append(Circle::new().set("cx", cx).set("cy", cy).set("r", 4).set("fill", color));
            chart.append(text(&curve.name, (right + 64.0, y + 5.0), "start"));
            y += 24.0;
        }
        let longest = self.curves.iter().map(|curve| curve.name.len()).max().unwrap_or(0);
        document(chart, 624 + 8 * longest, (24 * self.curves.len() + 72).max(468))
    }

    fn show(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        let letters = ('a'..='z').cycle();
        let points = self.curves.first().map_or(0, |curve| curve.points.len());
        let stride = (points / TEXT_COLUMNS).max(1);
        let columns = points.div_ceil(stride);
        writeln!(out, "\n{}\n{}", self.caption, self.upward)?;
        for row in (0..=TEXT_ROWS).rev() {
            let height = f64::from(row) / f64::from(TEXT_ROWS);
            let glyph = |column: usize| {
                let is_here = |curve: &Curve| {
                    (curve.points[stride * column].1 * f64::from(TEXT_ROWS) - f64::from(row)).abs()
                        <= 0.5
                };
                let mut here =
                    self.curves.iter().zip(letters.clone()).filter(|(curve, _)| is_here(curve));
                here.next()
                    .map_or(' ', |(_, letter)| if here.next().is_some() { '*' } else { letter })
            };
            let label = if row % 5 == 0 { format!("{height:.2}") } else { String::new() };
            writeln!(out, "{label:4} |{}", (0..columns).map(glyph).collect::<String>().trim_end())?;
        }
        let half = columns / 2;
        writeln!(
            out,
            "     +{}\n      {:half$}{:half$}1  {}",
            "-".repeat(columns),
            "0",
            "0.5",
            self.across
        )?;
        let legend = self
            .curves
            .iter()
            .zip(letters)
            .map(|(curve, letter)| format!("{letter} {}", curve.name));
        writeln!(
            out,
            "{}",
            legend.chain((self.curves.len() > 1).then(|| "* several".into())).join(", ")
        )
    }
}
