//! Text that could be read in two ways, as spreadsheets, pandas and R save it, and the errors that
//! say so.

use std::io::{self, Read};
use std::num::{NonZeroU8, ParseIntError};
use std::str::FromStr;

use gridcomb::{Grid, ParseError, ParseErrorKind as Kind, TextReader};
use itertools::Itertools;

const REMOVE_LABELS: &str = "if the table has labels, remove them (pandas: index=False, header=False; R: write.table with row.names=FALSE, col.names=FALSE)";

fn reader(text: &str) -> TextReader<&[u8]> {
    TextReader::new(text.as_bytes())
}

/// The rows as `1|2/3|4`, or else the error.
fn shown<T: std::fmt::Display>(grid: Result<Grid<T>, ParseError>) -> String {
    match grid {
        Ok(grid) => grid.iter_rows().map(|row| row.iter().join("|")).join("/"),
        Err(error) => error.to_string(),
    }
}

fn numbers(text: &str) -> String {
    shown(reader(text).tokens::<i32>(None))
}

fn words(text: &str) -> String {
    shown(reader(text).tokens::<String>(None))
}

#[test]
fn padded_rows_must_be_spaced_alike() {
    let level = |text, shape: Option<_>| shown(reader(text).pad_rows(' ').chars(shape, "#@$."));
    for (text, fault) in [
        ("#####\n# @ #\n#####", "0 blanks before cell 2 as on line 1, found 1"),
        ("#####\n#\t#", "0 blanks before cell 2 as on line 1, found 1"),
        ("# @ #\n#####", "1 blank before cell 2 as on line 1, found 0"),
        ("# # #\n#   #", "1 blank before cell 2 as on line 1, found 3"),
    ] {
        let advice = "if blanks are cells, add them to the alphabet";
        let error = format!("line 2, column 2: expected {fault}; {advice}");
        assert_eq!(level(text, None), error);
        assert_eq!(level(text, Some((2, 5))), error);
    }
    for text in ["# @ #\n# .", "#@#\n#.", "#, @,#\n#,.", "#\t@\t#\n# ."] {
        assert_eq!(level(text, None), "#|@|#/#|.| ", "{text:?}");
    }
    assert_eq!(level("###\n# @ #", Some((2, 3))), "#|#|#/#|@|#");
}

#[test]
fn with_padding_a_line_of_any_length_could_be_a_row() {
    let life = |text: &str, alphabet| shown(reader(text).pad_rows('.').chars(None, alphabet));
    let error = |letters| {
        format!(
            "line 1, column 1: expected one of {letters}, found \"o\"; line 1 could be a title or a row: if it is a title, remove it"
        )
    };
    for first in ["oo", "o o", "ooooo"] {
        assert_eq!(life(&format!("{first}\n..O\nOOO"), ".O"), error("'.', 'O'"));
    }
    assert_eq!(life("oo oo\n  O", " O"), error("' ', 'O'"));
    assert_eq!(life("My glider\n..O\nO", ".O"), ".|.|O/O|.|.");
    assert_eq!(life("Level 1\n  O\nO", " O"), " | |O/O|.|.");
    assert_eq!(shown(reader("Glider\n.O").pad_rows('.').chars((1, 3), ".O")), ".|O|.");
}

#[test]
fn a_thousands_separator_is_named() {
    let error = |column, number: &str| {
        format!(
            "line 1, column {column}: {number:?} could be one number with a thousands separator; remove it, or set all values apart in one way"
        )
    };
    let marks = [" ", "\u{A0}", "\u{202F}", "\u{2009}", "'", "’"];
    for (mark, gap) in marks.into_iter().cartesian_product(["\t", ";", ",", " "]) {
        if mark != gap {
            let text = "1_200|1_300\n2_500|4_000".replace('_', mark).replace('|', gap);
            assert_eq!(numbers(&text), error(1, &format!("1{mark}200")));
            assert_eq!(shown(reader(&text).tokens::<u32>((2, 2))), numbers(&text));
        }
    }
    assert_eq!(numbers("900\t-1 200 000.5"), error(5, "-1 200 000.5"));
    assert_eq!(numbers("\"1 200\" \"1 300\""), error(2, "1 200"));
    assert_eq!(numbers("1\u{202F}200\n2\u{202F}500"), error(1, "1\u{202F}200"));
}

