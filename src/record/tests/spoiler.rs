//! The fuzzer: it changes MessagePack in ways that mostly still decode, so that the damage reaches what lies behind.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use rmpv::Value;

use crate::record::{packing, unpack_keyframe};
use crate::sim::Random;

const INTEGERS: [i64; 12] =
    [0, 1, -1, 8, 255, 65_535, (1 << 30) - 1, (1 << 31) - 1, -(1 << 31), (1 << 32) - 1, i64::MAX, i64::MIN];
const FLOATS: [f32; 14] = [0.0, 1e-30, 0.01, 0.2, 1.0, 50.0, 249.0, 1e3, 8e4, 1e6, 1e9, 9e29, f32::INFINITY, f32::NAN];
/// It only shows that a round ends.
const DEADLINE: Duration = Duration::from_secs(30);

/// Runs `round` on each of `quick` seeds, or of `REDOUBT_FUZZ_ROUNDS`. It says whether its input was accepted, which
/// some must be and some not. One seed is reported for each kind of fault.
pub fn fuzz(quick: u64, mut round: impl FnMut(&mut Random) -> bool) {
    let rounds = std::env::var("REDOUBT_FUZZ_ROUNDS").map_or(quick, |rounds| rounds.parse().unwrap());
    let (mut faults, mut accepted) = (BTreeMap::new(), 0);
    for seed in 0..rounds {
        // With `--nocapture`, this names the seed of a crash or a hang too.
        println!("seed {seed}");
        let began = Instant::now();
        let fault = match panic::catch_unwind(AssertUnwindSafe(|| round(&mut Random::new(seed, "fuzz")))) {
            Ok(_) if began.elapsed() > DEADLINE => "it is too slow".to_owned(),
            Ok(is_accepted) => {
                accepted += u64::from(is_accepted);
                continue;
            }
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                text.unwrap_or_default().replace(char::is_numeric, "")
            }
        };
        faults.entry(fault).or_insert(seed);
    }
    assert!(faults.is_empty(), "faults, and their first seeds: {faults:#?}");
    assert!((1..rounds).contains(&accepted), "{accepted} of {rounds} were accepted");
    println!("{accepted} of {rounds} were accepted");
}

pub fn pick<'a, T>(items: &'a [T], random: &mut Random) -> &'a T {
    &items[random.below(items.len())]
}

pub fn field<'a>(map: &'a mut Value, name: &str) -> &'a mut Value {
    let Value::Map(fields) = map else { panic!("{name} is not in a map") };
    &mut fields.iter_mut().find(|(key, _)| key.as_str() == Some(name)).expect(name).1
}

/// Changes, cuts or repeats bytes, with no regard for what they mean.
pub fn spoil_bytes(sound: &[u8], random: &mut Random) -> Vec<u8> {
    let (mut bytes, at) = (sound.to_vec(), random.below(sound.len().max(1)));
    match random.below(6) {
        _ if sound.is_empty() => bytes.push(random.below(256) as u8),
        0 => bytes.truncate(at),
        1 => drop(bytes.splice(at..at, sound[random.below(at + 1)..at].iter().copied())),
        // The head of a list, a map or a string of four thousand million.
        2 => drop(bytes.splice(at..=at, [*pick(&[0xdd, 0xdf, 0xdb, 0xc6], random), 0xff, 0xff, 0xff, 0xff])),
        3 => bytes[at] = random.below(256) as u8,
        _ => bytes[at] ^= 1 << random.below(8),
    }
    bytes
}

/// A field at its default is left out of a file, so the spoiler learns from samples which fields can go where.
#[derive(Default)]
pub struct Spoiler {
    /// By the name of the field that holds a map: each key that was seen in one, with its last value.
    fields: BTreeMap<String, BTreeMap<String, Value>>,
}

impl Spoiler {
    pub fn learn(&mut self, sample: &[u8]) {
        self.learn_from("", &packing::decode(sample).unwrap());
    }

