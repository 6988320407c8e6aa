//! Sound in a browser: the page asks for a little more whenever its speaker is running low.

use std::cell::RefCell;

use kira::backend::{Backend, Renderer};

use super::synth::SAMPLE_RATE;

thread_local!(static SOURCE: RefCell<(Option<Renderer>, Vec<f32>)> = RefCell::default());

pub struct Page;

impl Backend for Page {
    type Settings = ();
    type Error = std::convert::Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self, SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        SOURCE.set((Some(renderer), Vec::new()));
        Ok(())
    }
}

#[unsafe(no_mangle)]
extern "C" fn sample_rate() -> u32 {
    SAMPLE_RATE
}

/// Left and right in turn. They stay there until the next call.
#[unsafe(no_mangle)]
extern "C" fn mix(frames: usize) -> *const f32 {
    SOURCE.with_borrow_mut(|(renderer, samples)| {
        samples.resize(2 * frames, 0.0);
        if let Some(renderer) = renderer {
            renderer.on_start_processing();
            renderer.process(samples, 2);
        }
        samples.as_ptr()
    })
}
