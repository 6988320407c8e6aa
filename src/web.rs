//! The program in a browser. It opens the window and returns, and from then on the page calls it.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::record::{self, Record};
use crate::view::{self, Go};
use crate::{bench, tasks};

/// `verify FILE…` and `bench` are for holding a browser against a desktop. Each prints lines of JSON.
pub fn main() -> ExitCode {
    let temporary = Path::new("/tmp");
    // It fails only the second time.
    let _ = tempfile::env::override_temp_dir(temporary);
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let ended = match arguments.split_first() {
        Some((command, files)) if command == "verify" => files.iter().try_for_each(|file| verify(file.as_ref())),
        Some((command, _)) if command == "bench" => {
            bench::duel_speed(&temporary.join("duel.replay")).map(|figure| println!("{}", json!(figure)))
        }
        _ => view::run(|_| Ok(Go::Menu)),
    };
    ended.inspect_err(|error| eprintln!("{error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn verify(path: &Path) -> Result<()> {
    let faults = record::verify(&Arc::new(Record::open(path)?), &|_| ());
    println!("{}", json!({"file": path, "faults": faults}));
    Ok(())
}

/// Between frames. False if there is nothing to do for now.
#[unsafe(no_mangle)]
extern "C" fn work(milliseconds: u32) -> bool {
    tasks::take_turns(Duration::from_millis(milliseconds.into()))
}
