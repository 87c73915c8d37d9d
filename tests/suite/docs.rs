//! Runs the `console` blocks of the manual. Each line that a page shows must be in what its command prints.

use crate::shop::{Shop, project};

fn follow(page: &str) {
    let shop = Shop::new();
    // The demo may have been run where it lies, so only its inputs are copied.
    let files = project("data/demo").read_dir().unwrap().flatten().map(|file| file.path());
    for file in files.filter(|file| file.extension().is_some_and(|kind| kind == "csv" || kind == "toml")) {
        shop.write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    let text = std::fs::read_to_string(project(page)).unwrap();
    let blocks = text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ skumatch ").skip(1)).collect();
    assert!(!steps.is_empty());
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = <[String; 2]>::from(shop.expect(0, command)).concat();
        for line in shown.lines().filter(|line| *line != "...") {
            assert!(printed.contains(line), "{page}: skumatch {command}\nshows: {line}\nprints: {printed}");
        }
    }
}

#[test]
fn the_manual_is_true() {
    [
        "README.md",
        "docs/week.md",
        "docs/lists.md",
        "docs/decisions.md",
        "docs/update.md",
        "docs/drafts.md",
        "docs/strict.md",
        "docs/merge.md",
    ]
    .into_iter()
    .for_each(follow);
}

#[test]
fn the_manuals_settings_are_valid() {
    for page in ["docs/update.md", "docs/pricing.md", "docs/connection.md"] {
        let (shop, text) = (Shop::new(), std::fs::read_to_string(project(page)).unwrap());
        for block in text.split("```toml").skip(1) {
            shop.write("skumatch.toml", block.split("```").next().unwrap());
            skumatch::Config::read(shop.path("skumatch.toml")).unwrap();
        }
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let shop = Shop::new();
    let (help, completions) = (shop.ok("--help"), shop.ok("completions bash"));
    let listed = help.split("\nOptions:").next().unwrap().lines().filter_map(|line| line.strip_prefix("  "));
    let commands: Vec<&str> = listed.filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(commands[..2], ["review", "run"]);
    for command in commands {
        assert!(
            shop.ok(&format!("{command} --help")).contains(&format!("\n  skumatch {command}"))
                && completions.contains(command),
            "{command}"
        );
    }
}
