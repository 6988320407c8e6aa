//! The Lua that runs in every VM before its script.
//!
//! Keyframes name its functions and variables, so a released file is never edited. A version of the API that must
//! change one has a copy of its own, in a folder named after the version, and shares the others. A copy keeps
//! the names of its locals, so that an older script's state can be carried into it.

pub mod bindings;

use crate::content::API_VERSION;

#[derive(Clone, Copy)]
pub struct Prelude {
    api: u32,
    /// Each one's path and text, in the order in which they run. No module can have such a path.
    pub(super) files: &'static [(&'static str, &'static str)],
}

const LIBRARY_1: (&str, &str) = ("[library]", include_str!("library.lua"));
const MODULES_1: (&str, &str) = ("[modules]", include_str!("modules.lua"));
const SCHEDULE_1: (&str, &str) = ("[schedule]", include_str!("schedule.lua"));
const COROUTINES_2: (&str, &str) = ("[coroutines]", include_str!("2/coroutines.lua"));
const MODULES_2: (&str, &str) = ("[modules]", include_str!("2/modules.lua"));
const SCHEDULE_2: (&str, &str) = ("[schedule]", include_str!("2/schedule.lua"));

const BY_VERSION: [Prelude; API_VERSION as usize] = [
    Prelude { api: 1, files: &[LIBRARY_1, MODULES_1, SCHEDULE_1] },
    Prelude { api: 2, files: &[LIBRARY_1, COROUTINES_2, MODULES_2, SCHEDULE_2] },
];

impl Prelude {
    pub const NEWEST: Self = Self::of(API_VERSION);

    /// That of a version of the API, which `Program::check` has found to be no later than ours.
    pub const fn of(api: u32) -> Self {
        BY_VERSION[api.saturating_sub(1) as usize]
    }

    /// Whether a file can ask for its errors to be blamed on its callers.
    pub(super) fn has_libraries(self) -> bool {
        self.api >= 2
    }

    /// Whether the traceback of a stop, which a keyframe holds, says which functions spent the limit.
    pub(super) fn names_spenders(self) -> bool {
        self.api >= 2
    }

    /// Whether a message of Lua's begins with the path of one of these files.
    pub(super) fn begins(message: &str) -> bool {
        BY_VERSION.iter().flat_map(|prelude| prelude.files).any(|(path, _)| message.starts_with(path))
    }
}
