//! Dates, as exact as a record gives them.

use std::str::FromStr;

/// A year, a month or a day. As text it is `2019`, `2019-08` or `2019-08-03`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    year: u16,
    /// 0 if it is not known, and likewise the day.
    month: u8,
    day: u8,
}

/// The text that a [`Date`] could not be read from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a date such as 2019, 2019-08 or 2019-08-03")]
pub struct NotADate(String);

impl Date {
    /// The first date in free text. Before the year, day and month could be in either order, so they are left out.
    pub(crate) fn find(text: &str) -> Option<Self> {
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let mut numbers = numbers.skip_while(|digits| !matches!(digits.len(), 4 | 8)).peekable();
        let (year, packed) = numbers.next()?.split_at(4);
        let is_year_first = text.trim_start().starts_with(year);
        let (month, day) = match packed.split_at_checked(2) {
            Some((month, day)) => (Some(month), Some(day)),
            None if is_year_first => (numbers.next(), numbers.next()),
            None => (None, None),
        };
        let within = |digits: Option<&str>, most: u8| digits?.parse().ok().filter(|n| (1..=most).contains(n));
        let month = within(month, 12);
        let day = month.and(within(day, 31));
        let year = year.parse().ok().filter(|&year| year > 0)?;
        Some(Self { year, month: month.unwrap_or(0), day: day.unwrap_or(0) })
    }

    /// Whether some day of this is no later than some day of `other`.
    pub(crate) fn starts_by_end_of(self, other: Self) -> bool {
        let last = |part| if part == 0 { u8::MAX } else { part };
        self <= Self { year: other.year, month: last(other.month), day: last(other.day) }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.starts_by_end_of(other) && other.starts_by_end_of(self)
    }
}

impl FromStr for Date {
    type Err = NotADate;

    fn from_str(text: &str) -> Result<Self, NotADate> {
        let parts: Vec<_> = text.trim().split(['-', '.', '/']).collect();
        let is_whole = |date: &Self| {
            parts.len() == 1 + usize::from(date.month > 0) + usize::from(date.day > 0)
                && parts[0].len() == 4
                && parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
        };
        Self::find(text).filter(is_whole).ok_or_else(|| NotADate(text.chars().take(20).collect()))
    }
}
