//! Sends a painter's quads to the window or to a picture, in one draw call unless some are images.
//!
//! Each closure that is given the graphics context here calls nothing else. That is the reason for every unsafe block.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::{Vec2, vec2};
use macroquad::math::Rect;
use macroquad::miniquad::{self as mq, BufferSource, BufferType, BufferUsage, RenderingBackend, VertexFormat};
use macroquad::texture::{RenderTarget, RenderTargetParams, Texture2D, render_target_ex};
use macroquad::window::{get_internal_gl, screen_dpi_scale, screen_height, screen_width};

use super::painter::Quad;
use super::{Image, Painter};

const VERTEX_SHADER: &str = "#version 100
attribute vec2 position;
attribute vec4 cut;
attribute vec4 colour;
uniform vec4 to_clip;
varying vec3 circle;
varying vec4 paint;
void main() {
    gl_Position = vec4(position * to_clip.xy + to_clip.zw, 0.0, 1.0);
    circle = vec3(cut.xy - 1.0, (cut.z + cut.w * 256.0) / 16.0);
    paint = colour / 255.0;
}";

const FRAGMENT_SHADER: &str = "#version 100
precision highp float;
uniform float density;
varying vec3 circle;
varying vec4 paint;
void main() {
    float squared = dot(circle.xy, circle.xy);
    float soft = max(1.0 - squared, 0.0);
    float hard = clamp(((1.0 - sqrt(squared)) * circle.z - 0.5) * density + 0.5, 0.0, 1.0);
    gl_FragColor = paint * (circle.z > 0.0 ? hard : soft * soft * soft);
}";

const IMAGE_SHADER: &str = "#version 100
precision highp float;
uniform sampler2D picture;
varying vec3 circle;
varying vec4 paint;
void main() {
    gl_FragColor = paint * texture2D(picture, circle.xy + 1.0);
}";

#[repr(C)]
struct Uniforms {
    to_clip: [f32; 4],
    /// Physical pixels to a logical one.
    density: f32,
}

/// Runs `work` on the window's graphics context, after whatever macroquad has queued.
///
/// # Safety
/// `work` must not call macroquad, which would borrow the context a second time.
pub(super) unsafe fn with_context<T>(work: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: macroquad checks that this is its thread, and `work` cannot keep the borrow.
    let mut internal = unsafe { get_internal_gl() };
    internal.flush();
    work(internal.quad_context)
}

/// Compiles a shader whose colours are premultiplied.
pub(super) fn compile(
    context: &mut dyn RenderingBackend,
    source: mq::ShaderSource,
    meta: mq::ShaderMeta,
    attributes: &[mq::VertexAttribute],
) -> mq::Pipeline {
    let shader = context.new_shader(source, meta).expect("GLSL 100 compiles wherever macroquad's own shader does");
    let behind = mq::BlendFactor::OneMinusValue(mq::BlendValue::SourceAlpha);
    let color_blend = Some(mq::BlendState::new(mq::Equation::Add, mq::BlendFactor::One, behind));
    let params = mq::PipelineParams { color_blend, ..Default::default() };
    context.new_pipeline(&[mq::BufferLayout::default()], attributes, shader, params)
}

/// The shader and buffers. Make one for each window, once it is open.
pub struct Gpu {
    pipeline: mq::Pipeline,
    image_pipeline: mq::Pipeline,
    bindings: mq::Bindings,
    capacity: usize,
    /// By the image's id, for as long as it lives.
    textures: HashMap<u64, (Weak<Image>, Texture2D)>,
}

impl Default for Gpu {
    fn default() -> Self {
        let capacity = 1 << 14;
        // SAFETY: see the module.
        unsafe {
            with_context(|context| Self {
                pipeline: pipeline(context, FRAGMENT_SHADER, &[]),
                image_pipeline: pipeline(context, IMAGE_SHADER, &["picture"]),
                bindings: buffers(context, capacity),
                capacity,
                textures: HashMap::new(),
            })
        }
    }
}

impl Gpu {
    /// Shows what was painted in the window, cut off at `clip`, and clears the painter.
    pub fn show(&mut self, painter: &mut Painter, clip: Rect) {
        let (size, density) = (vec2(screen_width(), screen_height()), screen_dpi_scale());
        let uniforms = Uniforms { to_clip: [2.0 / size.x, -2.0 / size.y, -1.0, 1.0], density };
        let scissor = [clip.x, size.y - clip.bottom(), clip.w, clip.h].map(|length| (length * density).round() as i32);
        let textures = self.upload(painter);
        let draw = |context: &mut dyn RenderingBackend| {
            context.begin_default_pass(mq::PassAction::Nothing);
            self.draw(context, painter, &textures, &uniforms, scissor);
        };
        // SAFETY: see the module.
        unsafe { with_context(draw) };
    }

    /// Replaces `picture` with what was painted, on a clear ground, and clears the painter.
    pub fn render(&mut self, painter: &mut Painter, picture: &Picture) {
        let size = picture.size;
        // Upside down for OpenGL, so that the texture's first row is the picture's top.
        let uniforms = Uniforms { to_clip: [2.0 / size.x, 2.0 / size.y, -1.0, -1.0], density: 1.0 };
        let pass = picture.target.render_pass.raw_miniquad_id();
        let textures = self.upload(painter);
        let draw = |context: &mut dyn RenderingBackend| {
            context.begin_pass(Some(pass), mq::PassAction::clear_color(0.0, 0.0, 0.0, 0.0));
            self.draw(context, painter, &textures, &uniforms, [0, 0, size.x as i32, size.y as i32]);
        };
        // SAFETY: see the module.
        unsafe { with_context(draw) };
    }

