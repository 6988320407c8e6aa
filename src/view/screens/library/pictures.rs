//! The pictures of the rows on show, read on a thread. A record that has none is drawn from its last keyframe.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions};

use crate::record::{Listing, Record};
use crate::sim::World;
use crate::view::App;
use crate::view::file_worker::FileWorker;
use crate::view::paint::Picture;
use crate::view::scene::{Moment, Options, Scene, overview};

/// Several screenfuls. Past it, those not on show are forgotten.
const MOST_KEPT: usize = 120;
const DRAWN_SIZE: [u16; 2] = [320, 180];
/// A picture comes from a stranger's file, so its size is checked before memory is spent on it.
const MOST_PIXEL_BYTES: usize = 4 * 1024 * 1024;

enum Found {
    Image(ColorImage),
    World(Box<World>),
}

#[derive(Default)]
pub struct Pictures {
    /// By file, with the frame that last showed each. One that is being read, or cannot be, has no texture.
    textures: HashMap<PathBuf, (Option<TextureHandle>, u64)>,
    /// One at a time, so that rows which have been scrolled past hold nothing up.
    reading: Option<PathBuf>,
    worker: FileWorker<Found>,
    scene: Scene,
    canvas: Option<Picture>,
}

impl Pictures {
    pub fn of(&mut self, ctx: &Context, listing: &Listing) -> Option<TextureId> {
        if self.reading.is_none() && !self.textures.contains_key(&listing.path) {
            self.reading = Some(listing.path.clone());
            self.textures.insert(listing.path.clone(), (None, 0));
            let listing = listing.clone();
            self.worker.add(async move || read(&listing));
        }
        let (texture, frame) = self.textures.get_mut(&listing.path)?;
        *frame = ctx.cumulative_pass_nr();
        texture.as_ref().map(TextureHandle::id)
    }

    /// Call it once a frame.
    pub fn take_in(&mut self, app: &mut App, ctx: &Context) {
        let Some((found, path)) = self.worker.done().pop().and_then(|found| Some((found, self.reading.take()?))) else {
            return;
        };
        let frame = ctx.cumulative_pass_nr();
        if self.textures.len() > MOST_KEPT {
            self.textures.retain(|_, (_, shown)| *shown + 1 >= frame);
        }
        // What is wrong with a record is said when it is opened; its row only goes without a picture.
        let image = found.ok().map(|found| match found {
            Found::Image(image) => image,
            Found::World(world) => self.draw(app, &world),
        });
        self.textures
            .insert(path, (image.map(|image| ctx.load_texture("record", image, TextureOptions::LINEAR)), frame));
    }

    fn draw(&mut self, app: &mut App, world: &World) -> ColorImage {
        let canvas = self.canvas.get_or_insert_with(|| Picture::new(DRAWN_SIZE[0], DRAWN_SIZE[1]));
        let camera = overview(world, canvas.viewport());
        self.scene.draw(&mut app.painter, &camera, &Moment::new(world, &[]), &Options::default());
        app.gpu.render(&mut app.painter, canvas);
        ColorImage::from_rgba_premultiplied(DRAWN_SIZE.map(usize::from), &canvas.pixels())
    }
}

fn read(listing: &Listing) -> Result<Found> {
    if let Some(image) = listing.picture().and_then(|png| decode(&png)) {
        return Ok(Found::Image(image));
    }
    let record = Record::open(&listing.path)?;
    let last = &record.keyframes()[record.keyframes().len() - 1];
    Ok(Found::World(Box::new(last.keyframe()?.world(last.setup())?)))
}

/// Only the kind of PNG that the game writes.
fn decode(png: &[u8]) -> Option<ColorImage> {
    let mut reader = png::Decoder::new(png).read_info().ok()?;
    let (width, height) = reader.info().size();
    let is_ours = reader.output_color_type() == (png::ColorType::Rgb, png::BitDepth::Eight);
    let is_small = width.max(height) <= 2048 && reader.output_buffer_size() <= MOST_PIXEL_BYTES;
    let mut pixels = (is_ours && is_small).then(|| vec![0; reader.output_buffer_size()])?;
    reader.next_frame(&mut pixels).ok()?;
    Some(ColorImage::from_rgb([width as usize, height as usize], &pixels))
}
