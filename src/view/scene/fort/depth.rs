//! Which strut is drawn over which, for painting them and for picking the one that the player sees.

use glam::Vec2;

use crate::sim::{Fort, Rect, Rules, Strut};
use crate::view::scene::MaterialLook;
use crate::view::scene::art::is_brace;

/// Half the width of the widest strut, in metres.
const WIDEST: f32 = 0.33;

/// From back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Rope,
    Backing,
    Brace,
    Beam,
    Plate,
    Shield,
    /// It can swing across anything, and there stop a gun, so nothing may hide it.
    Hanging,
}

impl Layer {
    pub(super) fn of(look: MaterialLook, span: Vec2, hangs: bool) -> Self {
        match look {
            MaterialLook::Rope => Self::Rope,
            MaterialLook::Backing | MaterialLook::Girder => Self::Backing,
            _ if hangs => Self::Hanging,
            MaterialLook::Timber if is_brace(span) => Self::Brace,
            MaterialLook::Timber | MaterialLook::Matting => Self::Beam,
            MaterialLook::Armour | MaterialLook::Door => Self::Plate,
            MaterialLook::Shield => Self::Shield,
        }
    }

    pub fn is_before_devices(self) -> bool {
        self >= Self::Beam
    }
}

/// For each strut, whether one end of it is free, or holds only others that hang.
pub(super) fn hanging(fort: &Fort) -> Vec<bool> {
    // With the places of a joint's struts combined by xor, the last one left can be read off.
    let mut joints = vec![(0, 0); fort.joints.len()];
    for (index, strut) in fort.struts.iter().enumerate() {
        for end in strut.ends {
            let (count, places) = &mut joints[end as usize];
            *count += 1;
            *places ^= index;
        }
    }
    let mut hangs = vec![false; fort.struts.len()];
    for start in 0..joints.len() {
        let mut joint = start;
        while let (1, index) = joints[joint]
            && !fort.joints[joint].footing
        {
            hangs[index] = true;
            let [a, b] = fort.struts[index].ends.map(|end| end as usize);
            joints[joint].0 = 0;
            joint = if joint == a { b } else { a };
            joints[joint].0 -= 1;
            joints[joint].1 ^= index;
        }
    }
    hangs
}

/// The frontmost strut whose body covers `point`, or of several in one layer the nearest.
pub fn strut_drawn_at<'a>(rules: &Rules, fort: &'a Fort, point: Vec2) -> Option<(Layer, &'a Strut)> {
    let look = |strut: &Strut| MaterialLook::named(&rules[strut.material].look);
    let gap = |strut: &Strut| fort.line(strut).distance(point);
    let covers = |strut: &Strut| gap(strut) <= half_width(look(strut));
    if !fort.struts_near(Rect::around(point, WIDEST)).any(covers) {
        return None;
    }
    let layered = fort.struts.iter().zip(hanging(fort)).filter(|(strut, _)| covers(strut)).map(|(strut, hangs)| {
        let line = fort.line(strut);
        (Layer::of(look(strut), line.to - line.from, hangs), strut)
    });
    layered.max_by(|a, b| a.0.cmp(&b.0).then(gap(b.1).total_cmp(&gap(a.1))))
}

fn half_width(look: MaterialLook) -> f32 {
    match look {
        MaterialLook::Rope | MaterialLook::Backing | MaterialLook::Girder => 0.1,
        MaterialLook::Timber | MaterialLook::Shield | MaterialLook::Matting => 0.2,
        MaterialLook::Armour | MaterialLook::Door => WIDEST,
    }
}
