"""Reading the result grids of Compare and Feedback."""

from playwright.sync_api import expect

from tests.browser.driving import view_of, wait_until_idle

_PATHS = "tiles => tiles.map(tile => tile.dataset.path)"


def row(page, label):
    return page.locator(".grid").get_by_role("group", name=label, exact=True)


def paths(container):
    return container.locator(".tile").evaluate_all(_PATHS)


def rows(page):
    """Each row's paths, by its label."""
    groups = page.locator(".grid").get_by_role("group").all()
    return {group.get_attribute("aria-label"): paths(group) for group in groups}


def expect_query(page, name):
    expect(page.locator(".cbir-query b")).to_have_text(name)
    wait_until_idle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).click()


def changing_view(page, action):
    """Do something, and wait for the view that it leads to."""
    before = page.evaluate("location.href")
    action()
    page.wait_for_function("before => location.href !== before", arg=before)
    wait_until_idle(page)
    return view_of(page)
