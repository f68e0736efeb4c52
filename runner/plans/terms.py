"""A plan's terms, and how those of a stored plan may grow."""

from collections.abc import Mapping

from runner.errors import RunError
from runner.plans.plan import Plan
from runner.runs.starting import PreparedRun
from runner.scoring.bars import as_meant
from runner.store.plans import Bar, PlanFolder, PlanTerms

Arms = Mapping[str, PreparedRun]


def stored_terms(folder: PlanFolder) -> PlanTerms | None:
    return folder.manifest().terms if folder.has_manifest else None


def terms_of(plan: Plan, arms: Arms, folder: PlanFolder) -> PlanTerms:
    """The terms to run on. Raises RunError unless they are the folder's, or only add to them."""
    terms = PlanTerms(
        arms={name: arm.run.config.digest for name, arm in arms.items()},
        control=plan.control,
        primary=plan.primary,
        under_test=plan.file.under_test,
        bars=tuple(plan.bars),
    )
    if (stored := stored_terms(folder)) is None:
        folder.holds(terms)
        return terms
    for section in plan.file.arms:
        with plan.locating_errors(section):
            run = arms[section.name].run
            run.folder.holds(run.config, may_grow=True)
    added = [bar for bar in terms.bars if bar.arm not in stored.arms]
    checked = {name for name, arm in arms.items() if arm.run.folder.has_manifest}
    folder.holds(_without_additions(terms, stored, checked))
    _require_first_bars(plan, added, stored)
    grown = terms.model_copy(update={"bars": (*stored.bars, *added)})
    return stored if grown == stored else grown


def _without_additions(terms: PlanTerms, stored: PlanTerms, checked: set[str]) -> PlanTerms:
    """Terms less what they add. The folders of the `checked` arms show that those only grew."""
    bars = [bar for bar in terms.bars if bar.arm in stored.arms]
    has_same_bars = set(bars) == set(map(as_meant, stored.bars))
    # A new arm may be the first to differ in a condition.
    may_declare = stored.under_test is None and terms.arms.keys() - stored.arms.keys()
    kept = stored.arms.keys() & terms.arms.keys()
    return terms.model_copy(
        update={
            "arms": {name: (stored if name in checked else terms).arms[name] for name in kept},
            "under_test": None if may_declare else terms.under_test,
            "bars": stored.bars if has_same_bars else tuple(bars),
        }
    )


def _require_first_bars(plan: Plan, added: list[Bar], stored: PlanTerms) -> None:
    for bar in added:
        if bar not in (as_meant(each).of_arm(bar.arm) for each in stored.bars):
            raise RunError(
                f"{plan.path}: the {bar.kind} on {bar.metric} for {bar.arm} is new, and a plan's "
                "rules stay as first written. Drop it, or choose a new --out."
            )


def extend(folder: PlanFolder, terms: PlanTerms, arms: Arms) -> None:
    """Bring a stored plan to these terms. Its manifest goes last, so a repeat can finish that."""
    manifest, control = folder.manifest(), arms[terms.control].run
    added = [name for name in terms.arms if name not in manifest.terms.arms]
    if control.folder.has_manifest and control.folder.manifest().plan != terms.link:
        folder.ledger().append(control.folder.extension_to(control.config, added))
    for arm in arms.values():
        if not arm.run.folder.has_manifest or arm.run.folder.manifest().plan != terms.link:
            arm.run.folder.begin(arm.manifest.model_copy(update={"plan": terms.link}), added)
    folder.create(manifest.model_copy(update={"hash": terms.digest, "terms": terms}))
