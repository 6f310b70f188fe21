"""classtide audit"""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from classtide.cli.options import Data, Target
from classtide.cli.terminal import ProgressBar, say
from classtide.core.words import counted

if TYPE_CHECKING:
    from classtide.datasets.audit import Audit

LISTED_PROBLEMS = 10


def audit(
    data: Data,
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON.")] = False,
    target: Target = None,
) -> None:
    """Check labelled data for leaks, duplicates, imbalance and bad files."""
    from classtide.datasets.audit import audit
    from classtide.datasets.reading import read_dataset
    from classtide.datasets.survey import survey

    with ProgressBar() as bar:
        findings = audit(survey(read_dataset(data, target), bar.progress))
    if as_json:
        print(json.dumps(asdict(findings), indent=1))
    else:
        say_audit(findings)


def say_audit(findings: "Audit") -> None:
    subjects = f" of {counted(findings.subjects, 'subject')}" if findings.subjects else ""
    say(f"{findings.name}: {counted(findings.items, 'item')}{subjects}")
    width = max(map(len, findings.classes))
    for label, count in findings.classes.items():
        say(f"  {label:<{width}} {count:>7,} {count / findings.items:>6.1%}")
    say(
        f"Duplicates: {counted(findings.duplicates, 'set')} of identical files; "
        f"{counted(findings.near_duplicates, 'item')} with a near-duplicate, "
        f"leaving {counted(findings.independent_groups, 'scene')}."
    )
    majority, background = findings.baselines.values()
    say(
        f"Baselines, on {findings.baselines_split}: "
        f"majority {majority:.1%}, background alone {background:.1%}."
    )
    if findings.problems:
        say(f"Left out: {', '.join(f'{count:,} {kind}' for kind, count in findings.left_out.items())}.")
        for problem in findings.problems[:LISTED_PROBLEMS]:
            say(f"  {problem}")
        if findings.problems[LISTED_PROBLEMS:]:
            say("  `classtide audit --json` lists them all.")
    for caution in findings.cautions:
        say(f"Caution: {caution}")
    for reason in findings.leak_reasons:
        say(f"This data leaks. {reason}")
    if not findings.leaks:
        say("No leak was found.")
