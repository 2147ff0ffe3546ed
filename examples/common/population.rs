use std::str::FromStr;

pub const CLOSED: char = '#';

/// A cell's people; `None` if it is closed.
#[derive(Clone, Copy)]
pub struct Population(Option<u32>);

impl Population {
    pub fn people(self) -> u32 {
        self.0.unwrap_or(0)
    }

    pub fn is_open(self) -> bool {
        self.0.is_some()
    }
}

impl FromStr for Population {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Spreadsheets write 1200 as 1200.0 or 1200.00. Three zeros could be thousands, as in 1.000.
        let is_zero =
            |decimals: &str| decimals.len() != 3 && decimals.bytes().all(|digit| digit == b'0');
        let whole = text.split_once('.').filter(|(_, decimals)| is_zero(decimals));
        let number = whole.map_or(text, |(whole, _)| whole);
        Ok(Self(if text.chars().eq([CLOSED]) { None } else { Some(number.parse()?) }))
    }
}
