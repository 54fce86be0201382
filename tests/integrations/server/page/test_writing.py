"""Writing in the page. Replies are canned only where a test needs particular ones."""

import unicodedata

import pytest
from playwright.sync_api import expect

import chuviet
from tests.integrations.server.page.browsing import (
    DOUBTFUL,
    can_entities,
    clipboard,
    enter,
    expect_exactly,
    is_chromium,
    repair,
)

# Holds each reply until the test lets it go, and ignores the page's attempts to cancel it.
HOLD_REPLIES = """() => {
  const realFetch = fetch;
  window.held = [];
  window.fetch = async (route, { signal, ...request }) => {
    signal.throwIfAborted();
    const answer = await (await realFetch(route, request)).json();
    const text = [JSON.parse(request.body).text].flat().join("");
    await new Promise((release) => held.push({ route, text, release }));
    return { ok: true, json: async () => answer };
  };
  const pause = () => new Promise((resolve) => setTimeout(resolve, 10));
  window.arrival = async (route, text) => {
    for (let tries = 0; tries < 3000; tries++, await pause()) {
      const reply = held.find((reply) => reply.route === route && reply.text === text);
      if (reply) return reply;
    }
    throw new Error(`nothing asked ${route} about ${text}`);
  };
  window.release = async (route, text) => {
    (await arrival(route, text)).release();
    await pause();
  };
}"""

NOTE_QUESTIONS = """() => {
  const realFetch = fetch;
  window.asked = [];
  window.fetch = (route, request) => {
    if (!request.signal.aborted && route !== "suggest") asked.push(...JSON.parse(request.body).text);
    return realFetch(route, request);
  };
}"""


def test_marks_appear_as_one_types_and_the_field_stays_as_typed(page):
    page.locator("#typed").press_sequentially("toi yeu viet nam")
    expect_exactly(page, "#restored", "tôi yêu việt nam")
    expect(page.locator("#typed")).to_have_value("toi yeu viet nam")
    page.fill("#typed", "")
    for part in ("#restored", "#entities", "#words", "#suggestions"):
        expect(page.locator(part)).to_be_empty()
    expect(page.locator("#copy")).to_be_disabled()


def test_an_example_never_replaces_ones_own_text(page):
    page.click("#example")
    first = page.input_value("#typed")
    page.click("#example")
    assert "" != first != page.input_value("#typed")
    page.keyboard.type("a")
    expect(page.locator("#example")).to_be_hidden()
    page.click("#clear")
    expect(page.locator("#example")).to_be_visible()
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator("#typed")).not_to_be_empty()


def test_what_is_shown_is_the_librarys(page):
    typed = f"😀𝒜 {unicodedata.normalize('NFD', 'Ông Bình')} o Ha Noi\n\n  {DOUBTFUL}\t👍🏽 "
    enter(page, typed)
    result = chuviet.Restorer().analyze(typed)
    doubtful = [syllable.text for syllable in result.syllables if syllable.confidence < 0.9]
    assert doubtful
    expect(page.locator(".doubt")).to_have_text(doubtful)
    expect(page.locator(".doubt").first).to_have_css("text-decoration-line", "underline")
    expect_exactly(page, "#words", result.text)
    expect(page.locator("#words mark")).to_have_text(
        [word.text for word in chuviet.segment(result.text) if " " in word.text]
    )
    expect(page.locator("#entities mark")).to_contain_text(
        [entity.text for entity in chuviet.entities(result.text)]
    )
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert clipboard(page) == result.text


def test_markup_stays_text(page):
    markup = '<img src=x onerror="alert(1)"> </p><script>alert(2)</script> &amp; <b>Ha Noi</b>'
    restored = chuviet.restore(markup)
    can_entities(page, restored, (restored[:28], "<i>constructor</i>"), (restored[-13:], "constructor"))
    page.route("**/suggest", lambda route: route.fulfill(json={"suggestions": [{"text": "<img src=x>"}]}))
    enter(page, markup)
    expect_exactly(page, "#words", restored)
    expect(page.locator("#entities small")).to_have_text(["<i>constructor</i>", "constructor"])
    expect(page.locator("#suggestions button")).to_have_text(["<img src=x>"])
    expect(page.locator("main :is(img, script, b, i)")).to_have_count(0)


