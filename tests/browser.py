"""The page at /, driven in real Chromium against a server on the demo run."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page, expect, sync_playwright

CHROMIUM = "/usr/bin/chromium"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server"]
MARKUP = '<img src=x onerror="window.hacked=1">'
PRAISE = "The pancakes were light and fluffy!"
# Each emoji is one code point but two UTF-16 units.
REVIEW = f"I saw {MARKUP} on my bill 🥞🥞.\n{PRAISE} The staff was rude."
# A generator that was idle has to start first.
PATIENCE_MS = 60_000


def check_page(url: str, key: str | None, screenshots: Path | None = None) -> None:
    url = url.rstrip("/") + "/"
    # No other host resolves, so the browser's own services cannot reach one either.
    only_the_server = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {urlsplit(url).hostname}"
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, only_the_server]) as browser,
    ):
        page = browser.new_page(viewport={"width": 1200, "height": 700})
        page.set_default_timeout(PATIENCE_MS)
        errors, requested = [], []
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: requested.append(request.url))

        page.goto(url)
        if key:
            _sign_in(page, key)
        expect(page.locator("#users button").first).to_be_visible()
        for check in (_item, _label, _justify, _expand):
            check(page)
        _looks(page, screenshots, "page")
        _late_reply(page)
        _every_kind(page)
        _looks(page, screenshots, "kinds")
        assert [error for error in errors if not (key and "status of 401" in error)] == []

        # Chromium logs each failed request, so these come after the check of a clean console.
        errors.clear()
        _failures(page)
        assert [error for error in errors if not error.startswith("Failed to load resource")] == []
        assert [address for address in requested if not address.startswith(url)] == []
        assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
        assert page.evaluate("[localStorage.length, sessionStorage.length, document.cookie]") == [0, 0, ""]
        assert page.url == url

        errors.clear()
        page.get_by_role("link", name="The API").click()
        expect(page.get_by_text("/v1/highlights")).to_be_visible()
        assert [address for address in requested if not address.startswith((url, "data:"))] == []


def _press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()


def _reply(page: Page, route: str, button: str) -> dict:
    with page.expect_response(f"**/v1/{route}") as waited:
        _press(page, button)
    assert waited.value.ok, waited.value.text()
    expect(page.locator(f"#{route} .result")).to_have_attribute("aria-busy", "false")
    return waited.value.json()


def _sign_in(page: Page, key: str) -> None:
    for why, typed in (("needs its API key", f"not-{key}"), ("refused that key", key)):
        expect(page.locator("#key-why")).to_contain_text(why)
        expect(page.get_by_label("API key")).to_be_focused()
        page.get_by_label("API key").fill(typed)
        page.keyboard.press("Enter")
    expect(page.locator("#key-form")).to_be_hidden()


def _item(page: Page) -> None:
    page.get_by_label("Find an item").fill("héron BLUE")
    with page.expect_response("**/v1/highlights") as waited:
        page.get_by_role("button", name=re.compile(r"Blue Heron \d+ reviewers")).click()
    (found,), card = waited.value.json()["highlights"], page.locator("#highlights article")
    expect(card.locator("h3")).to_contain_text("Blue Heron")
    for side, tone in (("pros", "positive"), ("cons", "negative")):
        expect(card.locator(f".{side} summary")).to_have_text(
            [f"{one['text']}{one['support'][tone]}" for one in found[side]]
        )
    first, point = found["pros"][0], card.locator(".point").first
    expect(point.get_by_role("img")).to_have_accessible_name(re.compile("{1} in {0}".format(*first["years"][0])))
    point.locator("summary").click()
    point.get_by_role("button", name="Whole review").first.click()
    expect(point.locator(".whole mark")).to_have_text(first["evidence"][0]["text"])
    assert len(point.locator(".whole").text_content()) > len(first["evidence"][0]["text"])
    page.get_by_label("Find an item").fill(MARKUP)
    expect(page.locator("#items .status")).to_contain_text("No reviewed item")


def _label(page: Page) -> None:
    expect(page.locator(".edu.kept").first).to_be_visible()
    page.locator("#review").fill(REVIEW)
    (edus,) = _reply(page, "label", "Label")["results"]
    assert page.locator(".review").text_content() == REVIEW
    assert page.locator(".edu").all_text_contents() == [edu["text"] for edu in edus]
    assert page.locator(".edu.kept").all_text_contents() == [PRAISE]
    assert page.locator(".edu.kept mark").all_text_contents() == ["pancakes"]
    scores = page.locator("#label td:nth-child(3)").all_text_contents()
    assert all(abs(float(score) - edu["score"]) < 0.006 for score, edu in zip(scores, edus, strict=True))
    expect(page.locator("#label tr.kept")).to_contain_text("Justification")
    expect(page.locator("#label tr.dropped").last).to_contain_text("Not praise")


def _justify(page: Page) -> None:
    user, own = page.locator("#users button").nth(1), page.locator("#justify .own")
    user.press("Enter")
    expect(page.locator("#user")).to_have_value(user.get_attribute("value"))
    page.locator("#user").fill("nobody")
    page.get_by_label("History").fill(f"I am a vegetarian. {MARKUP}\nThe pancakes were superb.\nI love their pancakes.")
    _reply(page, "justify", "Justify")
    expect(page.locator("#justify .status")).to_have_text("The run has no review by this user.")
    expect(page.locator(".tastes")).to_be_in_viewport()
    expect(page.locator(".tastes dd")).to_have_text([re.compile("pancake"), "vegetarian"])
    expect(own).to_have_count(page.locator("#slate :checked").count())
    expect(own.filter(has=page.locator(".because")).first).to_contain_text(re.compile("pancakes.*Because.*pancakes"))
    assert "burger" not in "".join(own.locator(".said").all_text_contents())

    page.get_by_label("Need").fill("a heated pool")
    _reply(page, "justify", "Justify")
    expect(own.locator(".reason")).to_have_count(own.count())
    page.get_by_label("Need").clear()
    page.get_by_text("More options").click()
    page.get_by_label("Alternatives").fill("1")
    _reply(page, "justify", "Justify")
    expect(own.locator(".alternative")).to_have_count(own.count())


def _expand(page: Page) -> None:
    page.locator("#phrases").fill("warm soup\nfriendly staff")
    draft = _reply(page, "expand", "Write a draft")
    assert page.locator("#expand .said").text_content() == draft["text"]
    expect(page.locator("#expand .badge")).to_have_text(["Generated by drafter", "Unchecked"])
    expect(page.locator("#draft-user")).to_be_hidden()
    if page.locator("#model option", has_text="expansionnet").count():
        page.locator("#draft-model").select_option(index=1)
        page.locator("#draft-user").fill("u001")
        assert _reply(page, "expand", "Write a draft")["model"].startswith("expansionnet")


def _looks(page: Page, screenshots: Path | None, name: str) -> None:
    for scheme, width in (("dark", 360), ("light", 360), ("dark", 1200), ("light", 1200)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if screenshots:
            page.screenshot(path=screenshots / f"{name}-{scheme}-{width}.png", full_page=True)


def _late_reply(page: Page) -> None:
    held = []
    page.route("**/v1/label", lambda route: held.append(route), times=1)
    _press(page, "Label")
    while not held:
        page.wait_for_timeout(20)
    page.locator("#review").fill(PRAISE)
    _reply(page, "label", "Label")
    with page.expect_request_finished():
        held[0].continue_()
    # Nothing should change, so there is no event to wait for.
    page.wait_for_timeout(300)
    assert page.locator(".review").text_content() == PRAISE


def _with_reply(page: Page, reply: Callable) -> None:
    # One for the shopper, and one for anyone.
    page.route("**/v1/justify", reply, times=2)
    _press(page, "Justify")


def _every_kind(page: Page) -> None:
    """From a made-up reply, since a run need not give each kind, and the demo's reviews hold no markup."""
    passage = {"review_id": MARKUP, "start": 0, "end": len(MARKUP), "text": MARKUP}
    quote = {"item_id": "cafe01", "text": MARKUP, "kind": "quote", "checked": True, "alternatives": []}
    quote |= {"support": {"positive": 4, "negative": 1}, "evidence": [passage], "because": MARKUP}
    generated = quote | {"kind": "generated", "model": "ref2seq", "evidence": [passage] * 4}
    answers = [quote, generated, generated | {"checked": False, "evidence": []}]
    _with_reply(page, lambda route: route.fulfill(json={"answers": answers}))
    badges = ["Quoted from a review", "Generated by ref2seq", "Generated by ref2seq", "Unchecked"]
    expect(page.locator("#justify .own .badge")).to_have_text(badges)
    expect(page.locator("#justify .own .said")).to_have_text([MARKUP] * 3)
    expect(page.locator("#justify .own blockquote")).to_have_count(1)


def _failures(page: Page) -> None:
    error = page.locator("#justify .error")
    page.locator("#user").fill("u" * 1_001)
    _press(page, "Justify")
    expect(error).to_have_text("The user's id is too long. Keep it to 1000 characters.")
    expect(error).to_be_in_viewport()
    expect(page.locator("#justify article")).to_have_count(0)
    page.locator("#user").fill("u001")
    _with_reply(page, lambda route: route.fulfill(status=503, body="not JSON"))
    expect(error).to_contain_text("busy")
    _with_reply(page, lambda route: route.abort())
    expect(error).to_contain_text("could not be reached")
    page.evaluate(
        "() => { const real = AbortSignal.timeout; AbortSignal.timeout = (ms) => real(window.patience ?? ms) }"
    )
    page.evaluate("window.patience = 200")
    _with_reply(page, lambda route: None)
    expect(error).to_contain_text("did not reply in time")
    page.evaluate("window.patience = null")
    _reply(page, "justify", "Justify")
    expect(error).to_have_count(0)