#[test]
fn blanks_that_are_merely_mixed_still_separate() {
    assert_eq!(numbers("1 2\t3 4\n5\t6 7\u{A0}8"), "1|2|3|4/5|6|7|8");
    for text in ["1 200\t3 4", "1 200 3 4", "  1 200   3   4", "1\u{A0}200\u{A0}3\u{A0}4"] {
        assert_eq!(numbers(text), "1|200|3|4", "{text:?}");
    }
    assert_eq!(words("\"Ames\" 100 200"), "Ames|100|200");
    assert_eq!(numbers("1000 200\t300"), "1000|200|300");
    assert_eq!(shown(reader("1 200\t300").tokens::<i32>((1, 3))), "1|200|300");
    assert_eq!(reader("1 200\t300").header(), Ok([1, 200, 300]));
    assert_eq!(numbers("1\u{A0}200\n2\u{A0}500"), "1|200/2|500");
}

#[test]
fn a_title_with_as_many_words_as_the_header_is_skipped() {
    assert_eq!(reader("My map\n3 4").header(), Ok([3, 4]));
}

#[test]
fn row_labels_are_named() {
    let error = |line| {
        format!(
            "line {line}, column 1: the first column looks like row labels, not data; {REMOVE_LABELS}"
        )
    };
    for text in [
        ",a,b\n0,1200,1800\n1,2000,1300",
        "\ta\tb\n2019\t1200\t1800",
        ",in town,on land\nnorth,1200,1800",
        "\"\",\"a\",\"b\"\n\"1\",1200,1800\n\"2\",2000,1300",
        "\"\";\"a\";\"b\"\n\"7\";1200;1800",
        "\"a\" \"b\"\n\"1\" 1200 1800\n\"2\" 2000 1300",
        "\"a\" \"b\"\n\"2019\" 1200 1800",
        "a b\n1 1200 1800\n2 2000 1300",
        "      a     b\n0  1200  1800\n1  2000  1300",
    ] {
        assert_eq!(numbers(text), error(2), "{text:?}");
    }
    assert_eq!(numbers("\"1\" 1200 1800\n\"2\" 2000 1300"), error(1));
    assert_eq!(shown(reader(",a,b\n0,1,0\n1,0,1").digits(None)), error(2));
    assert_eq!(shown(reader(",a,b\n0,1,0\n1,0,1").tokens::<u8>((2, 2))), error(2));
    assert_eq!(
        words("\"a\" \"b\"\n\"1\" \"x\" \"y\""),
        format!("line 2: long row: expected 2 cells as on line 1, found 3; {REMOVE_LABELS}")
    );
}

#[test]
fn one_sign_of_labels_is_not_enough() {
    assert_eq!(numbers("0,5,6\n1,7,8"), "0|5|6/1|7|8");
    assert_eq!(numbers("My map\n1 2 3\n4 5 6"), "1|2|3/4|5|6");
    assert_eq!(numbers("My map\n0,5,6\n1,7,8"), "0|5|6/1|7|8");
    assert_eq!(numbers(",My map,\n,0,5,6\n,1,7,8"), "0|5|6/1|7|8");
    assert_eq!(numbers("Edges\n1 2\n2 3"), "1|2/2|3");
    assert_eq!(numbers("\"Map\"\n\"1\",\"2\"\n\"3\",\"4\""), "1|2/3|4");
    assert_eq!(numbers("\"1\"\n\"2\""), "1/2");
    for ragged in ["\"x\" y\nu v w", "\"x\" y\n\"x\" y\n\"u\" v w"] {
        let error = words(ragged);
        assert!(error.ends_with("long row: expected 2 cells as on line 1, found 3"), "{error}");
    }
}

#[test]
fn a_quoted_token_is_one_cell() {
    for text in
        ["\"New York\" \"Des Moines\"", "'New York','Des Moines'", "“ New York ”\t“Des Moines”"]
    {
        assert_eq!(words(text), "New York|Des Moines");
    }
    assert_eq!(words("\"New York\"\n\"Des Moines\""), "New York/Des Moines");
    assert_eq!(words("\"1 200\",Ames"), "1 200|Ames");
    assert_eq!(numbers("\"1 2\"\n\"3 4\""), "1|2/3|4");
    assert_eq!(shown(reader("\"a b\"").tokens::<String>((1, 2))), "a|b");
    assert_eq!(numbers("\"1 2\" 3"), "line 1, column 2: expected a whole number, found \"1 2\"");
    assert_eq!(
        words("O'Hare O'Neill"),
        "line 1, column 3: expected quotes only around whole values in \"O'Hare O'Neill\""
    );
}

