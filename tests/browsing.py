"""Our page in a real browser. NARDY_SCREENSHOTS may name a folder for pictures of it."""

import itertools
import json
import os

import nardy
from helpers import wait_until
from nardy import Action

LAPTOP, SHORT_LAPTOP, PHONE, SMALL_PHONE = (1366, 768), (1366, 620), (390, 844), (360, 740)
TAB, ENTER, LEFT, RIGHT, DOWN = "\ue004", "\ue007", "\ue012", "\ue014", "\ue015"


class Page:
    """Does only what a person can: it looks, points and presses."""

    def __init__(self, browser, folder):
        self.browser = browser
        self.folder = folder
        self.file = folder / "page.html"
        self.size = LAPTOP
        self._drags = itertools.cycle([True, False])

    def _begin(self, size):
        self.size = size
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size[0] < 500}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.browser.get("about:blank")

    def open_file(self, text, size=LAPTOP, place=""):
        self.file.write_text(text, encoding="utf-8")
        self._begin(size)
        self.browser.get(self.file.as_uri() + place)
        self.settle()

    def visit(self, address, size=LAPTOP, *, match=None, path="/?pause=0", settles=True):
        """Begins with nothing in the browser's storage, or with `match` as the first release of the page kept it."""
        self._begin(size)
        self.browser.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": address, "storageTypes": "all"})
        if match is not None:
            self.browser.get(f"{address}/v1/health")
            saved = json.dumps({"document": match.to_dict(), "level": "expert", "log": []})
            self.browser.execute_script("localStorage.setItem('nardy', arguments[0])", saved)
        self.browser.get(address + path)
        if settles:
            self.settle()

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        """They are read at one moment, as a rollout replaces its table several times a second."""
        script = "return [...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.browser.execute_script(f"{script}.map((e) => e.textContent)", selector)

    def error(self):
        """Waits until the page has done what it was asked. A change of address takes effect a moment after a click."""
        script = "setTimeout(() => setTimeout(() => arguments[0](document.body.dataset.busy)), 5)"
        wait_until(lambda: self.browser.execute_async_script(script) == "false")
        return self["#error"].text

    def settle(self):
        assert self.error() == ""

    def reload(self):
        self.browser.refresh()
        self.settle()

    def click(self, selector, *, confirm=False):
        self[selector].click()
        if confirm:
            self.browser.switch_to.alert.accept()
        self.settle()

    def choose(self, name, value):
        self.browser.find_element("xpath", f"//select[@id='{name}']/option[@value='{value}' or .='{value}']").click()
        self.settle()

    def type(self, name, text):
        self[f"#{name}"].send_keys("\ue009a\ue000", text)  # Ctrl-A first selects what is there.

    def keys(self, *keys):
        self._actions().send_keys(*keys).perform()
        self.settle()

    def _actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.browser, duration=0)

    def move(self, source, target, *, drag=None):
        start, end = (self[f"[data-place='{place}']"] for place in (source, target))
        self.browser.execute_script("scrollTo(0, 0)")
        drag = next(self._drags) if drag is None else drag
        chain = self._actions()
        (chain.drag_and_drop(start, end) if drag else chain.click(start).click(end)).perform()
        self.settle()

    def record(self):
        """The match in play, as the page holds it."""
        return nardy.Match.from_dict(json.loads(self.browser.execute_script("return recordOf(play.entry)")))

    def play_to_the_end(self, bot):
        """Plays the match as `bot` would, and returns the plays."""
        played = []
        while not (match := self.record()).is_over:
            game = match.games[-1]
            situation, actions = game.situation, game.legal_actions
            if Action.PLAY in actions:
                played.append(play := bot.play(situation))
                for source, target in play.steps if play else ():
                    self.move(source, target)
                assert self["#play"].is_enabled(), f"{play} was not made in {situation.xgid}"
                self.click("#play")
                if len(played) == 4:
                    self.photograph("play")
            elif Action.TAKE in actions:
                self.click(f"#{bot.answer(situation)}")
            elif Action.DOUBLE in actions and bot.doubles(situation):
                self.click("#double")
            else:
                self.click("#start" if game.is_over else "#accept" if game.resignation_offer else "#roll")
        return played

    def drop(self, *paths):
        files = [[path.name, list(path.read_bytes())] for path in paths]
        self.browser.execute_script(
            """const dataTransfer = new DataTransfer();
            for (const [name, bytes] of arguments[0]) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));""",
            files,
        )

    def download(self, selector):
        folder = self.folder / f"download-{len(list(self.folder.iterdir()))}"
        folder.mkdir()
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.click(selector)
        return wait_until(
            lambda: next(iter([*folder.glob("*.json"), *folder.glob("*.mat"), *folder.glob("*.html")]), 0)
        )

    def photograph(self, name):
        """Also checks that nothing reaches beyond the screen's width or, on a laptop, makes the whole page scroll."""
        width, height, overflow, language = self.browser.execute_script(
            """const root = document.documentElement, panel = document.querySelector(".panel");
            return [root.scrollWidth, root.scrollHeight, panel.scrollWidth - panel.clientWidth, root.lang]"""
        )
        if folder := os.environ.get("NARDY_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{self.size[0]}-{language}-{name}.png")
        assert (width, overflow) == (self.size[0], 0)
        assert self.size[0] < 500 or height == self.size[1]
        assert not self[".board"].is_displayed() or self[".board svg"].size["height"] > 280
