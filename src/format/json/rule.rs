//! The rule of a JSON pattern, under whatever key its writer chose.

use super::value::{Document, Object, Value, field};
use crate::error::Result;
use crate::format::reading::words_of;
use crate::rule::Rule;

const BIRTH_KEYS: [&str; 4] = ["birth", "births", "born", "b"];
const SURVIVAL_KEYS: [&str; 6] = ["survival", "survivals", "survive", "survives", "stay", "s"];

/// Whether a key is one such as `rule`, `rulestring` or `lifeRule`.
fn names_rule(key: &str) -> bool {
    let words = words_of(key);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    has(&["rule", "rules", "rulestring", "ruleset", "rulename"]) && !has(&["file", "min", "max"])
}

/// The digits of `[2, 3]`, `"23"` or `3`.
fn counts(value: Value) -> Option<String> {
    let digits: String = value.get().chars().filter(|&c| !"[], \t\n\"".contains(c)).collect();
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(digits)
}

/// The rules that an object's own keys give, each with the value that gives it.
fn stated<'a>(object: &Object<'a>) -> Vec<(Rule, Value<'a>)> {
    let spelt = |value: Value<'a>| {
        Some((Rule::new(&serde_json::from_str::<String>(value.get()).ok()?), value))
    };
    let by_counts = || {
        let (births, survivals) = (field(object, &BIRTH_KEYS)?, field(object, &SURVIVAL_KEYS)?);
        Some((Rule::new(&format!("B{}/S{}", counts(births)?, counts(survivals)?)), births))
    };
    let named = object.iter().filter(|(key, _)| names_rule(key));
    named.filter_map(|(_, &value)| spelt(value)).chain(by_counts()).collect()
}

impl<'a> Document<'a> {
    /// The rule that an object gives, itself or in one of the objects in it, such as `"config"`.
    pub(super) fn rule_in(&self, object: &Object<'a>) -> Result<Option<Rule>> {
        if let Some(Ok(text)) =
            field(object, &["rule"]).map(|it| serde_json::from_str::<String>(it.get()))
        {
            return Ok(Some(Rule::new(&text)));
        }
        let inner = object.values().filter(|value| value.get().starts_with('{'));
        let inner = inner.filter_map(|value| serde_json::from_str(value.get()).ok());
        let mut rules = stated(object);
        rules.extend(inner.flat_map(|object: Object<'a>| stated(&object)));
        // Beside a rule string, a key such as `rule_name` may hold any text.
        if rules.iter().any(|(rule, _)| rule.check_runnable().is_ok()) {
            rules.retain(|(rule, _)| rule.check_runnable().is_ok());
        }
        let Some((first, _)) = rules.first() else {
            let unread = field(object, &["rule", "rules", "rulestring", "ruleset"]);
            return unread
                .map_or(Ok(None), |it| Err(self.error(it, "expected a rule like \"B36/S23\"")));
        };
        match rules.iter().find(|(rule, _)| rule != first) {
            Some((other, value)) => Err(self.error(
                value,
                format!("{first} and {other} could both be the rule; name one \"rule\""),
            )),
            None => Ok(Some(first.clone())),
        }
    }
}
