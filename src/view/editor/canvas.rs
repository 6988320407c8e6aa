//! The pointer on the map: what each tool picks up, drags and makes.

use anyhow::Result;
use egui::{CursorIcon, Key, Response};
use glam::Vec2;

use super::Tool;
use crate::author::editor::{Handle, Thing};
use crate::content::Layout;
use crate::sim::geometry::{Segment, least};
use crate::sim::{Rect, Terrain};
use crate::view::camera::Camera;
use crate::view::ui;

/// How near the pointer must be to pick something up, in the interface's points.
const REACH_POINTS: f32 = 10.0;
/// Ore and forts go onto ground that is this near.
const SURFACE_METRES: f32 = 8.0;

#[derive(Clone, Debug)]
enum Drag {
    /// Each frame works from the layout as it was when the button went down. It has not moved until it is dragged.
    Move {
        handle: Handle,
        from: Vec2,
        layout: Box<Layout>,
        has_moved: bool,
    },
    Region(Vec2),
    /// The view, unless it turns out to be a click.
    Pan,
}

pub struct Canvas {
    pub mirrors: bool,
    /// Alt turns it the other way.
    pub snaps: bool,
    pub chosen: Option<Handle>,
    pub hovered: Option<Handle>,
    /// Where a click would put something.
    pub ghost: Option<Vec2>,
    /// The polygon that is being drawn.
    pub drawn: Vec<Vec2>,
    drag: Option<Drag>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { mirrors: false, snaps: true, chosen: None, hovered: None, ghost: None, drawn: Vec::new(), drag: None }
    }
}

#[derive(Clone, Copy)]
struct Pointer {
    at: Vec2,
    reach: f32,
    /// The size of the grid.
    step: f32,
}

impl Pointer {
    fn snapped(self, at: Vec2) -> Vec2 {
        (at / self.step).round() * self.step
    }

    /// On the grid along the ground's surface, if that is near.
    fn grounded(self, layout: &Layout, at: Vec2) -> Vec2 {
        let terrain = Terrain::new(&layout.grounds);
        let Some((near, _)) = terrain.surface_near(at, SURFACE_METRES) else { return self.snapped(at) };
        let under = terrain.below(Vec2::new(self.snapped(near).x, near.y + 2.0 * self.step));
        under.filter(|under| under.distance(near) < 2.0 * self.step).unwrap_or(near)
    }
}

impl Tool {
    /// Whether it shows a thing's handles, and takes hold of them.
    pub(super) fn works_on(self, thing: &Thing) -> bool {
        matches!(
            (self, thing),
            (Self::Shape, Thing::Ground(_))
                | (Self::Ore, Thing::Ore(_))
                | (Self::Forts, Thing::Slot(_))
                | (Self::Regions, Thing::Region(_))
                | (Self::Map, Thing::Bounds)
        )
    }

    /// Ground is also taken by its inside, and has no handle there.
    pub(super) fn handles(self, layout: &Layout) -> Vec<(Handle, Vec2)> {
        let mut handles = Vec::new();
        for thing in layout.things().into_iter().filter(|thing| self.works_on(thing)) {
            let corner = |(corner, at)| (Handle { thing: thing.clone(), corner: Some(corner) }, at);
            handles.extend(layout.corners(&thing).into_iter().enumerate().map(corner));
            if !matches!(thing, Thing::Ground(_) | Thing::Bounds) {
                let whole = Handle::whole(thing);
                handles.extend(layout.place(&whole).map(|at| (whole, at)));
            }
        }
        handles
    }
}

impl Canvas {
    pub fn is_panning(&self) -> bool {
        matches!(self.drag, Some(Drag::Pan))
    }

    /// The box that is being dragged out.
    pub fn new_region(&self) -> Option<Rect> {
        let Some(Drag::Region(from)) = self.drag else { return None };
        Some(Rect::between(from, self.ghost?))
    }

    pub fn put_down(&mut self) {
        *self = Self { mirrors: self.mirrors, snaps: self.snaps, ..Self::default() };
    }

    /// Drops one thing. False if there was nothing to drop.
    pub fn cancel(&mut self) -> bool {
        self.drag.take().is_some() || !std::mem::take(&mut self.drawn).is_empty() || self.chosen.take().is_some()
    }

    /// False if no polygon is being drawn.
    pub fn take_back_point(&mut self) -> bool {
        self.drawn.pop().is_some()
    }

    pub fn forget_what_is_gone(&mut self, layout: &Layout) {
        self.chosen.take_if(|handle| layout.place(handle).is_none());
        self.drag.take_if(|drag| matches!(drag, Drag::Move { .. }));
    }

