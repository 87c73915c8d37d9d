//! Dates as lists write them.

use super::label::meanings;
use crate::product::title::squash;
use jiff::civil::Date;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::LazyLock;

static MONTHS: LazyLock<FxHashMap<String, i16>> =
    LazyLock::new(|| meanings(include_str!("../../../data/lexicon/months.txt")));

/// One date, which "03/04/2027" leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenDate {
    day_first: Option<Date>,
    month_first: Option<Date>,
}

/// Which of day and month a table writes first, as far as its dates allow.
#[derive(Clone, Copy, Debug)]
pub struct DateOrder {
    day_first: bool,
    month_first: bool,
}

#[derive(Clone, Copy)]
enum Part {
    Number(i16),
    Year(i16),
    Month(i16),
}

impl WrittenDate {
    /// A cell's one date, or the two of a range. Times of day are passed over.
    pub fn all_in(cell: &str) -> Option<SmallVec<WrittenDate, 2>> {
        if let Some(date) = serial(cell) {
            return Some([WrittenDate { day_first: Some(date), month_first: Some(date) }].into());
        }
        // Nobody writes the month first with points.
        let may_start_with_month = cell.contains(['/', '-']) && cell.matches('.').count() < 2;
        let parts = parts(cell)?;
        if !matches!(parts.len(), 3 | 6) {
            return None;
        }
        parts.chunks(3).map(|parts| WrittenDate::of(parts, may_start_with_month)).collect()
    }

    fn of(parts: &[Part], may_start_with_month: bool) -> Option<WrittenDate> {
        use Part::*;
        const CENTURY: i16 = 2000;
        let date = |year: i16, month: i16, day: i16| {
            Date::new(if year < 100 { CENTURY + year } else { year }, month.try_into().ok()?, day.try_into().ok()?).ok()
        };
        let sure = match *parts {
            [Year(year), Number(month) | Month(month), Number(day)]
            | [Number(day), Month(month), Year(year) | Number(year)]
            | [Month(month), Number(day), Year(year) | Number(year)] => date(year, month, day),
            [Number(first), Number(second), Year(year) | Number(year)] if may_start_with_month => {
                let (day_first, month_first) = (date(year, second, first), date(year, first, second));
                return day_first.or(month_first).map(|_| WrittenDate { day_first, month_first });
            }
            [Number(day), Number(month), Year(year) | Number(year)] => date(year, month, day),
            _ => None,
        };
        Some(WrittenDate { day_first: Some(sure?), month_first: sure })
    }

    /// The earliest and the latest day that it may be.
    pub fn bounds(self, order: DateOrder) -> Option<(Date, Date)> {
        let (a, b) = match (order.day_first, order.month_first) {
            (true, false) => (self.day_first?, self.day_first?),
            (false, true) => (self.month_first?, self.month_first?),
            _ => (self.day_first.or(self.month_first)?, self.month_first.or(self.day_first)?),
        };
        Some((a.min(b), a.max(b)))
    }
}

impl DateOrder {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> DateOrder {
        let mut order = DateOrder { day_first: true, month_first: true };
        for date in cells.filter_map(WrittenDate::all_in).flatten() {
            order.day_first &= date.day_first.is_some();
            order.month_first &= date.month_first.is_some();
            if order.day_first != order.month_first {
                break;
            }
        }
        order
    }
}

/// A spreadsheet's count of days, which shows where a cell has lost its format. It may have a time of day.
pub fn serial(cell: &str) -> Option<Date> {
    const DAY_ZERO: Date = jiff::civil::date(1899, 12, 30);
    /// The years 2000 to 2099, and the last day of 9999.
    const USUAL: std::ops::RangeInclusive<i32> = 36_526..=73_050;
    const NEVER: i32 = 2_958_465;
    let (days, time) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let days = days.parse().ok().filter(|days| USUAL.contains(days) || *days == NEVER)?;
    time.bytes().all(|byte| byte.is_ascii_digit()).then(|| DAY_ZERO.checked_add(jiff::Span::new().days(days)).ok())?
}

/// A cell that sets no limit: "until further notice", or a database's "0000-00-00".
pub fn is_open(cell: &str) -> bool {
    !cell.contains(|c: char| c.is_numeric() && c != '0')
}

fn parts(cell: &str) -> Option<SmallVec<Part, 6>> {
    let (mut parts, mut rest, mut is_after_time) = (SmallVec::new(), cell, false);
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let (gap, tail) = rest.split_at(start);
        let is_number = tail.starts_with(|c: char| c.is_ascii_digit());
        let ends = |c: char| !c.is_alphanumeric() || c.is_ascii_digit() != is_number;
        let run;
        (run, rest) = tail.split_at(tail.find(ends).unwrap_or(tail.len()));
        let is_zone_or_fraction = is_after_time && matches!(gap, "+" | "-" | ".");
        is_after_time = is_number && (gap == ":" || rest.starts_with(':') || is_zone_or_fraction);
        match run.len() {
            _ if is_after_time => {}
            _ if !is_number => parts.extend(MONTHS.get(&squash(run)).copied().map(Part::Month)),
            1 | 2 => parts.push(Part::Number(run.parse().ok()?)),
            4 => parts.push(Part::Year(run.parse().ok()?)),
            8 if run.starts_with("20") || run.starts_with("99") => {
                parts.push(Part::Year(run[..4].parse().ok()?));
                parts.extend([Part::Number(run[4..6].parse().ok()?), Part::Number(run[6..].parse().ok()?)]);
            }
            _ => return None,
        }
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cells: &[&str]) -> Option<String> {
        let order = DateOrder::of(cells.iter().copied());
        let bounds = WrittenDate::all_in(cells[0])?.into_iter().filter_map(|date| date.bounds(order));
        let shown =
            bounds.map(|(first, last)| if first == last { first.to_string() } else { format!("{first}|{last}") });
        Some(shown.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_date_is_read_however_it_is_written() {
        for cell in [
            "2031-04-03",
            "3.4.31",
            "20310403",
            "03-Apr-2031",
            "April 3rd, 2031",
            "2031年4月3日",
            "2031-04-03T23:59:59.000+01:00",
        ] {
            assert_eq!(read(&[cell]).as_deref(), Some("2031-04-03"), "{cell}");
        }
        for cell in ["01.04.2031 - 30.04.2031", "2031-04-01T13:00-0800/2031-04-30T15:30-0800"] {
            assert_eq!(read(&[cell]).as_deref(), Some("2031-04-01 2031-04-30"), "{cell}");
        }
        assert_eq!(
            ["31.02.2031", "12.50", "week 14", "4006381333931"].map(|cell| read(&[cell])),
            [None, None, None, None]
        );
    }

    #[test]
    fn the_other_dates_say_whether_the_month_comes_first() {
        assert_eq!(read(&["03/04/2031", "12/31/2031"]).as_deref(), Some("2031-03-04"));
        assert_eq!(read(&["03/04/2031", "31/12/2031"]).as_deref(), Some("2031-04-03"));
        assert_eq!(read(&["03/04/2031"]).as_deref(), Some("2031-03-04|2031-04-03"));
    }
}