def test_entities_nest(page):
    text = "😀 Đại học Quốc gia Hà Nội đón Lan"
    can_entities(page, text, ("Đại học Quốc gia Hà Nội", "ORG"), ("Hà Nội", "LOC"), ("Lan", "PER"))
    enter(page, text)
    expect(page.locator("#entities .piece > mark")).to_have_text(
        ["Đại học Quốc gia Hà Nội place organisation", "Lan person"]
    )
    expect(page.locator("#entities mark > mark")).to_have_text(["Hà Nội place"])


def test_a_suggestion_completes_the_word_and_can_be_undone(page):
    enter(page, "toi yeu vi")
    suggested = [suggestion.text for suggestion in chuviet.suggest("toi yeu vi", complete=True, keys="auto")]
    expect(page.locator("#suggestions button")).to_have_text(suggested)
    page.locator("#suggestions button", has_text="việt").click()
    expect(page.locator("#typed")).to_have_value("toi yeu viet ")
    expect_exactly(page, "#restored", "tôi yêu việt ")
    expect(page.locator("#suggestions button").first).to_have_text("nam")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator("#typed")).to_have_value("toi yeu vi")


def test_half_typed_keys_are_completed(page):
    page.fill("#typed", "toi di hoj")
    page.get_by_role("button", name="học", exact=True).click()
    expect(page.locator("#typed")).to_have_value("toi di hoc ")
    expect_exactly(page, "#restored", "tôi đi học ")


def test_an_input_method_is_not_interrupted(page):
    if not is_chromium(page):
        pytest.skip("only Chromium can be made to compose")
    enter(page, "xin ")
    session = page.context.new_cdp_session(page)
    for letters in ("ch", "chao"):
        session.send("Input.imeSetComposition", {"text": letters, "selectionStart": 4, "selectionEnd": 4})
        expect_exactly(page, "#restored", chuviet.restore(f"xin {letters}"))
    page.locator("#suggestions button", has_text="chào").click()
    expect(page.locator("#typed")).to_have_value("xin chao ")


def test_replies_out_of_order(page):
    page.evaluate(HOLD_REPLIES)

    def step(action, route, text):
        page.evaluate(f"async (question) => void await {action}(...question)", [route, text])

    old, new = "cam on ", "toi yeu viet "
    for text in (old, new):
        page.fill("#typed", text)
        step("arrival", "restore", text)
        step("arrival", "suggest", text)
    for text in (new, old):
        step("release", "restore", text)
        step("release", "suggest", text)
    assert page.text_content("#restored") == chuviet.restore(new)
    assert page.text_content("#suggestions button") == "nam"

    # Names and words are a second round of questions, about the restored text.
    newest = "xin chao"
    step("arrival", "ner", chuviet.restore(new))
    step("arrival", "segment", chuviet.restore(new))
    page.fill("#typed", newest)
    step("release", "restore", newest)
    for text in (newest, new):
        step("release", "ner", chuviet.restore(text))
        step("release", "segment", chuviet.restore(text))
    assert page.text_content("#words") == "xin chào"
    assert page.text_content("#entities").startswith("xin")

    page.fill("#typed", "muon qua")
    step("arrival", "restore", "muon qua")
    page.fill("#typed", "")
    step("release", "restore", "muon qua")
    assert page.text_content("#restored") == ""


def test_copy_waits_for_the_latest_text(page):
    enter(page, "cam on")
    page.evaluate(HOLD_REPLIES)
    # In one step, or on a slow machine the result would be stale, and the button off, before the click.
    page.evaluate("""() => {
      document.getElementById("typed").select();
      document.execCommand("insertText", false, "xin chao");
      document.getElementById("copy").click();
    }""")
    page.keyboard.press("End")  # a browser copies only just after the user did something
    page.evaluate("release('restore', 'xin chao')")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert clipboard(page) == "xin chào"


