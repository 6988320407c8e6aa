pub mod alsa;
mod cues;
pub mod mixer;
mod synth;
pub use cues::Cue;
