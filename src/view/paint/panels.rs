//! Draws egui's triangles over the scene.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageDelta, Primitive, Vertex, ViewportInPixels};
use egui::{ClippedPrimitive, Color32, Context, Id, ImageData, TextureFilter, TextureId, TexturesDelta};
use macroquad::miniquad::{self as mq, BufferSource, BufferType, BufferUsage, RenderingBackend, VertexFormat};
use macroquad::texture::{FilterMode, Image, Texture2D};

use super::Picture;
use super::gpu::{compile, with_context};

const VERTEX_SHADER: &str = "#version 100
attribute vec2 position;
attribute vec2 place;
attribute vec4 colour;
uniform vec2 to_clip;
varying vec2 spot;
varying vec4 tint;
void main() {
    gl_Position = vec4(position * to_clip + vec2(-1.0, 1.0), 0.0, 1.0);
    spot = place;
    tint = colour / 255.0;
}";

const FRAGMENT_SHADER: &str = "#version 100
precision highp float;
uniform sampler2D picture;
varying vec2 spot;
varying vec4 tint;
void main() {
    gl_FragColor = texture2D(picture, spot) * tint;
}";

/// The pictures that this frame's panels show. They wait in egui's memory, which keeps them alive until they are drawn.
#[derive(Clone, Default)]
struct Shown(Vec<Texture2D>);

impl Picture {
    /// Lets a panel show it in this frame, as it is at the end of the frame.
    pub fn texture_id(&self, ctx: &Context) -> TextureId {
        ctx.data_mut(|data| {
            let Shown(pictures) = data.get_temp_mut_or_default(Id::NULL);
            pictures.push(self.target().texture.clone());
            TextureId::User(pictures.len() as u64 - 1)
        })
    }
}

/// The triangles of one frame.
#[derive(Default)]
struct Batch {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    /// Stretches of `indices`, each with its texture and its clip.
    calls: Vec<(Range<i32>, mq::TextureId, ViewportInPixels)>,
}

/// Make one for each window, once it is open.
pub struct PanelRenderer {
    pipeline: mq::Pipeline,
    textures: HashMap<TextureId, Texture2D>,
}

impl Default for PanelRenderer {
    fn default() -> Self {
        // SAFETY: `pipeline` calls only the context.
        Self { pipeline: unsafe { with_context(pipeline) }, textures: HashMap::new() }
    }
}

impl PanelRenderer {
    pub fn draw(&mut self, ctx: &Context, primitives: Vec<ClippedPrimitive>, changes: TexturesDelta) {
        for (id, change) in &changes.set {
            self.upload(*id, change);
        }
        let Shown(pictures) = ctx.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default();
        let (width, height) = mq::window::screen_size();
        let density = ctx.pixels_per_point();
        let mut batch = Batch::default();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let texture = match mesh.texture_id {
                TextureId::User(place) => pictures.get(place as usize),
                TextureId::Managed(_) => self.textures.get(&mesh.texture_id),
            };
            let Some(texture) = texture else { continue };
            let clip = ViewportInPixels::from_points(&clip_rect, density, [width as u32, height as u32]);
            let start = batch.indices.len() as i32;
            let first_vertex = batch.vertices.len() as u32;
            batch.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            batch.vertices.extend(mesh.vertices);
            batch.calls.push((start..batch.indices.len() as i32, texture.raw_miniquad_id(), clip));
        }
        if !batch.calls.is_empty() {
            let to_clip = [2.0 * density / width, -2.0 * density / height];
            // SAFETY: `send` calls only the context.
            unsafe { with_context(|context| batch.send(context, &self.pipeline, to_clip)) };
        }
        for id in &changes.free {
            self.textures.remove(id);
        }
    }

    fn upload(&mut self, id: TextureId, change: &ImageDelta) {
        let bytes: Vec<u8> = match &change.image {
            ImageData::Color(image) => image.pixels.iter().flat_map(Color32::to_array).collect(),
            ImageData::Font(image) => image.srgba_pixels(None).flat_map(|pixel| pixel.to_array()).collect(),
        };
        let [width, height] = change.image.size().map(|side| side as u16);
        let image = Image { bytes, width, height };
        if let Some(([x, y], texture)) = change.pos.zip(self.textures.get(&id)) {
            texture.update_part(&image, x as i32, y as i32, width.into(), height.into());
            return;
        }
        let texture = Texture2D::from_image(&image);
        texture.set_filter(match change.options.magnification {
            TextureFilter::Nearest => FilterMode::Nearest,
            TextureFilter::Linear => FilterMode::Linear,
        });
        self.textures.insert(id, texture);
    }
}

impl Batch {
    fn send(&self, context: &mut dyn RenderingBackend, pipeline: &mq::Pipeline, to_clip: [f32; 2]) {
        let mut buffer = |kind, source| context.new_buffer(kind, BufferUsage::Stream, source);
        let vertices = buffer(BufferType::VertexBuffer, BufferSource::slice(&self.vertices));
        let indices = buffer(BufferType::IndexBuffer, BufferSource::slice(&self.indices));
        context.begin_default_pass(mq::PassAction::Nothing);
        context.apply_pipeline(pipeline);
        context.apply_uniforms(mq::UniformsSource::table(&to_clip));
        for (stretch, texture, clip) in &self.calls {
            context.apply_scissor_rect(clip.left_px, clip.from_bottom_px, clip.width_px, clip.height_px);
            context.apply_bindings_from_slice(&[vertices], indices, &[*texture]);
            context.draw(stretch.start, stretch.end - stretch.start, 1);
        }
        context.end_render_pass();
        context.delete_buffer(vertices);
        context.delete_buffer(indices);
    }
}

fn pipeline(context: &mut dyn RenderingBackend) -> mq::Pipeline {
    let uniforms = vec![mq::UniformDesc::new("to_clip", mq::UniformType::Float2)];
    let meta = mq::ShaderMeta { images: vec!["picture".into()], uniforms: mq::UniformBlockLayout { uniforms } };
    let source = mq::ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
    let attributes = [
        mq::VertexAttribute::new("position", VertexFormat::Float2),
        mq::VertexAttribute::new("place", VertexFormat::Float2),
        mq::VertexAttribute::new("colour", VertexFormat::Byte4),
    ];
    compile(context, source, meta, &attributes)
}
