//! What an edit has done to a script's top level, as far as a saved state depends on it.
//!
//! A state knows the top level's timers and handlers by their handles, which count up, and may keep those in its own
//! variables. So the edited script is launched with a renumbering, by which each that it still has gets its old handle.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::old_code::MARK;
use super::outline::{Appointment, Outline, TASK};
use super::saved::Renumbering;

#[derive(Default)]
pub struct Edit {
    /// False for the default, which stands for no edit at all.
    pub(super) is_real: bool,
    pub renumbering: Renumbering,
    /// What had to be guessed.
    pub notes: Vec<String>,
    /// The `file:line` of edited code that runs only at the start.
    pub starting_code: Option<String>,
    /// The paths of items that are now elsewhere in their lists.
    pub(super) shifted: FxHashSet<String>,
    /// The paths of lists whose items have been added to, removed or moved.
    pub(super) relisted: FxHashSet<String>,
    /// The paths of the coroutines of tasks that the top level no longer spawns.
    removed_tasks: Vec<String>,
}

/// What two must share, besides their sort, to be taken for one; nothing if this way of telling does not apply.
type Likeness = for<'a> fn(&'a Appointment) -> Option<(&'a str, [u64; 3])>;

/// Surest first, each with whether it is sure.
const LIKENESSES: [(Likeness, bool); 6] = [
    (|it| Some((it.name.as_ref()?, [0, 0, it.settings])), true),
    (|it| Some(("", [it.code, it.captured, it.settings])), true),
    (|it| Some(("", [it.code, 0, it.settings])), false),
    (|it| Some((it.name.as_ref()?, [0, 0, 0])), false),
    (|it| Some(("", [it.code, it.captured, 0])), false),
    (|it| (it.task.is_none() || it.name.is_none()).then_some(("", [0, 0, it.settings])), false),
];

impl Edit {
    /// `old` is of the script as play has left it, which was launched with `renumbered`, and `new` of one just
    /// launched with no renumbering.
    pub fn between(old: &Outline, renumbered: &Renumbering, new: &Outline) -> Self {
        let mut edit = Self {
            is_real: true,
            starting_code: old.starting.edited_in(&new.starting).map(String::from),
            ..Self::default()
        };
        let kept = edit.pair(&old.appointments, &new.appointments);

        let mut taken: BTreeSet<i64> =
            old.ranges.iter().cloned().flatten().map(|usual| renumbered.handle(usual)).collect();
        for range in &new.ranges {
            let mut spare = *range.start()..;
            for usual in range.clone() {
                let mut free = || std::iter::once(usual).chain(&mut spare).find(|&handle| taken.insert(handle));
                let handle = kept.get(&usual).copied().or_else(&mut free).unwrap_or(usual);
                edit.renumbering.add(usual, handle);
            }
        }

        let new_items: FxHashSet<_> = new.items.values().collect();
        for (path, item) in &old.items {
            if new.items.get(path).is_some_and(|now| now != item) && new_items.contains(item) {
                edit.shifted.insert(path.clone());
                edit.relisted.insert(item.0.clone());
            }
        }
        let changed = old.lists.iter().filter(|&(path, digest)| new.lists.get(path) != Some(digest));
        edit.relisted.extend(changed.map(|(path, _)| path.clone()));
        edit
    }

    /// Whether a report is of the coroutine of a removed task, of which there is a plainer note.
    pub fn has_explained(&self, report: &str) -> bool {
        let is_of = |path: &String| report.strip_prefix(path).is_some_and(|rest| rest.starts_with([' ', '<']));
        self.removed_tasks.iter().any(is_of)
    }

    /// The old handle of each new one that has one. A guess is made only between equal numbers of look-alikes.
    fn pair(&mut self, old: &[Appointment], new: &[Appointment]) -> BTreeMap<i64, i64> {
        let mut kept = BTreeMap::new();
        let mut left = [old, new].map(|side| side.iter().collect::<Vec<_>>());
        for (likeness, is_sure) in LIKENESSES {
            let mut groups = BTreeMap::<_, [Vec<&Appointment>; 2]>::new();
            for (side, appointments) in left.iter().enumerate() {
                for &it in appointments {
                    if let Some(key) = likeness(it) {
                        groups.entry((&it.sort, key)).or_default()[side].push(it);
                    }
                }
            }
            for [olds, news] in groups.into_values().filter(|[olds, news]| is_sure || olds.len() == news.len()) {
                for (old, new) in olds.into_iter().zip(news) {
                    kept.insert(new.handle, old.handle);
                    if !is_sure {
                        self.notes.extend(doubt(old, new));
                    }
                }
            }
            let claimed: BTreeSet<i64> = kept.values().copied().collect();
            left[0].retain(|old| !claimed.contains(&old.handle));
            left[1].retain(|new| !kept.contains_key(&new.handle));
        }
        for (old, task) in left[0].iter().filter_map(|old| Some((old, old.task.as_ref()?))) {
            self.removed_tasks.push(task.path.clone());
            let (place, name) =
                (old.place.replacen(".lua:", &format!(".lua{MARK}:"), 1), old.name.as_deref().unwrap_or("here"));
            let note = format!("{place}: the task {name} is no longer spawned, so it ends where it waits");
            self.notes.extend(task.is_alive.then_some(note));
        }
        let spent: BTreeSet<&String> = left[0].iter().filter(|old| old.is_spent).map(|old| &old.sort).collect();
        for Appointment { place, sort, .. } in left[1].iter().filter(|new| spent.contains(&new.sort)) {
            let state = if sort == TASK { "had begun" } else { "was over" };
            self.notes
                .push(format!("{place}: this {sort} counts as new, and will run, though one that {state} has gone"));
        }
        kept
    }
}

/// What an author should know of a guess.
fn doubt(old: &Appointment, new: &Appointment) -> Option<String> {
    let Appointment { place, sort, .. } = new;
    if old.is_spent && sort == TASK {
        Some(format!("{place}: this task is taken for an edit of one that has begun, so it does not begin again"))
    } else if old.is_spent {
        Some(format!(
            "{place}: this {sort} is taken for an edit of one that has fired or was removed, so it will not run"
        ))
    } else if old.ticks != new.ticks {
        Some(format!("{place}: this {sort} has a new delay, but is next due when it was before"))
    } else {
        None
    }
}
