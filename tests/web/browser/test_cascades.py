"""The cascade graph, in a report and on the live page."""

from random import Random

import pytest

from tests.web.browser.reading import boxes, cells, expect, focused_text, overlap, types_drawn
from tests.web.samples import link, pooled

pytestmark = pytest.mark.stack

CHAIN = [link("fan", "heat"), link("heat", "throttle"), link("throttle", "reset")]


def cascades(page):
    return [types_drawn(figure) for figure in page.locator(".cascade").all()]


def test_every_link_of_a_dense_graph_has_a_lead_time_that_nothing_overprints(show):
    random = Random(1)
    pairs = {(random.randrange(12), random.randrange(12)) for _ in range(45)}
    page = show([pooled(f"t{a}", f"t{b}", lead_s=a + b + 1) for a, b in pairs], "rules?links=48")
    assert page.locator(".label").count() == page.locator(".link").count() == len(pairs)
    assert not overlap(boxes(page, ".label rect, .node rect"))
    assert min(box["height"] for box in boxes(page, ".label text")) > 10


def test_a_lead_time_opens_its_rule_by_touch_and_by_keyboard(show):
    page = show(CHAIN)
    left = {name: page.get_by_label(name).bounding_box()["x"] for name in types_drawn(page)}
    assert sorted(left, key=left.get) == ["fan", "heat", "throttle", "reset"]
    page.locator(".label").first.tap()
    expect(page.locator(".sentence")).to_have_text(CHAIN[0]["text"])
    page.go_back()
    page.get_by_label("heat").press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".sentence")).to_have_text(CHAIN[1]["text"])


def test_a_chosen_type_shows_its_cascades_from_roots_to_ends(show):
    page = show([*CHAIN, link("fan", "noise"), link("other", "thing")])
    page.get_by_label("throttle").press("Space")
    assert cascades(page) == [{"fan", "heat", "throttle", "reset"}]
    assert (types_drawn(page, ".starts"), types_drawn(page, ".ends")) == ({"fan"}, {"reset"})
    assert len(cells(page, "rules", "Rule")) == 2
    assert focused_text(page) == "throttle"


def test_no_cut_or_filter_passes_a_middle_step_off_as_a_root_or_an_end(show):
    hits = [10, *[29] * 24, 10]
    page = show([link(f"t{n}", f"t{n + 1}", hits=count) for n, count in enumerate(hits)])
    assert (len(types_drawn(page)), types_drawn(page, ":is(.starts, .ends)")) == (25, set())
    page.get_by_role("button", name="More").click()
    assert (types_drawn(page, ".starts"), types_drawn(page, ".ends")) == ({"t0"}, {"t26"})
    page.fill("[name=confidence]", "50")
    assert types_drawn(page, ":is(.starts, .ends)") == set()


@pytest.mark.parametrize("is_pooled", [False, True])
def test_links_from_two_keys_are_not_joined_into_one_cascade(show, is_pooled):
    own = [link("crc", "link_down", "ams"), link("link_down", "bgp_down", "lon", hits=20)]
    fleet = [pooled("crc", "link_down", hits=28), pooled("link_down", "bgp_down", hits=21)]
    page = show(own + fleet * is_pooled)
    assert cascades(page) == [{"crc", "link_down"}, {"link_down", "bgp_down"}]


def test_a_pooled_link_that_keys_have_in_two_steps_is_not_joined_to_another_keys(show):
    own = [link("rx", "crc", "ams"), link("crc", "down", "ams"), link("down", "bgp", "lon")]
    page = show([*own, pooled("rx", "down", hits=28), pooled("down", "bgp")])
    assert cascades(page) == [{"rx", "down"}, {"down", "bgp"}, {"rx", "crc", "down"}]


def test_a_pooled_link_has_the_fleets_figures_and_the_pool_is_no_key(show):
    devices = [link("14", "10", key, lead_s=26) for key in ("d1", "d2")]
    devices += [link("3", "4", key) for key in ("d1", "d2", "d3")]
    page = show([*devices, pooled("14", "10", lead_s=4, hits=200, trials=900)])
    fleet, own = page.locator(".cascade").all()
    assert fleet.locator(".label text").text_content() == "4 s"
    assert "200 of 900" in fleet.locator(".label title").text_content()
    assert "other" not in fleet.locator("figcaption").inner_text()
    assert "2 other keys" in own.locator("figcaption").inner_text()


def test_the_caption_is_true_in_the_dark(show):
    page = show([link("a", "b", hits=30), link("b", "c", hits=6)])
    page.emulate_media(color_scheme="dark")
    assert "a thicker one is surer" in page.inner_text("#cascades .title")
    unsure, sure = (line.get_attribute("stroke-width") for line in page.locator(".line").all())
    assert float(sure) > 2 * float(unsure)


def test_long_names_that_differ_anywhere_are_told_apart(show):
    start = "interface_ethernet_transceiver_receive_power_" * 3
    names = [f"{start}low", f"{start}high"]
    page = show([link(name, "link_down") for name in names])
    drawn = page.locator(".node.starts").all_text_contents()
    assert sorted(drawn) == sorted(names)
