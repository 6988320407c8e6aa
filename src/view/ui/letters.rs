//! Watches the text on show, and gives egui a system font for any letter that it would draw as a box.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};

use ab_glyph::FontRef;
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData};

use super::each_text;
use crate::tasks;
use crate::view::fonts::{self, Face};

pub struct Letters {
    seen: HashSet<char>,
    wanted: Sender<char>,
    found: Receiver<Face>,
}

impl Letters {
    pub fn new() -> Self {
        let (wanted, letters) = mpsc::channel();
        let (report, found) = mpsc::channel();
        tasks::spawn(async move || {
            let own = FontRef::try_from_slice(dejavu::sans::regular()).expect("the game's own font is sound");
            let mut sent = HashSet::new();
            while let Some(letter) = tasks::receive(&letters).await {
                let borrowed = if fonts::draws(&own, letter) { None } else { fonts::borrow_for(letter) };
                if let Some(face) = borrowed
                    && sent.insert(face.name)
                {
                    drop(report.send(face));
                }
            }
        });
        Self { seen: HashSet::new(), wanted, found }
    }

    /// Call it when the frame's panels are complete.
    pub fn watch(&mut self, ctx: &Context) {
        each_text(ctx, |text, _| {
            let fresh = text.galley.text().chars().filter(|&letter| !letter.is_ascii() && self.seen.insert(letter));
            for letter in fresh {
                _ = self.wanted.send(letter);
            }
        });
        for face in self.found.try_iter() {
            let last_of = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
            let families = ctx.fonts(|fonts| fonts.families()).into_iter().map(last_of).collect();
            let data = FontData { index: face.index, ..FontData::from_static(face.file) };
            ctx.add_font(FontInsert::new(face.name, data, families));
        }
    }
}
