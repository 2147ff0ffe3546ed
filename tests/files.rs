//! Files that hold more than one plain grid: lists, ragged levels, emoji and worded headers.

mod common;

use common::cases;
use gridcomb::{Grid, ParseError, ParseErrorKind as Kind, TextReader, strategy};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn reader(text: &str) -> TextReader<&[u8]> {
    TextReader::new(text.as_bytes())
}

fn shown(grid: Result<Grid<char>, ParseError>) -> String {
    grid.map_or_else(|error| error.to_string(), |grid| grid.to_string().replace('\n', "/"))
}

fn all_grids(mut reader: TextReader<&[u8]>, alphabet: &str) -> Vec<Grid<char>> {
    let next = || (!reader.at_end().unwrap()).then(|| reader.chars(None, alphabet).unwrap());
    std::iter::from_fn(next).collect()
}

#[test]
fn a_look_ahead_past_empty_lines_loses_no_row() {
    for text in ["ab\n\nba\nbb", "ab\n\n\n\nba\nbb"] {
        let mut reader = reader(text).stop_at_blank_line();
        assert_eq!(shown(reader.chars(None, "ab")), "ab");
        assert!(!reader.at_end().unwrap() && reader.finish().is_err());
        assert_eq!(shown(reader.chars(None, "ab")), "ba/bb");
    }
}

#[test]
fn among_numbers_a_line_of_numbers_is_no_title() {
    for first in ["-1", "−1", "1.5", "1e3", "99999999999999999999999", "-1,-2,-3"] {
        let error = reader(&format!("{first}\n3 4")).values::<usize>().unwrap_err();
        assert_eq!((error.kind(), error.line()), (Kind::BadValue, Some(1)), "{first}");
    }
    assert_eq!(
        reader("-1 -2 7\n3 4\n5 6").tokens::<u32>(None).unwrap_err().to_string(),
        "line 1, column 1: expected a whole number from 0 to 4294967295, found \"-1\""
    );
    for title in ["Infinity", "Case -1 of mine"] {
        assert_eq!(reader(&format!("{title}\n3 4")).values::<usize>(), Ok(vec![3, 4]));
    }
    assert_eq!(reader("2024\ntrue false").values(), Ok(vec![true, false]));
}

#[test]
fn an_emoji_is_one_cell_however_it_is_styled() {
    let forms = ["⬜⬛⬜", "⬜\u{FE0F}⬛\u{FE0F}⬜\u{FE0F}", "⬜\u{FE0E}⬛⬜\u{FE0F}"];
    for (row, alphabet) in forms.into_iter().cartesian_product(forms) {
        let text = format!("{row}\n{row}\n");
        assert_eq!(shown(text.parse()), "⬜⬛⬜/⬜⬛⬜");
        assert_eq!(shown(reader(&text).chars(None, alphabet)), "⬜⬛⬜/⬜⬛⬜");
        let spaced = format!("Wordle 512\n{}", text.replace('⬛', " ⬛").replace("⬜", " ⬜"));
        assert_eq!(shown(reader(&spaced).chars((2, 3), alphabet)), "⬜⬛⬜/⬜⬛⬜");
    }
    assert_eq!(shown(reader("1\u{FE0F}\u{20E3}2").chars(None, "12")), "12");
    assert_eq!(
        shown(reader("⬜\u{FE0F}x").chars(None, "⬜\u{FE0F}")),
        "line 1, column 3: expected one of '⬜', found \"x\""
    );
    for plain in ["a\u{FE0F}", "1\u{FE0F}", "1\u{20E3}", "a\u{FE0F}\u{20E3}", "\u{FE0F}⬜"] {
        assert_eq!(shown(plain.parse()), plain);
    }
    assert_eq!(reader("❤\u{FE0F}").values(), Ok(vec!["❤\u{FE0F}".to_owned()]));
}

