use std::io::Read;
use std::str::FromStr;

use super::error::ParseError;
use super::fields::{Syntax, without_style_marks};
use super::rows::{DIGITS, WHOLE_NUMBER, as_typed, describe, in_any_case, read_chars, read_tokens};
use super::scanner::{Format, Scanner};
use super::title;
use crate::grid::container::Grid;

/// Reads a header of numbers and grids of characters or tokens, as people paste and save them.
///
/// ```
/// use gridcomb::TextReader;
///
/// let mut reader = TextReader::new("Sample input\r\n2,3,,\r\n\r\n1,0,2\r\n0,1,1\r\n".as_bytes());
/// let [rows, cols] = reader.header()?;
/// let soil = reader.chars((rows, cols), "012")?;
/// reader.finish()?;
/// assert_eq!(soil.to_string(), "102\n011");
/// # Ok::<(), gridcomb::ParseError>(())
/// ```
///
/// # What is accepted
/// - UTF-8, UTF-16 with a byte-order mark, and any line ending.
/// - Blank lines, indentation, no-break and zero-width spaces, and a Markdown code fence.
/// - Cells set apart by blanks, commas or semicolons (one kind a line), in quotes or not, and empty
///   cells at the end of a line, or equally many at the start of each. Characters may also be
///   packed. A token in quotes may hold blanks.
/// - A [title](Self::title) above the data, if it cannot be a row with a typo: less than half of it
///   is valid, and it does not have a row's width. Among numbers, a line of numbers is never a
///   title, and nor is a row with missing values, such as `5,NA,NA,`. Excel's first line `sep=,` is
///   always one.
/// - Emoji as cells, with or without the selector (U+FE0F or U+FE0E) that keyboards put after them.
///   A keycap is its digit. A cell is one `char`, so read flags and joined emoji as
///   [`tokens`](Self::tokens).
///
/// Leniency never changes a cell. A space, comma or quote that is in the alphabet is a cell like
/// any other, and [`any_chars`](Self::any_chars) takes every character as it stands, also the
/// U+FFFD that stands for a damaged one in UTF-16.
///
/// A table is refused if its first column looks like the row labels of pandas or R. So is a number
/// that seems to have a thousands separator, such as `1'200`, or `1 200` between tabs. Unless the
/// shape is stated, so is a row of empty cells between two others, such as `,,`.
///
/// # Complexity
/// Linear in the text, which is read a line at a time. Memory follows the cells that are there, not
/// the shape that a header claims.
#[derive(Debug)]
pub struct TextReader<R> {
    scanner: Scanner<R>,
    ignore_case: bool,
}

impl<R: Read> TextReader<R> {
    /// A reader over a file, standard input or `text.as_bytes()`. It buffers by itself.
    ///
    /// ```no_run
    /// let [n] = gridcomb::TextReader::new(std::io::stdin()).header()?;
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    pub fn new(source: R) -> Self {
        Self { scanner: Scanner::new(source), ignore_case: false }
    }

    /// Sets the most cells in one grid. The default is 2^26.
    ///
    /// ```
    /// use gridcomb::{ParseErrorKind, TextReader};
    ///
    /// let error = TextReader::new("ab\ncd".as_bytes()).max_cells(3).any_chars(None).unwrap_err();
    /// assert_eq!(error.kind(), ParseErrorKind::TooLarge);
    /// ```
    #[must_use]
    pub fn max_cells(mut self, cells: usize) -> Self {
        self.scanner.max_cells = cells;
        self
    }

    /// Takes letters in either case. [`chars`](Self::chars) gives a letter as the alphabet has it.
    /// A token that does not parse as typed is tried in lower case, in upper case and with a
    /// capital first letter.
    ///
    /// ```
    /// let class = gridcomb::TextReader::new("sY".as_bytes()).ignore_case().chars(None, "SY")?;
    /// assert_eq!(class.to_string(), "SY");
    /// let flags = gridcomb::TextReader::new("TRUE,False".as_bytes()).ignore_case().values();
    /// assert_eq!(flags, Ok(vec![true, false]));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use]
    pub fn ignore_case(mut self) -> Self {
        self.ignore_case = true;
        self
    }

