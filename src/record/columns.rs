//! A reversible shuffle of MessagePack that puts like values side by side, where zstd can see that they are alike.
//!
//! Each value goes to the column of its path, such as `world.struts[].health`. Integers are stored as differences
//! and floats as byte planes. It knows nothing of the types, so a new field needs no change here.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use rmp::Marker;
use rustc_hash::FxHashMap;

use super::limits;

/// A column's lanes: markers, then lengths and differences, then text, then a plane for each byte of a float.
const MARKERS: usize = 0;
const NUMBERS: usize = 1;
const TEXT: usize = 2;
const PLANES: usize = 3;
const LANES: usize = PLANES + 8;
/// Stands for the marker of any integer: the rest follows from its value.
const INTEGER: u8 = 0;
const MAX_COLUMNS: usize = 1024;
/// An array this short is a tuple, such as `[x, y]`, and has a column for each place.
const TUPLE_LENGTH: u64 = 4;

/// The table of lengths and then each lane of all the columns, which end to end are what `join` takes.
/// `None` unless `raw` is MessagePack that it would give back byte for byte.
pub(super) fn split(mut raw: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut walk = Walk::default();
    let mut columns: Vec<Column<Vec<u8>>> = Vec::new();
    while !raw.is_empty() {
        let index = walk.column();
        columns.resize_with(columns.len().max(index + 1), Column::default);
        let before = raw;
        columns[index].put(&mut raw)?;
        walk.advance(&before[..before.len() - raw.len()])?;
    }
    let mut sections = vec![Vec::new(); 1 + LANES];
    put_varint(&mut sections[0], columns.len() as u64);
    for lane in 0..LANES {
        for column in &columns {
            put_varint(&mut sections[0], column.lanes[lane].len() as u64);
            sections[1 + lane].extend(&column.lanes[lane]);
        }
    }
    Some(sections)
}

pub(super) fn join(shuffled: &[u8], limit: usize) -> Result<Vec<u8>> {
    const MALFORMED: &str = "a block's columns are malformed";
    let mut columns = read_lanes(shuffled).context(MALFORMED)?;
    let values: usize = columns.iter().map(|column| column.lanes[MARKERS].len()).sum();
    limits::check_values(values)?;
    let (mut walk, mut raw) = (Walk::default(), Vec::with_capacity(shuffled.len()));
    for _ in 0..values {
        let start = raw.len();
        ensure!(columns.get_mut(walk.column()).and_then(|column| column.take(&mut raw)).is_some(), MALFORMED);
        ensure!(walk.advance(&raw[start..]).is_some(), "a block is nested over {} deep", limits::NESTING);
        if raw.len() > limit {
            break;
        }
    }
    limits::check("a block", raw.len() as u64, limit)?;
    Ok(raw)
}

/// How many values and container heads `raw` holds, counting no further than `most`. From a marker that
/// records do not use, every byte counts as one, so that nothing can hide behind it.
pub(super) fn count_values(raw: &[u8], most: usize) -> usize {
    let (mut offset, mut count) = (0, 0);
    while offset < raw.len() && count < most {
        offset += 1 + match Shape::of(raw[offset]) {
            None => return most.min(count + raw.len() - offset),
            Some(Shape::Integer { bytes } | Shape::Fixed { bytes }) => bytes,
            Some(Shape::Sized { length_bytes, short_length, content: Content::Text }) => {
                let length = raw.get(offset + 1..offset + 1 + length_bytes).unwrap_or_default();
                length_bytes + big_endian(short_length, length) as usize
            }
            Some(Shape::Sized { length_bytes, .. }) => length_bytes,
        };
        count += 1;
    }
    count
}

fn read_lanes(mut bytes: &[u8]) -> Option<Vec<Column<&[u8]>>> {
    let count = take_varint(&mut bytes).filter(|&count| count <= MAX_COLUMNS as u64)? as usize;
    let lengths: Vec<u64> = (0..count * LANES).map(|_| take_varint(&mut bytes)).collect::<Option<_>>()?;
    let mut columns = vec![Column::default(); count];
    for (index, length) in lengths.into_iter().enumerate() {
        columns[index % count].lanes[index / count] = bytes.split_off(..usize::try_from(length).ok()?)?;
    }
    Some(columns)
}

