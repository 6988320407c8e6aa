//! The command line: arguments in, printing out. The work is done in the layers above.
//!
//! A command is a clap `Args` struct with a doc comment, an example in `after_help`, and
//! `fn run(self) -> Result<Verdict>`. An `Err` is a refusal: it is printed as one line, with status 2.

mod analyse;
mod arena;
mod arguments;
mod bench;
mod check;
mod completions;
#[cfg(windows)]
mod console;
mod copy;
mod debug;
#[cfg(feature = "view")]
mod edit;
mod evaluation;
mod export;
#[cfg(feature = "view")]
mod film;
mod info;
mod interrupt;
mod library;
mod list;
mod log;
mod music;
mod new;
mod online;
mod opening;
mod orders;
mod output;
mod packs;
mod plan;
#[cfg(feature = "view")]
mod play;
mod profile;
mod rerun;
mod run;
mod share;
mod state;
mod test;
#[cfg(test)]
mod tests;
mod trace;
mod transcript;
mod verify;
#[cfg(feature = "view")]
mod watch;
mod why;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

macro_rules! commands {
    ($($(#[$condition:meta])* $name:ident($arguments:ty),)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($(#[$condition])* $name($arguments),)*
        }

        impl Command {
            fn run(self) -> Result<Verdict> {
                match self {
                    $($(#[$condition])* Self::$name(arguments) => arguments.run(),)*
                }
            }
        }
    };
}

// In the order of `--help`.
commands! {
    #[cfg(feature = "view")]
    Play(play::Play),
    #[cfg(feature = "view")]
    Continue(play::Continue),
    #[cfg(feature = "view")]
    Watch(watch::Watch),
    Run(run::Run),
    Host(online::Host),
    Join(online::Join),
    Info(info::Info),
    Log(log::Log),
    State(state::State),
    Trace(trace::Trace),
    Why(why::Why),
    Debug(debug::Debug),
    Profile(profile::Profile),
    Verify(verify::Verify),
    Check(check::Check),
    Test(test::Test),
    Rerun(rerun::Rerun),
    New(new::New),
    #[cfg(feature = "view")]
    Edit(edit::Edit),
    Pack(packs::Pack),
    Install(packs::Install),
    Uninstall(packs::Uninstall),
    Catalogue(packs::Catalogue),
    List(list::List),
    Rename(library::Rename),
    Remove(library::Remove),
    Mark(library::Mark),
    Tidy(library::Tidy),
    Clip(copy::Clip),
    Compact(copy::Compact),
    Share(share::Share),
    Import(share::Import),
    Export(export::Export),
    #[cfg(feature = "view")]
    Shot(film::Shot),
    #[cfg(feature = "view")]
    Video(film::Video),
    Music(music::Music),
    Plan(plan::Plan),
    Analyse(analyse::Analyse),
    Fit(evaluation::Fit),
    Calibrate(evaluation::Calibrate),
    Arena(arena::Arena),
    Bench(bench::Bench),
    Dictionary(share::Dictionary),
    Completions(completions::Completions),
}

/// Build a fort, shell theirs, and replay any moment of it. With no command, opens the menu, or a record or a pack.
#[derive(Parser)]
#[command(name = "redoubt", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

const EXAMPLES: &str = "Examples:
  redoubt run duel --slot 1=hard --slot 2=easy --seed 1 --out a.replay
  redoubt log a.replay --around 1:30";

/// How a command ended, and so its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Passed = 0,
    /// The thing checked failed: a desync, a failed test or a script error.
    Failed = 1,
    /// The call or its input is refused.
    Refused = 2,
    /// Stopped early by Ctrl+C, with its record closed. A shell gives the same number for that key.
    Interrupted = 130,
}

impl Verdict {
    fn passed_if(is_good: bool) -> Self {
        if is_good { Self::Passed } else { Self::Failed }
    }
}

/// Runs the process's command line.
pub fn main() -> ExitCode {
    #[cfg(windows)]
    console::attach();
    // The shells of Windows leave `*` for each program to expand.
    let arguments: Vec<OsString> = wild::args_os().collect();
    let ended = match &arguments[..] {
        [_, only] if opening::is_meant(only.as_ref()) => opening::open(Some(only.into())),
        _ => Cli::parse_from(arguments).command.map_or_else(|| opening::open(None), Command::run),
    };
    ExitCode::from(ended.unwrap_or_else(|error| output::refuse(&error)) as u8)
}
