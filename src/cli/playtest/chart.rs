//! The findings of a playtest as bar charts for a terminal.

use crate::cli::console::one_line;
use crate::play::{GameLength, Summary};

/// The longest bar, in characters.
const WIDTH: usize = 24;
/// The most rows in one chart; JSON has them all.
const ROWS: usize = 60;
/// The widest label, in characters.
const LABEL_WIDTH: usize = 40;

struct ChartRow {
    label: String,
    value: f64,
    note: String,
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// A bar drawn to an eighth of a character.
fn bar(share: f64) -> String {
    let eighths = (share * (WIDTH * 8) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn chart(title: &str, rows: impl Iterator<Item = ChartRow>) -> String {
    let rows = Vec::from_iter(rows);
    let (shown, hidden) = rows.split_at(rows.len().min(ROWS));
    let longest = shown
        .iter()
        .fold(f64::MIN_POSITIVE, |most, row| most.max(row.value));
    let widths = shown.iter().map(|row| row.label.chars().count());
    let width = widths.max().unwrap_or(0).min(LABEL_WIDTH);

    let mut text = format!("{title}\n");
    for ChartRow { label, value, note } in shown {
        let (label, bar) = (one_line(label), bar(value / longest));
        text += &format!("  {label:<width$.width$}  {bar:<WIDTH$}  {note}\n");
    }
    if !hidden.is_empty() {
        text += &format!("  ... and {} more; --json lists them all\n", hidden.len());
    }
    text + "\n"
}

/// The charts, each followed by a blank line.
pub fn charts(summary: &Summary) -> String {
    let endings = summary
        .endings
        .iter()
        .map(|count| games_row(count.ending.words().to_owned(), count.games, summary));
    let endings = chart("How games ended", endings);
    match &summary.length {
        Some(length) => seats(summary) + &lengths(length, summary) + &endings + &cards(summary),
        None => endings,
    }
}

/// A number of games, as a share of them all.
fn games_row(label: String, games: u64, summary: &Summary) -> ChartRow {
    let value = games as f64 / summary.games as f64;
    let note = format!("{:>6}  {games}", percent(value));
    ChartRow { label, value, note }
}

fn seats(summary: &Summary) -> String {
    let rows = summary.seats.iter().map(|seat| {
        let role = if seat.seat == 0 { " (dealer)" } else { "" };
        let rate = percent(seat.win_rate);
        let [low, high] = seat.interval.map(percent);
        let interval = format!("({low} to {high})");
        ChartRow {
            label: format!("seat {}{role}", seat.seat),
            value: seat.win_rate,
            note: format!("{rate:>6}  {interval:<16} {:.2} x fair", seat.fair_share),
        }
    });
    chart("Wins by seat, with 95% intervals", rows)
}

fn lengths(length: &GameLength, summary: &Summary) -> String {
    let minutes = length.mean_minutes.map(|it| format!(" ({it:.1} minutes)"));
    let minutes = minutes.unwrap_or_default();
    let title = format!(
        "Turns in a game: mean {:.1}{minutes}, median {}, 95% within {}",
        length.mean, length.median, length.p95
    );
    let rows = length.histogram.iter().map(|bucket| {
        let label = if bucket.from == bucket.to {
            bucket.from.to_string()
        } else {
            format!("{} to {}", bucket.from, bucket.to)
        };
        games_row(label, bucket.games, summary)
    });
    chart(&title, rows)
}

fn cards(summary: &Summary) -> String {
    let finished = summary.games - summary.unfinished;
    let rows = summary.cards.iter().map(|card| {
        let label = card.name.clone();
        let value = card.played as f64 / finished as f64;
        let note = if card.played == 0 {
            "never played".to_owned()
        } else {
            let share = card.played_by_winners as f64 / card.played as f64;
            format!("{value:>6.2}  {:>6} by winners", percent(share))
        };
        ChartRow { label, value, note }
    });
    chart("Times that each card is played in a game", rows)
}
