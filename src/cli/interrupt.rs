//! Ctrl+C, and a request to terminate, for the commands that have a record to close or guests to tell.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use super::Verdict;

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on the first signal is only noted. A second ends the process as usual.
    pub fn catch() -> Result<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS {
            flag::register_conditional_default(signal, has_come.clone())
                .and_then(|_| flag::register(signal, has_come.clone()))
                .context("cannot listen for Ctrl+C")?;
        }
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn or(&self, verdict: Verdict) -> Verdict {
        if self.has_come() { Verdict::Interrupted } else { verdict }
    }
}
