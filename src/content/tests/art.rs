//! Pictures and sounds that are damaged in any way.

use crate::content::art::{picture, sound};
use crate::sim::Random;

/// A tenth of a second.
fn wav() -> Vec<u8> {
    let head: [&[u8]; 8] = [
        b"RIFF",
        &1_636_u32.to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0\x01\0",
        &8_000_u32.to_le_bytes(),
        &16_000_u32.to_le_bytes(),
        b"\x02\0\x10\0data",
        &1_600_u32.to_le_bytes(),
        &[0x40; 1_600],
    ];
    head.concat()
}

const OGG: &[u8] = include_bytes!("../../../missions/foundry/art/bolt.ogg");
const PNG: &[u8] = include_bytes!("../../../missions/foundry/art/bolt.png");

/// Gives each page of an Ogg file its checksum again, so that the damage reaches the decoder.
fn reseal(ogg: &mut [u8]) {
    let mut starts: Vec<usize> =
        (0..ogg.len().saturating_sub(26)).filter(|&at| ogg[at..].starts_with(b"OggS")).collect();
    starts.push(ogg.len());
    for pair in starts.windows(2).filter(|pair| pair[1] - pair[0] > 26) {
        let page = &mut ogg[pair[0]..pair[1]];
        page[22..26].fill(0);
        let shift = |sum: u32, _| (sum << 1) ^ if sum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
        let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ (u32::from(byte) << 24), shift));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
    }
}

#[test]
fn whole_files_decode() {
    let samples = sound::decode(wav().into()).unwrap();
    assert_eq!((samples.rate, samples.frames), (8_000, vec![[16_448.0 / 32_768.0; 2]; 800]));
    let mut resealed = OGG.to_vec();
    reseal(&mut resealed);
    assert!(resealed == OGG && sound::decode(resealed.into()).unwrap().frames.len() > 1_000);
    let pixels = picture::decode(PNG).unwrap();
    assert_eq!(pixels.rgba.len(), usize::from(pixels.size[0]) * usize::from(pixels.size[1]));
}

#[test]
fn spoilt_art_is_refused_or_decoded_and_never_panics() {
    let rounds = std::env::var("REDOUBT_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let panics = |&seed: &u64| {
        let mut random = Random::new(seed, "art");
        let mut bytes = [OGG, &wav(), PNG][seed as usize % 3].to_vec();
        for _ in 0..=random.below(3) {
            let reach = [60, 400, bytes.len()][random.below(3)].min(bytes.len());
            bytes[random.below(reach)] = [0, 1, 0x7f, 0xff, random.below(256) as u8][random.below(5)];
        }
        bytes.truncate(random.below(8 * bytes.len()));
        reseal(&mut bytes);
        std::panic::catch_unwind(|| (picture::decode(&bytes).is_ok(), sound::decode(bytes.clone().into()).is_ok()))
            .is_err()
    };
    // symphonia panics at the first of these.
    assert_eq!(Vec::from_iter([4_986].into_iter().chain(0..rounds).filter(panics)), [0; 0]);
}

#[test]
fn a_sound_that_says_it_is_too_long_is_refused_before_it_is_decoded() {
    let mut ogg = OGG.to_vec();
    let last_page = ogg.windows(4).rposition(|window| window == b"OggS").unwrap();
    ogg[last_page + 6..last_page + 14].copy_from_slice(&50_000_000_u64.to_le_bytes());
    reseal(&mut ogg);
    assert!(sound::decode(ogg.into()).err().unwrap().to_string().contains("limit of 12 million samples"));
}

#[test]
fn a_sound_whose_tables_would_be_huge_is_refused_before_they_are_made() {
    // One codebook of 2^17 entries, each 17 bits long, of 16 dimensions; in place of the first.
    let fields: [(u128, u32); 7] = [(0x56_4342, 24), (16, 16), (1 << 17, 24), (1, 1), (16, 5), (1 << 17, 18), (0, 4)];
    let bits = |bytes: &[u8]| Vec::from_iter(bytes.iter().flat_map(|byte| (0..8).map(move |place| byte >> place & 1)));
    let start = OGG.windows(3).position(|window| window == b"BCV").unwrap();
    let old = bits(&OGG[start..]);
    let second = (1..).find(|&at| old[at..at + 24] == old[..24]).unwrap();
    let mut new =
        Vec::from_iter(fields.iter().flat_map(|&(value, count)| (0..count).map(move |it| (value >> it & 1) as u8)));
    let page_end = 8 * OGG[start..].windows(4).position(|window| window == b"OggS").unwrap();
    new.extend(&old[second..page_end]);
    new.resize(page_end, 0);
    let mut ogg = OGG.to_vec();
    for (byte, eight) in ogg[start..].iter_mut().zip(new.chunks(8)) {
        *byte = eight.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
    }
    reseal(&mut ogg);
    let error = sound::decode(ogg.into()).err().unwrap().to_string();
    assert!(error.contains("codebooks are past the limit"), "{error}");
}
