//! Brings a TOML file to say something else, and touches nothing in it that is right already.

use anyhow::Result;
use similar::{Algorithm, capture_diff_slices_by_key};
use toml::{Table, Value};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Key, RawString, TableLike};

use super::lines::Lines;

/// In a list of points, and in a list of tables.
const POINTS_A_LINE: usize = 7;
const INDENT: &str = "\n  ";

/// The file with the differences between `old` and `new` made to it, in its own encoding and line endings.
pub fn patched(bytes: &[u8], old: &Table, new: &Table) -> Result<Vec<u8>> {
    let lines = Lines::of(bytes);
    let mut document: DocumentMut = lines.text().parse()?;
    let before = document.to_string();
    patch_table(document.as_table_mut(), old, new, Place::Top);
    Ok(lines.changed(&before, &document.to_string()))
}

/// Where a key is, which decides the form that a new one takes.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    /// Where each key has a line of its own.
    Section,
    Inline,
}

fn patch_table(table: &mut dyn TableLike, old: &Table, new: &Table, place: Place) {
    let mut changed: Vec<_> = new.iter().filter(|&(key, value)| old.get(key) != Some(value)).collect();
    for (key, value) in old.iter().filter(|(key, _)| !new.contains_key(*key)) {
        let is_it = |(other, same): &(&String, &Value)| *same == value && value.is_table() && !old.contains_key(*other);
        match changed.iter().position(is_it).filter(|_| table.contains_key(key)) {
            Some(renamed) => rename(table, key, changed.remove(renamed).0),
            None => drop(table.remove(key)),
        }
    }
    for (key, value) in changed {
        match (table.get_mut(key), old.get(key)) {
            (Some(item), Some(old)) => patch(item, old, value),
            (Some(item), None) => patch(item, &nothing_like(value), value),
            // It came from elsewhere, so the file needs only what is different.
            (None, Some(old)) if place == Place::Top && (key == "slot" || key == "rules") => {
                let mut item = fresh(key, &nothing_like(value), place);
                patch(&mut item, old, value);
                table.insert(key, item);
            }
            (None, _) => drop(table.insert(key, fresh(key, value, place))),
        }
    }
}

/// In its place, with its comments.
fn rename(table: &mut dyn TableLike, old: &str, new: &str) {
    let entry = |(key, _)| table.get_key_value(key).map(|(key, item)| (key.clone(), item.clone()));
    let entries: Vec<(Key, Item)> = table.iter().filter_map(entry).collect();
    table.clear();
    for (key, item) in entries {
        let key = if key.get() == old { Key::new(new).with_leaf_decor(key.leaf_decor().clone()) } else { key };
        table.entry_format(&key).or_insert(item);
    }
}

fn nothing_like(value: &Value) -> Value {
    match value {
        Value::Table(_) => Table::new().into(),
        Value::Array(_) => Value::Array(Vec::new()),
        _ => false.into(),
    }
}

fn patch(item: &mut Item, old: &Value, new: &Value) {
    match (item, old, new) {
        (Item::Table(table), Value::Table(old), Value::Table(new)) => patch_table(table, old, new, Place::Section),
        (Item::ArrayOfTables(tables), Value::Array(old), Value::Array(new)) => patch_tables(tables, old, new),
        (Item::Value(value), ..) => patch_value(value, old, new),
        (item, ..) => *item = Item::Value(inline(new)),
    }
}

fn patch_value(value: &mut toml_edit::Value, old: &Value, new: &Value) {
    match (value, old, new) {
        (toml_edit::Value::InlineTable(table), Value::Table(old), Value::Table(new)) => {
            patch_table(table, old, new, Place::Inline);
            if !old.keys().eq(new.keys()) && !table.to_string().trim().contains('\n') {
                table.fmt();
            }
        }
        (toml_edit::Value::Array(items), Value::Array(old), Value::Array(new)) if items.len() == old.len() => {
            for change in changes(old, new) {
                match change {
                    Change::Alter(at, old, new) => {
                        if let Some(item) = items.get_mut(at) {
                            patch_value(item, old, new);
                        }
                    }
                    Change::Remove(at) => remove_item(items, at),
                    Change::Insert(at, new) => insert_item(items, at, new),
                }
            }
        }
        (value, ..) => {
            let decor = value.decor().clone();
            *value = inline(new);
            *value.decor_mut() = decor;
        }
    }
}

/// A file that builds on a map may have fewer `[[slot]]`s than `old`, and gets as many more as it needs.
fn patch_tables(tables: &mut ArrayOfTables, old: &[Value], new: &[Value]) {
    let written = tables.len();
    while tables.len() < old.len() {
        tables.push(toml_edit::Table::new());
    }
    for change in changes(old, new) {
        match change {
            Change::Alter(at, Value::Table(old), Value::Table(new)) => {
                if let Some(table) = tables.get_mut(at) {
                    patch_table(table, old, new, Place::Section);
                }
            }
            Change::Remove(at) => drop(tables.remove(at)),
            Change::Insert(at, Value::Table(new)) => tables.insert(at, section(new)),
            Change::Alter(..) | Change::Insert(..) => {}
        }
    }
    while tables.len() > written && tables.iter().last().is_some_and(toml_edit::Table::is_empty) {
        tables.remove(tables.len() - 1);
    }
}

