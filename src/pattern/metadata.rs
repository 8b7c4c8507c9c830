//! What a file says of its pattern, besides the cells and the rule.

/// What a file says of its pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found it.
    pub author: Option<String>,
    /// Free text, a line each.
    pub comments: Vec<String>,
    /// Other names by which a library finds it.
    pub aliases: Vec<String>,
    /// Words by which a library groups it.
    pub tags: Vec<String>,
    /// What a library or a list says that it does.
    pub claims: Claims,
    /// A library's other keys, in order, each with its value as TOML text.
    pub(crate) extra: Vec<(String, String)>,
    /// A library's `#` comments in and above its entry.
    pub(crate) remarks: Vec<String>,
}

/// What a library or a list says that a pattern does. Nothing here is known to be true.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claims {
    /// What it is or becomes, such as `oscillator`.
    pub kind: Option<String>,
    /// Its period.
    pub period: Option<u64>,
    /// Its speed, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// Its apgcode.
    pub apgcode: Option<String>,
    /// The generations until it settles.
    pub settles_at: Option<u64>,
    /// The population of its sparsest phase.
    pub min_population: Option<u64>,
    /// Its mod: the generations until it is back, perhaps turned or mirrored.
    pub modulus: Option<u64>,
    /// A rule with more births and survivals than its own, up to which it works the same.
    pub max_rule: Option<String>,
}

impl Metadata {
    /// The year in which it was found, if its library has a number under `year`.
    pub fn year(&self) -> Option<i32> {
        self.number("year")
    }

    /// The number that its library has under a key that lifekit does not manage.
    pub(crate) fn number<T: std::str::FromStr>(&self, wanted: &str) -> Option<T> {
        self.extra.iter().find(|(key, _)| key == wanted)?.1.parse().ok()
    }
}
