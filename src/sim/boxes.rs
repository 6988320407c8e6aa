//! The boxes round a fort's struts, which spare a search most of them.

use super::geometry::Rect;
use super::{Fort, Joint, Strut};

/// Struts made one after another lie close together, so each run of this many has one box.
pub(super) const RUN: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    all: Rect,
    /// Leaves out debris, or each joint of a falling fort would be tried against most of the others' struts.
    standing: Rect,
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
        let runs = if self.bounds.touches(area) { &self.runs[..] } else { &[] };
        runs.iter()
            .zip(self.struts.chunks(RUN))
            .filter(move |(run, _)| bounds(run).touches(area))
            .flat_map(|(_, struts)| struts)
    }

    /// Works out the boxes again, after something has moved.
    pub(super) fn measure(&mut self) {
        let mut runs = std::mem::take(&mut self.runs);
        runs.clear();
        for (index, struts) in self.struts.chunks(RUN).enumerate() {
            let (all, has_debris) = match &self.truss {
                Some(truss) => self.box_round(truss.joints_of_run(index).iter().copied()),
                None => self.box_round(struts.iter().flat_map(|strut| strut.ends)),
            };
            let standing = struts.iter().filter(|strut| !self.is_loose(strut)).flat_map(|strut| strut.ends);
            runs.push(Run { all, standing: if has_debris { self.box_round(standing).0 } else { all } });
        }
        let devices = self.devices.iter().map(|device| {
            let kind = &self.rules[device.kind];
            Rect::around(device.centre(kind), kind.radius)
        });
        self.bounds = runs.iter().map(|run| run.all).chain(devices).fold(Rect::EMPTY, Rect::join);
        self.runs = runs;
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
