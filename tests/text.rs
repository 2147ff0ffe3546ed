//! The text reader: what it forgives, what it refuses, and that it never changes a cell.

mod common;

use common::cases;
use gridcomb::{Grid, ParseError, ParseErrorKind as Kind, TextReader, strategy};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn garden(bytes: impl AsRef<[u8]>) -> Result<String, ParseError> {
    let mut reader = TextReader::new(bytes.as_ref());
    let [rows, cols, _, _] = reader.header()?;
    let soil = reader.chars((rows, cols), "012")?;
    reader.finish().map(|()| soil.to_string())
}

fn class(bytes: impl AsRef<[u8]>) -> Result<String, ParseError> {
    let mut reader = TextReader::new(bytes.as_ref()).ignore_case();
    let seats = reader.chars(None, "SY#")?;
    reader.finish().map(|()| seats.to_string())
}

fn numbers(text: &str) -> Result<Vec<i32>, ParseError> {
    TextReader::new(text.as_bytes()).tokens(None).map(Grid::into_vec)
}

#[test]
fn every_way_to_save_a_garden_reads_the_same() {
    let clean = "2 3 1 1\n2 0 1\n1 1 2\n";
    let mut texts = vec![
        format!("\u{FEFF}{clean}"),
        format!("```text\n{clean}```\n\n"),
        format!("Sample Input 1\n-----\n~~~\n{clean}~~~"),
        format!("예제 입력 1 🌷\n{clean}\u{1A}"),
        format!("N M G R\n{clean}"),
        format!("BOJ 18809\n{clean}"),
        "2 3 1 1\n201\n112".into(),
        "sep=;\n2;3;1;1\n2;0;1;\n;;;\n1;1;2;\n".into(),
        "\"2\",\"3\",\"1\",\"1\"\n\"2\",\"0\",\"1\",\"\"\n'1', '1', '2'\n".into(),
        ",2,3,1,1\n,2,0,1,\n,1,1,2,\n".into(),
        "\"2 3 1 1\"\n\"201\"\n“1 1 2”".into(),
    ];
    texts.extend(
        ["\r\n", "\r", "\r\r\n", "\u{2028}", "\n\n", "  \n\t "]
            .map(|ending| clean.replace('\n', ending)),
    );
    texts.extend(
        ["\t", ",\t\t", ",", ", ", " ; ", "\u{A0}", "\u{3000}", "\u{200B} \u{FEFF}"]
            .map(|gap| clean.replace(' ', gap)),
    );
    for text in texts {
        assert_eq!(garden(&text).as_deref(), Ok("201\n112"), "{text:?}");
        let marked = format!("\u{FEFF}{text}");
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16 = |text: &str| text.encode_utf16().flat_map(to_bytes).collect_vec();
            assert_eq!(garden(utf16(&marked)).as_deref(), Ok("201\n112"), "{text:?}");
            let unmarked = garden(utf16(clean)).unwrap_err();
            assert_eq!(unmarked.kind(), Kind::Encoding);
            assert!(
                unmarked.to_string().ends_with("without a byte-order mark; save the file as UTF-8")
            );
        }
    }
}

