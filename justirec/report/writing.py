"""Writes `report.html`."""

from justirec.answers.catalogue import Catalogue
from justirec.report.markup import page
from justirec.report.owner import owners_sections
from justirec.report.research import researchers_sections
from justirec.store.run_folder import RunFolder


def write_report(run: RunFolder) -> None:
    # A run of an earlier release has no points until it is first asked for answers.
    opening = owners_sections(Catalogue(run)) if "buckets" in run.labels() else []
    (run / "report.html").write_bytes(page(run.root.name, [*opening, *researchers_sections(run)]).encode())