    /// A texture for each of the painter's runs of images.
    fn upload(&mut self, painter: &Painter) -> Vec<mq::TextureId> {
        self.textures.retain(|_, (image, _)| image.strong_count() > 0);
        let of_run = |(_, image): &(_, Arc<Image>)| {
            self.textures.entry(image.id).or_insert_with(|| (Arc::downgrade(image), texture(image))).1.raw_miniquad_id()
        };
        painter.images.iter().map(of_run).collect()
    }

    fn draw(
        &mut self,
        context: &mut dyn RenderingBackend,
        painter: &mut Painter,
        textures: &[mq::TextureId],
        uniforms: &Uniforms,
        clip: [i32; 4],
    ) {
        if painter.quads.len() > self.capacity {
            context.delete_buffer(self.bindings.vertex_buffers[0]);
            context.delete_buffer(self.bindings.index_buffer);
            self.capacity = painter.quads.len().next_power_of_two();
            self.bindings = buffers(context, self.capacity);
        }
        context.buffer_update(self.bindings.vertex_buffers[0], BufferSource::slice(&painter.quads));
        let mut draw = |quads: Range<usize>, images: &[mq::TextureId]| {
            if quads.is_empty() {
                return;
            }
            context.apply_pipeline(if images.is_empty() { &self.pipeline } else { &self.image_pipeline });
            context.apply_scissor_rect(clip[0], clip[1], clip[2], clip[3]);
            context.apply_bindings_from_slice(&self.bindings.vertex_buffers, self.bindings.index_buffer, images);
            context.apply_uniforms(mq::UniformsSource::table(uniforms));
            context.draw(6 * quads.start as i32, 6 * quads.len() as i32, 1);
        };
        let mut done = 0;
        for ((run, _), &texture) in painter.images.iter().zip(textures) {
            draw(done..run.start, &[]);
            draw(run.clone(), &[texture]);
            done = run.end;
        }
        draw(done..painter.quads.len(), &[]);
        context.end_render_pass();
        painter.clear();
    }
}

/// With smaller copies, so that it stays smooth from afar.
fn texture(image: &Image) -> Texture2D {
    let texture = Texture2D::from_rgba8(image.size[0], image.size[1], &image.rgba);
    let id = texture.raw_miniquad_id();
    let smooth = |context: &mut dyn RenderingBackend| {
        context.texture_generate_mipmaps(id);
        context.texture_set_filter(id, mq::FilterMode::Linear, mq::MipmapFilterMode::Linear);
    };
    // SAFETY: see the module.
    unsafe { with_context(smooth) };
    texture
}

fn pipeline(context: &mut dyn RenderingBackend, fragment: &str, images: &[&str]) -> mq::Pipeline {
    let uniforms = vec![
        mq::UniformDesc::new("to_clip", mq::UniformType::Float4),
        mq::UniformDesc::new("density", mq::UniformType::Float1),
    ];
    let meta = mq::ShaderMeta {
        images: images.iter().map(|&name| name.into()).collect(),
        uniforms: mq::UniformBlockLayout { uniforms },
    };
    let source = mq::ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment };
    let attributes = [
        mq::VertexAttribute::new("position", VertexFormat::Float2),
        mq::VertexAttribute::new("cut", VertexFormat::Byte4),
        mq::VertexAttribute::new("colour", VertexFormat::Byte4),
    ];
    compile(context, source, meta, &attributes)
}

/// Everything is a quad, so the indices never change.
fn buffers(context: &mut dyn RenderingBackend, quads: usize) -> mq::Bindings {
    let indices: Vec<u32> =
        (0..quads as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect();
    let vertices =
        context.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<Quad>(quads));
    mq::Bindings {
        vertex_buffers: vec![vertices],
        index_buffer: context.new_buffer(
            BufferType::IndexBuffer,
            BufferUsage::Immutable,
            BufferSource::slice(&indices),
        ),
        images: Vec::new(),
    }
}

/// An anti-aliased picture off the screen: a preview, a thumbnail, an icon or a frame of a video.
pub struct Picture {
    target: RenderTarget,
    size: Vec2,
}

impl Picture {
    pub fn new(width: u16, height: u16) -> Self {
        // SAFETY: see the module.
        let multisampled = unsafe { with_context(|context| context.info().features.resolve_attachments) };
        let params = RenderTargetParams { sample_count: if multisampled { 4 } else { 1 }, depth: false };
        Self { target: render_target_ex(width.into(), height.into(), params), size: vec2(width.into(), height.into()) }
    }

    /// The whole picture, as a camera's viewport.
    pub fn viewport(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size.x, self.size.y)
    }

    /// The texture, top row first, and the pass that draws more into it.
    pub fn target(&self) -> &RenderTarget {
        &self.target
    }

    /// Premultiplied RGBA bytes, top row first.
    pub fn pixels(&self) -> Vec<u8> {
        // SAFETY: see the module.
        unsafe { with_context(|_| ()) };
        self.target.texture.get_texture_data().bytes
    }
}
