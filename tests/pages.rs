//! Writing pages. What they do in a browser is tested in `player/test`.

use serde_json::Value;

use crate::support::{Sandbox, lifekit};

fn data_of(page: &str) -> Value {
    let start = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(start.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_page_is_one_small_file_with_the_notes_and_the_verdict() {
    let sandbox = Sandbox::new();
    sandbox.run(&["convert", "gosper", "gun.html"]).clean();
    let page = sandbox.read("gun.html");
    assert!(page.len() < 40_000 && !page.contains("://"));
    let gun = &data_of(&page)["patterns"][0];
    assert_eq!([&gun["author"], &gun["verdict"]], ["Bill Gosper", "gun, period 30"]);
    let later = lifekit(&["run", "glider", "-g", "8", "--to", "html"]).clean();
    let glider = &data_of(&later)["patterns"][0];
    assert_eq!(
        [&glider["generation"], &glider["verdict"]],
        ["8", "spaceship, period 4, c/4 diagonal"]
    );
}

#[test]
fn no_text_can_leave_its_element() {
    let page =
        lifekit(&["convert", "o!", "--to", "html", "--name", "</title></script><!--<b>"]).clean();
    assert_eq!(
        ["</title>", "</script>", "<!--", "<b>"].map(|it| page.matches(it).count()),
        [1, 2, 0, 0]
    );
    assert_eq!(data_of(&page)["patterns"][0]["name"], "</title></script><!--<b>");
}

#[test]
fn a_collection_shares_its_rules_and_goes_on_past_what_cannot_be_played() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "all.rle",
        "3o!\nx = 1, y = 1, rule = R5,C0,S33-57,B34-45\no!\nx = 2, y = 2\n2o$2o!\n",
    );
    assert!(
        sandbox
            .run(&["convert", "all.rle", "all.html"])
            .failed(1)
            .contains("more than a square of nine")
    );
    let data = data_of(&sandbox.read("all.html"));
    assert_eq!(["patterns", "rules"].map(|key| data[key].as_array().unwrap().len()), [2, 1]);
}

#[test]
fn what_cannot_be_played_is_refused_with_the_reason() {
    let scattered = format!("{}!", "o40b".repeat(33_000));
    let cases = [
        ("x = 0, y = 0\n5000000o!", "2^22 cells"),
        ("x = 0, y = 0\no3000000000bo!", "±2^30"),
        (&scattered[..], "2^15 squares"),
        ("x = 9, y = 1, rule = LifeSuper\nABCDEFGHI!", "too large a table"),
        ("x = 1, y = 1, rule = Unheard\no!", "cannot run the rule"),
    ];
    for (source, reason) in cases {
        let sandbox = Sandbox::new();
        assert!(
            sandbox.feed(&["convert", "-", "x.html"], source).failed(1).contains(reason),
            "{reason}"
        );
        assert!(!sandbox.path("x.html").exists());
    }
    let far = lifekit(&["convert", "block@1000000000000,7", "--to", "html"]).clean();
    assert_eq!(data_of(&far)["patterns"][0]["corner"], serde_json::json!([0, 7]));
}
