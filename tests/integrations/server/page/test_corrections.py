"""Corrections: making them, how they follow their text, and keeping them with it."""

import pytest
from playwright.sync_api import expect

import chuviet
from tests.integrations.server.page.browsing import DOUBTFUL, clipboard, enter, expect_exactly, repair, tap

CORRECTED = "tôi thấy con mã"
# Random edits, beside a slow reference that keeps a choice on each word. Gives the first difference.
COMPARE_WITH_REFERENCE = """async () => {
  const { Choices } = await import(`${location.origin}/page/choices.js`);
  let seed = 1;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const fresh = (count) => Array.from({ length: count }, () => ({ typed: below(2) ? "ma" : "la" }));
  for (let round = 0; round < 200; round++) {
    let words = fresh(8);
    const textOf = () => words.map(({ typed }) => `${typed} `).join("");
    const choices = new Choices(textOf(), []);
    const earlier = [];
    for (let step = 0; step < 12; step++) {
      const from = below(words.length + 1);
      const to = from + below(words.length - from + 1);
      const action = below(4);
      if (action === 0 && from < words.length && !words[from].text) {
        words[from].text = `choice ${step}`;
        choices.choose({ start: 3 * from, end: 3 * from + 2 }, words[from].text);
        earlier.length = 0;
      } else if (action === 1 && earlier.length) {
        words = earlier.pop();
        choices.follow(textOf(), textOf().length, {}, "historyUndo");
      } else {
        // A word that was never there makes what is pasted another text, and each version unlike the others.
        const pasted = [...fresh(below(3)), { typed: `${step}`.padStart(2, "x") }];
        earlier.push(words);
        words = words.toSpliced(from, to - from, ...pasted);
        const selected = { start: 3 * from, end: 3 * to };
        choices.follow(textOf(), 3 * (from + pasted.length), selected, "insertFromPaste");
      }
      const expected = words.flatMap(({ text }, at) => (text ? [`${3 * at} ${text}`] : []));
      const got = choices.toJSON().map(({ start, text }) => `${start} ${text}`);
      if (`${expected.sort()}` !== `${got.sort()}`) return { round, step, expected, got };
    }
  }
}"""


def spellings(page):
    return page.locator("#forms [role=menuitemradio] > span")


def correct(page, syllable, form):
    syllable.click()
    expect(page.locator("#forms")).to_be_visible()
    if page.get_by_role("menuitem", name="more").count():
        page.get_by_role("menuitem", name="more").click()
    spellings(page).get_by_text(form, exact=True).click()


def enter_corrected(page, before=""):
    enter(page, before + DOUBTFUL)
    correct(page, page.locator(".syllable").last, "mã")
    expect(page.locator(".chosen")).to_have_text(["mã"])
    page.focus("#typed")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key.replace("^", "ControlOrMeta+"))


@pytest.mark.parametrize("way", ["click", "tap", "keys"])
def test_any_syllable_opens(page, way):
    enter(page, "😀 toi yeu viet nam")
    sure = page.locator(".syllable:not(.doubt)", has_text="việt")
    if way == "keys":
        page.focus("#restored")
        press(page, "End", "ArrowLeft")
        expect(sure).to_have_role("button")
        press(page, "Enter")
    elif way == "tap":
        tap(sure)
    else:
        sure.click()
    spellings(page).get_by_text("viết").click()
    expect_exactly(page, "#restored", "😀 tôi yêu viết nam")
    expect_exactly(page, "#words", "😀 tôi yêu viết nam")


def test_the_arrows_move_between_rows(page):
    enter(page, "xin chao\n\ncam on")
    page.focus("#restored")
    for key, syllable in (("Right", "xin"), ("Down", "cảm"), ("Right", "ơn"), ("Up", "chào")):
        press(page, f"Arrow{key}")
        expect(page.locator(":focus")).to_have_text(syllable)


def test_every_spelling_can_be_reached(page):
    enter(page, "toi mac ao do")
    page.locator(".syllable").last.click()
    expect(page.get_by_role("menuitemradio", name="do as typed")).to_be_visible()
    page.get_by_role("menuitem", name="more").click()
    marked = [d + o for d in "dđ" for o in "oòóỏõọôồốổỗộơờớởỡợ"]
    assert sorted(spellings(page).all_text_contents()) == sorted(marked)
    expect(page.locator("#forms")).to_be_in_viewport(ratio=1)


def test_a_correction_is_marked_and_can_be_reverted(page):
    enter_corrected(page)
    expect(page.locator(".chosen")).to_have_css("text-decoration-line", "underline")
    page.click(".chosen")
    page.get_by_role("menuitem", name="Revert").click()
    expect_exactly(page, "#restored", chuviet.restore(DOUBTFUL))
    expect(page.locator(".chosen")).to_have_count(0)