/// Each is at a place in the list as the changes before it have left that.
enum Change<'a> {
    Alter(usize, &'a Value, &'a Value),
    Remove(usize),
    Insert(usize, &'a Value),
}

fn changes<'a>(old: &'a [Value], new: &'a [Value]) -> Vec<Change<'a>> {
    let (mut changes, mut at) = (Vec::new(), 0);
    for operation in capture_diff_slices_by_key(Algorithm::Myers, old, new, Value::to_string) {
        let (old, new) = (&old[operation.old_range()], &new[operation.new_range()]);
        for index in 0..old.len().max(new.len()) {
            changes.extend(match (old.get(index), new.get(index)) {
                (Some(old), Some(new)) => (old != new).then_some(Change::Alter(at, old, new)),
                (None, Some(new)) => Some(Change::Insert(at, new)),
                (_, None) => Some(Change::Remove(at)),
            });
            at += usize::from(index < new.len());
        }
    }
    changes
}

fn text_of(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().into()
}

/// What stands before an item holds its line's start, and any comment since the item before. Both stay.
fn remove_item(items: &mut Array, at: usize) {
    let removed = items.remove(at);
    let before = text_of(removed.decor().prefix());
    let joined = |after: String| match (before.rsplit_once('\n'), after.split_once('\n')) {
        (Some((comments, _)), Some((own, rest))) if own.trim().is_empty() => format!("{comments}\n{rest}"),
        (Some(_), Some(_)) => format!("{before}{}", after.trim_start()),
        (None, Some(_)) => after,
        (_, None) => before.clone(),
    };
    match items.get_mut(at) {
        Some(next) => {
            let prefix = joined(text_of(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
        }
        None => {
            let after = text_of(removed.decor().suffix()) + &text_of(Some(items.trailing()));
            let is_broken = before.contains('\n') || after.contains('\n');
            items.set_trailing(if is_broken { joined(after) } else { after });
        }
    }
}

fn insert_item(items: &mut Array, at: usize, new: &Value) {
    let starts_line = |item: &toml_edit::Value| text_of(item.decor().prefix()).contains('\n');
    let line_start = items.iter().take(at).enumerate().filter(|(_, item)| starts_line(item)).last().map(|(at, _)| at);
    let is_line_full = new.is_table() || new.is_array() && at - line_start.unwrap_or(0) >= POINTS_A_LINE;
    let mut gap = String::from(if is_line_full { INDENT } else { " " });
    let prefix = if at == 0 {
        // It takes the first one's place at the start of the list.
        let first = items.get_mut(0).map(|first| {
            let prefix = text_of(first.decor().prefix());
            first.decor_mut().set_prefix(gap.clone());
            prefix
        });
        first.unwrap_or(if new.is_table() { gap } else { String::new() })
    } else {
        // A comment at the end of the line before stays there.
        let after = items.get(at).map_or(text_of(Some(items.trailing())), |next| text_of(next.decor().prefix()));
        if let Some((comment, rest)) = after.split_once('\n').filter(|_| is_line_full) {
            gap.insert_str(0, comment);
            match items.get_mut(at) {
                Some(next) => next.decor_mut().set_prefix(format!("\n{rest}")),
                None => items.set_trailing(format!("\n{rest}")),
            }
        }
        gap
    };
    if items.is_empty() && new.is_table() && !text_of(Some(items.trailing())).contains('\n') {
        items.set_trailing("\n");
        items.set_trailing_comma(true);
    }
    items.insert_formatted(at, inline(new).decorated(prefix, ""));
}

/// A new key in the form that the shipped missions have it.
fn fresh(key: &str, value: &Value, place: Place) -> Item {
    match (place, key, value) {
        (Place::Top, "slot" | "ground", Value::Array(tables)) => {
            Item::ArrayOfTables(tables.iter().filter_map(Value::as_table).map(section).collect())
        }
        (Place::Top, "rules", Value::Table(table)) => Item::Table(section(table)),
        (Place::Top, "options" | "regions", Value::Table(table)) => Item::Table(dotted(table)),
        (Place::Section, "materials" | "devices" | "weapons", Value::Table(table)) => Item::Table(dotted(table)),
        _ => Item::Value(inline(value)),
    }
}

fn section(table: &Table) -> toml_edit::Table {
    table.iter().map(|(key, value)| (key, fresh(key, value, Place::Section))).collect()
}

fn dotted(table: &Table) -> toml_edit::Table {
    let mut table = section(table);
    table.set_dotted(true);
    table
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Table(table) => InlineTable::from_iter(table.iter().map(|(key, value)| (key, inline(value)))).into(),
        Value::Array(items) => {
            let mut array = Array::from_iter(items.iter().map(inline));
            let a_line = if items.iter().any(Value::is_table) { 1 } else { POINTS_A_LINE };
            if items.len() > a_line {
                for item in array.iter_mut().step_by(a_line) {
                    item.decor_mut().set_prefix(INDENT);
                }
                array.set_trailing("\n");
                array.set_trailing_comma(true);
            }
            array.into()
        }
        // On one line, so that the file's line endings are no part of it. JSON escapes as TOML does.
        Value::String(text) if text.contains('\n') => {
            serde_json::json!(text).to_string().replace('\x7f', "\\u007f").parse().unwrap_or_else(|_| text.into())
        }
        Value::String(text) => text.into(),
        Value::Integer(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::Boolean(flag) => (*flag).into(),
        Value::Datetime(time) => (*time).into(),
    }
}
