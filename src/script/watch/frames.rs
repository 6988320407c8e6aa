//! A script's coroutines, their calls, and the code that those are in.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Look;
use crate::script::chunks::is_library;
use crate::script::native::{Call, Code, Sites, Source, State, Thread, Value};
use crate::script::state::{Function, Reader};

/// Of a deeper stack, only the innermost calls are shown.
const MOST_FRAMES: usize = 1_000;

/// A call, other than of the prelude or a library.
pub struct Frame {
    pub place: Function,
    /// Of its file, as it runs.
    pub text: Arc<[u8]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameId {
    /// As `Look::coroutines` names it, or empty for the main thread.
    pub thread: String,
    /// From the innermost call. Where there is no such call, it stands for the script as a whole.
    pub depth: usize,
}

/// Tells apart the functions of one VM.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionKey(u64, Option<u32>);

/// Those that a breakpoint can stop at. There are none in a library, or in a text that does not compile.
pub fn lines_with_code(text: &[u8]) -> BTreeSet<u32> {
    if is_library(text) {
        return BTreeSet::new();
    }
    State::open().inspect(|heap| {
        let family = heap.compile(text, b"").map(Code::family);
        family.into_iter().flatten().flat_map(|(code, _)| code.lines()).map(|line| line as u32).collect()
    })
}

fn is_authors(code: Code) -> bool {
    !matches!(code.stamp(), Some((Source::Prelude | Source::Library, _)))
}

impl<'h> Look<'_, 'h> {
    /// The names of those that are under way in the author's code, oldest first. Namesakes are `raid`, `raid#2`.
    pub fn coroutines(self) -> Vec<String> {
        self.named_coroutines().into_iter().map(|(name, _)| name).collect()
    }

    /// The name of the innermost thread that is running the author's code.
    pub fn running(self) -> String {
        let in_authors = self.inside.active_threads().skip(1).filter(|&thread| self.calls(thread).next().is_some());
        let named = |running| self.named_coroutines().into_iter().find(|(_, thread)| *thread == running);
        in_authors.last().and_then(named).map(|(name, _)| name).unwrap_or_default()
    }

    pub fn frames(self, thread: &str) -> Vec<Frame> {
        let mut texts = HashMap::new();
        let frame = |(call, place): (Call<'h>, Function)| {
            let code = call.closure.code();
            Frame { place, text: texts.entry(code).or_insert_with(|| self.text(code)).clone() }
        };
        self.places(self.thread(thread)).into_iter().map(frame).collect()
    }

    /// Its first file, with no line, to stand for the script where it has no call under way.
    pub fn whole(self) -> Option<Frame> {
        let shared = &self.subject.shared;
        let text = shared.chunks.borrow_mut().open(*self.inside, &shared.main).ok()??.text.clone();
        Some(Frame { place: Function { name: "(no call under way)".into(), file: shared.main.clone(), line: 0 }, text })
    }

    /// The calls of the running thread, and then of each that has resumed it.
    pub fn stack(self) -> Vec<Function> {
        let threads: Vec<Thread> = self.inside.active_threads().collect();
        self.places(threads.into_iter().rev()).into_iter().map(|(_, place)| place).collect()
    }

    /// Whether the innermost call is in that file.
    pub fn is_in(self, path: &str, text: &[u8]) -> bool {
        let Some(closure) = self.inside.functions(self.inside.running_thread()).next() else { return false };
        let code = closure.code();
        match self.subject.shared.chunks.borrow().place(code) {
            Some(place) => place.file.path == path && *place.file.text == *text,
            None => code.loaded_from().is_some_and(|(_, loaded)| loaded.bytes() == text),
        }
    }

    /// The running thread's functions, innermost first, with those of libraries. The prelude's have no key.
    pub fn function_keys(self) -> impl Iterator<Item = Option<FunctionKey>> {
        self.inside.functions(self.inside.running_thread()).map(|closure| match closure.code().stamp() {
            Some((Source::Prelude, _)) => None,
            Some((Source::File | Source::Library, number)) => Some(FunctionKey(number, None)),
            _ => Some(FunctionKey(closure.code().line() as u64, Some(closure.code().hash()))),
        })
    }

