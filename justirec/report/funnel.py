"""How many rows each stage kept, for the closing summary and the report."""

from justirec.store.run_folder import RunFolder

Line = tuple[str, int, str]  # what, how many, a remark


def funnel(run: RunFolder) -> list[Line]:
    record = run.require("label")
    counts = record["counts"]
    rejected, blank, dropped = (_causes(counts, prefix) for prefix in ("rejected", "left blank", "dropped"))
    unused = "; ".join(filter(None, [_listed("in rejects/", rejected), _listed("left blank", blank)]))
    lines = [
        ("input rows", counts["reviews"] + sum(rejected.values()), ""),
        ("reviews", counts["reviews"], unused),
        ("EDUs", counts["edus"], ""),
        ("passed the rules", counts["scored"], _listed("dropped", dropped)),
        *([("rescored", counts["rescored"], "by the cascade's second model")] if "rescored" in counts else []),
        ("justifications", counts["justifications"], f"score of {record['settings']['threshold']:g} or more"),
        ("aspects", counts["aspects"], f"{counts['mentions']:,} mentions"),
    ]
    if dataset := run.stage("dataset"):
        sizes = dataset["counts"]
        lines.append(
            (
                "training examples",
                sizes["train"],
                f"{sizes['dev']:,} dev, {sizes['test']:,} test, {sizes['words']:,} words",
            )
        )
    return lines


def _causes(counts: dict[str, int], prefix: str) -> dict[str, int]:
    return {
        name.removeprefix(f"{prefix}: "): count
        for name, count in sorted(counts.items())
        if name.startswith(f"{prefix}: ")
    }


def _listed(heading: str, causes: dict[str, int]) -> str:
    listed = ", ".join(f"{cause.replace('_', ' ')} {count:,}" for cause, count in causes.items())
    return listed and f"{heading}: {listed}"
