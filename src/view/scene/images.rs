//! A battle's pictures and its texts as images, each made once and kept while it is in use.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Lettering, Livery};
use crate::content::art::{self, picture};
use crate::sim::{Art, ArtFile};
use crate::view::paint::{Colour, Image};

/// Past this, those that have not been asked for lately go, and if that is not enough, no more are made.
const MOST_BYTES: usize = 4 * 2 * art::PIXELS;
const MOST_KEPT: usize = 4_096;
const LATELY: Duration = Duration::from_secs(2);
const TEXT_CHARS: usize = 80;

#[derive(PartialEq, Eq, Hash)]
enum Source {
    /// A file's hash, and the colour that stands for magenta.
    File(u64, Option<[u8; 4]>),
    Text(String),
}

#[derive(Default)]
struct Cache {
    /// None for a file that is broken.
    images: HashMap<Source, (Option<Arc<Image>>, Instant)>,
    bytes: usize,
}

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// The picture of this name in a team's colour, unless it is missing or broken.
pub fn named(art: &Art, name: &str, livery: Option<Livery>) -> Option<Arc<Image>> {
    of_file(art.get(name)?, livery)
}

pub fn of_file(file: &ArtFile, livery: Option<Livery>) -> Option<Arc<Image>> {
    let (bytes, team) = (file.bytes.as_ref()?, livery.map(|livery| livery.colour));
    kept(Source::File(file.hash, team.map(Colour::bytes)), || {
        let picture::Pixels { size, rgba } = picture::decode(bytes).ok()?;
        Some(Image::new(size, rgba.into_iter().flat_map(|pixel| painted(pixel, team)).collect()))
    })
}

pub(super) fn of_text(text: &str) -> Option<Arc<Image>> {
    let line: String = text.chars().take(TEXT_CHARS).map(|it| if it.is_control() { ' ' } else { it }).collect();
    kept(Source::Text(line.clone()), || Some(Lettering::image(&line)))
}

/// Premultiplied, with whatever is magenta in it turned to the `team`'s colour.
fn painted([red, green, blue, alpha]: [u8; 4], team: Option<Colour>) -> [u8; 4] {
    let mut colour = [red, green, blue].map(u32::from);
    let magenta = u32::from(red.min(blue).saturating_sub(green));
    // A purple that leans to red or to blue is meant as it is.
    if let Some(team) = team.filter(|_| magenta > 2 * u32::from(red.abs_diff(blue))) {
        for (channel, (own, taken)) in colour.iter_mut().zip(team.bytes().into_iter().zip([magenta, 0, magenta])) {
            *channel = (*channel - taken + magenta * u32::from(own) / 255).min(255);
        }
    }
    let [red, green, blue] = colour.map(|channel| (channel * u32::from(alpha) / 255) as u8);
    [red, green, blue, alpha]
}

fn kept(source: Source, make: impl FnOnce() -> Option<Image>) -> Option<Arc<Image>> {
    let bytes_of = |image: &Option<Arc<Image>>| image.as_ref().map_or(0, |image| image.rgba().len());
    let (cache, now) = (&mut *CACHE.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
    if let Some((image, used)) = cache.images.get_mut(&source) {
        *used = now;
        return image.clone();
    }
    // A text that counts leaves a trail of old ones, and they are quick to make again.
    let is_full = cache.bytes > MOST_BYTES || cache.images.len() >= MOST_KEPT;
    cache.images.retain(|source, (_, used)| now - *used < LATELY || !is_full && matches!(source, Source::File(..)));
    cache.bytes = cache.images.values().map(|(image, _)| bytes_of(image)).sum();
    if cache.bytes > MOST_BYTES || cache.images.len() >= MOST_KEPT {
        return None;
    }
    let image = make().map(Arc::new);
    cache.bytes += bytes_of(&image);
    cache.images.insert(source, (image.clone(), now));
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_magenta_takes_the_teams_colour() {
        let team = Some(Colour::hex(0x2080f0));
        assert_eq!(painted([255, 0, 255, 255], team), [0x20, 0x80, 0xf0, 255]);
        assert_eq!(painted([128, 0, 128, 255], team), [0x10, 0x40, 0x78, 255]);
        assert_eq!(painted([255, 0, 255, 255], None), [255, 0, 255, 255]);
        assert_eq!(painted([120, 20, 240, 255], team), [120, 20, 240, 255]);
        assert_eq!(painted([200, 100, 50, 51], team), [40, 20, 10, 51]);
    }
}