#[derive(Clone, Default)]
struct Column<Lane> {
    lanes: [Lane; LANES],
    last_integer: i64,
}

impl Column<Vec<u8>> {
    /// Moves one value, or the head of one container, from `raw` into the lanes.
    fn put(&mut self, raw: &mut &[u8]) -> Option<()> {
        let marker = *raw.first()?;
        let shape = Shape::of(marker)?;
        if let Shape::Integer { bytes } = shape
            && let Ok(value) = rmp::decode::read_int::<i64, _>(&mut &**raw)
        {
            let mut shortest = [0; 9];
            rmp::encode::write_sint(&mut &mut shortest[..], value).ok()?;
            if raw.starts_with(&shortest[..=bytes]) {
                let difference = value.wrapping_sub(std::mem::replace(&mut self.last_integer, value));
                self.lanes[MARKERS].push(INTEGER);
                put_varint(&mut self.lanes[NUMBERS], ((difference << 1) ^ (difference >> 63)) as u64);
                return raw.split_off(..=bytes).map(drop);
            }
        }
        self.lanes[MARKERS].push(*raw.split_off_first()?);
        match shape {
            Shape::Integer { bytes } | Shape::Fixed { bytes } => {
                self.lanes[PLANES..].iter_mut().zip(raw.split_off(..bytes)?).for_each(|(lane, &byte)| lane.push(byte));
            }
            Shape::Sized { length_bytes, short_length, content } => {
                let length = raw.split_off(..length_bytes)?;
                self.lanes[NUMBERS].extend(length);
                if content == Content::Text {
                    self.lanes[TEXT].extend(raw.split_off(..big_endian(short_length, length) as usize)?);
                }
            }
        }
        Some(())
    }
}

