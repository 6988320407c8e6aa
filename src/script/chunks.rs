//! The code in a VM: files, each compiled once a process, and texts given to `load`.

use std::rc::Rc;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Modules;
use super::native::{Bytecode, Code, Heap, Pin, Source, Value};
use super::prelude::Prelude;

/// The cache is emptied when the sources in it outgrow this.
const CACHE_BYTES: usize = 16 << 20;

/// A file that begins so is a library: its errors name the line that called it, and tools look past its frames.
const LIBRARY_MARK: &[u8] = b"--!library";

type Cache = FxHashMap<(String, Arc<[u8]>), Arc<Bytecode>>;

static COMPILED: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// The files that a VM has compiled. They stay for as long as it does.
pub struct Chunks {
    prelude: Prelude,
    modules: Rc<dyn Modules>,
    files: Vec<File>,
    by_path: FxHashMap<String, usize>,
}

pub struct File {
    pub path: String,
    pub text: Arc<[u8]>,
    source: Source,
    /// The main chunk comes first.
    functions: Vec<Function>,
}

struct Function {
    code: Pin,
    /// The function that it is written in, and its place among the functions there.
    parent: Option<(usize, usize)>,
    /// For each upvalue, whether it is a local of the file's top level.
    file_level: Vec<bool>,
}

/// A function of a file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a File,
    /// In the `family` of the file's main chunk.
    pub index: u32,
}

impl Chunks {
    pub fn new(prelude: Prelude, modules: Rc<dyn Modules>) -> Chunks {
        Chunks { prelude, modules, files: Vec::new(), by_path: FxHashMap::default() }
    }

    /// Compiles a file without running it. Gives nothing if there is no such file.
    pub fn open(&mut self, heap: Heap, path: &str) -> Result<Option<&File>, String> {
        if let Some(&index) = self.by_path.get(path) {
            return Ok(Some(&self.files[index]));
        }
        let prelude =
            self.prelude.files.iter().find(|(name, _)| *name == path).map(|(_, text)| Arc::from(text.as_bytes()));
        let is_prelude = prelude.is_some();
        let Some(text) = prelude.or_else(|| self.modules.source(path)) else { return Ok(None) };
        let is_library = self.prelude.has_libraries() && is_library(&text);
        let source = match (is_prelude, is_library) {
            (true, _) => Source::Prelude,
            (_, true) => Source::Library,
            _ => Source::File,
        };

        let main =
            compile_file(heap, path, text.clone()).map_err(|message| String::from_utf8_lossy(message).into_owned())?;
        let index = self.files.len();
        let mut functions = Vec::<Function>::new();
        for (code, parent) in main.family() {
            heap.stamp(code, source, (index as u64) << 32 | functions.len() as u64);
            let is_file_level = |outer: Option<usize>| match parent {
                None | Some((0, _)) => true,
                Some((parent, _)) => outer.is_some_and(|outer| functions[parent].file_level[outer]),
            };
            let file_level = code.upvalues().map(|upvalue| is_file_level(upvalue.outer)).collect();
            functions.push(Function { code: heap.pin(Value::Code(code)), parent, file_level });
        }
        self.by_path.insert(path.to_owned(), index);
        self.files.push(File { path: path.to_owned(), text, source, functions });
        Ok(self.files.last())
    }

    /// Like `open`, for a path that a script or a keyframe gave.
    pub fn open_untrusted(&mut self, heap: Heap, path: &str) -> Result<Option<&File>, String> {
        if self.by_path.contains_key(path) || is_plain_path(path) { self.open(heap, path) } else { Ok(None) }
    }

    pub fn is_library(&self, path: &str) -> bool {
        self.by_path.get(path).is_some_and(|&index| self.files[index].source == Source::Library)
    }

    /// The function of a file that has this stamp.
    pub fn stamped<'h>(&self, heap: Heap<'h>, (source, number): (Source, u64)) -> Option<Code<'h>> {
        let file = self.files.get((number >> 32) as usize).filter(|file| file.source == source)?;
        Some(file.functions.get(number as u32 as usize)?.code(heap))
    }

    /// Gives nothing for code from `load`.
    pub fn place(&self, code: Code) -> Option<Place<'_>> {
        let (Source::File | Source::Library | Source::Prelude, number) = code.stamp()? else { return None };
        let file = &self.files[(number >> 32) as usize];
        Some(Place { file, index: number as u32 })
    }
}

impl File {
    pub fn is_prelude(&self) -> bool {
        self.source == Source::Prelude
    }

    /// Whether it is of the prelude or a library.
    pub fn is_blameless(&self) -> bool {
        self.source != Source::File
    }

    pub fn main<'h>(&self, heap: Heap<'h>) -> Code<'h> {
        self.functions[0].code(heap)
    }

    pub fn functions<'h>(&self, heap: Heap<'h>) -> impl Iterator<Item = Code<'h>> {
        self.functions.iter().map(move |function| function.code(heap))
    }

    /// The name of one of its top-level locals, such as `mission.lua:count`.
    pub fn local_name(&self, local: &[u8]) -> String {
        format!("{}:{}", self.path, String::from_utf8_lossy(local))
    }
}

impl Function {
    fn code<'h>(&self, heap: Heap<'h>) -> Code<'h> {
        let Value::Code(code) = heap.pinned(self.code) else { unreachable!("only code is pinned here") };
        code
    }
}

impl Place<'_> {
    /// The function that this one is written in, and its index among the children of that.
    pub fn parent<'h>(self, heap: Heap<'h>) -> Option<(Code<'h>, usize)> {
        self.file.functions[self.index as usize]
            .parent
            .map(|(parent, index)| (self.file.functions[parent].code(heap), index))
    }

    pub fn is_file_level(self, upvalue: usize) -> bool {
        self.file.functions[self.index as usize].file_level[upvalue]
    }
}

fn compile_file<'h>(heap: Heap<'h>, path: &str, source: Arc<[u8]>) -> Result<Code<'h>, &'h [u8]> {
    let cache = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (path.to_owned(), source);
    let cached = cache().get(&key).cloned();
    if let Some(bytecode) = cached {
        return heap.undump(&bytecode);
    }

    let code = heap.compile(&key.1, format!("@{path}").as_bytes())?;
    let mut cache = cache();
    if cache.keys().map(|(_, source)| source.len()).sum::<usize>() > CACHE_BYTES {
        cache.clear();
    }
    cache.insert(key, Arc::new(heap.dump(code)));
    Ok(code)
}

pub fn is_library(text: &[u8]) -> bool {
    text.starts_with(LIBRARY_MARK)
}

/// Whether a path stays inside the folder that it is looked up in, on every system.
pub fn is_plain_path(path: &str) -> bool {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    path.ends_with(".lua") && !path.contains(char::is_control) && path.split('/').all(is_plain)
}
