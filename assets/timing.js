// Puts clicks in an order that loses nothing. It is run again at the start of every full rerun; see timing.py.
window.fullReruns = (window.fullReruns ?? 0) + 1;
if (window.fullReruns === 1) {
  const TICK_MS = 50, RETRY_MS = 1000;
  // A table sends an edit a moment after its cell closes, and sends none if nothing changed.
  const SEND_MS = 400, NO_EDIT_MS = 3000;
  const find = (selector) => document.querySelector(selector);
  let edit = null, held = null, pressedAt = -Infinity;

  const noteOpenCell = () => {
    const cell = find("#portal :is(textarea, input):not(:disabled, [readonly])");
    if (cell) edit = { at: performance.now(), reruns: window.fullReruns };
    return cell;
  };
  addEventListener("pointerdown", noteOpenCell, true);
  addEventListener("keydown", noteOpenCell, true);

  addEventListener("click", (event) => {
    const target = event.isTrusted && event.target.closest("a, button[data-testid^=stBaseButton]");
    if (!target || target.closest("#portal, [data-testid=stDataFrame]")) return;
    const isRepeat = event.detail > 1 && target.dataset.testid?.includes("primary");
    if (!edit && !isRepeat) return;
    event.preventDefault();
    event.stopPropagation();
    if (!isRepeat) held = target;
  }, true);

  setInterval(() => {
    const now = performance.now();
    if (noteOpenCell() || !find("[data-test-script-state=notRunning]")) return;
    if (edit && now - edit.at < (window.fullReruns > edit.reruns ? SEND_MS : NO_EDIT_MS)) return;
    const link = find("[class*=st-key-when-free] a");
    const press = link ? () => link.click() : find("[class*=st-key-when-free] .trigger")?.press;
    if (held) {
      held.click();
    } else if (press && !find("[data-testid=stDialog]") && now - pressedAt > RETRY_MS) {
      pressedAt = now;
      press();
    }
    edit = held = null;
  }, TICK_MS);
}
