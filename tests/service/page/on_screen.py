"""What the page's tests share."""

from playwright.sync_api import expect

KEY = "clé for tests"
RELATIVE_CLAUSE = "This is the book that she wanted to read."
AMBIGUOUS = "I saw the man with the telescope."
LONG = (
    "The committee that the mayor appointed last spring said on Tuesday that it would ask the owners of the "
    "old mill, which the town has long wanted to buy, to repair the roof and clear the yard before the first "
    "heavy snow of the winter closes the only road there."
)
FIELDS = ["words", "categories", "score", "dependencies", "tree", "multitags"]
expect.set_options(timeout=60_000)


def submit(page, text):
    page.fill("#text", text)
    page.keyboard.press("Enter")
    expect(page.locator("#status")).not_to_have_text("Parsing…")


def settle(page):
    """Waits for the last things to be drawn."""
    expect(page.locator("#copy")).to_be_enabled()
    expect(page.locator("#drs")).not_to_be_empty()


def search_for(page, word, category):
    settle(page)
    page.get_by_label(f"Other category for {word}").click()
    page.fill("#query", category)
    page.locator("#found button").first.click()
    expect(page.locator("#tags [aria-pressed=true]", has_text=category)).to_be_visible()


def categories_of(page):
    return page.locator("#tags [aria-current] .category")


def overflow(page, selector):
    return page.eval_on_selector(selector, "box => box.scrollWidth - box.clientWidth")


def parse_of(api, text, **options):
    return api.post("/v1/parse", json={"text": text, "fields": FIELDS, **options}).json()["sentences"][0]


def nodes_of(tree):
    return [tree, *(node for child in tree.get("children", ()) for node in nodes_of(child))]


def arcs_of(page):
    """Each drawn arc's head, label and dependent, and whether it is dashed."""
    return page.evaluate("""() => {
        const xs = [...document.querySelectorAll(".word")].map((word) => Number(word.getAttribute("x")));
        const nearest = (x) => xs.indexOf([...xs].sort((a, b) => Math.abs(a - x) - Math.abs(b - x))[0]);
        return [...document.querySelectorAll(".arc")].map((arc) => {
            const [line, tip] = [arc.querySelector(".line"), arc.querySelector(".tip").getBBox()];
            const ends = [0, line.getTotalLength()].map((at) => nearest(line.getPointAtLength(at).x));
            const argument = nearest(tip.x + tip.width / 2);
            const isDashed = getComputedStyle(line).strokeDasharray !== "none";
            const label = arc.querySelector("text").textContent;
            return [ends.find((end) => end !== argument), label, argument, isDashed];
        });
    }""")


def assert_draws(page, parse):
    """Compares what is on the screen, by its geometry, with the server's reply."""
    words = parse["words"]
    expect(page.locator("#derivation th")).to_have_text(words)
    expect(page.locator("#arcs .word")).to_have_text(words)
    expect(categories_of(page)).to_have_text(parse["categories"])
    steps = page.evaluate("""() => {
        const boxes = [...document.querySelectorAll(".derivation th")].map((x) => x.getBoundingClientRect());
        const before = (x) => boxes.filter((box) => box.left + box.width / 2 < x).length;
        return [...document.querySelectorAll(".step")].map((step) => {
            const { left, right } = step.getBoundingClientRect();
            return [before(left), before(right), step.querySelector(".category").textContent];
        });
    }""")
    nodes = [node for node in nodes_of(parse["tree"]) if node["category"]]
    assert sorted(steps) == sorted([node["start"], node["end"], node["category"]] for node in nodes)
    links = [[d["head"], str(d["slot"]), d["argument"], d["long_range"]] for d in parse["dependencies"]]
    assert sorted(arcs_of(page)) == sorted(links)
    expect(page.locator("#dependencies tr")).to_have_count(len(links))
