//! `redoubt share` and `redoubt import`: a record to and from one line of text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::arguments::FileArg;
use super::output::{self, Format};
use super::{Verdict, copy};
use crate::content;
use crate::files::{Claim, Kind};
use crate::player::links::{self, Site};
use crate::record::{self, FILE_KIND, Record, Time, limits};
use crate::tasks::Finish;

/// Print a record as a share code, without the chat; or as a link, once the settings name a site
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  redoubt share latest > code.txt\n  redoubt share latest --at 1:30")]
pub struct Share {
    #[command(flatten)]
    file: FileArg,
    /// Have the link open at this moment: 90, 1:30, t5400, m1, m1-5 or end
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    #[command(flatten)]
    format: Format,
}

impl Share {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let moment = self.at.map(|time| opened.about(time.within(&opened.record))).transpose()?;
        ensure!(
            moment.is_none() || Site::chosen()?.is_some(),
            "only a link can name a moment; set `site` in settings.toml, or REDOUBT_SITE, to the game's page"
        );
        let bar = output::progress("compacting", opened.record.end() - opened.record.start());
        let code = opened.about(opened.record.share_code(&|ticks| bar.inc(ticks.into())).finish())?;
        drop(bar);
        let (text, trouble) = links::link_or_code(&code, moment);
        if let Some(trouble) = trouble {
            output::warn(format!("{trouble:#}"));
        }
        let link = Some(&text).filter(|&text| *text != code);
        self.format.print(&json!({"code": code, "text": opened.record.summary().headline(), "link": link}), &text)?;
        Ok(Verdict::Passed)
    }
}

/// Turn a share code or a link back into a full record
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt import \"redoubt2:KLUv/WD...\" --out a.replay
  redoubt import - --out a.replay < code.txt")]
pub struct Import {
    /// The code or link, however it was wrapped; or a file that holds it; or - for standard input
    #[arg(required = true)]
    code: Vec<String>,
    /// Write the record here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Import {
    pub fn run(self) -> Result<Verdict> {
        let text = match &self.code[..] {
            [dash] if dash == "-" => read(io::stdin()).context("cannot read standard input")?,
            [file] if Path::new(file).is_file() => File::open(file).and_then(read).with_context(|| file.clone())?,
            words => words.concat(),
        };
        let compact = Record::from_share_code(&text)?;
        let claim = Claim::new(&self.out, FILE_KIND)?;
        let bar = output::progress("expanding", compact.end() - compact.start());
        let record = compact.expand(&|ticks| bar.inc(ticks.into())).finish()?;
        drop(bar);
        output::warn_each(record.flaws());
        copy::write(&record, claim, self.format)
    }
}

/// Enough to hold any code, or else to be refused as too long.
fn read(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.take(8 * limits::SHARE_CODE_CHARS as u64).read_to_end(&mut bytes)?;
    Ok(content::text::decode(&bytes))
}

/// For making a release: write a share-code dictionary of the content in this build
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  redoubt dictionary --out src/record/dictionaries/2.zst")]
pub struct Dictionary {
    /// Write the dictionary here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Dictionary {
    pub fn run(self) -> Result<Verdict> {
        const KIND: Kind = Kind { name: "a dictionary", begins: |start| start.starts_with(b"\x28\xb5\x2f\xfd") };
        Claim::new(&self.out, KIND)?.put(&record::make_dictionary()?)?;
        Ok(Verdict::Passed)
    }
}
