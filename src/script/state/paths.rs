//! Writes names as an author would: `states.attack`, `waves[3].spawn`.

use super::saved::Step;
use crate::script::native::Value;

/// Of a longer path, only the end is shown.
const MAX_STEPS: usize = 16;
const MAX_KEY_BYTES: usize = 60;
const MAX_ROOT_BYTES: usize = 500;
const ENGINE_ROOTS: [(&str, &str); 3] =
    [("$modules", "package.loaded"), ("$handlers", "<handlers>"), ("$waiting", "<timers of the top level>")];

/// `steps` go backwards, from the thing itself to its root. A local of a file is shown with the file unless `is_bare`
/// says otherwise of that file.
pub fn show<'h>(steps: impl Iterator<Item = Step<Value<'h>>>, is_bare: impl Fn(&str) -> bool) -> String {
    let steps: Vec<_> = steps.take(MAX_STEPS).collect();
    let mut path = String::from(if matches!(steps.last(), Some(Step::Root(_))) { "" } else { "…" });
    for &step in steps.iter().rev() {
        match step {
            Step::Root(name) => {
                let name = text(name, MAX_ROOT_BYTES);
                match name.rsplit_once(':') {
                    Some((file, local)) if is_bare(file) => path += local,
                    _ => path += ENGINE_ROOTS.iter().find(|(root, _)| *root == name).map_or(&name, |(_, shown)| shown),
                }
            }
            Step::Field(key @ Value::Str(string)) if is_identifier(string.bytes()) => {
                path += &format!(".{}", text(key, MAX_KEY_BYTES));
            }
            Step::Field(key @ Value::Str(_)) => path += &format!("[{:?}]", text(key, MAX_KEY_BYTES)),
            Step::Field(key) => path += &format!("[{}]", text(key, MAX_KEY_BYTES)),
            Step::Key(index) => path += &format!("<key {}>", u64::from(index) + 1),
            Step::ValueOfKey(index) => path += &format!("[<key {}>]", u64::from(index) + 1),
            Step::Metatable => path += "<metatable>",
            Step::Upvalue(name) => path += &format!("<upvalue {}>", text(name, MAX_KEY_BYTES)),
            Step::Held(index) | Step::Shared(index) => path += &format!("<value {index}>"),
            Step::Content => {}
        }
    }
    path.strip_prefix("_G.").map(str::to_owned).unwrap_or(path)
}

/// A value that is not an object, as text of at most so many bytes.
pub fn text(value: Value, max_bytes: usize) -> String {
    match value {
        Value::False | Value::True => (value == Value::True).to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(bits) => format!("{:?}", f64::from_bits(bits)),
        Value::Str(string) => String::from_utf8_lossy(&string.bytes()[..string.bytes().len().min(max_bytes)]).into(),
        _ => "nil".to_owned(),
    }
}

pub fn is_identifier(bytes: &[u8]) -> bool {
    let is_word =
        bytes.len() <= MAX_KEY_BYTES && bytes.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_word && bytes.first().is_some_and(|first| !first.is_ascii_digit())
}