def test_a_repaired_text_can_be_corrected_too(page):
    repair(page, "mình ko biết")
    correct(page, page.locator(".syllable").first, "minh")
    page.locator(".syllable", has_text="không").click()
    page.get_by_role("menuitemradio", name="ko as typed").click()
    expect_exactly(page, "#restored", "minh ko biết")
    expect(page.locator("#changes input")).not_to_be_checked()


def test_a_correction_follows_its_syllable_until_that_is_retyped(page):
    enter_corrected(page)
    press(page, "Home")
    page.keyboard.insert_text("hom qua 😀 ")
    expect_exactly(page, "#restored", f"hôm qua 😀 {CORRECTED}")
    press(page, "End", "Backspace", "a")
    expect_exactly(page, "#restored", chuviet.restore(f"hom qua 😀 {DOUBTFUL}"))


def test_corrections_follow_a_paragraph_that_is_moved_or_copied(page):
    enter_corrected(page, "xin chao\n")
    press(page, "^End", "Shift+Home", "^x")
    expect_exactly(page, "#restored", "xin chào\n")
    press(page, "^Home", "Enter", "^Home", "^v")
    expect_exactly(page, "#restored", f"{CORRECTED}\nxin chào\n")
    press(page, "^a", "^c", "^End", "^v")
    expect_exactly(page, "#restored", f"{CORRECTED}\nxin chào\n" * 2)


@pytest.mark.parametrize(("key", "times"), [("^x", 1), ("^c", 2)])
def test_corrections_on_the_clipboard_outlast_a_reload_but_not_clear(page, key, times):
    enter_corrected(page)
    press(page, "End", "Enter", "^a", key)
    for _ in range(2):
        page.reload()
        expect(page.locator("#drop-hint")).not_to_be_empty()
    page.focus("#typed")
    press(page, "^End", "^v")
    expect_exactly(page, "#restored", f"{CORRECTED}\n" * times)
    page.click("#clear")
    assert "mã" not in page.evaluate("Object.values(sessionStorage).join()")


def test_a_correction_goes_with_its_text_and_comes_back_with_undo(page):
    other = "ban thay con ma"  # the same syllable in the same place
    enter(page, other)
    press(page, "^a", "^c")
    enter_corrected(page)
    press(page, "^a", "^v")
    expect_exactly(page, "#restored", chuviet.restore(other))
    press(page, "^z")
    expect_exactly(page, "#restored", CORRECTED)
    press(page, "^Shift+z")
    expect_exactly(page, "#restored", chuviet.restore(other))
    press(page, "^z", "End", "Backspace", "Backspace", "^z")
    expect_exactly(page, "#restored", CORRECTED)


def test_corrections_follow_random_edits(page):
    assert page.evaluate(COMPARE_WITH_REFERENCE) is None


def new_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#drop-hint")).not_to_be_empty()
    return other


def test_work_lasts_as_long_as_the_tab_or_longer_if_asked(page):
    enter_corrected(page)
    page.reload()
    expect(page.locator("#typed")).to_have_value(DOUBTFUL)
    expect(page.locator(".chosen")).to_have_text(["mã"])
    assert page.evaluate("localStorage.length") == 0

    page.check("#keep")
    other = new_tab(page)
    expect_exactly(other, "#restored", CORRECTED)
    expect(other.locator("#keep")).to_be_checked()
    expect(page.locator("#keep")).to_be_checked()
    other.fill("#typed", "cam on")
    expect(page.locator("#keep")).not_to_be_checked()  # its text is no longer the one that is kept
    other.uncheck("#keep")
    assert other.evaluate("localStorage.length") == 0
    other.close()


def test_leaving_with_uncopied_text_asks_first(page, dialogs):
    page.click("#example")
    page.reload()
    assert not dialogs
    enter_corrected(page, "xin chao\n\n")
    page.reload()
    assert dialogs == ["beforeunload"]
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert clipboard(page) == f"xin chào\n\n{CORRECTED}"
    page.reload()
    assert dialogs == ["beforeunload"]


def test_with_storage_full_the_page_works_and_says_so(page):
    page.evaluate("""() => {
      for (let size = 1 << 23, key = 0; size; ) {
        try { sessionStorage.setItem(key++, "x".repeat(size)); } catch { size >>= 1; }
      }
    }""")
    enter_corrected(page)
    expect(page.get_by_text("cannot keep your text")).to_be_visible()
    page.evaluate("sessionStorage.clear()")
    page.keyboard.type(".")
    expect(page.get_by_text("cannot keep your text")).to_be_hidden()


def test_with_storage_off_the_page_works_and_says_so(page):
    other = page.context.new_page()
    other.add_init_script("""for (const name of ["sessionStorage", "localStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
    }""")
    other.goto(f"{page.url}#vi")
    enter(other, "xin chao")
    expect(other.get_by_text("không lưu được văn bản")).to_be_visible()
    other.close()


def test_a_damaged_draft_is_passed_over(page):
    page.evaluate("sessionStorage.setItem(sessionStorage.key(0), '{\"text\": 7')")
    page.reload()
    enter(page, "xin chao")
