//! Lays a layout over the one that it extends, matching their items by `id`.

use super::item::ID;
use crate::base::diag::{Result, error};
use crate::deck::cards::unread_names::is_misspelling;
use crate::source::Node;

/// The key under which a layout or a group holds its items.
const ITEMS: &str = "items";

/// Merges `layout` into `base`. An item with an inherited id changes that item; others go on top.
pub fn merge(base: &mut Node, layout: &Node) -> Result<()> {
    let mut rest = layout.clone();
    if let Some(own) = items(layout)
        && let Some(merged) = items_mut(base)
    {
        merge_items(merged, own)?;
        rest.remove(ITEMS);
    }
    base.merge(&rest);
    Ok(())
}

fn merge_items(merged: &mut Vec<Node>, own: &[Node]) -> Result<()> {
    let inherited = merged.len();
    for item in own {
        if let Some(existing) = id_of(item).and_then(|id| with_id(merged, id)) {
            existing.merge(item);
        } else {
            check_new_id(item, &merged[..inherited])?;
            merged.push(item.clone());
        }
    }
    Ok(())
}

/// The items of a layout or a group.
pub fn items(parent: &Node) -> Option<&[Node]> {
    parent.get(ITEMS)?.as_list()
}

/// The items of a layout or a group, to change.
pub fn items_mut(parent: &mut Node) -> Option<&mut Vec<Node>> {
    parent.get_mut(ITEMS)?.as_list_mut()
}

fn id_of(item: &Node) -> Option<&str> {
    item.get(ID.name)?.as_str()
}

fn with_id<'a>(items: &'a mut [Node], id: &str) -> Option<&'a mut Node> {
    items.iter_mut().find_map(|item| {
        if id_of(item) == Some(id) {
            return Some(item);
        }
        with_id(items_mut(item)?, id)
    })
}

/// The ids of these items, and then of those inside them.
fn ids(list: &[Node]) -> Vec<&str> {
    let nested = list.iter().filter_map(items).flat_map(ids);
    list.iter().filter_map(id_of).chain(nested).collect()
}

/// Refuses a new item whose id looks like a misspelt inherited one, since it would be drawn over
/// everything.
fn check_new_id(item: &Node, inherited: &[Node]) -> Result<()> {
    if let Some(node) = item.get(ID.name)
        && let Some(id) = node.as_str()
        && let Some(known) = ids(inherited)
            .into_iter()
            .find(|known| is_misspelling(id, known))
    {
        let hint = format!("did you mean `{known}`? A new item needs no id");
        let fault = error!(UnknownName, "no inherited item has the id `{id}`");
        return Err(fault.at(&node.span).hint(hint));
    }
    Ok(())
}
