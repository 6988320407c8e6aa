//! Lets a coroutine finish a function that has been edited under it, since a place in code means nothing in other code.
//!
//! Such a frame is saved with the old text of its file, as if that had been given to `load`. Its variables still link by
//! name, so it calls the new functions; whatever it uses that the edit has removed is saved with it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::{Baseline, NodeId};
use super::census::add_contents;
use super::saved::{Object, Origin, Saved, ScriptState, Step};
use crate::script::chunks::Chunks;
use crate::script::native::{Closure, Code, Frame, Heap, Sites, Stack, Value};

/// Follows the path of a file in the name of its old code.
pub const MARK: &str = "[old]";

/// What an edit has done away with.
#[derive(Default)]
pub struct Outdated {
    /// The hashes of functions in which a coroutine cannot go on.
    pub codes: FxHashSet<u32>,
    /// The things of the old top level whose names lead nowhere in the new.
    pub gone: FxHashSet<NodeId>,
    /// From the last capture: of those that play had changed, and that now only old code has.
    pub notes: Vec<String>,
}

/// What the frames in those functions keep of the old script.
#[derive(Default)]
pub struct Leftovers<'h> {
    codes: FxHashSet<u32>,
    /// Things that are gone, and so are saved as if play had made them.
    adopted: FxHashSet<NodeId>,
    /// Functions that keep their old code: those that are gone, and those that such a frame made.
    closures: FxHashSet<Closure<'h>>,
}

impl Outdated {
    /// Nothing may have changed in the new heap since its baseline.
    pub fn find_gone<'n>(&mut self, (heap, baseline): (Heap, &Baseline), (new_heap, new): (Heap<'n>, &Baseline)) {
        let across = |value: Value| match value {
            Value::Str(string) => Value::Str(new_heap.new_string(string.bytes())),
            Value::Int(number) => Value::Int(number),
            Value::Float(bits) => Value::Float(bits),
            Value::True => Value::True,
            _ => Value::False,
        };
        let mut found = FxHashMap::<NodeId, Option<NodeId>>::default();
        for last in 0..baseline.nodes().len() {
            let unknown: Vec<NodeId> = baseline.path(last).take_while(|node| !found.contains_key(node)).collect();
            for &node in unknown.iter().rev() {
                let now = match (baseline.nodes()[node].parent, baseline.step(heap, node)) {
                    (Some(parent), step) => {
                        found[&parent].and_then(|from| new.follow(new_heap, from, step.map(across)))
                    }
                    (None, Step::Root(Value::Str(name))) => new.root(&String::from_utf8_lossy(name.bytes())),
                    (None, _) => None,
                };
                found.insert(node, now);
                if now.is_none() {
                    self.gone.insert(node);
                }
            }
        }
    }
}

impl<'h> Leftovers<'h> {
    pub fn find<'a>(
        heap: Heap<'h>,
        (baseline, chunks): (&Baseline, &Chunks),
        outdated: &Outdated,
        stacks: impl Iterator<Item = &'a Stack<Value<'h>>>,
    ) -> Self
    where
        'h: 'a,
    {
        let mut old = Self { codes: outdated.codes.clone(), ..Self::default() };
        let (mut pending, mut seen, mut sites) = (Vec::new(), FxHashSet::default(), Sites::default());
        let mut inner: FxHashSet<Code> = FxHashSet::default();
        for stack in stacks {
            let outdated = stack.frames().iter().filter_map(|frame| old.outdated(frame.function, frame.hash));
            let codes: Vec<Code> = outdated.map(Closure::code).collect();
            // What such a frame made may have been handed to those that it called.
            if !codes.is_empty() {
                old.add_held(stack, &mut pending);
            }
            for code in codes.into_iter().filter(|&code| seen.insert(Value::Code(code))) {
                inner.extend(code.family().into_iter().skip(1).map(|(code, _)| code));
            }
        }
        while let Some(value) = pending.pop() {
            let node = baseline.find(value);
            if !value.is_object() || node.is_some_and(|node| !outdated.gone.contains(&node)) || !seen.insert(value) {
                continue;
            }
            old.adopted.extend(node);
            match value {
                Value::Thread(thread) => pending.extend(heap.stack(thread, &mut sites).iter().flat_map(Stack::values)),
                Value::Closure(closure) if chunks.place(closure.code()).is_some() => {
                    old.closures.extend((node.is_some() || inner.contains(&closure.code())).then_some(closure));
                }
                _ => {}
            }
            add_contents(heap, value, &mut pending);
        }
        old
    }

    /// The function of a frame, if that must finish in its old code.
    pub fn outdated(&self, function: Value<'h>, hash: Option<u32>) -> Option<Closure<'h>> {
        match (function, hash) {
            (Value::Closure(closure), Some(hash)) if self.codes.contains(&hash) => Some(closure),
            _ => None,
        }
    }

    pub fn keeps_code(&self, closure: Closure<'h>) -> bool {
        self.closures.contains(&closure)
    }

    pub fn adopts(&self, node: NodeId) -> bool {
        self.adopted.contains(&node)
    }

    /// Nothing for what is saved as made in play.
    pub fn name_of(&self, baseline: &Baseline, object: Value) -> Option<NodeId> {
        baseline.find(object).filter(|&node| !self.adopts(node))
    }

    /// Appends the values that are saved with a stack.
    pub fn add_held(&self, stack: &Stack<Value<'h>>, out: &mut Vec<Value<'h>>) {
        match stack.frames() {
            [] => out.extend(stack.values()),
            frames => {
                for frame in frames {
                    add_held(frame, self.outdated(frame.function, frame.hash), out);
                }
            }
        }
        out.extend(stack.note());
    }
}

/// A function that is `outdated` is not saved itself: a copy in the old code shares its variables.
fn add_held<'h>(frame: &Frame<Value<'h>>, outdated: Option<Closure<'h>>, out: &mut Vec<Value<'h>>) {
    out.extend(frame.registers.iter().chain(&frame.varargs));
    match outdated {
        Some(closure) => out.extend(closure.cells().iter().map(|&cell| Value::Cell(cell))),
        None => out.push(frame.function),
    }
}

/// As an author should see it.
pub fn file_of(chunks: &Chunks, code: Code) -> String {
    match (chunks.place(code), former_file(code)) {
        (Some(place), _) => place.file.path.clone(),
        (_, Some(file)) => format!("{file}{MARK}"),
        _ => "(load)".into(),
    }
}

/// The file that some code was in, if it is old code.
pub fn former_file<'h>(code: Code<'h>) -> Option<&'h str> {
    file_in(code.loaded_from()?.0.bytes())
}

fn file_in(chunk_name: &[u8]) -> Option<&str> {
    str::from_utf8(chunk_name).ok()?.strip_prefix('=')?.strip_suffix(MARK)
}

impl ScriptState {
    /// The earliest tick on which a coroutine entered a function that it is now finishing in old code.
    pub fn old_code_since(&self) -> Option<u32> {
        let is_old = |frame: &&Frame<Saved>| {
            let Saved::Made(object) = frame.function else { return None };
            let &Object::Closure { function, .. } = self.objects.get(object as usize)? else { return None };
            let Origin::Loaded { chunk_name, .. } = self.functions.get(function as usize)?.origin else { return None };
            file_in(self.strings.get(chunk_name as usize)?)
        };
        self.stacks().flat_map(Stack::frames).filter(|frame| is_old(frame).is_some()).map(|frame| frame.entered).min()
    }
}
