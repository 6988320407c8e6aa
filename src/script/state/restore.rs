//! Patches a heap that the top level has just made into a saved state, which may come from a stranger.

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Baseline;
use super::disturbed;
use super::edit::Edit;
use super::relink::{Links, RestoreError, at};
use super::saved::{Change, Function, NameId, Object, Saved, ScriptState};
use crate::script::chunks::Chunks;
use crate::script::native::{Cell, Code, Heap, Role, Sites, Stack, Table, Thread, Value};

pub enum Restored {
    /// With what an edit kept from being carried over exactly.
    Done(Vec<String>),
    /// Coroutines wait in code that the edit has changed, which has these hashes. Capture again, keeping that code.
    Outdated(FxHashSet<u32>),
}

pub fn restore(
    heap: Heap,
    baseline: &Baseline,
    chunks: &mut Chunks,
    state: &ScriptState,
    edit: &Edit,
) -> Result<Restored, RestoreError> {
    let mut builder = Builder {
        links: Links::new(heap, baseline, state, edit)?,
        edit,
        objects: Vec::new(),
        cells: Vec::new(),
        orphaned_cells: FxHashMap::default(),
        stacks: Vec::new(),
        sites: Sites::default(),
        outdated: FxHashSet::default(),
    };
    let functions = state.functions.iter().map(|function| builder.function(chunks, function));
    let functions = functions.collect::<Result<Vec<_>, _>>()?;

    // All are made before any is filled, since they refer to each other, and in their order of birth, which `pairs` shows.
    for _ in &state.cells {
        builder.cells.push(heap.new_cell(Value::Nil));
        builder.links.check_limits()?;
    }
    for object in &state.objects {
        builder.make(object, &functions)?;
    }
    for (index, &saved) in state.cells.iter().enumerate() {
        heap.set_cell(builder.cells[index], builder.value(saved)?);
    }
    for (index, object) in state.objects.iter().enumerate() {
        builder.fill(builder.objects[index], object)?;
    }
    for change in &state.changes {
        builder.apply(change)?;
    }
    // Last, since a variable that goes into a register takes its value with it.
    for (thread, stack) in std::mem::take(&mut builder.stacks) {
        builder.set_stack(thread, stack, chunks)?;
    }
    if !builder.outdated.is_empty() {
        return Ok(Restored::Outdated(builder.outdated));
    }
    heap.random().set(state.random);
    heap.labels().set(state.labels);
    Ok(Restored::Done(builder.links.into_reports()))
}

struct Builder<'a, 'h> {
    links: Links<'a, 'h>,
    edit: &'a Edit,
    /// Nil for a closure whose code is gone.
    objects: Vec<Value<'h>>,
    cells: Vec<Cell<'h>>,
    /// Stand-ins for variables that an edit has removed, but that closures made in play still use.
    orphaned_cells: FxHashMap<NameId, Cell<'h>>,
    /// Those that are yet to be put in place.
    stacks: Vec<(Thread<'h>, &'a Stack<Saved>)>,
    sites: Sites<'h>,
    outdated: FxHashSet<u32>,
}

/// How to make closures of a saved function.
struct Recipe<'h> {
    code: Code<'h>,
    upvalues: Vec<Supply<'h>>,
}