#[test]
fn refusals_name_the_cause_and_the_place() {
    #[rustfmt::skip]
    let refusals = [
        (class("YY\nSYS"), Kind::WrongLength, "line 2: long row: expected 2 cells as on line 1, found 3"),
        (class(",S,Y\nS,Y,"), Kind::BadValue, "line 2, column 1: expected 1 empty cell before the row as on line 1, found 0"),
        (class("S\tY\t\n\tS\tY"), Kind::BadValue, "line 2, column 1: expected 0 empty cells before the row as on line 1, found 1"),
        (class("S\t\tY\nS\tY\t"), Kind::BadValue, "line 1, column 3: expected a value, found an empty cell"),
        (garden(" \n\n"), Kind::Empty, "the input is empty: expected a line of values"),
        (class("```\n```"), Kind::Empty, "the input is empty: expected a grid"),
        (garden("2 3 1\n201\n112"), Kind::WrongLength,
            "line 1: expected a header of 4 numbers, found 3"),
        (garden("2 3 l 1\n2 0 1 1\n112"), Kind::BadValue,
            "line 1, column 5: expected a whole number, found \"l\""),
        (garden("2 -3 1 1"), Kind::BadValue,
            "line 1, column 3: expected a whole number, found \"-3\""),
        (garden("\r\n2 3 1 1\r\n\r\n20\r\n"), Kind::WrongLength,
            "line 4: short row: expected 3 cells, found 2"),
        (garden("2 3 1 1\r201\r1122"), Kind::WrongLength,
            "line 3: long row: expected 3 cells, found 4"),
        (garden("2 3 1 1\n201\n"), Kind::MissingRows,
            "line 3: the data ends too soon: expected 2 rows, found 1"),
        (garden("2 3 1 1\n2 0 1\n1 12"), Kind::BadValue,
            "line 3, column 3: expected one of '0', '1', '2', found \"12\""),
        (garden("2 3 1 1\n20 1\n112"), Kind::BadValue,
            "line 2, column 1: expected one of '0', '1', '2', found \"20\""),
        (garden("2 3 1 1\n2,,0,1\n112"), Kind::BadValue,
            "line 2, column 3: expected a value, found an empty cell"),
        (garden("1 1 1 1\n\"2"), Kind::BadValue,
            "line 2, column 3: expected a closing quote in \"\\\"2\""),
        (garden("1 1 1 1\n2\n 1"), Kind::TrailingText,
            "line 3, column 2: text after the grid: expected the end of the input, found \"1\""),
        (class("SY\nYS\nThank you"), Kind::TrailingText,
            "line 3, column 1: text after the grid: expected the end of the input, found \"Thank you\""),
        (class("SY\n```\nSY"), Kind::TrailingText,
            "line 3, column 1: text after the grid: expected the end of the input, found \"SY\""),
        (class("SYS\n\u{A0}SéS"), Kind::BadValue,
            "line 2, column 3: expected one of 'S', 'Y', '#', found \"é\""),
        (garden("3 2 1 1\n201\n112"), Kind::SidesSwapped,
            "line 2: expected 3 rows of 2 cells, found 2 rows of 3; the header's sides look swapped"),
        (garden("3 2 1 1\n201\n11\n11"), Kind::WrongLength,
            "line 2: long row: expected 2 cells, found 3"),
        (garden("8192 8193 1 1"), Kind::TooLarge,
            "line 1: 8192 x 8193 cells are past the limit of 67108864"),
        (garden("8192 8192 1 1"), Kind::MissingRows,
            "line 2: the data ends too soon: expected 8192 rows, found 0"),
        (class(b"SY\nS\xA0"), Kind::Encoding,
            "line 2, column 2: expected UTF-8 or UTF-16 text, found the byte 0xa0; save the file as UTF-8"),
    ];
    for (result, kind, message) in refusals {
        let error = result.unwrap_err();
        assert_eq!((error.kind(), error.to_string().as_str()), (kind, message));
    }
    assert_eq!(garden(format!("{0} {0} 1 1", usize::MAX)).unwrap_err().kind(), Kind::TooLarge);
    assert_eq!(garden(format!("{} 0 0 0", usize::MAX)).as_deref(), Ok(""));
}

#[test]
fn a_title_is_never_a_row_with_a_typo() {
    for title in ["Seating plan", "예제 입력 1", "Input:", "# class 3B", "Two\nlines here"] {
        assert_eq!(
            class(format!("{title}\nsyyys\nSSSYY")).as_deref(),
            Ok("SYYYS\nSSSYY"),
            "{title}"
        );
    }
    for typo in ["SYXYY", "SYXY", "SXYXYY", "XXXXX", "5 Y X X X", "ㄴㅛㅛㅛㅛ"] {
        assert_eq!(class(format!("{typo}\nSYYYS\nSSSYY")).unwrap_err().line(), Some(1), "{typo}");
    }
    assert_eq!(class("HJH\nJJH").unwrap_err().line(), Some(1));
    for typo in ["2x3 1 1", "2 3 one one", "2.3.1.1", "2r 3c 1g 1r"] {
        assert_eq!(garden(format!("{typo}\n1 1 1 1\n2")).unwrap_err().line(), Some(1), "{typo}");
    }
    assert_eq!(numbers("The heights in metres\n1 2\n3 4"), Ok(vec![1, 2, 3, 4]));
    assert_eq!(numbers("l z\n3 4").unwrap_err().line(), Some(1));
}