    /// Ends each grid at the first blank line after its start, so that more can follow it.
    ///
    /// ```
    /// let text = "#.\n.#\n\n...\n\n<<^>";
    /// let mut reader = gridcomb::TextReader::new(text.as_bytes()).stop_at_blank_line();
    /// assert_eq!(reader.chars(None, "#.")?.shape(), (2, 2));
    /// assert_eq!(reader.chars(None, "#.")?.shape(), (1, 3));
    /// assert_eq!(reader.line()?, "<<^>");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// Where spaces are cells, a line of them is a row, unless [`pad_rows`](Self::pad_rows) is set
    /// too.
    #[must_use]
    pub fn stop_at_blank_line(mut self) -> Self {
        self.scanner.stops_at_blank_line = true;
        self
    }

    /// Lets a grid of stated shape break its lines anywhere, as ESRI ASCII grids and plain PGM and
    /// PBM images do. The cells fill it row by row, and its last cell must end a line.
    ///
    /// ```
    /// let mut reader = gridcomb::TextReader::new("1 2 3 4\n5 6".as_bytes()).ignore_line_ends();
    /// assert_eq!(reader.tokens::<u8>((2, 3))?.to_string(), "123\n456");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// Such a grid is never padded. Without a stated shape, each line is still a row.
    #[must_use]
    pub fn ignore_line_ends(mut self) -> Self {
        self.scanner.ignores_line_ends = true;
        self
    }

    /// Fills short rows on the right, up to the stated width or else to the longest row.
    ///
    /// ```
    /// let level = gridcomb::TextReader::new(" ##\n#@$.\n#".as_bytes()).pad_rows(' ').chars(None, "#@$. ")?;
    /// assert_eq!(level.to_string(), " ## \n#@$.\n#   ");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// `fill` need not be in the alphabet. For [`digits`](Self::digits) and
    /// [`tokens`](Self::tokens) it is read as a cell, so `'0'` pads with zeros; if it is not one, a
    /// short row is an error that says so. An empty line is still no row. Where blanks are not
    /// cells, rows of characters must be indented and spaced alike, as nothing else says where a
    /// cell belongs. A title must have several words, as one word could be a mistyped row.
    #[must_use]
    pub fn pad_rows(mut self, fill: char) -> Self {
        self.scanner.fill = Some(fill);
        self
    }

    /// Reads the next line that is not blank, as it stands. Nothing is skipped as a title or a
    /// fence, here or after it.
    ///
    /// ```
    /// let mut reader = gridcomb::TextReader::new("\ntype octile\r\n".as_bytes());
    /// assert_eq!(reader.line()?, "type octile");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such line, it is not text, or it is far longer than
    /// [`max_cells`](Self::max_cells).
    pub fn line(&mut self) -> Result<String, ParseError> {
        self.scanner.text_line()
    }

    /// Reads a line of exactly `N` whole numbers.
    ///
    /// ```
    /// assert_eq!(gridcomb::TextReader::new("5 7 2".as_bytes()).header(), Ok([5, 7, 2]));
    /// ```
    ///
    /// # Errors
    /// If the line is missing, or holds anything else.
    pub fn header<const N: usize>(&mut self) -> Result<[usize; N], ParseError> {
        let format = Format {
            syntax: Syntax::Tokens,
            likeness: &|line| title::as_header(line, N),
            read: &|line, cells| {
                read_tokens(line, as_typed, Some(N), |_| WHOLE_NUMBER.into(), cells)
            },
        };
        let numbers = self.scanner.explained(|scanner| scanner.values(Some(N), &format))?;
        Ok(std::array::from_fn(|index| numbers[index]))
    }

