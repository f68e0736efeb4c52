"""A document as one HTML file, with no script and no request. All but the charts is escaped."""

import html
import re
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from runner.reports.document import Chart, Document, Header, Listing, Section
from runner.reports.render.escaping import CODE_SPAN, visible
from runner.reports.terms import Glossary

# Controls, and the marks that would make text read in another order than it runs.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def to_html(document: Document) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"visible": visible, "kind": _kind, "svg": _svg, "fitted": _fitted}
    templates.filters["prose"] = _prose
    header = document.header or Header("", "Result")
    verdict, stop, rest = header.answer.partition(". ")
    page = templates.get_template("page.html.jinja").render(
        header=header,
        subject=header.subject or "result",
        verdict=verdict + stop.strip(),
        rest=rest,
        sections=[b if isinstance(b, Section) else Section("", [b]) for b in document.blocks],
        evidence=document.evidence,
        glossary=Glossary(),
    )
    return _UNSEEN.sub("\N{REPLACEMENT CHARACTER}", page)


def _kind(block: object) -> str:
    return type(block).__name__


def _prose(text: str) -> Markup:
    return Markup(CODE_SPAN.sub(r"<code>\1</code>", str(escape(visible(text)))))


def _svg(chart: Chart) -> Markup:
    from runner.reports.render.charts import draw  # A page without charts needs no matplotlib.

    return draw(chart)


def _fitted(listing: Listing) -> str:
    """A listing's text, cut so that it takes at most its bytes in the file."""
    most = listing.most_bytes
    kept = _UNSEEN.sub(lambda match: visible(match[0]), listing.text[:most])
    markup = len("<ins></ins>") * listing.is_diff
    size = len(html.escape(kept).encode()) + markup * kept.count("\n")
    if size <= most and len(listing.text) <= most:
        return kept
    kept = kept[: len(kept) * most // max(size, most)]
    return f"{kept}\n[Cut here for length. The run's folder has all of it.]"
