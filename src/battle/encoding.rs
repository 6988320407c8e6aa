//! The MessagePack of a battle's state, which is hashed every second.
//!
//! It is byte for byte that of `rmp_serde::to_vec_named`. That makes several calls for each number and each field's
//! name, which came to a sixteenth of playing a record; here they are written in line.

use rmp::encode;
use serde::Serialize;
use serde::de::value::Error;
use serde::ser::{self, Serializer};

type Done = Result<(), Error>;

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut out = Out(Vec::new());
    value.serialize(&mut out).expect("a battle's state is plain data");
    out.0
}

struct Out(Vec<u8>);

/// An array or a map that is being written.
struct Items<'a> {
    out: &'a mut Out,
    /// Where its head is to go, if its length was not known.
    headless: Option<usize>,
    count: usize,
}

const ARRAY: [u8; 3] = [0x90, 0xdc, 0xdd];
const MAP: [u8; 3] = [0x80, 0xde, 0xdf];

impl Out {
    #[inline(always)]
    fn put<const N: usize>(&mut self, marker: u8, bytes: [u8; N]) {
        let mut token = [marker; 9];
        token[1..=N].copy_from_slice(&bytes);
        self.0.extend_from_slice(&token[..=N]);
    }

    #[inline(always)]
    fn head(&mut self, [short, medium, long]: [u8; 3], length: usize) {
        match length {
            ..16 => self.0.push(short | length as u8),
            16..=0xffff => self.put(medium, (length as u16).to_be_bytes()),
            _ => self.put(long, (length as u32).to_be_bytes()),
        }
    }

    #[inline(always)]
    fn open(&mut self, markers: [u8; 3], length: Option<usize>) -> Result<Items<'_>, Error> {
        let headless = length.is_none().then_some(self.0.len());
        if let Some(length) = length {
            self.head(markers, length);
        }
        Ok(Items { out: self, headless, count: 0 })
    }

    /// A variant's contents go in a map, under its name.
    #[inline(always)]
    fn variant(&mut self, name: &str) -> Result<&mut Self, Error> {
        self.head(MAP, 1);
        self.serialize_str(name).map(|()| self)
    }
}

impl Items<'_> {
    #[inline(always)]
    fn add(&mut self, item: &(impl Serialize + ?Sized)) -> Done {
        self.count += 1;
        item.serialize(&mut *self.out)
    }

    #[inline(always)]
    fn close(self, markers: [u8; 3]) -> Done {
        if let Some(start) = self.headless {
            let items = self.out.0.split_off(start);
            self.out.head(markers, self.count);
            self.out.0.extend(items);
        }
        Ok(())
    }
}

macro_rules! values {
    ($($name:ident($out:ident $(, $argument:tt: $type:ty)*) $body:block)*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: $type)*) -> Done {
            let $out = self;
            $body
        }
    )*};
}

macro_rules! containers {
    ($($name:ident($out:ident $(, $argument:tt: $type:ty)*) $body:block)*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: $type)*) -> Result<Items<'a>, Error> {
            let $out = self;
            $body
        }
    )*};
}

impl<'a> Serializer for &'a mut Out {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeStruct = Items<'a>;
    type SerializeStructVariant = Items<'a>;

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_u64(self, number: u64) -> Done {
        match number {
            ..0x80 => self.0.push(number as u8),
            0x80..=0xff => self.put(0xcc, [number as u8]),
            0x100..=0xffff => self.put(0xcd, (number as u16).to_be_bytes()),
            0x1_0000..=0xffff_ffff => self.put(0xce, (number as u32).to_be_bytes()),
            _ => self.put(0xcf, number.to_be_bytes()),
        }
        Ok(())
    }

