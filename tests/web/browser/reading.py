"""Reads the page as a person would."""

from itertools import combinations


def expect(subject):
    from playwright.sync_api import expect

    return expect(subject)


def cells(page, section, title):
    texts = page.locator(f"#{section} tbody td[data-title='{title}']").all_inner_texts()
    return [" ".join(text.split()) for text in texts]


def types_drawn(scope, style=""):
    return {node.get_attribute("aria-label") for node in scope.locator(f".node{style}").all()}


def boxes(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.map(it => it.getBoundingClientRect().toJSON())"
    )


def overlap(boxes):
    return any(
        all(
            a[low] < b[high] and b[low] < a[high]
            for low, high in (("left", "right"), ("top", "bottom"))
        )
        for a, b in combinations(boxes, 2)
    )


def focused_text(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
