//! Why an order cannot be carried out.

use strum::{IntoStaticStr, VariantArray};

/// Scripts and logs get the name, such as `too_long`; players read the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray, thiserror::Error)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    #[error("The battle is over")]
    BattleOver,
    #[error("This fort is out of the battle")]
    SlotOut,
    #[error("There is no such slot")]
    NoSuchSlot,
    #[error("Too many orders in one second")]
    TooManyOrders,
    #[error("The mission has locked this")]
    Locked,
    #[error("There is no such material")]
    UnknownMaterial,
    #[error("There is no such device")]
    UnknownDevice,
    #[error("There is nothing there")]
    NotFound,
    #[error("That belongs to another fort")]
    NotYours,
    #[error("A number is out of range, or not a number")]
    BadNumber,
    #[error("Not enough metal")]
    NoMetal,
    #[error("Not enough energy")]
    NoEnergy,
    #[error("Needs another device to be finished first")]
    NoTech,
    #[error("Outside your build zone")]
    OutsideZone,
    #[error("Too short")]
    TooShort,
    #[error("Too long")]
    TooLong,
    #[error("Start from a joint or from the ground")]
    Unsupported,
    #[error("That part is falling")]
    Loose,
    #[error("The ground is in the way")]
    InGround,
    #[error("Only rope holds in this ground")]
    BadGround,
    #[error("Too close to another joint")]
    Crowded,
    #[error("There is a strut there already")]
    Overlaps,
    #[error("It is of that material already")]
    SameMaterial,
    #[error("That material cannot carry the device on this strut")]
    InUse,
    #[error("Needs a level strut of timber or armour")]
    NoFloor,
    #[error("Needs ore")]
    NoOre,
    #[error("Another device is in the way")]
    NoRoom,
    #[error("A reactor cannot be built or sold")]
    Vital,
    #[error("A limit on size has been reached")]
    Full,
    #[error("That is not a weapon")]
    NotAWeapon,
    #[error("It is not finished yet")]
    Unfinished,
    #[error("Reloading")]
    Reloading,
    #[error("It cannot aim that high or that low")]
    BadAngle,
    #[error("Your own fort is in the way")]
    Blocked,
    #[error("Mark a target with a sniper first")]
    NoMark,
    #[error("Nothing there needs repair")]
    Undamaged,
    #[error("That question is not being asked")]
    NoQuestion,
    #[error("There is no such button")]
    NoButton,
    #[error("Two scripts have a button of that name; say which")]
    TwoButtons,
    #[error("It is still charging")]
    Charging,
    #[error("Point at a target")]
    NoTarget,
    #[error("That button is down already")]
    Held,
    #[error("That button is not down")]
    NotHeld,
    #[error("It is out of action for now")]
    Disabled,
    #[error("Wait for the scene to end")]
    Cutscene,
    #[error("There is no scene to skip")]
    NoCutscene,
    #[error("The rules would be out of range, or unstable")]
    BadRules,
    #[error("The polygon crosses itself, has no area, or is off the map")]
    BadShape,
    #[error("It is an upgrade: build what it is made from, and upgrade that")]
    UpgradeOnly,
    #[error("It cannot be upgraded to that")]
    NoUpgrade,
    #[error("It cannot be moved")]
    Fixed,
    #[error("It costs more than your fort can hold; a store or a battery holds more")]
    OverCap,
    #[error("That cannot be queued")]
    NoQueue,
    #[error("This minute's orders have all been given")]
    OutOfOrders,
}

impl Refusal {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(in crate::sim) fn unless(self, fine: bool) -> Result<(), Self> {
        if fine { Ok(()) } else { Err(self) }
    }
}