#[test]
fn an_empty_cell_gets_the_blame() {
    let error = |place| format!("{place}: expected a value, found an empty cell");
    for text in [",1800,2500\n1,2,3\n4,5,6", "\t1800\n1\t2", ",0,1\n0,1200,1800"] {
        assert_eq!(numbers(text), format!("{}; {REMOVE_LABELS}", error("line 1, column 1")));
    }
    assert_eq!(shown(reader(",18,25\n1,2,3").tokens::<u8>((2, 3))), error("line 1, column 1"));
    assert_eq!(numbers("18,25,\n1,2,3"), error("line 1, column 7"));
    assert_eq!(numbers(",1,2,3\n,,5,6"), error("line 2, column 2"));
    assert_eq!(
        numbers(",1,2,\n,3,4,5,"),
        "line 2: long row: expected 2 cells as on line 1, found 3"
    );
}

#[test]
fn an_inner_row_of_empty_cells_is_named() {
    let error = |line| {
        format!(
            "line {line}, column 1: expected values, found a row of empty cells; fill it in, or remove the line if it is no row"
        )
    };
    for (gap, empty) in
        [(",", ",,"), (";", ";;"), ("\t", "\t\t"), (", ", " , , "), (",", r#""","","""#)]
    {
        let [above, below] = ["1 2 3", "4 5 6"].map(|row| row.replace(' ', gap));
        let text = format!("{above}\n{empty}\n{below}");
        assert_eq!(numbers(&text), error(2), "{text:?}");
        assert_eq!(shown(reader(&text).digits(None)), error(2), "{text:?}");
        assert_eq!(numbers(&format!("{above}\n\t\n{empty}\n{empty}\n\n{below}")), error(3));
        assert_eq!(shown(reader(&text).tokens::<u8>((2, 3))), "1|2|3/4|5|6");
        let framed = format!("Title\n{empty}\n{above}\n \t\n\n{below}\n{empty}\n{empty}");
        assert_eq!(numbers(&framed), "1|2|3/4|5|6", "{framed:?}");
    }
    assert_eq!(numbers("1\n\"\"\n2"), error(2));
    assert_eq!(numbers("1 2\n\t\t\n3 4"), "1|2/3|4");
}

#[test]
fn a_first_row_with_missing_values_is_no_title() {
    for (first, column) in [
        ("5,NA,NA,", 3),
        ("5,NA,NA", 3),
        (",NA,NA,5", 2),
        ("NA,,NA,5", 1),
        ("NA,NA,NA,", 1),
        ("#N/A,,,", 1),
        ("5,x,y,", 3),
        ("0.5,x,y,", 1),
        ("no data,no data,no data,", 1),
        ("5,\"n/a\",\"n/a\",\"\"", 4),
        ("5,null,null,null", 3),
    ] {
        for gap in [",", ";", "\t"] {
            let text = format!("{first}\n1,2,3,4\n4,5,6,7").replace(',', gap);
            let error = reader(&text).tokens::<u8>(None).unwrap_err();
            assert_eq!((error.line(), error.column()), (Some(1), Some(column)), "{text:?}");
            assert_eq!(reader(&text).digits(None).unwrap_err().line(), Some(1), "{text:?}");
            assert_eq!(reader(&text).tokens::<u8>((2, 4)).unwrap_err().line(), Some(1));
        }
    }
    assert!(numbers("5 NA NA\n1 2 3 4").starts_with("line 1, column 3: expected a whole number"));
    for title in
        ["My map,,,", "Source,Census,,", "\"People, 2020 census\",,,", "People of Ames, 2020"]
    {
        assert_eq!(numbers(&format!("{title}\n3,4,5,6,7")), "3|4|5|6|7", "{title}");
    }
    assert_eq!(numbers("Source,Census,,\nMy map,,,\n4,5,6,7"), "4|5|6|7");
}

#[test]
fn the_delimiter_hint_of_excel_is_a_title() {
    for hint in ["sep=,", "\"sep=,\"", "SEP=;", "sep=\t"] {
        let text = format!("{hint}\n1,0,0,1");
        let mut digits = reader(&text);
        assert_eq!(shown(digits.digits(None)), "1|0|0|1");
        assert_eq!(digits.title(), [(1, hint.to_owned())]);
        assert_eq!(words(&text), "1|0|0|1");
    }
    assert_eq!(shown(reader("sep=;\n#,#,").chars(None, "#,")), "#|,|#|,");
    assert_eq!(reader("sep=,\n7").header(), Ok([7]));
    assert_eq!(shown(reader("sep=,\ns,e").chars(None, "eps")), "s|e");
    assert_eq!(shown(reader("sep=,").any_chars(None)), "s|e|p|=|,");
}

#[test]
fn the_source_is_not_read_after_its_end() {
    struct Terminal<'a> {
        typed: &'a [u8],
        ends: usize,
    }
    impl Read for Terminal<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.ends += usize::from(self.typed.is_empty());
            self.typed.read(buffer)
        }
    }
    for (typed, cells) in
        [(&b""[..], 0), (b"1", 1), (b"1\n", 1), (b"12\n34", 4), (b"\xFF\xFE1\0", 1)]
    {
        let mut terminal = Terminal { typed, ends: 0 };
        let mut reader = TextReader::new(&mut terminal);
        assert_eq!(reader.digits(None).map_or(0, |grid| grid.as_slice().len()), cells);
        assert_eq!((reader.at_end(), reader.finish()), (Ok(true), Ok(())));
        assert_eq!(terminal.ends, 1, "{typed:?}");
    }
}

