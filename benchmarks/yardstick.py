#!/usr/bin/env python3
# /// script
# requires-python = ">=3.10"
# dependencies = ["flip-evaluator==1.7", "numpy", "OpenEXR>=3.3", "pillow"]
# ///
"""Run Alizarin and three-realtime-rt in turn on a folder of scenes, and print time, ratio and FLIP.

Then print how far the two tracers' pictures differ, and each feature's milliseconds at `balanced` on the first tracer.

A scene NAME.glb is scored if the references hold NAME.exr, a 640x360 picture of its 48th frame.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from score import score

HERE = Path(__file__).parent
RUN = ["--size", "640x360", "--frames", "48"]
PEER_CONFIGS = {"balanced": "full", "performance": "full", "motion": "full", "quality": "best"}
TRACERS = {"pipeline": [], "bvh": ["--fallback-bvh"]}
FEATURES = {
    "G-buffer": ["meshes", "surfaces"],
    "Mirrors and glass": ["see-through"],
    "Key lights' shadows": ["key-lights", "shadow-edges"],
    "Sampled lights": ["light-grid", "direct"],
    "Bounces": ["bounces", "bounce-resolve", "bounce-reuse"],
    "Radiance cache": ["cache-relay", "cache-schedule", "cache-update"],
    "Reflections": ["reflections"],
    "Denoising": ["ray-plan", "accumulate", "filter"],
    "Shading": ["compose"],
    "Anti-aliasing": ["upscale"],
    "Tone mapping": ["present"],
}


@dataclass
class Result:
    milliseconds: float
    scores: dict[str, float]
    passes: dict[str, float] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return f"{self.scores[name]:.3f}" if name in self.scores else "-"


def run(command: list[str | Path]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


def scored(picture: Path, reference: Path) -> dict[str, float]:
    return score(picture, reference) if reference.exists() else {}


def run_ours(binary: Path, scene: Path, options: list[str], reference: Path, picture: Path) -> Result:
    stats = picture.with_suffix(".json")
    run([binary, "render", scene, *RUN, *options, "--out", picture, "--stats", stats])
    report = json.loads(stats.read_text())
    passes = {name: cost["gpu_ms"] for name, cost in report["passes"].items()}
    return Result(report["frame_ms"]["median"], scored(picture, reference), passes)


def run_peer(scene: Path, config: str, reference: Path, scratch: Path) -> Result:
    picture = scratch / "peer.png"
    report = run([HERE / "peer/run", scene, *RUN, "--config", config, "--out", picture])
    return Result(json.loads(report)["ms_per_frame"], scored(picture, reference))


def print_feature_costs(results: dict[str, Result]) -> None:
    print(f"\n| Feature | {' | '.join(results)} |\n" + "|---" * (len(results) + 1) + "|")
    for feature, passes in FEATURES.items():
        costs = [sum(result.passes.get(name, 0) for name in passes) for result in results.values()]
        print(f"| {feature} | {' | '.join(f'{cost:.1f}' for cost in costs)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", type=Path, nargs="?", default=HERE / "scenes")
    parser.add_argument("--references", type=Path, default=HERE / "references")
    parser.add_argument("--alizarin", type=Path, default=HERE.parent / "target/release/alizarin")
    parser.add_argument("--presets", nargs="+", choices=PEER_CONFIGS, default=["balanced", "performance", "quality"])
    args = parser.parse_args()
    scenes = sorted(args.scenes.glob("*.glb"))
    if not scenes:
        sys.exit(f"{args.scenes} holds no .glb file")
    if not args.alizarin.exists():
        sys.exit(f"{args.alizarin} is missing; run `cargo build --release`")

    print("| Scene | Preset | Tracer | ms | Peer's ms | Ratio | FLIP | Peer's FLIP | Energy |\n" + "|---" * 9 + "|")
    ratios: dict[tuple[str, str], list[float]] = {}
    parities: dict[str, list[float]] = {}
    balanced: dict[str, Result] = {}
    with tempfile.TemporaryDirectory() as folder:
        pictures = {tracer: Path(folder) / f"{tracer}.exr" for tracer in TRACERS}
        for scene in scenes:
            reference = args.references / f"{scene.stem}.exr"
            configs = sorted({PEER_CONFIGS[preset] for preset in args.presets})
            peers = {config: run_peer(scene, config, reference, Path(folder)) for config in configs}
            for preset in args.presets:
                peer = peers[PEER_CONFIGS[preset]]
                for tracer, flags in TRACERS.items():
                    ours = run_ours(args.alizarin, scene, ["--preset", preset, *flags], reference, pictures[tracer])
                    if (preset, tracer) == ("balanced", "pipeline"):
                        balanced[scene.stem] = ours
                    ratio = peer.milliseconds / ours.milliseconds
                    ratios.setdefault((preset, tracer), []).append(ratio)
                    times = f"{ours.milliseconds:.0f} | {peer.milliseconds:.0f} | {ratio:.2f}"
                    errors = f"{ours.text('flip')} | {peer.text('flip')} | {ours.text('energy')}"
                    print(f"| {scene.stem} | {preset} | {tracer} | {times} | {errors} |", flush=True)
                parities.setdefault(preset, []).append(score(pictures["bvh"], pictures["pipeline"])["flip"])
    print()
    for (preset, tracer), each in ratios.items():
        print(f"{preset}, {tracer}: {geometric_mean(each):.2f} times the peer's frame rate, at least {min(each):.2f}")
    for preset, each in parities.items():
        print(f"{preset}: FLIP of at most {max(each):.3f} between the tracers")
    if balanced:
        print_feature_costs(balanced)


if __name__ == "__main__":
    main()
