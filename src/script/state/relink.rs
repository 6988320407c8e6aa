//! Finds what a saved state's names and functions mean in the code as it is now, and notes what an edit has disturbed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::baseline::{Baseline, NodeId};
use super::edit::Edit;
use super::paths;
use super::saved::{NameId, Nesting, Origin, Saved, ScriptState, Step, StringId};
use crate::script::chunks::Chunks;
use crate::script::native::{Code, Heap, Stop, Str, Value};

const MAX_REPORTS: usize = 100;
/// For each small thing done, in the units of `Heap::poll`.
const TOIL: usize = 1 << 12;

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error("the keyframe is damaged ({0})")]
    Damaged(&'static str),
    #[error("it is over the memory limit")]
    TooLarge,
    #[error("it takes too long to rebuild")]
    TooSlow,
    #[error("{0}")]
    Syntax(String),
}

pub fn at<'a, T>(list: &'a [T], index: u32, what: &'static str) -> Result<&'a T, RestoreError> {
    list.get(index as usize).ok_or(RestoreError::Damaged(what))
}

pub struct Links<'a, 'h> {
    pub heap: Heap<'h>,
    pub baseline: &'a Baseline,
    strings: Vec<Str<'h>>,
    names: Vec<Link<'h>>,
    texts: FxHashMap<(StringId, StringId), Vec<Code<'h>>>,
    reports: BTreeSet<String>,
}

struct Link<'h> {
    parent: Option<NameId>,
    step: Step<Value<'h>>,
    /// Nothing if an edit has removed it.
    node: Option<NodeId>,
}

impl<'a, 'h> Links<'a, 'h> {
    /// Looks up every name. The heap must still be as the top level left it.
    pub fn new(heap: Heap<'h>, baseline: &'a Baseline, state: &ScriptState, edit: &Edit) -> Result<Self, RestoreError> {
        let mut links = Links {
            heap,
            baseline,
            strings: Vec::new(),
            names: Vec::new(),
            texts: FxHashMap::default(),
            reports: BTreeSet::new(),
        };
        for note in &edit.notes {
            links.report(|_| note.clone());
        }
        for bytes in &state.strings {
            links.strings.push(heap.new_string(bytes));
            links.check_limits()?;
        }
        for (id, name) in (0..).zip(&state.names) {
            let step = name.step.try_map(|key| links.scalar(key))?;
            let node = match (name.parent, step) {
                (None, Step::Root(Value::Str(root))) => {
                    str::from_utf8(root.bytes()).ok().and_then(|root| baseline.root(root))
                }
                (Some(parent), _) => links.node(parent)?.and_then(|parent| baseline.follow(heap, parent, step)),
                (None, _) => return Err(RestoreError::Damaged("a name has no root")),
            };
            links.names.push(Link { parent: name.parent, step, node });
            // A timer or a handler has been matched by what it is.
            let item =
                node.filter(|&node| !baseline.nodes()[node].parent.is_some_and(|list| baseline.is_schedule(list)));
            let has_shifted = || !edit.shifted.is_empty() && edit.shifted.contains(&links.show(id));
            if item
                .zip(name.fingerprint)
                .is_some_and(|(node, saved)| baseline.fingerprint(heap, node) != saved || has_shifted())
            {
                links.report(|links| format!("{} is not what it was, and was matched by position", links.show(id)));
            }
            links.check_limits()?;
        }
        Ok(links)
    }

    pub fn check_limits(&self) -> Result<(), RestoreError> {
        match self.heap.poll(TOIL) {
            None => Ok(()),
            Some(Stop::Memory) => Err(RestoreError::TooLarge),
            Some(_) => Err(RestoreError::TooSlow),
        }
    }