    /// Reads one line of any number of tokens.
    ///
    /// ```
    /// assert_eq!(gridcomb::TextReader::new("3 -1 4".as_bytes()).values(), Ok(vec![3, -1, 4]));
    /// ```
    ///
    /// # Errors
    /// If the line is missing, or a token does not parse.
    pub fn values<T: FromStr>(&mut self) -> Result<Vec<T>, ParseError> {
        self.with_tokens(None, false, |scanner, format| scanner.values(None, format))
    }

    /// Reads a grid of characters from `alphabet`. `shape` is `(rows, cols)`, or `None` for all the
    /// remaining rows.
    ///
    /// ```
    /// let maze = gridcomb::TextReader::new("# #\n  #".as_bytes()).chars(None, "# ")?;
    /// assert_eq!(maze.shape(), (2, 3));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If a character is not in the alphabet, the text does not have the shape, or the grid is past
    /// [`max_cells`](Self::max_cells).
    pub fn chars(
        &mut self,
        shape: impl Into<Option<(usize, usize)>>,
        alphabet: &str,
    ) -> Result<Grid<char>, ParseError> {
        let letters = &without_style_marks(alphabet).collect::<String>();
        let syntax = Syntax::Alphabet { letters, ignore_case: self.ignore_case };
        self.char_grid(shape.into(), syntax, Some)
    }

    /// Reads a grid of single digits as numbers, packed or set apart. `shape` is as for
    /// [`chars`](Self::chars).
    ///
    /// ```
    /// let risks = gridcomb::TextReader::new("116\n138".as_bytes()).digits(None)?;
    /// assert_eq!(risks.as_slice(), [1, 1, 6, 1, 3, 8]);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`chars`](Self::chars).
    pub fn digits(
        &mut self,
        shape: impl Into<Option<(usize, usize)>>,
    ) -> Result<Grid<u8>, ParseError> {
        let syntax = Syntax::Alphabet { letters: DIGITS, ignore_case: false };
        Ok(self
            .char_grid(shape.into(), syntax, |fill| syntax.cell(fill))?
            .map(|&digit| digit as u8 - b'0'))
    }

    /// Reads a grid in which every character is a cell. Only empty lines are skipped.
    ///
    /// ```
    /// let grid = gridcomb::TextReader::new("a, b".as_bytes()).any_chars((1, 4))?;
    /// assert_eq!(grid.as_slice(), ['a', ',', ' ', 'b']);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If the text does not have the shape, or the grid is past [`max_cells`](Self::max_cells).
    pub fn any_chars(
        &mut self,
        shape: impl Into<Option<(usize, usize)>>,
    ) -> Result<Grid<char>, ParseError> {
        self.char_grid(shape.into(), Syntax::AnyChar, Some)
    }

    /// Reads a grid of tokens, such as numbers, which `{:#}` writes. `shape` is as for
    /// [`chars`](Self::chars).
    ///
    /// ```
    /// let heights = gridcomb::TextReader::new("10 -1\n0 25".as_bytes()).tokens::<i32>(None)?;
    /// assert_eq!(heights.as_slice(), [10, -1, 0, 25]);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If a token does not parse, the text does not have the shape, or the grid is past
    /// [`max_cells`](Self::max_cells). To word the error, `T` is asked to parse a few samples.
    pub fn tokens<T: FromStr>(
        &mut self,
        shape: impl Into<Option<(usize, usize)>>,
    ) -> Result<Grid<T>, ParseError> {
        let shape = shape.into();
        let width = shape.filter(|_| !self.scanner.ignores_line_ends).map(|(_, cols)| cols);
        let fill = self.scanner.fill;
        let to_cell = |fill: char| as_typed(&fill.to_string());
        self.with_tokens(width, fill.and_then(to_cell).is_some(), |scanner, format| {
            scanner.grid(shape, format, fill.map(|fill| (fill, &to_cell as _)))
        })
    }

