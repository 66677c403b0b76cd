//! `cutdeck list` and `cards`: what there is, with nothing written.

use std::path::PathBuf;

use serde_json::json;

use super::console::{Console, Outcome, columns};
use super::decks::{self, VersionArgs};
use super::root::Root;
use crate::base::diag::plural;
use crate::deck::{BUNDLED, Card, Deck, Filter, ILLUSTRATED};
use crate::markup::Markup;
use crate::source::text_of;

#[derive(clap::Args)]
pub struct ListArgs {
    /// List these decks in place of the bundled ones
    decks: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Lists decks and their editions.
pub fn list(args: &ListArgs, root: &Root, console: Console) -> Outcome {
    let bundled = Vec::from_iter(ILLUSTRATED.iter().map(PathBuf::from));
    let named = if args.decks.is_empty() {
        &bundled[..]
    } else {
        &args.decks
    };
    let open = |name: &PathBuf| decks::open(Some(name), &VersionArgs::default(), root, console);
    let decks: Vec<Deck> = named.iter().map(open).collect::<Outcome<_>>()?;
    if args.json {
        return console.json(&Vec::from_iter(decks.iter().map(deck_as_json)));
    }
    for deck in &decks {
        console.result(deck_in_words(deck))?;
    }
    // These have no cards to count until they are given photos.
    for id in BUNDLED.iter().filter(|id| !ILLUSTRATED.contains(id)) {
        if args.decks.is_empty() {
            console.result(format!("{id}: made from your photos, with --photos DIR\n"))?;
        }
    }
    Ok(())
}

fn deck_as_json(deck: &Deck) -> serde_json::Value {
    let mut editions = Vec::new();
    for (name, description) in &deck.editions {
        editions.push(json!({ "name": name, "description": description }));
    }
    json!({
        "id": deck.id,
        "name": deck.name,
        "description": deck.description,
        "total": deck.total(),
        "editions": editions,
    })
}

fn deck_in_words(deck: &Deck) -> String {
    let cards = plural(deck.total(), "card");
    let mut text = format!("{}: {} ({cards}", deck.id, deck.name);
    if let Some(players) = deck.game.as_ref().map(|game| &game.players) {
        text += &format!(", {} to {} players", players.start(), players.end());
    }
    text += ")\n";
    if !deck.description.is_empty() {
        text += &format!("  {}\n", deck.description);
    }
    let mut editions = Vec::new();
    for (name, description) in &deck.editions {
        editions.push(vec![format!("  --edition {name}"), description.clone()]);
    }
    text + &columns(&editions) + "\n"
}

#[derive(clap::Args)]
pub struct CardsArgs {
    /// A bundled deck, a .toml file or a folder [default: deck.toml]
    deck: Option<PathBuf>,
    /// Only the cards with this value
    #[arg(long = "where", value_name = "FIELD=VALUE", value_parser = decks::condition)]
    filter: Vec<(String, String)>,
    /// Print JSON: an object for each distinct card, with all its fields
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    version: VersionArgs,
}

/// Lists a deck's cards.
pub fn cards(args: &CardsArgs, root: &Root, console: Console) -> Outcome {
    let deck = decks::open(args.deck.as_deref(), &args.version, root, console)?;
    let filter = Filter::from_options(&args.filter);
    filter.validate(&deck)?;
    let mut cards: Vec<&Card> = deck.cards.iter().map(AsRef::as_ref).collect();
    cards.retain(|card| filter.matches(card));
    if args.json {
        return console.json(&Vec::from_iter(cards.into_iter().map(Card::to_json)));
    }
    console.result(card_table(&cards))?;
    let total = plural(cards.iter().map(|card| card.count).sum::<u64>(), "card");
    console.summary(format_args!("{total}, {} distinct", cards.len()))
}

fn card_table(cards: &[&Card]) -> String {
    let fields = [vec!["count", "name"], short_fields(cards), vec!["text"]].concat();
    let mut rows = vec![fields.iter().map(ToString::to_string).collect()];
    let markup = Markup::default();
    for card in cards {
        let mut row = vec![card.count.to_string()];
        row.extend(fields[1..].iter().map(|it| markup.name(&card.text(it))));
        rows.push(row);
    }
    columns(&rows)
}

/// The first few fields that are short enough for a column.
fn short_fields<'a>(cards: &[&'a Card]) -> Vec<&'a str> {
    const MOST: usize = 5;
    const NOT_SHOWN: [&str; 9] = [
        "name", "count", "text", "short", "art", "sign", "size", "layout", "back",
    ];
    let mut names = Vec::new();
    for field in cards.iter().flat_map(|card| card.fields.iter()) {
        let name = &*field.name;
        let is_short = (1..=24).contains(&text_of(&field.value).len());
        if is_short && names.len() < MOST && !NOT_SHOWN.contains(&name) && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