enum Supply<'h> {
    /// An index into the closure's saved cells.
    Saved(u32),
    /// An edit has added the use of a local of the file.
    FileLevel(Cell<'h>),
    /// An edit has added the use of a variable that was not kept, and this stands in for its value.
    Fresh(Value<'h>),
}

impl<'a, 'h> Builder<'a, 'h> {
    fn function(&mut self, chunks: &mut Chunks, function: &Function) -> Result<Option<Recipe<'h>>, RestoreError> {
        self.links.check_limits()?;
        let Some(code) = self.links.code(chunks, &function.origin)? else { return Ok(None) };
        let saved_names = function.upvalues.iter().map(|&id| self.links.string(id)).collect::<Result<Vec<_>, _>>()?;
        let upvalues = code.upvalues().enumerate().map(|(index, upvalue)| {
            match saved_names.iter().position(|saved| saved.bytes() == upvalue.name.bytes()) {
                Some(saved) => Supply::Saved(saved as u32),
                None => self.new_upvalue(chunks, code, index, upvalue.name.bytes()),
            }
        });
        Ok(Some(Recipe { code, upvalues: upvalues.collect() }))
    }

    fn new_upvalue(&mut self, chunks: &Chunks, code: Code<'h>, index: usize, name: &[u8]) -> Supply<'h> {
        let (heap, baseline) = (self.links.heap, self.links.baseline);
        let root = |name: &str| baseline.root(name).map(|node| baseline.object(heap, node));
        let place = chunks.place(code);
        let local =
            place.filter(|place| place.is_file_level(index)).and_then(|place| root(&place.file.local_name(name)));
        match (local, root("_G")) {
            (Some(Value::Cell(cell)), _) => Supply::FileLevel(cell),
            (_, Some(globals)) if name == b"_ENV" => Supply::Fresh(globals),
            _ => {
                let (path, name) = (place.map_or("?", |place| &place.file.path), String::from_utf8_lossy(name));
                let line = code.line();
                self.links.report(|_| {
                    format!("the function at {path}:{line} now uses {name}, which was not saved and is nil")
                });
                Supply::Fresh(Value::Nil)
            }
        }
    }

    fn make(&mut self, object: &'a Object, functions: &[Option<Recipe<'h>>]) -> Result<(), RestoreError> {
        let heap = self.links.heap;
        let (value, label) = match object {
            Object::Table { items, fields, label, .. } => {
                (Value::Table(heap.new_table(items.len(), fields.len() / 2)), label)
            }
            Object::Closure { function, cells, label } => match at(functions, *function, "a function is missing")? {
                Some(recipe) => (self.closure(recipe, cells)?, label),
                None => (Value::Nil, label),
            },
            Object::Coroutine { stack, label } => {
                let thread = heap.new_thread();
                self.stacks.push((thread, stack));
                (Value::Thread(thread), label)
            }
            Object::Wrapper { coroutine, label } => match self.value(*coroutine)? {
                Value::Thread(thread) => (Value::Native(heap.new_wrapper(thread)), label),
                _ if self.edit.is_real => (Value::Nil, label),
                _ => return Err(RestoreError::Damaged("coroutine.wrap has no coroutine")),
            },
        };
        heap.set_label(value, *label);
        self.objects.push(value);
        self.links.check_limits()
    }

    fn set_stack(&mut self, thread: Thread<'h>, saved: &Stack<Saved>, chunks: &Chunks) -> Result<(), RestoreError> {
        let stack = saved.try_map(|value, role| match role {
            Role::Cell => self.cell(value).map(Value::Cell),
            _ => self.value(value),
        })?;
        let outcome = self.links.heap.set_stack(thread, &stack, &mut self.sites);
        self.links.check_limits()?;
        let Err(misfit) = outcome else {
            if self.edit.is_real {
                for note in disturbed::notes(self.links.heap, (self.links.baseline, chunks), self.edit, &stack) {
                    self.links.report(|_| note);
                }
            }
            return Ok(());
        };
        if !self.edit.is_real {
            return Err(RestoreError::Damaged(misfit.why));
        }
        if let Some(hash) = misfit.frame.and_then(|frame| stack.frames()[frame].hash) {
            self.outdated.insert(hash);
        } else {
            let origin = stack.note().map_or(String::new(), |origin| super::paths::text(origin, 200));
            self.links.report(|_| format!("the coroutine that was started at {origin} ends here: {}", misfit.why));
        }
        Ok(())
    }

    fn closure(&mut self, recipe: &Recipe<'h>, saved: &[Saved]) -> Result<Value<'h>, RestoreError> {
        let heap = self.links.heap;
        let cells = recipe.upvalues.iter().map(|supply| match *supply {
            Supply::Saved(index) => self.cell(*at(saved, index, "an upvalue is missing")?),
            Supply::FileLevel(cell) => Ok(cell),
            Supply::Fresh(value) => Ok(heap.new_cell(value)),
        });
        Ok(Value::Closure(heap.new_closure(recipe.code, &cells.collect::<Result<Vec<_>, _>>()?)))
    }

    fn cell(&mut self, saved: Saved) -> Result<Cell<'h>, RestoreError> {
        let name = match saved {
            Saved::Made(index) => return at(&self.cells, index, "a variable is missing").copied(),
            Saved::Named(name) => name,
            _ => return Err(RestoreError::Damaged("an upvalue is not a variable")),
        };
        if let Some(Value::Cell(cell)) = self.named(name)? {
            return Ok(cell);
        }
        self.links.report(|links| format!("{} is gone, but a function made in play still uses it", links.show(name)));
        Ok(*self.orphaned_cells.entry(name).or_insert_with(|| self.links.heap.new_cell(Value::Nil)))
    }

    fn named(&self, name: NameId) -> Result<Option<Value<'h>>, RestoreError> {
        Ok(self.links.node(name)?.map(|node| self.links.baseline.object(self.links.heap, node)))
    }

    fn value(&mut self, saved: Saved) -> Result<Value<'h>, RestoreError> {
        match saved {
            Saved::Made(index) => at(&self.objects, index, "an object is missing").copied(),
            Saved::Named(name) => match self.named(name)? {
                Some(Value::Cell(_)) => Err(RestoreError::Damaged("a variable stands for a value")),
                Some(object) => Ok(object),
                None => {
                    self.links
                        .report(|links| format!("{} is gone, and became nil where it was kept", links.show(name)));
                    Ok(Value::Nil)
                }
            },
            scalar => self.links.scalar(scalar),
        }
    }

    fn values(&mut self, saved: &[Saved]) -> Result<Vec<Value<'h>>, RestoreError> {
        saved.iter().map(|&saved| self.value(saved)).collect()
    }

    fn fill(&mut self, made: Value<'h>, object: &Object) -> Result<(), RestoreError> {
        let (Value::Table(table), Object::Table { items, fields, metatable, .. }) = (made, object) else {
            return Ok(());
        };
        let heap = self.links.heap;
        for (index, &item) in (1..).zip(items) {
            heap.set(table, Value::Int(index), self.value(item)?);
        }
        let fields = self.values(fields)?;
        self.set_fields(table, &fields)?;
        if let Some(metatable) = *metatable {
            heap.set_metatable(table, self.value(metatable)?.table());
        }
        Ok(())
    }

    fn set_fields(&self, table: Table<'h>, fields: &[Value<'h>]) -> Result<(), RestoreError> {
        let (entries, []) = fields.as_chunks() else { return Err(RestoreError::Damaged("a key has no value")) };
        for &[key, value] in entries {
            self.links.heap.set(table, key, value);
            self.links.check_limits()?;
        }
        Ok(())
    }

    fn apply(&mut self, change: &'a Change) -> Result<(), RestoreError> {
        let (heap, baseline, name) = (self.links.heap, self.links.baseline, change.name);
        let target = self.named(name)?.or_else(|| self.orphaned_cells.get(&name).map(|&cell| Value::Cell(cell)));
        let fields = self.values(&change.fields)?;
        let changes_table = !fields.is_empty() || change.metatable.is_some();
        if change.label != 0
            && let Some(target) = target
        {
            heap.set_label(target, change.label);
        }
        match (target, change.content) {
            (Some(Value::Cell(cell)), Some([content])) => heap.set_cell(cell, self.value(content)?),
            (Some(Value::Thread(thread)), None) if change.stack.is_some() => {
                // Its variables must be free before any stack takes them.
                heap.clear_thread(thread);
                self.stacks.extend(change.stack.iter().map(|stack| (thread, stack)));
            }
            _ if change.stack.is_some() => {
                self.links.report(|links| format!("{} is gone, so that coroutine ends here", links.show(name)));
                return Ok(());
            }
            (_, None) if !changes_table => return Ok(()),
            (Some(Value::Table(table)), None) => {
                self.set_fields(table, &fields)?;
                if let Some([metatable]) = change.metatable {
                    heap.set_metatable(table, self.value(metatable)?.table());
                }
            }
            _ => {
                self.links.report(|links| format!("{} is gone, so what play did to it was dropped", links.show(name)));
                return Ok(());
            }
        }
        let node = self.links.node(name)?.filter(|&node| !baseline.is_schedule(node));
        if node.is_some_and(|node| baseline.fingerprint_of_change(heap, node, &fields) != change.baseline) {
            self.links.report(|links| {
                format!("{} was changed both by play and by the edit; where they clash, play wins", links.show(name))
            });
        }
        self.links.check_limits()
    }
}
