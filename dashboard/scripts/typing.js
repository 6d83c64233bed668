// Tell Python what is typed into a search box, so that it can suggest from more names than a page could hold.
const PAUSE_MS = 150;

export default function ({ parentElement, setTriggerValue }) {
  let timer, movedInList;
  const boxOf = (event) => event.target.closest?.('[class*="st-key-box-"]');
  const send = (event, entered) => {
    const field = boxOf(event).className.match(/st-key-box-(\w+)/)[1];
    setTriggerValue("message", { field, text: event.target.value, entered });
  };

  function typed(event) {
    if (!boxOf(event)) return;
    movedInList = false;
    clearTimeout(timer);
    timer = setTimeout(() => send(event, false), PAUSE_MS);
  }

  function pressed(event) {
    if (!boxOf(event)) return;
    movedInList ||= event.key.startsWith("Arrow");
    if (event.key !== "Enter" || event.isComposing) return;
    clearTimeout(timer);
    // A box of several values would take the first option that starts with the text: novelist for novel.
    if (event.target.value && !movedInList && event.target.closest(".stMultiSelect")) {
      event.stopPropagation();
      send(event, true);
      event.target.blur();
      event.target.focus();
    }
  }

  parentElement.listening?.abort();
  const listening = (parentElement.listening = new AbortController());
  const options = { capture: true, signal: listening.signal };
  window.addEventListener("input", typed, options);
  window.addEventListener("keydown", pressed, options);
  window.addEventListener("pointerdown", () => clearTimeout(timer), options);
  return () => listening.abort();
}
