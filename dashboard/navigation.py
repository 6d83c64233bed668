"""The pages, and links between them that carry the whole view in one step of the browser's history."""

from importlib import import_module
from typing import Any

import streamlit as st

from lsprof.dashboard import browser, url

# By module, which is also the path in the URL. The module's `show()` draws the page.
PAGES = {
    "explore": "Explore",
    "compare": "Compare",
    "tag_map": "Tag map",
    "profile": "Profile",
    "evaluate": "Evaluate",
    "data": "Data",
}


def _page(module: str) -> st.Page:
    def show() -> None:
        import_module(f"lsprof.dashboard.views.{module}").show()

    return st.Page(show, title=PAGES[module], url_path=module.replace("_", "-"), default=module == "explore")


def current_page() -> st.Page:
    # Streamlit's own menu empties the URL's query, so `menu` stands in for it.
    return st.navigation([_page(module) for module in PAGES], position="hidden")


def menu() -> None:
    query = url.current().to_query()
    with st.container(horizontal=True, gap="xxsmall", key="menu"):
        for module in PAGES:
            st.page_link(_page(module), query_params=query)


def link(module: str, label: str, **changes: Any) -> None:
    """A link to a page, with these changes to the view. The label is Markdown, so it must be our words."""
    st.page_link(_page(module), label=label, query_params=url.current().changed(**changes).to_query())


def go(module: str, **changes: Any) -> None:
    """Leave for a page, with these changes to the view."""
    st.session_state["destination"] = module, changes
    st.rerun()


def follow_destination() -> bool:
    """Have the browser follow a link to where `go` was told to; False if it was not.

    `st.switch_page` would leave a view in the history that nobody saw: the old page with the new query.
    """
    if "destination" not in st.session_state:
        return False
    module, changes = st.session_state.pop("destination")
    with st.container(key="destination"):
        link(module, f"On to {PAGES[module]}", **changes)
        browser.run("follow")
    return True
