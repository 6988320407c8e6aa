//! The Lua that runs in every VM before its script.
//!
//! Keyframes name its functions and variables, so a released file is never edited. A version of the API that must
//! change one has a copy of its own, in a folder named after the version, and shares the others.

pub mod bindings;

use crate::content::API_VERSION;

/// Each file's path and text, in the order in which they run. No module can have such a path.
#[derive(Clone, Copy)]
pub struct Prelude(pub(super) &'static [(&'static str, &'static str)]);

const LIBRARY_1: (&str, &str) = ("[library]", include_str!("library.lua"));
const MODULES_1: (&str, &str) = ("[modules]", include_str!("modules.lua"));
const SCHEDULE_1: (&str, &str) = ("[schedule]", include_str!("schedule.lua"));

const BY_VERSION: [Prelude; API_VERSION as usize] =
    [Prelude(&[LIBRARY_1, MODULES_1, SCHEDULE_1]), Prelude(&[LIBRARY_1, MODULES_1, SCHEDULE_1])];

impl Prelude {
    pub const NEWEST: Self = Self::of(API_VERSION);

    /// That of a version of the API, which `Program::check` has found to be no later than ours.
    pub const fn of(api: u32) -> Self {
        BY_VERSION[api.saturating_sub(1) as usize]
    }

    /// Whether a message of Lua's begins with the path of one of these files.
    pub(super) fn begins(message: &str) -> bool {
        BY_VERSION.iter().flat_map(|prelude| prelude.0).any(|(path, _)| message.starts_with(path))
    }
}