def test_by_keyboard_alone(page):
    press, focused = page.keyboard.press, page.locator(":focus")

    def tab_to(selector, key="Tab"):
        for _ in range(12):
            press(key)
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"{key} never reaches {selector}")

    expect(page.locator("#typed")).to_be_focused()
    page.keyboard.type(DOUBTFUL)
    expect_exactly(page, "#restored", chuviet.restore(DOUBTFUL))
    tab_to(".doubt:last-of-type")
    shown = focused.text_content()
    press("Enter")
    expect(focused).to_have_attribute("aria-checked", "true")
    press("Escape")
    expect(page.locator("#forms")).to_be_hidden()
    expect(focused).to_have_attribute("aria-expanded", "false")

    press("Space")
    expect(focused).to_have_attribute("aria-checked", "true")
    press("ArrowRight")
    chosen = focused.locator("span").text_content()
    assert chosen != shown
    press("Enter")
    expect(page.locator(".chosen:focus")).to_have_text(chosen)
    tab_to("#copy", "Shift+Tab")
    press("Enter")
    expect(focused).to_have_text("Copied")
    assert clipboard(page) == f"tôi thấy con {chosen}"

    tab_to("#suggestions button", "Shift+Tab")
    suggestion = focused.text_content()
    press("Enter")
    expect(page.locator("#typed:focus")).to_have_value(f"toi thay con {chuviet.strip(suggestion)} ")


def test_a_repair_shows_each_change(page):
    expect(page.locator("#changed")).to_be_hidden()
    typed = "😀 mình ko biết ,cảm ơn\nViá»‡t Nam &lt;b&gt;"
    result = repair(page, typed)
    assert {edit.kind for edit in result.edits} >= {"chat", "spacing", "encoding"}
    assert page.locator("#changes del").all_text_contents() == [
        typed[edit.start : edit.end] for edit in result.edits
    ]
    for part in ("#changes ins", "#restored ins"):
        assert page.locator(part).all_text_contents() == [edit.text for edit in result.edits]
    expect(page.locator("#changes small")).to_contain_text([edit.kind for edit in result.edits])
    expect(page.locator("#changes .text", has_text="Việt")).to_have_text("Viá»‡t → Việt")
    expect(page.locator("main b")).to_have_count(0)
    expect_exactly(page, "#words", result.text)

    page.get_by_role("link", name="Tiếng Việt").click()
    expect(page.locator("#restored-title")).to_have_text("Đã sửa")
    expect(page.locator("#changes small").first).to_contain_text("viết tắt")
    page.get_by_role("radio", name="Thêm dấu").check()
    expect_exactly(page, "#restored", chuviet.restore(typed))
    expect(page.locator("#changed")).to_be_hidden()


def test_a_change_can_be_undone_and_stays_so_while_one_types(page):
    repair(page, "mình ko biết")
    page.focus("#changes input")
    page.keyboard.press("Space")
    expect_exactly(page, "#restored", "mình ko biết")
    expect(page.locator("#changes input:focus")).not_to_be_checked()
    page.focus("#typed")
    page.keyboard.press("End")
    page.keyboard.insert_text(" dc")
    expect_exactly(page, "#restored", "mình ko biết được")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert clipboard(page) == "mình ko biết được"
    page.locator("#changes input").first.check()
    expect_exactly(page, "#restored", "mình không biết được")


def test_a_long_list_of_changes_is_cut_short(page):
    result = repair(page, "ch&agrave;o " * 320)
    expect(page.locator("#restored ins")).to_have_count(len(result.edits))
    expect(page.locator("#changes li")).to_have_count(300)
    expect(page.get_by_text("other changes")).to_be_visible()


def test_both_languages_keep_the_text(page):
    enter(page, "xin chao")
    expect(page.locator("#drop-hint")).not_to_be_empty()
    phrases = page.locator("[data-say]")
    english = phrases.all_text_contents()
    page.get_by_role("link", name="Tiếng Việt").click()
    expect(page.locator("html")).to_have_attribute("lang", "vi")
    for one, other in zip(english, phrases.all_text_contents(), strict=True):
        assert "" != one != other != ""
    expect(page.get_by_role("textbox", name="Bạn gõ")).to_have_value("xin chao")


def test_the_api_docs_work_with_no_outside_assets(page, address):
    if not is_chromium(page):
        pytest.skip("that page is slow to load, and not of our making")
    page.goto(f"{address}/docs")
    expect(page.get_by_text("Put diacritics back")).to_be_visible()