    pub fn string(&self, id: StringId) -> Result<Str<'h>, RestoreError> {
        at(&self.strings, id, "a string is missing").copied()
    }

    pub fn node(&self, name: NameId) -> Result<Option<NodeId>, RestoreError> {
        Ok(at(&self.names, name, "a name is missing")?.node)
    }

    pub fn scalar(&self, saved: Saved) -> Result<Value<'h>, RestoreError> {
        Ok(match saved {
            Saved::Nil => Value::Nil,
            Saved::Bool(false) => Value::False,
            Saved::Bool(true) => Value::True,
            Saved::Int(number) => Value::Int(number),
            Saved::Float(bits) => Value::Float(bits),
            Saved::Str(id) => Value::Str(self.string(id)?),
            Saved::Named(_) | Saved::Made(_) => return Err(RestoreError::Damaged("an object stands in a name")),
        })
    }

    pub fn show(&self, name: NameId) -> String {
        let link = |name: NameId| self.names.get(name as usize);
        let path = std::iter::successors(link(name), |step| link(step.parent?));
        paths::show(path.map(|link| link.step), |_| false)
    }

    pub fn report(&mut self, words: impl FnOnce(&Self) -> String) {
        if self.reports.len() <= MAX_REPORTS {
            self.reports.insert(words(self).replace(char::is_control, " "));
        }
    }

    pub fn into_reports(self) -> Vec<String> {
        let more = (self.reports.len() > MAX_REPORTS).then(|| "and more".to_owned());
        self.reports.into_iter().take(MAX_REPORTS).chain(more).collect()
    }

    /// The code of a closure, unless an edit has removed it.
    pub fn code(&mut self, chunks: &mut Chunks, origin: &Origin) -> Result<Option<Code<'h>>, RestoreError> {
        let (path, within, nesting, hash) = match *origin {
            Origin::Loaded { chunk_name, text, index } => return self.loaded(chunk_name, text, index).map(Some),
            Origin::File { path, within, ref nesting, hash } => (path, within, nesting, hash),
        };
        let heap = self.heap;
        let path = paths::text(Value::Str(self.string(path)?), 4096);
        let file = chunks.open_untrusted(heap, &path).map_err(RestoreError::Syntax)?;
        let outer = match within {
            None => file.map(|file| file.main(heap)),
            Some(name) => match self.node(name)?.map(|node| self.baseline.object(heap, node)) {
                Some(Value::Closure(closure)) => Some(closure.code()),
                _ => None,
            },
        };
        let by_position = outer.and_then(|outer| nesting.iter().try_fold(outer, |outer, &step| inner(outer, step)));
        if by_position.is_some_and(|code| code.hash() == hash) {
            return Ok(by_position);
        }

        let place = |links: &Self| within.map_or(path.clone(), |name| links.show(name));
        let Some(code) = by_position else {
            let moved = file.and_then(|file| only(file.functions(heap).filter(|code| code.hash() == hash)));
            if moved.is_none() {
                self.report(|links| format!("a function in {} is gone, and became nil", place(links)));
            }
            return Ok(moved);
        };
        // A name is not a guess, so an edit to a function that has one is simply taken up.
        if !nesting.is_empty() {
            let line = code.line();
            self.report(|links| {
                format!("a function in {} was edited, and matched by position with {path}:{line}", place(links))
            });
        }
        Ok(Some(code))
    }

    fn loaded(&mut self, chunk_name: StringId, text: StringId, index: u32) -> Result<Code<'h>, RestoreError> {
        if !self.texts.contains_key(&(chunk_name, text)) {
            let source = self.string(text)?;
            if source.bytes().len() as u64 > crate::script::limits::CALLBACK_INSTRUCTIONS {
                return Err(RestoreError::Damaged("a text is longer than `load` takes"));
            }
            let compiled = self.heap.compile_loaded(source, self.string(chunk_name)?.bytes());
            self.check_limits()?;
            self.texts
                .insert((chunk_name, text), compiled.map_err(|_| RestoreError::Damaged("a text does not compile"))?);
        }
        at(&self.texts[&(chunk_name, text)], index, "a text lacks a function").copied()
    }
}

/// The same code in the same place; or else the only such code there; or else what is in its place, if no function has
/// come or gone.
fn inner(outer: Code<'_>, step: Nesting) -> Option<Code<'_>> {
    let children = outer.children();
    let in_place = children.get(step.index as usize).copied();
    let is_same = |code: &Code| code.hash() == step.hash;
    in_place
        .filter(is_same)
        .or_else(|| only(children.iter().copied().filter(is_same)))
        .or(in_place.filter(|_| children.len() == step.siblings as usize))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
