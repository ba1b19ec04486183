import pytest

from ccgparse.reading import file_reader

HTML = """\
<!DOCTYPE html><title>A tab's name</title><meta charset="latin-1">
<style>p { color: red }</style><script>if (a < b) write("<p>No.</p>")</script>
<main><h1>Café &amp; <em>owl</em>s</h1>
<p>They hunt
   mice.<br>Call <code>hunt</code> first.<!-- not this -->
<ul><li>One<li>Two<ol><li>Three</ol></ul>
<table><tr><th>Owl<td><code>x = 1</code><td>Mouse</table>
<pre>not <b>this</b></pre><p hidden>Nor this</p><svg><text>Nor this</text></svg>
</main></body></html>
<p>The end
"""
MARKDOWN = """\
---
title: Not this
---
# Café &amp; *owl*s

They [hunt](http://example.org/a.b)
mice.\\
Call `hunt` first.![A picture](a.png)

```python
not_this()
```

- [x] One
- Two
  1. Three

| Owl | `x = 1` |
|---|---|
| Mouse | a < b |

    not_this()

<div>
<script>not_this()</script><p>Raw</p>
</div>

> The end

[^1]: A note
"""
FIRST = ["Café & owls", "They hunt mice.\nCall hunt first.", "One", "Two", "Three", "Owl", "Mouse"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("type", "text", "blocks", "lines"),
    [
        ("html", HTML, [*FIRST, "The end"], [3, 4, 6, 6, 6, 7, 7, 10]),
        (
            "markdown",
            MARKDOWN,
            [*FIRST, "a < b", "Raw", "The end", "A note"],
            [4, 6, 14, 15, 16, 18, 20, 20, 25, 28, 30],
        ),
    ],
    ids=["html", "markdown"],
)
def test_each_block_of_prose_is_a_record(items, type, text, blocks, lines, ending):
    found = items(type, "\ufeff" + text.replace("\n", ending))
    assert [(record.text, record.line) for record in found] == list(zip(blocks, lines, strict=True))


@pytest.mark.parametrize("type", ["html", "markdown"])
def test_an_empty_file_has_no_records(items, type):
    assert items(type, "") == items(type, "\n<!-- x -->\n") == []


@pytest.mark.parametrize(
    ("type", "data", "reason"),
    [
        ("html", "<div>" * 1500 + "Go.", "nests too deeply"),
        ("markdown", "> " * 150 + "Go.", "nests too deeply"),
        ("html", "<p>Go.\n" * 2000, "more than 10,000 characters"),
        ("markdown", "Go. " * 3000, "more than 10,000 characters"),
        ("html", b"<p>Go.\n<p>caf\xe9", "0xE9"),
    ],
    ids=range(5),
)
def test_markup_past_a_limit_is_refused(items, monkeypatch, type, data, reason):
    monkeypatch.setitem(file_reader.MAX_MARKUP, type, 10_000)
    (reject,) = items(type, data)
    assert reason in reject.reason
