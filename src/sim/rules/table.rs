//! How a table of the rules is declared, and how it gains a key without touching older records.

use serde_json::Value;

/// A part of the rules, some of whose keys may be younger than a script or a record.
pub trait Versioned {
    /// Takes from its JSON every key that came after `version`.
    fn drop_newer(_json: &mut Value, _version: u32) {}
}

impl Versioned for bool {}
impl Versioned for f32 {}
impl Versioned for u32 {}
impl Versioned for String {}

impl<T: Versioned> Versioned for Option<T> {
    fn drop_newer(json: &mut Value, version: u32) {
        T::drop_newer(json, version);
    }
}

impl<T: Versioned> Versioned for Vec<T> {
    fn drop_newer(json: &mut Value, version: u32) {
        for item in json.as_array_mut().into_iter().flatten() {
            T::drop_newer(item, version);
        }
    }
}

/// Declares a table, each number with the range that the engine can work with:
///
/// ```text
/// table!(Fire { burn_seconds: f32 = SECONDS } since 2 { heat: f32 = 1.0..=9.0 => 0.0 });
/// ```
///
/// A key that was added later stands under the version that added it. After `=>` is the value that it has in older
/// records, which must give the old behaviour, and need not be in range. Its default is in rules.toml, and can be any.
macro_rules! table {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty $(= $range:expr)?),* $(,)? }
        $(since $version:literal { $($added:ident: $added_type:ty $(= $added_range:expr)? => $was:expr),* $(,)? })*
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$meta])* pub $field: $type,)*
            $($(pub $added: $added_type,)*)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: Default::default(),)* $($($added: $was,)*)* }
            }
        }

        impl $name {
            /// Checks each of its own numbers. `path` is where this table is in the file.
            pub(super) fn check_ranges(&self, _path: &str) -> Result<(), $crate::sim::RuleFault> {
                use $crate::sim::RuleFault;
                $($(RuleFault::unless_within($range, self.$field, _path, stringify!($field))?;)?)*
                $($($(if self.$added != $was {
                    RuleFault::unless_within($added_range, self.$added, _path, stringify!($added))?;
                })?)*)*
                Ok::<(), RuleFault>(())
            }
        }

        impl $crate::sim::rules::Tunable for $name {
            fn knob(&mut self, path: &str) -> Option<$crate::sim::rules::Knob<'_>> {
                let (key, rest) = path.split_once('.').unwrap_or((path, ""));
                match key {
                    $(stringify!($field) => $crate::sim::rules::Tunable::knob(&mut self.$field, rest),)*
                    $($(stringify!($added) => $crate::sim::rules::Tunable::knob(&mut self.$added, rest),)*)*
                    _ => None,
                }
            }
        }

        impl Versioned for $name {
            fn drop_newer(json: &mut serde_json::Value, version: u32) {
                let Some(keys) = json.as_object_mut() else { return };
                $(if version < $version {
                    $(keys.shift_remove(stringify!($added));)*
                })*
                for (key, value) in keys {
                    match key.as_str() {
                        $(stringify!($field) => <$type>::drop_newer(value, version),)*
                        $($(stringify!($added) => <$added_type>::drop_newer(value, version),)*)*
                        _ => {}
                    }
                }
            }
        }
    };
}

pub(super) use table;

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Versioned;

    table!(Kiln { bricks: u32 = 1..=9 } since 2 { heat: f32 = 5.0..=9.0 => -1.0 } since 3 { lit: bool => true });
    table!(Yard { kilns: Vec<Kiln> });

    #[test]
    fn an_older_table_has_the_old_value_of_a_new_key_and_passes_its_check() {
        let old: Kiln = serde_json::from_value(json!({"bricks": 3})).unwrap();
        assert_eq!((&old, old.check_ranges("kiln")), (&Kiln { bricks: 3, heat: -1.0, lit: true }, Ok(())));
        let fault = Kiln { heat: 0.0, ..old }.check_ranges("kiln").unwrap_err();
        assert_eq!(fault.to_string(), "kiln.heat: must be from 5 to 9, not 0");
    }

    #[test]
    fn each_version_sees_its_own_keys_at_any_depth() {
        let yard = Yard { kilns: vec![Kiln { bricks: 3, heat: 6.0, lit: false }] };
        yard.check_ranges("yard").unwrap();
        let seen = |version| {
            let mut json = json!(yard);
            Yard::drop_newer(&mut json, version);
            json["kilns"][0].to_string()
        };
        assert_eq!(
            [1, 2, 3].map(seen),
            [r#"{"bricks":3}"#, r#"{"bricks":3,"heat":6.0}"#, r#"{"bricks":3,"heat":6.0,"lit":false}"#]
        );
    }
}
