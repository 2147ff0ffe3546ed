use std::fmt;

use super::container::Grid;

/// One line a row, with no newline after the last. Cells are packed if each prints as one
/// character. Otherwise, and always with `{:#}`, they are aligned and set apart by spaces. A precision
/// applies to each cell.
///
/// ```
/// use gridcomb::Grid;
///
/// let digits = Grid::from_rows([[1, 2], [3, 4]])?;
/// assert_eq!(format!("{digits}"), "12\n34");
/// assert_eq!(format!("{digits:#}"), "1 2\n3 4");
/// assert_eq!(format!("{}", digits.map(|n| n * n)), " 1  4\n 9 16");
/// # Ok::<(), gridcomb::ShapeError>(())
/// ```
impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        let text = |cell: &T| {
            precision.map_or_else(|| cell.to_string(), |digits| format!("{cell:.digits$}"))
        };
        let Some(width) = self.iter().map(|cell| text(cell).chars().count()).max() else {
            return Ok(());
        };
        let gap = if width > 1 || f.alternate() { " " } else { "" };
        for (index, cell) in self.iter().enumerate() {
            let before = match index {
                0 => "",
                _ if index % self.cols == 0 => "\n",
                _ => gap,
            };
            write!(f, "{before}{:>width$}", text(cell))?;
        }
        Ok(())
    }
}
