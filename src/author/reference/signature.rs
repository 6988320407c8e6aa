//! Takes apart a declared signature such as `device(id: integer|string): Device?`.

pub(super) struct Signature<'a> {
    pub name: &'a str,
    /// As (name, type).
    pub parameters: Vec<(&'a str, &'a str)>,
    pub returns: Vec<&'a str>,
}

impl<'a> Signature<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (head, returns) = match split_outside_brackets(text, ':')[..] {
            [head, returns] => (head, returns),
            _ => (text, ""),
        };
        let (name, parameters) = head.strip_suffix(')').and_then(|head| head.split_once('(')).unwrap_or((head, ""));
        let parameter = |text: &'a str| text.split_once(": ").unwrap_or((text, "any"));
        let parameters = split_outside_brackets(parameters, ',').into_iter().map(parameter).collect();
        Self { name, parameters, returns: split_outside_brackets(returns, ',') }
    }

    /// `a, b, ...`
    pub fn parameter_names(&self) -> String {
        self.parameters.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_split = |c: char| {
        depth += i32::from("({<".contains(c)) - i32::from(")}>".contains(c));
        depth == 0 && c == separator
    };
    text.split(is_split).map(str::trim).filter(|part| !part.is_empty()).collect()
}