impl Column<&[u8]> {
    /// The reverse of `put`.
    fn take(&mut self, raw: &mut Vec<u8>) -> Option<()> {
        let marker = *self.lanes[MARKERS].split_off_first()?;
        if marker == INTEGER {
            let zigzag = take_varint(&mut self.lanes[NUMBERS])?;
            self.last_integer = self.last_integer.wrapping_add((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
            return rmp::encode::write_sint(raw, self.last_integer).ok().map(drop);
        }
        raw.push(marker);
        match Shape::of(marker)? {
            Shape::Integer { bytes } | Shape::Fixed { bytes } => {
                for lane in &mut self.lanes[PLANES..PLANES + bytes] {
                    raw.push(*lane.split_off_first()?);
                }
            }
            Shape::Sized { length_bytes, short_length, content } => {
                let length = self.lanes[NUMBERS].split_off(..length_bytes)?;
                raw.extend(length);
                if content == Content::Text {
                    raw.extend(self.lanes[TEXT].split_off(..big_endian(short_length, length) as usize)?);
                }
            }
        }
        Some(())
    }
}

/// What follows a marker.
#[derive(Clone, Copy)]
enum Shape {
    Integer { bytes: usize },
    Fixed { bytes: usize },
    Sized { length_bytes: usize, short_length: u8, content: Content },
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Text,
    Array,
    Map,
}

impl Shape {
    fn of(marker: u8) -> Option<Self> {
        static SHAPES: LazyLock<[Option<Shape>; 256]> =
            LazyLock::new(|| std::array::from_fn(|marker| Shape::work_out(marker as u8)));
        SHAPES[usize::from(marker)]
    }

    fn work_out(marker: u8) -> Option<Self> {
        let sized = |length_bytes, short_length, content| Self::Sized { length_bytes, short_length, content };
        Some(match Marker::from_u8(marker) {
            Marker::FixPos(_) | Marker::FixNeg(_) => Self::Integer { bytes: 0 },
            Marker::U8 | Marker::I8 => Self::Integer { bytes: 1 },
            Marker::U16 | Marker::I16 => Self::Integer { bytes: 2 },
            Marker::U32 | Marker::I32 => Self::Integer { bytes: 4 },
            Marker::U64 | Marker::I64 => Self::Integer { bytes: 8 },
            Marker::Null | Marker::True | Marker::False => Self::Fixed { bytes: 0 },
            Marker::F32 => Self::Fixed { bytes: 4 },
            Marker::F64 => Self::Fixed { bytes: 8 },
            Marker::FixStr(length) => sized(0, length, Content::Text),
            Marker::Str8 | Marker::Bin8 => sized(1, 0, Content::Text),
            Marker::Str16 | Marker::Bin16 => sized(2, 0, Content::Text),
            Marker::Str32 | Marker::Bin32 => sized(4, 0, Content::Text),
            Marker::FixArray(length) => sized(0, length, Content::Array),
            Marker::Array16 => sized(2, 0, Content::Array),
            Marker::Array32 => sized(4, 0, Content::Array),
            Marker::FixMap(length) => sized(0, length, Content::Map),
            Marker::Map16 => sized(2, 0, Content::Map),
            Marker::Map32 => sized(4, 0, Content::Map),
            _ => return None,
        })
    }
}

/// Follows the nesting, to say which column the next value belongs in. Both directions take the same walk.
#[derive(Default)]
struct Walk {
    open: Vec<Container>,
    /// Numbered from 1 in order of first use; column 0 holds the root, and any paths past `MAX_COLUMNS`.
    columns: FxHashMap<(usize, Place), usize>,
    current: usize,
}

struct Container {
    column: usize,
    is_map: bool,
    /// Keys and values both count.
    length: u64,
    next: u64,
    /// The hash of the last key, if that was text.
    key: u64,
    /// The column of its keys, or of its items, once that is known.
    common: Option<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Place {
    Key,
    Field(u64),
    TupleItem(u64),
    Item,
}

impl Walk {
    #[inline(always)]
    fn column(&mut self) -> usize {
        let Some(parent) = self.open.last_mut() else { return self.enter(0) };
        let place = match &*parent {
            Container { is_map: true, next, .. } if next % 2 == 0 => Place::Key,
            Container { is_map: true, key, .. } => Place::Field(*key),
            Container { length: ..=TUPLE_LENGTH, next, .. } => Place::TupleItem(*next),
            _ => Place::Item,
        };
        let is_common = matches!(place, Place::Key | Place::Item);
        if is_common && let Some(column) = parent.common {
            return self.enter(column);
        }
        let (path, fresh) = ((parent.column, place), self.columns.len() + 1);
        let column = match self.columns.get(&path) {
            Some(&column) => column,
            None if fresh < MAX_COLUMNS => *self.columns.entry(path).or_insert(fresh),
            None => 0,
        };
        if is_common {
            parent.common = Some(column);
        }
        self.enter(column)
    }

    fn enter(&mut self, column: usize) -> usize {
        self.current = column;
        column
    }

    /// Steps past `token`, the bytes of one value or container head. `None` when that nests too deeply.
    #[inline(always)]
    fn advance(&mut self, token: &[u8]) -> Option<()> {
        let shape = Shape::of(token[0])?;
        if let Some(parent) = self.open.last_mut() {
            if parent.is_map && parent.next % 2 == 0 {
                let is_text = matches!(shape, Shape::Sized { content: Content::Text, .. });
                parent.key = if is_text { xxhash_rust::xxh3::xxh3_64(token) } else { 0 };
            }
            parent.next += 1;
        }
        if let Shape::Sized { short_length, content: content @ (Content::Array | Content::Map), .. } = shape {
            let is_map = content == Content::Map;
            let length = big_endian(short_length, &token[1..]) << u32::from(is_map);
            self.open.push(Container { column: self.current, is_map, length, next: 0, key: 0, common: None });
        }
        while self.open.pop_if(|container| container.next == container.length).is_some() {}
        (self.open.len() <= limits::NESTING).then_some(())
    }
}

fn big_endian(short_length: u8, bytes: &[u8]) -> u64 {
    bytes.iter().fold(short_length.into(), |length, &byte| length << 8 | u64::from(byte))
}

fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}