#[test]
fn a_stated_shape_can_be_read_across_lines() {
    let across = |text| reader(text).ignore_line_ends();
    for text in ["1 2 3 4 5 6", "1\n2 3 4\n\n5 6\n", "My six numbers\n1,2\n3,4\n5,6"] {
        assert_eq!(shown(across(text).tokens::<u8>((2, 3))), "1|2|3/4|5|6");
    }
    assert_eq!(shown(across("01 10\n0 1").digits((2, 3))), "0|1|1/0|0|1");
    assert_eq!(shown(across("1 2\n3 4").tokens::<u8>(None)), "1|2/3|4");
    let mut two = across("1\n2\n3 4");
    assert_eq!([shown(two.digits((1, 2))), shown(two.digits((2, 1)))], ["1|2", "3/4"]);
    for (text, kind, message) in [
        ("1 2\n3", Kind::MissingRows, "line 3: the data ends too soon: expected 4 cells, found 3"),
        (
            "1 2\n3 4 5",
            Kind::WrongLength,
            "line 2: expected 4 cells in all, found 5 by the end of this line",
        ),
        ("1 2\n3 x", Kind::BadValue, "line 2, column 3: expected a whole number, found \"x\""),
    ] {
        let error = across(text).tokens::<u8>((2, 2)).unwrap_err();
        assert_eq!((error.kind(), error.to_string().as_str()), (kind, message));
    }
}

#[test]
fn errors_use_plain_words() {
    struct People;
    impl FromStr for People {
        type Err = ParseIntError;

        fn from_str(text: &str) -> Result<Self, ParseIntError> {
            text.parse::<u16>().map(|_| Self)
        }
    }
    fn assert_expects<T: FromStr>(found: &str, expected: &str) {
        let error = reader(found).values::<T>().err().unwrap().to_string();
        assert_eq!(error, format!("line 1, column 1: expected {expected}, found {found:?}"));
    }
    assert_expects::<People>("1.5", "a whole number");
    assert_expects::<People>("-1", "a whole number from 0 to 65535");
    assert_expects::<i8>("300", "a whole number from -128 to 127");
    assert_expects::<NonZeroU8>("0", "a whole number in the allowed range");
    assert_expects::<f32>("x", "a number");
    assert_expects::<bool>("1", "true or false");
    assert_expects::<char>("ab", "a single character");
    assert_expects::<std::net::Ipv4Addr>("x", "a valid value");
    assert_eq!(
        numbers("1\t2,3"),
        "line 1, column 5: expected values set apart by a tab, found ','"
    );
    assert_eq!(
        numbers("1;2\t3"),
        "line 1, column 5: expected values set apart by ';', found a tab"
    );
}

#[test]
fn a_stated_width_says_that_a_counting_first_column_is_data() {
    let text = "My map\n1 5 6\n2 7 8\n";
    let grid = TextReader::new(text.as_bytes()).tokens::<u8>((2, 3)).unwrap();
    assert_eq!(grid.as_slice(), [1, 5, 6, 2, 7, 8]);
}
