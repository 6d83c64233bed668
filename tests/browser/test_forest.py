import pytest
from dashboard_driver import chart_text, settle, visit

import lsprof

pytestmark = pytest.mark.browser


def test_a_click_opens_a_branch_of_the_forest_and_up_leaves_it(page, address, demo):
    tree = lsprof.Locale(demo, "Houston").folksonomy()
    root = tree.children()[0]
    whole = chart_text(visit(page, f"{address}/?at=Houston"), "tree")
    assert whole[0].startswith(root)

    box = page.locator(".st-key-chart-tree").bounding_box()
    page.mouse.click(box["x"] + 40, box["y"] + 20)
    page.get_by_text(f"Below {root}").wait_for()
    settle(page)
    assert chart_text(page, "tree")[0].startswith(tree.children(root)[0])

    page.get_by_role("button", name="Up").first.click()
    page.get_by_text(f"Below {root}").wait_for(state="hidden")
    settle(page)
    assert chart_text(page, "tree") == whole
