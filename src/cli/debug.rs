//! `redoubt debug`: the debugger, for an editor to drive.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Parser;

use super::Verdict;
use super::arguments::{self, SetupArgs};
use crate::author::testing::Suite;
use crate::debug::adapter::{self, Host, Launch};
use crate::record::{Live, Record, Time, moment};

/// The adapter's thread runs scripts, as the main one does in other commands.
const STACK_BYTES: usize = 8 << 20;

/// Debug a record's scripts, forwards and backwards, from an editor
///
/// It speaks the Debug Adapter Protocol on standard input and output. docs/debugging.md sets up VS Code and Neovim.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt debug")]
pub struct Debug {}

/// The `args` of a launch.
#[derive(Parser)]
#[command(name = "args", no_binary_name = true, disable_help_flag = true)]
struct Played {
    #[command(flatten)]
    setup: SetupArgs,
    #[arg(long, default_value = "10:00")]
    until: Time,
}

/// A window must be on the main thread, so that waits to be asked for one.
struct Window {
    record: Arc<Record>,
    tick: Arc<AtomicU32>,
    has_opened: mpsc::Sender<Result<()>>,
}

struct Launcher(mpsc::Sender<Window>);

impl Debug {
    pub fn run(self) -> Result<Verdict> {
        let (ask, asked) = mpsc::channel();
        let serve = move || adapter::serve(io::stdin(), io::stdout(), &mut Launcher(ask));
        let serving = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?;
        if let Ok(window) = asked.recv() {
            let has_opened = window.has_opened.clone();
            // The adapter has stopped listening only if it has ended.
            let _ = has_opened.send(show(window, asked));
        }
        serving.join().map_or_else(|panic| std::panic::resume_unwind(panic), |()| Ok(Verdict::Passed))
    }
}

/// It closes when the adapter ends, and so hangs up on `asked`.
#[cfg(feature = "view")]
fn show(window: Window, asked: mpsc::Receiver<Window>) -> Result<()> {
    use crate::view::viewer::{Leader, Viewer};
    crate::view::run_while(
        move || !matches!(asked.try_recv(), Err(mpsc::TryRecvError::Disconnected)),
        move |_| {
            let _ = window.has_opened.send(Ok(()));
            Ok(crate::view::Go::push(Viewer::new(window.record, None).following(Leader::new(window.tick))))
        },
    )
}

#[cfg(not(feature = "view"))]
fn show(_: Window, _: mpsc::Receiver<Window>) -> Result<()> {
    bail!("this build has no window")
}

impl Host for Launcher {
    fn open(&mut self, launch: &Launch) -> Result<(Arc<Record>, Vec<String>)> {
        let is_played = launch.record.is_none() && launch.test.is_none();
        ensure!(is_played || launch.args.is_empty(), "`args` are for playing a mission; leave out `record` and `test`");
        let (record, notes) = match (&launch.record, &launch.mission, &launch.test) {
            (Some(_), _, Some(_)) => bail!("give `record` or `test`, not both"),
            (Some(file), mission, None) => {
                let lost = mission.iter().filter(|folder| !folder.is_dir());
                let notes = lost
                    .map(|folder| format!("{} is no folder, so only the record's files are shown", folder.display()));
                let path = arguments::find(file)?;
                (Record::open(&path)?, notes.collect())
            }
            (None, Some(mission), Some(name)) => test(mission, name)?,
            (None, None, Some(_)) => bail!("`test` needs `mission`, the folder that has the test"),
            (None, None, None) if launch.args.is_empty() => bail!("give `record`, or `mission` to play or test one"),
            (None, mission, None) => play(mission.as_deref(), &launch.args)?,
        };
        Ok((Arc::new(record), notes))
    }

    fn show(&mut self, record: Arc<Record>, tick: Arc<AtomicU32>) -> Result<()> {
        let (has_opened, answer) = mpsc::channel();
        self.0.send(Window { record, tick, has_opened }).ok().context("the window has been closed")?;
        answer.recv()?
    }
}

/// The battle of the first test with that in its name that fails, or else of the last that has one.
fn test(mission: &Path, wanted: &str) -> Result<(Record, Vec<String>)> {
    let (mut passed, mut names) = (None, Vec::new());
    for suite in Suite::find(mission)? {
        for (index, name) in suite.names()?.into_iter().enumerate() {
            if name.to_lowercase().contains(&wanted.to_lowercase()) {
                let trial = suite.run(index)?;
                match (trial.failure, trial.record) {
                    (Some(why), Some(record)) => return Ok((record, vec![format!("the test {name:?} fails: {why}")])),
                    (Some(why), None) => bail!("the test {name:?} fails before it starts a battle: {why}"),
                    (None, Some(record)) => {
                        let note = format!("no test fails; this is the battle of {name:?}, which passes");
                        passed = Some((record, vec![note]));
                    }
                    (None, None) => {}
                }
            }
            names.push(name);
        }
    }
    passed.with_context(|| format!("no test that starts a battle has {wanted:?} in its name; there are {names:?}"))
}

/// `mission` is played unless the arguments name another, as they do to try a mod or an AI.
fn play(mission: Option<&Path>, args: &[String]) -> Result<(Record, Vec<String>)> {
    let first_line = |error: clap::Error| {
        anyhow!("{}", error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
    };
    let Played { mut setup, until } = Played::try_parse_from(args).map_err(first_line).context("bad `args`")?;
    setup.mission = setup.mission.or(mission.map(Into::into));
    let (mut live, until) = (Live::start(setup.headless(false)?)?, until.deadline()?);
    while live.tick() < until && !live.is_over() {
        live.step();
        live.take_report();
    }
    Ok((live.close()?, vec![format!("played to {}", moment(live.tick()))]))
}
