//! `host` and `join` in a window, in a build that has one.

#[cfg(not(feature = "view"))]
pub use absent::*;
#[cfg(feature = "view")]
pub use present::*;

#[cfg(feature = "view")]
mod present {
    use anyhow::Result;

    use crate::cli::Verdict;
    use crate::net::Session;
    use crate::view::online::Lobby;
    use crate::view::{self, Go};

    pub fn seed() -> Result<u64> {
        Ok(view::app::fresh_seed())
    }

    /// Opens on the lobby. `connect` is given `name`, or else the one in the player's settings.
    pub fn open(name: Option<String>, connect: impl FnOnce(&str) -> Result<Session> + 'static) -> Result<Verdict> {
        view::run(move |app| Ok(Go::push(Lobby::new(connect(name.as_ref().unwrap_or(&app.settings.name))?))))?;
        Ok(Verdict::Passed)
    }
}

#[cfg(not(feature = "view"))]
mod absent {
    use anyhow::{Result, bail};

    use crate::cli::Verdict;
    use crate::net::Session;

    const NO_WINDOW: &str = "this build has no window; add --headless";

    pub fn seed() -> Result<u64> {
        bail!(NO_WINDOW)
    }

    pub fn open(_: Option<String>, _: impl FnOnce(&str) -> Result<Session>) -> Result<Verdict> {
        bail!(NO_WINDOW)
    }
}
