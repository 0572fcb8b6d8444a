//! The examples that end each command's `--help`.

use clap::Command;

/// Those of one command lie together, the plainest first.
const EXAMPLES: [&str; 29] = [
    "play",
    "play --players 2 --daylight night",
    "play --bot --seed 7 --ticks 600 --record bot.replay",
    "view fox.glb --animation Run",
    "view museum --camera glass",
    "view car.gltf --environment garage.hdr --preset quality",
    "render helmet.glb --out helmet.png",
    "render museum --camera glass --size 1920x1080 --preset quality --out glass.png",
    "render cornell --reference --frames 1024 --out cornell.exr --stats cornell.json",
    "replay play demo",
    "replay record --bot --seed 7 --ticks 3600 --out bot.replay",
    "replay verify bot.replay",
    "replay capture demo --ticks 490:500:2 --modes classic,rtx --out shots",
    "replay render crowd --out crowd.mp4",
    "replay render demo --ticks 0:600:2 --hud --out frames",
    "replay benchmark crowd --ticks 60:120 --stats crowd.json",
    "replay benchmark crowd --ticks 60:90,100:120 --profile after.puffin",
    "replay events demo",
    "replay stress --creatures 500,5000",
    "golden capture --out before",
    "golden capture --only nuke --modes rtx --out after",
    "golden compare before after --tolerance 2",
    "golden parity --only nuke --out parity",
    "profile report after.puffin",
    "profile compare before.puffin after.puffin",
    "info",
    "info --json",
    "selftest",
    "completions bash > ~/.local/share/bash-completion/completions/alizarin",
];

/// Gives a command, and each one within it, its examples. `path` is its words, as in `["replay", "play"]`.
pub fn add_to(command: Command, path: &[&str]) -> Command {
    let mut own = Vec::from_iter(EXAMPLES.into_iter().filter(|example| words(example).starts_with(path)));
    if command.has_subcommands() {
        own.dedup_by_key(|example| words(example)[path.len()]);
    }
    let lines = String::from_iter(own.iter().map(|example| format!("\n  alizarin {example}")));
    command.after_help(format!("Examples:{lines}")).mut_subcommands(|inner| {
        let name = inner.get_name().to_owned();
        add_to(inner, &[path, &[&name]].concat())
    })
}

fn words(example: &str) -> Vec<&str> {
    example.split_whitespace().take_while(|word| !word.starts_with(['>', '#', '|'])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::command;

    fn assert_parses(arguments: &str) {
        let parsed = command().try_get_matches_from([&["alizarin"], &*words(arguments)].concat());
        parsed.unwrap_or_else(|error| panic!("alizarin {arguments}: {error}"));
    }

    #[test]
    fn every_command_and_flag_is_explained_and_every_example_parses() {
        let mut commands = vec![command()];
        while let Some(command) = commands.pop() {
            let has_example = command.get_after_help().is_some_and(|text| text.to_string().contains("alizarin"));
            assert!(command.get_about().is_some() && has_example, "{command}");
            command.get_arguments().for_each(|flag| assert!(flag.get_help().is_some(), "{command} {}", flag.get_id()));
            commands.extend(command.get_subcommands().cloned());
        }
        EXAMPLES.into_iter().for_each(assert_parses);
    }

    #[test]
    fn every_command_in_the_manual_parses() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
        let pages = pages.filter(|path| path.is_file()).chain([root.join("README.md")]);
        let manual = String::from_iter(pages.map(|page| std::fs::read_to_string(page).unwrap())).replace("\\\n", "");
        let commands = Vec::from_iter(manual.lines().filter_map(|line| line.strip_prefix("alizarin ")));
        assert!(commands.len() > 10);
        commands.into_iter().for_each(assert_parses);
    }
}
