"""A box that suggests names as they are typed, and lets only known ones into the view."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from lsprof.dashboard import browser, text
from lsprof.errors import InputError

SUGGESTIONS = 25

_LONGEST_TEXT = 2000


@dataclass(frozen=True)
class SearchBox:
    """The box for one field of the view.

    Attributes
    ----------
    field, label : str
    chosen : list of str
        The keys that it shows. A key is the text that the view holds.
    find : callable
        From typed text to a key; it raises InputError where there is none.
    suggest : callable
        From typed text, which may be empty, to the keys to offer, each with the words to show for it.
    store : callable
        Writes a list of keys to the view.
    describe : callable
        The words to show for a chosen key.
    remark : callable
        From typed text to a sentence on how it was understood, or "".
    """

    field: str
    label: str
    chosen: list[str]
    find: Callable[[str], str]
    suggest: Callable[[str], dict[str, str]]
    store: Callable[[list[str]], None]
    describe: Callable[[str], str] = str
    remark: Callable[[str], str] = lambda typed: ""

    def draw_one(self, help_text: str | None = None) -> None:
        self._draw(st.selectbox, self.chosen[0], help=help_text)

    def draw_many(self, placeholder: str, most: int | None, help_text: str | None = None) -> None:
        options = {"max_selections": most, "select_all": False, "wrap": True, "placeholder": placeholder}
        self._draw(st.multiselect, self.chosen, help=help_text, **options)

    def _draw(self, widget: Callable[..., Any], value: Any, **options: Any) -> None:
        key = f"widget-{self.field}"
        st.session_state[key] = value
        st.session_state.setdefault("boxes", {})[self.field] = self

        def changed() -> None:
            given = st.session_state[key]
            self.accept(given if isinstance(given, list) else [given])

        # Typing redraws this fragment alone, with other options.
        @st.fragment(key=f"box-{self.field}")
        def box() -> None:
            labels = self._labels(st.session_state.pop(f"typed-{self.field}", ""))
            widget(
                self.label,
                list(labels),
                format_func=lambda each: labels.get(each, each),
                accept_new_options=True,
                filter_mode="contains",
                key=key,
                on_change=changed,
                **options,
            )

        with st.container(key=f"box-{self.field}", gap="xsmall"):
            box()
            if fault := st.session_state.pop(f"fault-{self.field}", ""):
                text.notice(fault)
            if remark := st.session_state.pop(f"remark-{self.field}", ""):
                text.small(remark)

    def _labels(self, typed: str) -> dict[str, str]:
        labels = {key: self.describe(key) for key in self.chosen}
        for key, words in self.suggest(typed).items():
            # The browser hides an option that does not contain the text: São Paulo, for "sao".
            labels.setdefault(key, words if typed.lower() in words.lower() else f"{words} ← {typed}")
        uses = Counter(labels.values())
        return {key: words if uses[words] == 1 else f"{words} · {key}" for key, words in labels.items()}

    def accept(self, given: Sequence[str]) -> None:
        """Put what was chosen or typed into the view. What is unknown gets a notice, and changes nothing."""
        try:
            self.store(
                list(dict.fromkeys(each if each in self.chosen else self._key(each) for each in given))
            )
        except InputError as error:
            st.session_state[f"fault-{self.field}"] = str(error)
        st.rerun()

    def _key(self, typed: str) -> str:
        """What the text names, or else the first suggestion that it is the start of."""
        typed = typed[:_LONGEST_TEXT]
        try:
            st.session_state[f"remark-{self.field}"] = self.remark(typed)
            return self.find(typed)
        except InputError:
            for key, words in self.suggest(typed).items():
                if typed.strip() and words.lower().startswith(typed.strip().lower()):
                    return key
            raise


def listen_for_typing() -> None:
    """Once a run, before any box is drawn."""

    def typed(message: dict[str, Any]) -> None:
        box, words = st.session_state["boxes"].get(message["field"]), str(message["text"])[:_LONGEST_TEXT]
        if box and message["entered"]:
            box.accept([*box.chosen, words])
        elif box:
            st.session_state[f"typed-{box.field}"] = words
            st.rerun(f"box-{box.field}")

    st.session_state["boxes"] = {}
    browser.run("typing", on_message=typed)