    pub fn update(&mut self, tool: Tool, layout: &mut Layout, field: &Response, camera: Camera) -> Result<()> {
        let ctx = &field.ctx;
        (self.hovered, self.ghost) = (None, None);
        if !ctx.wants_keyboard_input() && ctx.input(|input| input.key_pressed(Key::Enter)) {
            self.close_polygon(layout);
        }
        let (buttons, alt) = ctx.input(|input| (input.pointer.clone(), input.modifiers.alt));
        let Some(point) = buttons.latest_pos().filter(|_| field.contains_pointer() || self.drag.is_some()) else {
            return Ok(());
        };
        let pointer = Pointer {
            at: camera.to_world(ui::to_pixel(ctx, point)),
            reach: REACH_POINTS * ui::zoom(ctx) / camera.scale,
            step: if self.snaps != alt { 1.0 } else { 0.1 },
        };
        if self.drag.is_none() {
            self.look(tool, layout, pointer);
        }
        if buttons.primary_pressed() {
            self.drag = Some(self.press(tool, layout, pointer));
        }
        self.follow(layout, pointer);
        if self.hovered.is_some() {
            ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
        match self.drag.take_if(|_| !buttons.primary_down()) {
            Some(Drag::Region(from)) if !field.clicked() && from.distance(pointer.at) > pointer.reach => {
                self.choose(layout.add_region(from, pointer.snapped(pointer.at), self.mirrors));
            }
            Some(Drag::Pan | Drag::Region(_)) if field.clicked() => self.click(tool, layout, pointer)?,
            _ => {}
        }
        Ok(())
    }

    fn look(&mut self, tool: Tool, layout: &Layout, pointer: Pointer) {
        let near = least(tool.handles(layout).into_iter().map(|(handle, at)| (at.distance(pointer.at), handle)));
        self.hovered = near.filter(|(gap, _)| *gap < pointer.reach).map(|(_, handle)| handle);
        self.ghost = match tool {
            _ if self.hovered.is_some() => None,
            Tool::Shape => edge_at(layout, pointer).map(|(.., at)| at),
            Tool::Draw | Tool::Regions => Some(pointer.snapped(pointer.at)),
            Tool::Ore | Tool::Forts => Some(pointer.grounded(layout, pointer.at)),
            Tool::Build | Tool::Map | Tool::Rules => None,
        };
    }

    fn press(&mut self, tool: Tool, layout: &mut Layout, pointer: Pointer) -> Drag {
        let mut held = self.hovered.clone();
        if held.is_none() && tool == Tool::Shape {
            let edge = edge_at(layout, pointer);
            held = edge.map(|(ground, corner, at)| layout.add_corner(ground, corner, at, self.mirrors));
            // Ground fills much of the view, so a drag on it pans until it has been chosen with a click.
            held = held.or(ground_at(layout, pointer).filter(|whole| self.chosen.as_ref() == Some(whole)));
        }
        match held {
            Some(handle) => {
                self.chosen = Some(handle.clone());
                Drag::Move { handle, from: pointer.at, layout: Box::new(layout.clone()), has_moved: false }
            }
            None if tool == Tool::Regions => Drag::Region(pointer.snapped(pointer.at)),
            None => Drag::Pan,
        }
    }

    fn follow(&mut self, layout: &mut Layout, pointer: Pointer) {
        match &mut self.drag {
            Some(Drag::Move { handle, from, layout: before, has_moved }) => {
                *has_moved |= from.distance(pointer.at) > pointer.reach / 3.0;
                let Some(place) = before.place(handle).filter(|_| *has_moved) else { return };
                let wanted = place + pointer.at - *from;
                let by = match (&handle.thing, handle.corner) {
                    (Thing::Ore(_) | Thing::Slot(_), None) => pointer.grounded(before, wanted) - place,
                    (_, None) => pointer.snapped(pointer.at - *from),
                    (_, Some(_)) => pointer.snapped(wanted) - place,
                };
                layout.clone_from(before);
                layout.shift(handle, by, self.mirrors);
            }
            Some(Drag::Region(_)) => self.ghost = Some(pointer.snapped(pointer.at)),
            _ => {}
        }
    }

    fn click(&mut self, tool: Tool, layout: &mut Layout, pointer: Pointer) -> Result<()> {
        match tool {
            Tool::Shape => self.chosen = ground_at(layout, pointer),
            Tool::Draw if self.drawn.len() > 2 && self.drawn[0].distance(pointer.at) < pointer.reach => {
                self.close_polygon(layout);
            }
            Tool::Draw => {
                self.drawn.extend(Some(pointer.snapped(pointer.at)).filter(|at| self.drawn.last() != Some(at)))
            }
            Tool::Ore => self.choose(layout.add_ore(pointer.grounded(layout, pointer.at), self.mirrors)),
            Tool::Forts => {
                let mut more = layout.clone();
                self.choose(more.add_slot(pointer.grounded(layout, pointer.at), self.mirrors)?);
                *layout = more;
            }
            Tool::Regions => {
                let holding = layout.regions.iter().filter(|(_, area)| area.contains(pointer.at));
                let smallest = least(holding.map(|(name, area)| (area.size().element_product(), name)));
                self.chosen = smallest.map(|(_, name)| Handle::whole(Thing::Region(name.clone())));
            }
            Tool::Build | Tool::Map | Tool::Rules => {}
        }
        Ok(())
    }

    fn close_polygon(&mut self, layout: &mut Layout) {
        if self.drawn.len() > 2 {
            layout.add_ground(&std::mem::take(&mut self.drawn), self.mirrors);
        }
    }

    fn choose(&mut self, thing: Thing) {
        self.chosen = Some(Handle::whole(thing));
    }
}

/// The ground, the corner that the edge begins at, and the place on it.
fn edge_at(layout: &Layout, pointer: Pointer) -> Option<(usize, usize, Vec2)> {
    let edges =
        layout.grounds.iter().enumerate().flat_map(|(index, it)| it.edges().enumerate().map(move |edge| (index, edge)));
    let gap = |entry: (usize, (usize, Segment))| (entry.1.1.distance(pointer.at), entry);
    let (_, (ground, (corner, edge))) = least(edges.map(gap)).filter(|(gap, _)| *gap < 0.7 * pointer.reach)?;
    let at = edge.nearest(pointer.snapped(pointer.at));
    [edge.from, edge.to].iter().all(|end| end.distance(at) > 0.05).then_some((ground, corner, at))
}

fn ground_at(layout: &Layout, pointer: Pointer) -> Option<Handle> {
    let index = layout.grounds.iter().rposition(|it| Terrain::new(std::slice::from_ref(it)).contains(pointer.at))?;
    Some(Handle::whole(Thing::Ground(index)))
}
