//! Goes to the moment at which a value last changed, and says which line changed it.

use std::sync::Arc;

use anyhow::Result;
use egui::{Label, RichText, Ui};

use super::tree;
use crate::debug::{self, Write};
use crate::record::Record;
use crate::sim::Tick;
use crate::view::playthrough::Playthrough;
use crate::view::ui::theme::{NOTICE, SECONDARY};
use crate::view::ui::{grouped, one_line};
use crate::view::viewer::command::Command;

const WORD_CHARS: usize = 300;

#[derive(Default)]
pub struct Cause {
    /// The script and the path.
    asked: (String, String),
    search: Option<Playthrough<Write>>,
    answer: Option<Result<Write>>,
}

impl Cause {
    /// Asked again at the moment that it found, it finds the change before.
    pub fn ask(&mut self, record: &Arc<Record>, script: &str, path: &str, mut tick: Tick) {
        let asked = (script.to_owned(), path.to_owned());
        if self.asked == asked && matches!(&self.answer, Some(Ok(write)) if write.tick == tick) {
            tick = tick.saturating_sub(1).max(record.start());
        }
        let record = record.clone();
        let path = format!("scripts.{script}.{path}");
        let search = Playthrough::start(async move |progress| {
            let (write, _) = debug::why(record, &path, tick, &|| progress.is_wanted()).await?;
            Ok(write.change.clone().map_or(write, |change| *change))
        });
        *self = Self { asked, search: Some(search), answer: None };
    }

    /// It always takes one line, so that the rows below stay under the pointer.
    pub fn show(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if let Some(answer) = self.search.as_mut().and_then(Playthrough::take) {
            commands.extend(answer.iter().flat_map(|write| [Command::Pause, Command::Seek(write.tick)]));
            (self.search, self.answer) = (None, Some(answer));
        }
        let path = &self.asked.1;
        let (words, colour, details) = match &self.answer {
            None if self.search.is_some() => (format!("Looking back for {path}…"), SECONDARY, None),
            None => ("Click a value to see what set it".into(), SECONDARY, None),
            Some(Ok(write)) => (headline(write, path), NOTICE, Some(details(write, path))),
            Some(Err(error)) => (format!("Nothing earlier set {path}"), SECONDARY, Some(format!("{error:#}"))),
        };
        let text = RichText::new(one_line(&words, WORD_CHARS)).size(12.0).color(colour);
        let response = ui.add(Label::new(text).truncate());
        details.map(|details| response.on_hover_text(details));
    }
}

fn headline(write: &Write, path: &str) -> String {
    match write.stack.first() {
        Some(call) => format!("{}:{} set {path}", call.file, call.line),
        None => format!("{path} came with the record or an edit"),
    }
}

fn details(write: &Write, path: &str) -> String {
    let [old, new] = [&write.old, &write.new].map(|value| tree::describe(value).1);
    let first = format!("{path} went from {old} to {new} on tick {}", grouped(write.tick as f32));
    write
        .stack
        .iter()
        .take(12)
        .fold(first, |text, call| format!("{text}\nin {}", one_line(&call.to_string(), WORD_CHARS)))
}
