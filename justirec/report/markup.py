"""The report's frame: one page, with no script and nothing to fetch."""

from html import escape

from justirec.report import charts

_STYLE = """
:root { --paper: #fff; --ink: #1c2330; --muted: #5b6575; --rule: #e1e5eb; --card: #f5f7fa;
  --first: #2a6fd0; --second: #b4560a; --faint: #a9b3c2; }
@media (prefers-color-scheme: dark) { :root { --paper: #13161c; --ink: #e4e8ef; --muted: #9aa5b5; --rule: #2c323d;
  --card: #1b2028; --first: #6aa7f8; --second: #f0a35e; --faint: #596475; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto 4rem; padding: 0 1rem;
  background: var(--paper); color: var(--ink); overflow-wrap: anywhere; }
h1 { margin: 0; } h2 { margin: 2.5rem 0 .25rem; padding-top: 1rem; border-top: 1px solid var(--rule); }
h3 { font-size: 1rem; margin: 0; } section > h3 { margin: 1.75rem 0 .25rem; }
p { margin: 0 0 1rem; } p, small, dt { color: var(--muted); } strong { color: var(--second); }
h3 small { display: block; font-weight: 400; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, var(--least)), 1fr)); gap: 1rem; }
article { background: var(--card); border-radius: 8px; padding: .75rem 1rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .25rem 1rem; margin: .5rem 0 0; }
dt { font-size: 13px; line-height: 22px; } dd { margin: 0; } dd.given { font-style: italic; }
.said { margin: .5rem 0; font-size: 18px; color: var(--ink); } article ul { margin: 0; padding-left: 1.1rem; }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; min-width: min(100%, 34rem); white-space: nowrap;
  font-variant-numeric: tabular-nums; }
th, td { padding: .35rem 0 .35rem clamp(.6rem, 2.5vw, 1.5rem); text-align: right; vertical-align: top;
  border-bottom: 1px solid var(--rule); }
th:first-child { text-align: left; padding-inline: 0 .4rem; position: sticky; left: 0; background: var(--paper); }
tbody th { font-weight: 500; } td small { display: block; font-size: 12px; line-height: 1.3; }
td .second { color: var(--second); }
@media (max-width: 34rem) { table { font-size: 13px; } th { white-space: normal; overflow-wrap: normal; }
  .scrolls::after { content: "Wide tables scroll sideways."; position: sticky; left: 0; font-size: 12px;
    color: var(--muted); }
  article dl { display: block; } article dt { margin-top: .4rem; } }
"""


def page(name: str, sections: list[str]) -> str:
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(name)}: justirec report</title><style>{_STYLE}{charts.STYLE}</style>\n"
        f"<h1>{escape(name)}</h1><p>justirec report</p>\n{''.join(sections)}</html>\n"
    )


def section(heading: str, lead: str, body: str) -> str:
    return body and f"<section><h2>{heading}</h2><p>{lead}</p>\n{body}</section>\n"


def cards(contents: list[str], least_rem: int) -> str:
    body = "".join(f"<article>{card}</article>\n" for card in contents)
    return body and f'<div class="cards" style="--least: {least_rem}rem">{body}</div>'