#[test]
fn looking_for_the_end_takes_nothing() {
    let mut numbers = reader("1\n\n\n2\n3\n```\n \n");
    assert_eq!(numbers.header(), Ok([1]));
    assert_eq!(numbers.finish().unwrap_err().line(), Some(4));
    assert_eq!((numbers.at_end(), numbers.line_number()), (Ok(false), 1));
    assert_eq!((numbers.header(), numbers.line_number()), (Ok([2]), 4));
    assert_eq!((numbers.header(), numbers.at_end()), (Ok([3]), Ok(true)));
    assert_eq!(numbers.line().as_deref(), Ok("```"));
    assert_eq!(numbers.finish(), Ok(()));
    assert_eq!(numbers.any_chars(None).unwrap_err().kind(), Kind::MissingRows);

    let mut spaces = reader("1\n  \n #");
    assert_eq!((spaces.header(), spaces.at_end()), (Ok([1]), Ok(false)));
    assert_eq!(shown(spaces.chars(None, "# ")), "  / #");

    let mut prose = reader("a b\nc\n,,\n  \n");
    prose.any_chars((1, 3)).unwrap();
    let lines = std::iter::from_fn(|| (!prose.at_end().unwrap()).then(|| prose.line().unwrap()));
    assert_eq!(lines.collect_vec(), ["c", ",,"]);

    let mut damaged = TextReader::new(&b"1\n\xA0\n3"[..]);
    assert_eq!(damaged.header(), Ok([1]));
    let error = damaged.finish().unwrap_err();
    assert_eq!((damaged.at_end(), damaged.header::<1>()), (Err(error.clone()), Err(error)));
}

#[test]
fn a_blank_line_can_end_a_grid() {
    for gap in ["\n\n", "\r\n\r\n\r\n", "\n \t\n", "\n,,\n"] {
        let text = format!("My maps{gap}#.\n.#{gap}...{gap}");
        let grids = all_grids(reader(&text).stop_at_blank_line(), "#.");
        assert_eq!(grids.iter().join("|"), "#.\n.#|...", "{gap:?}");
    }
    let mut moves = reader("1 2\n3 4\n\n <^ v\n").stop_at_blank_line();
    assert_eq!(moves.tokens::<u8>(None).unwrap().shape(), (2, 2));
    assert_eq!((moves.line().as_deref(), moves.line_number()), (Ok(" <^ v"), 4));
    assert_eq!(moves.line().unwrap_err().kind(), Kind::MissingRows);
    assert_eq!(reader(" \u{200B}\n").line().unwrap_err().kind(), Kind::Empty);
    assert_eq!(
        shown(reader("#.\n\n.#").stop_at_blank_line().chars((2, 2), "#.")),
        "line 2: the data ends too soon: expected 2 rows, found 1"
    );
    assert_eq!(shown(reader("# \n  \n #").stop_at_blank_line().any_chars(None)), "# /  / #");
    let levels =
        all_grids(reader(" \n #\n#\n \n##\n  \n").stop_at_blank_line().pad_rows(' '), "# ");
    assert_eq!(levels.iter().join("|"), " #\n# |##");
}

#[test]
fn padding_fills_rows_and_never_moves_a_cell() {
    let padded = |text| reader(text).pad_rows('_');
    assert_eq!(shown(padded("a\nabc\nab").any_chars(None)), "a__/abc/ab_");
    assert_eq!(shown(padded("  #\n  # .").chars((2, 3), "#.")), "#__/#._");
    assert_eq!(
        shown(padded("ab\nabc").any_chars((2, 2))),
        "line 2: long row: expected 2 cells, found 3"
    );
    assert_eq!(
        shown(padded("  ##\n####").chars(None, "#")),
        "line 2, column 1: expected 2 blanks before the row as on line 1, found 0; if blanks are cells, add them to the alphabet"
    );
    assert_eq!(
        padded("a\nb\nabc").max_cells(8).any_chars(None).unwrap_err().kind(),
        Kind::TooLarge
    );
    assert_eq!(reader("12\n3").pad_rows('9').digits(None).unwrap().as_slice(), [1, 2, 3, 9]);
    for refused in [padded("12\n3").digits(None), padded("1 2\n3").tokens::<u8>(None)] {
        assert_eq!(
            refused.unwrap_err().to_string(),
            "line 2: short row: expected 2 cells as on line 1, found 1; rows cannot be padded with '_', which is no valid cell"
        );
    }
}