    values! {
        serialize_u8(out, number: u8) { out.serialize_u64(number.into()) }
        serialize_u16(out, number: u16) { out.serialize_u64(number.into()) }
        serialize_u32(out, number: u32) { out.serialize_u64(number.into()) }
        serialize_i8(out, number: i8) { out.serialize_i64(number.into()) }
        serialize_i16(out, number: i16) { out.serialize_i64(number.into()) }
        serialize_i32(out, number: i32) { out.serialize_i64(number.into()) }
        serialize_i64(out, number: i64) {
            match u64::try_from(number) {
                Ok(number) => out.serialize_u64(number),
                Err(_) => encode::write_sint(&mut out.0, number).map(drop).map_err(ser::Error::custom),
            }
        }
        serialize_f32(out, number: f32) { out.put(0xca, number.to_be_bytes()); Ok(()) }
        serialize_f64(out, number: f64) { out.put(0xcb, number.to_be_bytes()); Ok(()) }
        serialize_bool(out, flag: bool) { out.0.push(0xc2 | u8::from(flag)); Ok(()) }
        serialize_unit(out) { out.0.push(0xc0); Ok(()) }
        serialize_none(out) { out.serialize_unit() }
        serialize_char(out, letter: char) { out.serialize_str(letter.encode_utf8(&mut [0; 4])) }
        serialize_str(out, text: &str) {
            if text.len() >= 32 {
                return encode::write_str(&mut out.0, text).map_err(ser::Error::custom);
            }
            out.0.push(0xa0 | text.len() as u8);
            out.0.extend_from_slice(text.as_bytes());
            Ok(())
        }
        serialize_bytes(out, bytes: &[u8]) { encode::write_bin(&mut out.0, bytes).map_err(ser::Error::custom) }
        serialize_unit_struct(out, _: &'static str) { out.head(ARRAY, 0); Ok(()) }
        serialize_unit_variant(out, _: &'static str, _: u32, name: &'static str) { out.serialize_str(name) }
    }

    containers! {
        serialize_seq(out, length: Option<usize>) { out.open(ARRAY, length) }
        serialize_tuple(out, length: usize) { out.open(ARRAY, Some(length)) }
        serialize_tuple_struct(out, _: &'static str, length: usize) { out.open(ARRAY, Some(length)) }
        serialize_tuple_variant(out, _: &'static str, _: u32, name: &'static str, length: usize) {
            out.variant(name)?.open(ARRAY, Some(length))
        }
        serialize_map(out, length: Option<usize>) { out.open(MAP, length) }
        serialize_struct(out, _: &'static str, length: usize) { out.open(MAP, Some(length)) }
        serialize_struct_variant(out, _: &'static str, _: u32, name: &'static str, length: usize) {
            out.variant(name)?.open(MAP, Some(length))
        }
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, name: &str, value: &T) -> Done {
        value.serialize(self.variant(name)?)
    }
}

macro_rules! items {
    ($($trait:ident: $markers:ident { $($method:ident($items:ident $(, $key:ident)?; $value:ident) $body:block)* })*) => {$(
        impl ser::$trait for Items<'_> {
            type Ok = ();
            type Error = Error;

            $(#[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self $(, $key: &'static str)?, $value: &T) -> Done {
                let $items = self;
                $body
            })*

            #[inline(always)]
            fn end(self) -> Done {
                self.close($markers)
            }
        }
    )*};
}

items! {
    SerializeSeq: ARRAY { serialize_element(items; item) { items.add(item) } }
    SerializeTuple: ARRAY { serialize_element(items; item) { items.add(item) } }
    SerializeTupleStruct: ARRAY { serialize_field(items; item) { items.add(item) } }
    SerializeTupleVariant: ARRAY { serialize_field(items; item) { items.add(item) } }
    SerializeStruct: MAP { serialize_field(items, name; value) { items.out.serialize_str(name)?; items.add(value) } }
    SerializeStructVariant: MAP { serialize_field(items, name; value) { items.out.serialize_str(name)?; items.add(value) } }
    SerializeMap: MAP {
        serialize_key(items; key) { key.serialize(&mut *items.out) }
        serialize_value(items; value) { items.add(value) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_bytes::ByteBuf;

    use super::*;

    #[derive(Serialize)]
    struct Unit;

    #[derive(Serialize)]
    struct Pair(i8, char);

    #[derive(Serialize)]
    enum Shape {
        Bare,
        One(Option<f32>),
        Two(bool, f64),
        Named {
            unit: Unit,
            #[serde(flatten)]
            rest: BTreeMap<String, ()>,
        },
        Plain {
            pair: Pair,
        },
    }

    fn assert_same(value: &impl Serialize) {
        assert_eq!(encode(value), rmp_serde::to_vec_named(value).unwrap());
    }

    #[test]
    fn every_shape_and_size_is_written_as_rmp_serde_writes_it() {
        for near in (0..64).map(|bit| 1_u64 << bit).flat_map(|power| [power - 1, power, power + 1]) {
            assert_same(&(near, near as i64, (near as i64).wrapping_neg(), near as u16, near as i32));
        }
        for length in [0, 15, 16, 31, 32, 255, 256, 65_535, 65_536] {
            assert_same(&("x".repeat(length), ByteBuf::from(vec![7; length]), vec![200_u8; length]));
            assert_same(&Shape::Named { unit: Unit, rest: (0..length).map(|key| (key.to_string(), ())).collect() });
        }
        assert_same(&[Shape::Bare, Shape::One(None), Shape::One(Some(-0.0)), Shape::Two(true, f64::NAN)]);
        assert_same(&Shape::Plain { pair: Pair(-33, 'é') });
    }
}
