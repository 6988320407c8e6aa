//! Weapons and what they do: aiming, firing, flight, blasts, fire and damage.

mod ballistics;
mod beam;
mod blast;
mod burning;
mod damage;
mod defence;
mod gunnery;
mod projectile;
mod ray;
mod scripted;
mod smoke;
mod tether;
mod tricks;

pub use ballistics::{Aim, Flight};
pub(super) use blast::Blast;
pub use projectile::Projectile;
pub(super) use projectile::Round;
pub use ray::{Contact, Hit, Sight};
pub use scripted::Launch;
pub use smoke::Cloud;
pub use tether::Tether;
