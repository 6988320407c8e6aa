//! Checking new struts: where their ends land, and whether they fit.

use super::check::Judge;
use crate::sim::geometry::{Segment, Vec2};
use crate::sim::{Action, Change, Id, Joint, MaterialId, Refusal, Resources, Spot, Strut, Work, limits};

/// Where a new strut ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    pub at: Vec2,
    /// None for a joint that the order makes.
    pub joint: Option<Id>,
    pub footing: bool,
}

/// The struts that an order would add.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub ends: Vec<End>,
    /// Each with the places of its two ends.
    pub struts: Vec<(MaterialId, [usize; 2])>,
}

impl Draft {
    pub fn line(&self, [a, b]: [usize; 2]) -> Segment {
        Segment::new(self.ends[a].at, self.ends[b].at)
    }
}

impl Judge<'_> {
    pub(super) fn build(self, material: MaterialId, from: Spot, to: Spot) -> Result<Action, Refusal> {
        let snap = self.fort.rules.building.snap;
        let ends = vec![self.end(from, snap)?, self.end(to, snap)?];
        Refusal::Unsupported.unless(ends.iter().any(|end| end.joint.is_some() || end.footing))?;
        let spans = ends.iter().all(|end| end.joint.is_some());
        let draft = Draft { ends, struts: vec![(material, [0, 1])] };
        self.fits(&draft, material, [0, 1], spans)?;
        self.priced(draft)
    }

    /// Two sides, the far wall and a diagonal, less those that are there already.
    pub(super) fn pull_box(
        self,
        material: MaterialId,
        brace: MaterialId,
        base: &Strut,
        offset: Vec2,
    ) -> Result<Action, Refusal> {
        let snap = self.fort.rules.building.box_snap;
        let [a, b] = [self.end(base.joints[0].into(), snap)?, self.end(base.joints[1].into(), snap)?];
        let ends = vec![a, b, self.end((a.at + offset).into(), snap)?, self.end((b.at + offset).into(), snap)?];
        let mut draft = Draft { ends, struts: Vec::new() };
        let depth = self.fort.line(base).direction().perp_dot(offset).abs();
        Refusal::TooShort.unless(depth >= self.fort.rules.building.min_length)?;
        let exists = |draft: &Draft, [a, b]: [usize; 2]| match (draft.ends[a].joint, draft.ends[b].joint) {
            (Some(a), Some(b)) => self.fort.strut_between(a, b).is_some(),
            _ => false,
        };
        let other_is_better = exists(&draft, [1, 2]) || draft.line([1, 2]).length() < draft.line([0, 3]).length() - 0.1;
        let diagonal = if other_is_better && !exists(&draft, [0, 3]) { [1, 2] } else { [0, 3] };
        for (material, pair, spans) in
            [(material, [0, 2], false), (material, [1, 3], false), (material, [2, 3], true), (brace, diagonal, true)]
        {
            if !exists(&draft, pair) {
                self.fits(&draft, material, pair, spans || pair.iter().all(|&end| draft.ends[end].joint.is_some()))?;
                draft.struts.push((material, pair));
            }
        }
        Refusal::Overlaps.unless(!draft.struts.is_empty())?;
        self.priced(draft)
    }

    pub(super) fn convert(self, material: MaterialId, strut: &Strut) -> Result<Action, Refusal> {
        let new = &self.fort.rules[material];
        Refusal::SameMaterial.unless(material != strut.material)?;
        Refusal::TooLong.unless(strut.rest <= new.max_link + SLACK)?;
        self.bears_devices(material, strut)?;
        for end in strut.ends {
            self.holds(existing(&self.fort.joints[end as usize]), material)?;
        }
        Ok(Action { cost: new.cost(strut.rest), work: Work::Convert { strut: strut.id, material } })
    }

    /// Whether whatever stands on a strut could stay if it were of this material.
    pub(super) fn bears_devices(self, material: MaterialId, strut: &Strut) -> Result<(), Refusal> {
        let is_bare = || self.fort.devices.iter().all(|device| device.strut() != Some(strut.id));
        Refusal::InUse.unless(self.fort.rules[material].carries || is_bare())
    }

    fn end(self, spot: Spot, snap: f32) -> Result<End, Refusal> {
        let at = match spot {
            Spot::At(point) => point.metres(),
            Spot::Id(id) => {
                let joint = self.fort.joint(id).ok_or_else(|| self.missing(id))?;
                return Refusal::Loose.unless(joint.loose_ticks == 0).map(|()| existing(joint));
            }
        };
        let terrain = self.world.map.terrain();
        let ground = terrain.surface_near(at, snap).map(|(surface, _)| surface);
        let standing =
            |point: Vec2, reach: f32| self.fort.nearest_joint(point, reach).filter(|joint| joint.loose_ticks == 0);
        if let Some(joint) = standing(at, snap).or_else(|| standing(ground?, snap)) {
            return Ok(existing(joint));
        }
        let at = ground.unwrap_or(at);
        self.in_zone(at)?;
        Refusal::InGround.unless(ground.is_some() || !terrain.contains(at))?;
        Refusal::Crowded.unless(standing(at, self.fort.rules.building.joint_gap).is_none())?;
        Ok(End { at, joint: None, footing: ground.is_some() })
    }

    /// A strut that `spans` two joints which stand without it may be longer than one that reaches out to a new joint.
    fn fits(self, draft: &Draft, material: MaterialId, pair: [usize; 2], spans: bool) -> Result<(), Refusal> {
        let (rules, line) = (&self.fort.rules, draft.line(pair));
        let longest = if spans { rules[material].max_link } else { rules[material].max_length };
        Refusal::TooShort.unless(line.length() >= rules.building.min_length - SLACK)?;
        Refusal::TooLong.unless(line.length() <= longest + SLACK)?;
        for end in pair {
            self.holds(draft.ends[end], material)?;
            Refusal::Full.unless(self.other_struts(draft, pair, end) < limits::STRUTS_PER_JOINT)?;
        }
        Refusal::InGround.unless(!self.is_buried(line))?;
        let others = self.fort.struts_near(line.bounds().grown(OVERLAP)).filter(|strut| !self.fort.is_loose(strut));
        Refusal::Overlaps.unless(others.map(|strut| self.fort.line(strut)).all(|other| !overlaps(line, other)))
    }

    /// How many struts would meet the one between `pair` at this end of it.
    fn other_struts(self, draft: &Draft, pair: [usize; 2], end: usize) -> usize {
        let id = draft.ends[end].joint;
        let built = id.and_then(|id| self.fort.joint(id)).map_or(0, |joint| self.fort.struts_at(joint).count());
        if !self.world.simulation.has(Change::LimitsAreReached) {
            return built + draft.struts.len();
        }
        // Two corners of a box may have snapped to one joint.
        let is_here = |&other: &usize| other == end || id.is_some() && draft.ends[other].joint == id;
        built + draft.struts.iter().filter(|(_, ends)| *ends != pair && ends.iter().any(is_here)).count()
    }

    fn holds(self, end: End, material: MaterialId) -> Result<(), Refusal> {
        let ground = self.world.map.terrain().surface_near(end.at, 0.1).filter(|_| end.footing);
        let anchors = self.fort.rules[material].anchors || self.right == super::Right::Mission;
        Refusal::BadGround.unless(anchors || ground.is_none_or(|(_, edge)| edge.buildable))
    }

    /// A floor may lie along the surface and graze a bump, but not tunnel.
    fn is_buried(self, line: Segment) -> bool {
        let terrain = self.world.map.terrain();
        let samples = (line.length() / 0.5) as u32 + 2;
        let mut points = (1..samples).map(|sample| line.at(sample as f32 / samples as f32));
        points.any(|point| terrain.surface_near(point, 0.3).is_none() && terrain.contains(point))
    }

    fn priced(self, draft: Draft) -> Result<Action, Refusal> {
        Refusal::Full.unless(self.fort.struts.len() + draft.struts.len() <= limits::STRUTS_PER_FORT)?;
        let is_exact = self.world.simulation.has(Change::LimitsAreReached);
        let joints = draft.ends.iter().filter(|end| end.joint.is_none() || !is_exact).count();
        Refusal::Full.unless(self.fort.joints.len() + joints <= limits::JOINTS_PER_FORT)?;
        let costs =
            draft.struts.iter().map(|&(material, pair)| self.fort.rules[material].cost(draft.line(pair).length()));
        Ok(Action { cost: costs.fold(Resources::default(), |sum, cost| sum + cost), work: Work::Build(draft) })
    }
}

/// Allowed on each length limit, for rounding to centimetres and for sway.
const SLACK: f32 = 0.05;
/// Two struts that run side by side nearer than this lie on top of each other.
const OVERLAP: f32 = 0.2;

fn existing(joint: &Joint) -> End {
    End { at: joint.at, joint: Some(joint.id), footing: joint.footing }
}

fn overlaps(line: Segment, other: Segment) -> bool {
    let [from, to] = [other.from, other.to].map(|end| line.at(line.project(end).clamp(0.0, 1.0)));
    from.distance(to) > 0.5 && other.distance(from) < OVERLAP && other.distance(to) < OVERLAP
}
