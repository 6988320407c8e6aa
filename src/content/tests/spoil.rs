//! What the fuzzers of hand-written files share: seeded rounds, and ways to spoil a sound file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::sim::Random;

/// Runs 200 seeded rounds, or `REDOUBT_FUZZ_ROUNDS`. Each names its ending, and all of `endings` must be common.
pub fn fuzz<const N: usize>(endings: [&str; N], mut round: impl FnMut(&mut Random) -> &'static str) {
    let rounds = std::env::var("REDOUBT_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let (mut ended, mut failed) = (Vec::new(), Vec::new());
    for seed in 0..rounds {
        match catch_unwind(AssertUnwindSafe(|| round(&mut Random::new(seed, "spoil")))) {
            Ok(ending) => ended.push(ending),
            Err(_) => failed.push(seed),
        }
    }
    let counts = endings.map(|ending| (ending, ended.iter().filter(|other| **other == ending).count() as u64));
    println!("{counts:?}");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(counts.iter().all(|(_, count)| *count > rounds / 20), "{counts:?}");
}

/// The ending of a round that was refused, which must be in one short line that names the place.
#[track_caller]
pub fn refusal(error: &anyhow::Error, place: &str) -> &'static str {
    let message = format!("{error:#}");
    assert!(message.contains(place) && message.len() < 3_000 && !message.contains('\n'), "{message:?}");
    "refused"
}

/// The same for a message that may quote a name as it was written, with any length and any lines.
#[track_caller]
pub fn quoting_refusal(error: &anyhow::Error, place: &str) -> &'static str {
    let message = format!("{error:#}");
    assert!(message.contains(place), "{message:?}");
    "refused"
}

pub fn pick<T: Copy>(items: &[T], random: &mut Random) -> T {
    items[random.below(items.len())]
}

/// Cuts, overwrites or re-encodes it, or puts some of `pieces` in.
pub fn spoil_bytes(source: &str, pieces: &[&[u8]], random: &mut Random) -> Vec<u8> {
    let mut bytes = source.as_bytes().to_vec();
    for _ in 0..=random.below(3) {
        let starts = Vec::from_iter((0..bytes.len()).filter(|&at| at == 0 || bytes[at - 1] == b'\n'));
        let line_start = starts.get(random.below(starts.len() + 1)).copied();
        let at = line_start.filter(|_| random.below(2) == 0).unwrap_or(random.below(bytes.len() + 1));
        let (end, piece) = (bytes.len().min(at + 1 + random.below(8)), pick(pieces, random));
        match random.below(10) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..end, [random.below(256) as u8])),
            3 => drop(bytes.splice(at..at, piece.repeat(random.below(400)))),
            4 => {
                let marked = format!("\u{feff}{}", String::from_utf8_lossy(&bytes));
                bytes = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            }
            _ => drop(bytes.splice(at..at, piece.iter().copied())),
        }
    }
    bytes
}

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"\"", b"'", b"\"\"\"", b"\\", b"\\n", b"\\u001b", b"[", b"]", b"{", b"}", b"{a=", b"a.", b",", b"=", b":", b"#", b"\r",
    b"\n", b"\0", b"\xff", b"\xef\xbb\xbf", b"../", b"[[slot]]\n", b"[[ground]]\n", b"1979-05-27", "“é".as_bytes(),
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "9", "0.001", "0.3", "40", "249", "499", "256", "1e-40", "1e39", "nan", "inf", "2147483647",
    "4294967295", "9223372036854775807", "99999999999999999999", "[]", "\"1\"",
];

/// Spoils TOML or JSON, mostly so that it still parses: with other numbers, its own words swapped, or lines moved.
/// It needs numbers on at least two lines.
pub fn spoil_data(source: &str, random: &mut Random) -> Vec<u8> {
    if random.below(4) == 0 {
        return spoil_bytes(source, PIECES, random);
    }
    let mut text = source.to_owned();
    for _ in 0..=random.below(2) {
        text = match random.below(4) {
            0 => with_a_line_moved(&text, random),
            1 => with_a_word_replaced(&text, random, char::is_alphabetic, pick),
            _ => with_a_word_replaced(&text, random, char::is_numeric, |_, random| pick(NUMBERS, random)),
        };
    }
    text.into_bytes()
}

fn with_a_line_moved(text: &str, random: &mut Random) -> String {
    let mut lines = Vec::from_iter(text.lines());
    let (from, to) = (random.below(lines.len()), random.below(lines.len()));
    match random.below(3) {
        0 => lines[from] = "",
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    lines.join("\n")
}

/// `choose` is given all the words that begin alike.
fn with_a_word_replaced<'a>(
    text: &'a str,
    random: &mut Random,
    begins: fn(char) -> bool,
    choose: impl Fn(&[&'a str], &mut Random) -> &'a str,
) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words = Vec::from_iter(words.filter(|word| word.starts_with(begins)));
    let old = pick(&words, random);
    let at = old.as_ptr().addr() - text.as_ptr().addr();
    [&text[..at], choose(&words, random), &text[at + old.len()..]].concat()
}