    fn learn_from(&mut self, place: &str, value: &Value) {
        value.as_array().into_iter().flatten().for_each(|item| self.learn_from(place, item));
        for (key, value) in value.as_map().into_iter().flatten() {
            let key = key.as_str().unwrap_or_default();
            self.learn_from(key, value);
            self.fields.entry(place.into()).or_default().insert(key.into(), value.clone());
        }
    }

    pub fn spoil(&self, sound: &[u8], random: &mut Random) -> Vec<u8> {
        match packing::decode::<Value>(sound) {
            Ok(mut value) if random.below(10) > 0 => {
                (0..*pick(&[1, 1, 2, 4], random)).for_each(|_| self.change("", &mut value, random));
                packing::encode(&value)
            }
            _ => spoil_bytes(sound, random),
        }
    }

    fn change(&self, place: &str, value: &mut Value, random: &mut Random) {
        match value {
            Value::Map(fields) => self.change_map(place, fields, random),
            Value::Array(items) if !items.is_empty() => self.change_array(place, items, random),
            Value::Integer(number) => *value = change_integer(number.as_i64().unwrap_or_default(), random).into(),
            Value::F32(_) => *value = (pick(&FLOATS, random) * pick(&[1.0, 1.0, -1.0], random)).into(),
            Value::Boolean(flag) => *flag = !*flag,
            Value::String(_) => {
                *value = (*pick(&["", "\u{1b}[2J\0é", "../x", "timber", "mortar", "easy"], random)).into()
            }
            // A message holds its Setup and keyframe packed.
            Value::Binary(bytes) => match unpack_keyframe(bytes) {
                Ok(inner) => *bytes = packing::plain(&self.spoil(&inner, random)).into(),
                Err(_) => *bytes = spoil_bytes(bytes, random),
            },
            _ => *value = pick(&[Value::Nil, 1.into(), f64::NAN.into(), vec![Value::from(2)].into()], random).clone(),
        }
    }

    fn change_map(&self, place: &str, fields: &mut Vec<(Value, Value)>, random: &mut Random) {
        let is_absent = |(key, _): &(&String, &Value)| fields.iter().all(|(had, _)| had.as_str() != Some(key));
        let absent = Vec::from_iter(self.fields.get(place).into_iter().flatten().filter(is_absent));
        if !absent.is_empty() && random.below(if fields.len() > 1 { 4 } else { 12 }) == 0 {
            let &(key, value) = pick(&absent, random);
            let (key, mut value) = (key.clone(), value.clone());
            if random.below(3) > 0 {
                self.change(&key, &mut value, random);
            }
            fields.push((key.into(), value));
        } else if let Some(index) = choose(fields.iter().map(|(_, value)| value), random) {
            let (key, value) = &mut fields[index];
            match random.below(40) {
                0 => drop(fields.remove(index)),
                _ => self.change(key.as_str().unwrap_or_default(), value, random),
            }
        }
    }

    fn change_array(&self, place: &str, items: &mut Vec<Value>, random: &mut Random) {
        let (index, other) = (choose(items.iter(), random).unwrap(), random.below(items.len()));
        match random.below(30) {
            0 => items.truncate(index),
            1 => drop(items.remove(index)),
            2 => items.insert(other, items[index].clone()),
            3 => items.swap(index, other),
            4 => items[other] = items[index].clone(),
            _ => self.change(place, &mut items[index], random),
        }
    }
}

fn change_integer(number: i64, random: &mut Random) -> i64 {
    match random.below(4) {
        0 => number.wrapping_add(*pick(&[1, -1, 4, -4, 1_000], random)),
        1 => random.below(24) as i64,
        _ => *pick(&INTEGERS, random),
    }
}

/// The larger a value, the likelier, but not so that a long list hides the single fields beside it.
fn choose<'a>(values: impl Iterator<Item = &'a Value>, random: &mut Random) -> Option<usize> {
    let draws = values.map(|value| random.unit().powf(1.0 / (size(value) as f32).sqrt())).enumerate();
    draws.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
}

fn size(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(size).sum::<usize>(),
        Value::Map(fields) => 1 + fields.iter().map(|(_, value)| size(value)).sum::<usize>(),
        Value::Binary(bytes) => 1 + bytes.len() / 100,
        _ => 1,
    }
}
