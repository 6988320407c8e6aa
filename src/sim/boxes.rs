//! The boxes round a fort's struts, which spare a search most of them.

use super::geometry::Rect;
use super::{Fort, Joint, Strut};

/// Struts made one after another lie close together, so each run of this many has one box.
pub(super) const RUN: usize = 16;
/// Each group of this many runs has one too.
const GROUP: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Boxes {
    runs: Vec<Run>,
    groups: Vec<Run>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    all: Rect,
    /// Leaves out debris, or each joint of a falling fort would be tried against most of the others' struts.
    standing: Rect,
}

impl Run {
    fn join(self, other: Self) -> Self {
        Self { all: self.all.join(other.all), standing: self.standing.join(other.standing) }
    }
}

impl Fort {
    /// The box round all of its struts and devices.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Every strut that touches `area`, in order of id, and some that lie near it.
    pub fn struts_near(&self, area: Rect) -> impl Iterator<Item = &Strut> {
        self.runs_near(area, |run| run.all)
    }

    /// The same, except that it may leave out debris.
    pub(super) fn standing_near(&self, area: Rect) -> impl Iterator<Item = &Strut> {
        self.runs_near(area, |run| run.standing)
    }

    fn runs_near(&self, area: Rect, bounds: impl Fn(&Run) -> Rect) -> impl Iterator<Item = &Strut> {
        let runs = if self.bounds.touches(area) { &self.boxes.runs[..] } else { &[] };
        let mut place = 0;
        let next_near = move || {
            while let Some(run) = runs.get(place) {
                if place % GROUP == 0 && !bounds(&self.boxes.groups[place / GROUP]).touches(area) {
                    place += GROUP;
                    continue;
                }
                place += 1;
                if bounds(run).touches(area) {
                    return self.struts.chunks(RUN).nth(place - 1);
                }
            }
            None
        };
        std::iter::from_fn(next_near).flatten()
    }

    /// Works out the boxes again, after something has moved.
    pub(super) fn measure(&mut self) {
        let Boxes { mut runs, mut groups } = std::mem::take(&mut self.boxes);
        runs.clear();
        for (index, struts) in self.struts.chunks(RUN).enumerate() {
            let (all, has_debris) = match &self.truss {
                Some(truss) => self.box_round(truss.joints_of_run(index).iter().copied()),
                None => self.box_round(struts.iter().flat_map(|strut| strut.ends)),
            };
            let standing = struts.iter().filter(|strut| !self.is_loose(strut)).flat_map(|strut| strut.ends);
            runs.push(Run { all, standing: if has_debris { self.box_round(standing).0 } else { all } });
        }
        groups.clear();
        groups.extend(runs.chunks(GROUP).filter_map(|runs| runs.iter().copied().reduce(Run::join)));
        self.boxes = Boxes { runs, groups };
        self.measure_devices();
    }

    /// The same, when only devices have.
    pub(super) fn measure_devices(&mut self) {
        let devices = self.devices.iter().map(|device| {
            let kind = &self.rules[device.kind];
            Rect::around(device.centre(kind), kind.radius)
        });
        self.bounds = self.boxes.groups.iter().map(|group| group.all).chain(devices).fold(Rect::EMPTY, Rect::join);
    }

    /// Also says whether any of these joints is loose. In line, its sums would be kept in memory.
    #[inline(never)]
    fn box_round(&self, joints: impl Iterator<Item = u32>) -> (Rect, bool) {
        let (mut bounds, mut loose) = (Rect::EMPTY, 0);
        for joint in joints {
            let Joint { at, loose_ticks, .. } = self.joints[joint as usize];
            bounds = bounds.join(Rect { min: at, max: at });
            loose |= loose_ticks;
        }
        (bounds, loose > 0)
    }
}
