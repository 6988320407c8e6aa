//! The system's fonts, for letters that the game's own font lacks. They are looked for only when such a letter comes up.

use std::sync::{LazyLock, Mutex};

use ab_glyph::{Font, FontRef};
use fontdb::{Database, FaceInfo, Style, Weight};

/// Each stays in memory, and a stranger's text may be in every script there is.
const MOST_BORROWED: usize = 6;

static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});
static BORROWED: Mutex<Vec<Face>> = Mutex::new(Vec::new());

/// One font of a font file.
#[derive(Clone)]
pub struct Face {
    pub name: &'static str,
    pub file: &'static [u8],
    pub index: u32,
    pub font: FontRef<'static>,
}

/// A font that can draw `letter`. It may read files, so it is not for the window's thread.
pub fn borrow_for(letter: char) -> Option<Face> {
    let mut borrowed = BORROWED.lock().ok()?;
    if let Some(face) = borrowed.iter().find(|face| draws(&face.font, letter)) {
        return Some(face.clone());
    }
    let info = (borrowed.len() < MOST_BORROWED).then(|| find(letter))??;
    let file: &[u8] = SYSTEM.with_face_data(info.id, |file, _| file.to_vec())?.leak();
    let font = FontRef::try_from_slice_and_index(file, info.index).ok()?;
    borrowed.push(Face { name: &info.post_script_name, file, index: info.index, font });
    borrowed.last().cloned()
}

/// By its outline: a font of coloured pictures has the letter, but nothing that can be drawn here.
pub fn draws(font: &FontRef, letter: char) -> bool {
    let glyph = font.glyph_id(letter);
    glyph.0 != 0 && (letter.is_whitespace() || font.outline(glyph).is_some())
}

/// The one most like the game's own: upright, of middle weight, and without serifs if its name is a guide.
fn find(letter: char) -> Option<&'static FaceInfo> {
    // macOS hides its stand-in fonts, which have a box for every letter, behind a full stop.
    let is_public = |face: &&FaceInfo| !face.families.iter().any(|(family, _)| family.starts_with('.'));
    let mut faces = Vec::from_iter(SYSTEM.faces().filter(is_public));
    faces.sort_by_key(|face| {
        let (name, weight) = (&face.post_script_name, face.weight.0.abs_diff(Weight::NORMAL.0));
        (face.style != Style::Normal, weight, !name.contains("Sans"), name.contains("Mono"), name)
    });
    let has_it = |file: &[u8], index| FontRef::try_from_slice_and_index(file, index).is_ok_and(|it| draws(&it, letter));
    faces.into_iter().find(|face| SYSTEM.with_face_data(face.id, has_it) == Some(true))
}