    /// The one at that place among `function_keys`.
    pub fn function(self, place: usize) -> Option<Function> {
        let code = self.inside.functions(self.inside.running_thread()).nth(place)?.code();
        Some(self.with_context(|context| Reader::new(context).function(code)))
    }

    /// Begins a step over the next line of a thread, or out of its innermost function.
    pub fn begin_step(self, thread: &str, is_leaving: bool) {
        self.inside.mark(self.thread(thread).unwrap_or(self.inside.main_thread()), is_leaving);
    }

    pub(super) fn calls(self, thread: Thread<'h>) -> impl Iterator<Item = Call<'h>> {
        self.inside.calls(thread).filter(|call| is_authors(call.closure.code()))
    }

    pub(super) fn call(self, frame: &FrameId) -> Option<Call<'h>> {
        self.calls(self.thread(&frame.thread)?).nth(frame.depth)
    }

    fn places(self, threads: impl IntoIterator<Item = Thread<'h>>) -> Vec<(Call<'h>, Function)> {
        self.with_context(|context| {
            let mut reader = Reader::new(context);
            let with_place = |call: Call<'h>| {
                let line = call.closure.code().line_at(call.pc).unwrap_or_default() as u32;
                let function = reader.function(call.closure.code());
                (call, Function { line, ..function })
            };
            threads.into_iter().flat_map(|thread| self.calls(thread)).take(MOST_FRAMES).map(with_place).collect()
        })
    }

    fn text(self, code: Code<'h>) -> Arc<[u8]> {
        match self.subject.shared.chunks.borrow().place(code) {
            Some(place) => place.file.text.clone(),
            None => code.loaded_from().map(|(_, text)| text.bytes().into()).unwrap_or_default(),
        }
    }

    fn thread(self, name: &str) -> Option<Thread<'h>> {
        if name.is_empty() {
            return Some(self.inside.main_thread());
        }
        self.named_coroutines().into_iter().find(|(other, _)| other == name).map(|(_, thread)| thread)
    }

    fn named_coroutines(self) -> Vec<(String, Thread<'h>)> {
        let mut threads = self.reachable_threads();
        threads.retain(|&thread| thread != self.inside.main_thread());
        threads.sort_by_key(|&thread| self.inside.birth(Value::Thread(thread)));
        self.with_context(|context| {
            let (mut reader, mut namesakes) = (Reader::new(context), HashMap::new());
            let named = |thread| {
                let body = self.inside.functions(thread).map(|closure| closure.code()).filter(|&code| is_authors(code));
                let name = reader.function(body.last()?).name;
                let count = *namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                Some((if count == 1 { name } else { format!("{name}#{count}") }, thread))
            };
            threads.into_iter().filter_map(named).collect()
        })
    }

    /// Lua's own list has garbage in it too, which would differ from one playback to the next.
    fn reachable_threads(self) -> Vec<Thread<'h>> {
        let heap = *self.inside;
        let mut pending = vec![self.inside.globals()];
        pending.extend(self.baseline().roots("").map(|(_, node)| self.baseline().object(heap, node)));
        pending.extend(self.inside.active_threads().map(Value::Thread));
        let (mut seen, mut sites, mut threads) = (FxHashSet::default(), Sites::default(), Vec::new());
        while let Some(value) = pending.pop() {
            if !value.address().is_some_and(|address| seen.insert(address)) {
                continue;
            }
            match value {
                Value::Table(table) => {
                    heap.unsorted_entries(table, &mut pending);
                    pending.push(table.metatable());
                }
                Value::Closure(closure) => pending.extend(closure.cells().iter().map(|cell| cell.value())),
                Value::Cell(cell) => pending.push(cell.value()),
                Value::Thread(thread) => {
                    threads.push(thread);
                    pending.extend(heap.stack(thread, &mut sites).iter().flat_map(|stack| stack.values()));
                    for Call { closure, locals, varargs, .. } in self.inside.calls(thread) {
                        pending.push(Value::Closure(closure));
                        pending.extend(locals.into_iter().map(|(_, value)| value).chain(varargs));
                    }
                }
                _ => pending.extend(heap.wrapped(value).map(Value::Thread)),
            }
        }
        threads
    }
}