def test_no_stray_space_follows_a_suggestion(page):
    for rest, keys, expected in [
        ("", ", ban", "toi yeu viet, ban"),
        ("", ".", "toi yeu viet."),
        ("", " nam", "toi yeu viet nam"),
        ("", "\nban", "toi yeu viet\nban"),
        ("", "(nam )", "toi yeu viet (nam )"),
        (" lam", ", ", "toi yeu viet, lam"),
        (".", "", "toi yeu viet."),
        ("", '"nam"', 'toi yeu viet "nam"'),
    ]:
        page.fill("#typed", "")
        expect(page.locator("#suggestions")).to_be_empty()
        page.fill("#typed", f"toi yeu vi{rest}")
        for _ in rest:
            page.keyboard.press("ArrowLeft")
        page.locator("#suggestions button", has_text="việt").click()
        page.keyboard.type(keys)
        expect(page.locator("#typed")).to_have_value(expected)


def test_a_suggestion_is_spaced_beside_quotes_and_after_a_slip(page):
    def take(typed):
        page.fill("#typed", "")
        expect(page.locator("#suggestions")).to_be_empty()
        page.fill("#typed", typed)
        page.locator("#suggestions button").first.click()
        return page.input_value("#typed").removeprefix(typed)

    for typed in ("(xin chao)", 'me noi "di"', "giam 50%", "xin chao 😀", "xin chao,"):
        assert take(typed).startswith(" "), typed
    for typed in ("xin chao (", 'me noi "', "me noi “"):
        assert take(typed)[0].isalpha(), typed
    word = take('me noi "xin ').strip()
    for key in ("x", "Backspace", '"'):
        page.keyboard.press(key)
    expect(page.locator("#typed")).to_have_value(f'me noi "xin {word}"')


@pytest.mark.parametrize("between", ["\n", " "], ids=["lines", "one line"])
def test_only_what_changed_is_sent_and_drawn(page, between):
    sentences = [f"Ngay {day} toi den TP. Ho Chi Minh va o lai nha ban." for day in range(70)]
    enter(page, between.join(sentences))
    expect_exactly(page, "#words", chuviet.restore(between.join(sentences)))
    first = page.locator("#restored > *").first.element_handle()
    page.evaluate(NOTE_QUESTIONS)
    page.keyboard.insert_text("..")
    expect_exactly(page, "#words", chuviet.restore(between.join(sentences) + ".."))
    assert set(page.evaluate("asked")) == {sentences[-1] + "..", chuviet.restore(sentences[-1] + "..")}
    assert first.evaluate("piece => piece.isConnected")


@pytest.mark.parametrize(
    ("failure", "problem"),
    [
        (lambda route: route.abort(), "not answering"),
        (lambda route: route.fulfill(status=503, body="Service Unavailable"), "busy"),
        (lambda route: None, "not answering"),
    ],
    ids=["down", "busy", "hung"],
)
def test_an_old_result_is_marked_and_the_page_retries_by_itself(page, failure, problem):
    enter(page, "xin chao")
    is_back = []
    page.route("**/restore", lambda route: route.continue_() if is_back else failure(route))
    page.fill("#typed", "cam on")
    expect(page.locator("#stale")).to_be_visible()
    expect(page.locator("#copy")).to_be_disabled()
    expect(page.locator("#problem")).to_contain_text(problem)
    expect_exactly(page, "#restored", "xin chào")
    is_back.append(True)
    expect_exactly(page, "#restored", chuviet.restore("cam on"))
    expect(page.locator("#stale")).to_be_hidden()
    expect(page.locator("#problem")).to_be_empty()
    expect(page.locator("#copy")).to_be_enabled()


def test_too_long_a_text_leaves_no_old_result(page):
    enter(page, "xin chao")
    page.fill("#typed", "dai " * 12_501)
    expect(page.locator("#problem")).to_contain_text("too long")
    expect(page.locator("#restored")).to_be_empty()


def test_both_languages_have_every_phrase(page):
    kinds = """async (code) => {
      const { default: phrases } = await import(`${location.origin}/page/${code}.js`);
      return Object.entries(phrases).map(([name, words]) => name + typeof words);
    }"""
    assert sorted(page.evaluate(kinds, "vi")) == sorted(page.evaluate(kinds, "en"))