    /// Whether nothing is left but blank lines and a closing fence. It takes nothing. What was
    /// content to the last grid or [`line`](Self::line), such as a space or a comma, is not blank.
    ///
    /// ```
    /// let mut reader = gridcomb::TextReader::new("1 2\n3\n\n".as_bytes());
    /// let mut sums = Vec::new();
    /// while !reader.at_end()? {
    ///     sums.push(reader.values::<u32>()?.iter().sum::<u32>());
    /// }
    /// assert_eq!(sums, [3, 3]);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If what follows cannot be read as text.
    pub fn at_end(&mut self) -> Result<bool, ParseError> {
        Ok(self.scanner.peek_text()?.is_none())
    }

    /// Checks that nothing is left but blank lines and a closing fence.
    ///
    /// ```
    /// let mut reader = gridcomb::TextReader::new("1 2\nthanks".as_bytes());
    /// let [_, _] = reader.header()?;
    /// assert_eq!(reader.finish().unwrap_err().line(), Some(2));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If there is more text, which is then still there to be read.
    pub fn finish(&mut self) -> Result<(), ParseError> {
        self.scanner.explained(Scanner::finish)
    }

    /// The lines that were skipped as a title, each with its number, so that you can tell the user.
    ///
    /// ```
    /// let mut reader = gridcomb::TextReader::new("Input one\nSY".as_bytes());
    /// reader.chars(None, "SY")?;
    /// assert_eq!(reader.title(), [(1, "Input one".to_owned())]);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use]
    pub fn title(&self) -> &[(usize, String)] {
        &self.scanner.title
    }

    /// The number of the last line of data that was read, for messages of your own; 0 before any.
    ///
    /// ```
    /// let mut reader = gridcomb::TextReader::new("\n\n4 4".as_bytes());
    /// let [_, _] = reader.header()?;
    /// assert_eq!(reader.line_number(), 3);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use]
    pub fn line_number(&self) -> usize {
        self.scanner.last_data_line
    }

    /// `to_cell` makes a cell of the character that pads short rows, or refuses it.
    fn char_grid(
        &mut self,
        shape: Option<(usize, usize)>,
        syntax: Syntax<'_>,
        to_cell: impl Fn(char) -> Option<char>,
    ) -> Result<Grid<char>, ParseError> {
        let is_row = shape.is_none() || !self.scanner.ignores_line_ends;
        let fill = self.scanner.fill;
        let longest_padded =
            fill.and_then(&to_cell).map(|_| shape.map_or(usize::MAX, |(_, cols)| cols));
        let format = Format {
            syntax,
            likeness: &|line| title::as_chars(line, syntax, longest_padded),
            read: &|line, cells| read_chars(line, syntax, is_row, cells),
        };
        let fill = fill.map(|fill| (fill, &to_cell as _));
        self.scanner.explained(|scanner| scanner.grid(shape, &format, fill))
    }

    fn with_tokens<T: FromStr, U>(
        &mut self,
        width: Option<usize>,
        is_padded: bool,
        read: impl FnOnce(&mut Scanner<R>, &Format<'_, T>) -> Result<U, ParseError>,
    ) -> Result<U, ParseError> {
        let parse = if self.ignore_case { in_any_case } else { as_typed };
        let format = Format {
            syntax: Syntax::Tokens,
            likeness: &|line| title::as_tokens(line, parse, is_padded),
            read: &|line, cells| read_tokens(line, parse, width, describe::<T>, cells),
        };
        self.scanner.explained(|scanner| read(scanner, &format))
    }
}

/// Every character is a cell, as with [`TextReader::any_chars`].
///
/// ```
/// let grid: gridcomb::Grid<char> = "a b\nc,d\n".parse()?;
/// assert_eq!(grid.shape(), (2, 3));
/// # Ok::<(), gridcomb::ParseError>(())
/// ```
impl FromStr for Grid<char> {
    type Err = ParseError;

    // The reader is generic, so only a crate that parses text then has to compile it.
    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        TextReader::new(text.as_bytes()).any_chars(None)
    }
}