#[test]
fn tokens_are_padded_and_taken_in_any_case() {
    #[derive(Debug, PartialEq)]
    struct Terrain;
    impl std::str::FromStr for Terrain {
        type Err = ();

        fn from_str(text: &str) -> Result<Self, ()> {
            ["Grass", "ROCK", "sea"].contains(&text).then_some(Self).ok_or(())
        }
    }
    let padded = |text, shape: Option<_>| reader(text).pad_rows('0').tokens::<u8>(shape);
    assert_eq!(
        padded("My triangle\n75\n95 64\n7  47 82", None).unwrap().as_slice(),
        [75, 0, 0, 95, 64, 0, 7, 47, 82]
    );
    assert_eq!(padded("10,2,\n3", Some((2, 3))).unwrap().as_slice(), [10, 2, 0, 3, 0, 0]);
    assert_eq!(padded("l\n1 2", None).unwrap_err().line(), Some(1));
    assert_eq!(padded("1,2,3\n4,,6", None).unwrap_err().column(), Some(3));

    let text = "gRASS rock SEA\nGrass ROCK sea";
    assert_eq!(reader(text).ignore_case().tokens::<Terrain>(None).unwrap().shape(), (2, 3));
    assert_eq!(reader(text).tokens::<Terrain>(None).unwrap_err().line(), Some(1));
    assert_eq!(reader("aB").ignore_case().values(), Ok(vec!["aB".to_owned()]));
}

#[test]
fn a_line_that_could_be_a_title_or_a_row_is_called_that() {
    let doubt = "; line 1 could be a title or a row: if it is a title, remove it";
    assert_eq!(
        reader("# my map\n1 2 3\n4 5 6").tokens::<u8>(None).unwrap_err().to_string(),
        format!("line 1, column 1: expected a whole number, found \"#\"{doubt}")
    );
    assert!(shown(reader("map\n.#.").chars(None, "#.")).ends_with(doubt));
    assert!(shown("# my map\n.#.".parse()).ends_with(doubt));
    assert_eq!(shown(reader("# my map\n.#.").chars(None, "#.")), ".#.");
    for certain in [
        reader(".x.\n.#.").chars(None, "#."),
        reader("xy\nxy").chars(None, "#."),
        "ab\nc".parse(),
        "a b\nc d e".parse(),
    ] {
        assert!(!certain.unwrap_err().to_string().contains("title"));
    }
}

#[test]
fn damaged_text_is_refused_at_its_place() {
    let place = |bytes: &[u8]| {
        let error = TextReader::new(bytes).chars(None, "ab").unwrap_err();
        (error.kind(), error.line().unwrap(), error.column().unwrap())
    };
    assert_eq!(place(b"\xFF\xFEa\0b\0\n\0a\0\x00\xD8\n\0"), (Kind::BadValue, 2, 2));
    assert_eq!(place(b"\0a\0b"), (Kind::Encoding, 1, 1));
    assert_eq!(place(b"a\0b\0"), (Kind::Encoding, 1, 2));
    assert_eq!(place(b"\xFF\xFE\0\0a\0\0\0"), (Kind::Encoding, 1, 1));
    assert_eq!(place(b"\xEF\xBB\xBFab\r\n\xC3\xA9\0b"), (Kind::Encoding, 2, 2));
    assert_eq!(place("ab\na\u{FFFD}".as_bytes()), (Kind::BadValue, 2, 2));
    assert_eq!(shown("a\u{FFFD}".parse()), "a\u{FFFD}");
}

#[test]
#[ignore = "needs GRIDCOMB_FILES"]
fn all_of_microban_loads() {
    let file = common::shared_file("microban.txt");
    let levels = file.lines().map(|line| if line.starts_with(';') { "" } else { line }).join("\n");
    let levels = all_grids(reader(&levels).stop_at_blank_line().pad_rows(' '), "#@+$*. ");
    let boxes = levels.iter().flatten().filter(|&&cell| cell == '$' || cell == '*').count();
    assert_eq!((levels.len(), boxes), (155, 608));
}

proptest! {
    #![proptest_config(cases(256))]

    #[test]
    fn trimmed_grids_read_back_one_by_one(
        grids in vec(strategy::grids(select(&['#', ' ', '⬜'][..]), 1..=4, 1..=4), 0..4),
        gap in select(&["\n\n", "\r\n \r\n", "\n\n\n"][..]),
    ) {
        // A wall down the left keeps every row, and one along the top keeps the width.
        let walled = grids.iter().map(|grid| {
            Grid::from_fn(grid.rows(), grid.cols(), |pos| if pos.row.min(pos.col) == 0 { '#' } else { grid[pos] }).unwrap()
        }).collect_vec();
        let text = walled.iter().map(|grid| grid.to_string().lines().map(str::trim_end).join("\n")).join(gap);
        prop_assert_eq!(all_grids(reader(&text).stop_at_blank_line().pad_rows(' '), "#⬜ "), walled);
    }
}
