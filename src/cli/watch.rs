//! `redoubt watch`

use anyhow::Result;

use super::Verdict;
use super::arguments::FileArg;
use crate::record::Time;
use crate::view::viewer::Viewer;
use crate::view::{self, Go};

/// Open the replay viewer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt watch latest --at m1-5")]
pub struct Watch {
    #[command(flatten)]
    file: FileArg,
    /// Open paused at this moment: 90, 1:30, t5400, m1, m1-5 or end
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
}

impl Watch {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let tick = self.at.map(|time| opened.about(time.within(&opened.record))).transpose()?;
        view::run(move |_| {
            let viewer = Viewer::new(opened.record, Some(opened.path));
            Ok(Go::push(if let Some(tick) = tick { viewer.at(tick) } else { viewer }))
        })?;
        Ok(Verdict::Passed)
    }
}
