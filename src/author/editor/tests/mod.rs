mod files;
mod forts;
mod runs;
mod spoilt;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::content::landscape::Draw;
use crate::content::{Inspection, Layout, Mission, Request, Who, shipped, text};
use crate::sim::{Order, Slot, Spot, Team, Vec2, World};

/// As a person might keep one: comments everywhere, dotted keys apart, and every form of table.
const TYPED: &str = r#"# The top.
title = 'Typed'   # its title
options.waves = { default = 3, min = 1 }
regions.sky = { x = [40.0, 50], y = [30, 35] }
edition = 2
options.rain.default = false # apart from the other
# Above the palette.
palette = "Night"
bounds.x = [ -90, 90 ]
bounds.y = [ -30, 60 ]
ore = [
  [-50, 0], # west
  [50, 0],  # east
]

[rules]
weapons.mortar.reload_seconds = 5 # quick
start.metal = 700
weapons.flak = { metal = 100 }

# The land.
[[ground]]
points = [[-100, -40], [-100, 0],
          [100, 0], [100, -40]]

[[slot]]
origin = [-32, 0]
plan = "shed"
names = { core = "reactor" }
[slot.zone]
x = [-57, -14]
y = [-3, 34]

[[slot]]
origin = [32, 0]
plan = "keep"
zone = { x = [14, 57], y = [-3, 34] }
# The end."#;

const SHED: &str = r#"# A shed.
title = "Shed"
steps = [
  { joint = "a", at = [-2, 0] },
  # The floor.
  { strut = "timber", from = "a", to = "b", offset = [2, 0] },
  { strut = "timber", from = "b", to = "c", offset = [2, 0] }, # the porch
  { strut = "timber", from = "a", to = "top", offset = [0, 2] },
  { strut = "timber", from = "top", to = "b" },
  { device = "reactor", from = "b", to = "c" },
  { device = "mine", at = [-17, 0] },
]
"#;

struct Desk {
    _root: TempDir,
    folder: PathBuf,
}

impl Desk {
    fn with(mission: &[u8], plan: &[u8]) -> Self {
        let root = TempDir::new().unwrap();
        let folder = root.path().join("map");
        fs::create_dir_all(folder.join("plans")).unwrap();
        fs::write(folder.join("mission.toml"), mission).unwrap();
        fs::write(folder.join("plans/shed.toml"), plan).unwrap();
        Self { _root: root, folder }
    }

    fn typed() -> Self {
        Self::with(TYPED.as_bytes(), SHED.as_bytes())
    }

    fn open(&self) -> Draft {
        Draft::open(&self.folder).unwrap()
    }

    fn text(&self, path: &str) -> String {
        text::decode(&fs::read(self.folder.join(path)).unwrap())
    }

    fn files(&self) -> crate::content::Files {
        disk::read(&self.folder).unwrap()
    }
}

fn change(draft: &mut Draft, how: impl FnOnce(&mut Layout)) {
    let mut layout = draft.layout().clone();
    how(&mut layout);
    draft.edit(&layout).unwrap();
}

fn yard_of(draft: &Draft) -> (Yard, World) {
    let mut yard = Yard::default();
    yard.follow(draft);
    let world = yard.world(draft.layout()).unwrap();
    (yard, world)
}

fn build(draft: &mut Draft, slot: Slot, order: Order, mirror: bool) {
    yard_of(draft).0.build(draft, slot, &[order], mirror).unwrap();
}

fn timber(from: [f32; 2], to: [f32; 2]) -> Order {
    Order::Build { material: "timber".into(), from: Vec2::from(from).into(), to: Vec2::from(to).into() }
}

/// The forms that people save a file in.
fn saved_as(text: &str, form: usize) -> Vec<u8> {
    let crlf = text.replace('\n', "\r\n");
    match form % 5 {
        0 => text.into(),
        1 => crlf.into(),
        2 => format!("\u{feff}{crlf}").into(),
        3 => format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.replacen('\n', "\r\n", 3).into(),
    }
}

fn beginning(choice: usize) -> String {
    let shipped = |name: &str| text::decode(&shipped::file(&format!("missions/{name}/mission.toml")).unwrap());
    match choice % 7 {
        0 | 1 => TYPED.into(),
        2 => shipped("twins"),
        3 => include_str!("../../starter/mission/mission.toml").into(),
        4 => "title = \"First release\"\n".into(),
        5 => "edition = 2\nmap = 'random'\nslot = [{ team = 3 }]\nregions = { a = { x = [0, 1], y = [0, 1] } }".into(),
        _ => Draw { seed: choice as u64, forts: 3, landscape: None }.file("'Drawn'"),
    }
}

fn pieces(world: &World, slot: Slot) -> Vec<String> {
    let fort = world.fort(slot).unwrap();
    let near = |at: Vec2| (at * 4.0 + 0.137).round();
    let struts = fort.struts.iter().map(|strut| format!("{:?} {}", strut.material, near(fort.line(strut).at(0.5))));
    let mut pieces =
        Vec::from_iter(struts.chain(fort.devices.iter().map(|it| format!("{:?} {}", it.kind, near(it.at)))));
    pieces.sort();
    pieces
}