#[test]
fn leniency_never_changes_a_cell() {
    let read = |text: &str, alphabet| {
        TextReader::new(text.as_bytes()).chars(None, alphabet).map(|grid| grid.to_string())
    };
    assert_eq!(read("  #\n   \n,#,", "#, ").as_deref(), Ok("  #\n   \n,#,"));
    assert_eq!(read("~~~\n'~'", "~'").as_deref(), Ok("~~~\n'~'"));
    assert!(read("sY", "SY").is_err());
    assert_eq!(
        TextReader::new("sS".as_bytes()).ignore_case().chars(None, "Ss").unwrap().as_slice(),
        ['s', 'S']
    );
    for ambiguous in ["1,5;2,5", "1,000 2,000", "\"1,000\",2", "1.5 2"] {
        assert_eq!(numbers(ambiguous).unwrap_err().kind(), Kind::BadValue, "{ambiguous}");
    }
    assert_eq!(numbers("1\u{200B}2 3"), Ok(vec![12, 3]));
    assert_eq!(
        numbers("1 x").unwrap_err().to_string(),
        "line 1, column 3: expected a whole number, found \"x\""
    );
    let mut reader = TextReader::new("ab\n, ".as_bytes());
    reader.any_chars((1, 2)).unwrap();
    assert_eq!(reader.finish().unwrap_err().kind(), Kind::TrailingText);
}

#[test]
fn endless_and_broken_sources_are_refused() {
    struct Broken;
    impl std::io::Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::Error::other("unplugged"))
        }
    }
    let one_line = TextReader::new(std::io::repeat(b'S')).max_cells(100).chars(None, "SY");
    assert_eq!(one_line.unwrap_err().kind(), Kind::TooLarge);
    assert_eq!(
        TextReader::new(std::io::repeat(0)).chars(None, "SY").unwrap_err().kind(),
        Kind::Encoding
    );
    assert_eq!(TextReader::new(Broken).values::<u8>().unwrap_err().kind(), Kind::Io);
}

fn nearly_text() -> impl Strategy<Value = Vec<u8>> {
    let pieces: &[&[u8]] = &[
        b"1",
        b"2",
        b"0",
        b"S",
        b"y",
        b" ",
        b",",
        b";",
        b"\"",
        b"\n",
        b"\r",
        b"```",
        b"\xFF\xFE",
        b"\xFE\xFF",
        b"\0",
        b"\xD8",
        b"\xEF\xBB\xBF",
        b"\xE2\x80\x8B",
        b"\xE2",
        b"2 2 1 1\n",
        b"99999999999999999999",
    ];
    prop_oneof![
        vec(any::<u8>(), 0..64),
        vec(select(pieces), 0..24).prop_map(|pieces| pieces.concat())
    ]
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn any_bytes_give_a_grid_or_one_line_of_error(bytes in nearly_text()) {
        let reader = || TextReader::new(bytes.as_slice());
        let results = [garden(&bytes).err(), class(&bytes).err(), reader().tokens::<i8>(None).err(), reader().any_chars(None).err()];
        for error in results.into_iter().flatten() {
            prop_assert!(!error.to_string().contains(['\n', '\r']));
            prop_assert_eq!(error.line().is_none(), error.kind() == Kind::Empty);
        }
    }

    #[test]
    fn a_written_grid_reads_back_equal(
        chars in strategy::grids(select(&['a', ' ', ',', '"', '`', '~', '\t', 'é', '\u{200B}', '\u{FEFF}'][..]), 1..=4, 1..=4),
        numbers in strategy::grids(-120..120, 1..=4, 1..=4),
    ) {
        // At the very start of a text, U+FEFF is the byte-order mark.
        if chars[(0, 0)] != '\u{FEFF}' {
            prop_assert_eq!(&chars.to_string().parse::<Grid<char>>()?, &chars);
        }
        prop_assert_eq!(TextReader::new(format!("{numbers:#}").as_bytes()).tokens::<i32>(None)?, numbers);
    }
}
