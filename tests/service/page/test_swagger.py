"""/docs in headless Chromium."""

import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_each_example_works_under_a_prefix_with_nothing_from_elsewhere(browser_context, client):
    url, asked = f"{str(client.base_url).rstrip('/')}/prefix", []
    page = browser_context.new_page()

    def strip_prefix(route):
        asked.append(route.request.url)
        route.continue_(url=route.request.url.replace("/prefix/", "/", 1))

    page.route("**", strip_prefix)
    page.goto(f"{url}/docs")
    operations = page.locator(".opblock")
    expect(operations).to_have_count(len(client.get("/openapi.json").json()["paths"]), timeout=60_000)
    for operation in operations.all():
        path = operation.locator(".opblock-summary-path").get_attribute("data-path")
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Try it out").click()
        choice = operation.get_by_label("Request content type")
        for kind in choice.locator("option").all_inner_texts() if "parse" in path else [None]:
            if kind:
                choice.select_option(kind)
            if kind == "application/x-ndjson":
                file = {"name": "a.jsonl", "mimeType": kind, "buffer": b'{"text": "Owls hunt."}\n'}
                operation.locator("input[type=file]").set_input_files(file)
            with page.expect_response(lambda reply, path=path: path in reply.url) as answered:
                operation.get_by_role("button", name="Execute").click()
            assert answered.value.status == 200, (path, kind)
            assert not kind or '"status":"parsed"' in answered.value.text(), (path, kind)
    page.close()
    assert all(address.startswith((url, "data:")) for address in asked)
