// Reruns the page when a job ends, at a moment that loses nothing; see timing.py.
if (!window.isWatchingTheWork) {
  window.isWatchingTheWork = true;
  // Tune follows its grid as that grows, and each rerun takes time from the fitting.
  const TICK_MS = 50, BETWEEN_PRESSES_MS = 2000;
  // The work's stamp is asked for often while the page is lively. A click's rerun takes a moment to show as running.
  const LIVELY_MS = 5000, ASK_LIVELY_MS = 300, ASK_IDLE_MS = 2000, CLICK_MS = 500;
  const find = (selector) => document.querySelector(selector);
  let held = null, pressedAt = -Infinity, clickedAt = -Infinity, isPressing = false;
  let ranAt = 0, askedAt = 0, outdated = null;

  addEventListener("work-changed", () => (ranAt = performance.now()));
  addEventListener("pointerdown", () => (clickedAt = performance.now()), true);
  addEventListener("click", (event) => {
    clickedAt = performance.now();
    const target = event.isTrusted && event.target.closest("a, button[data-testid^=stBaseButton]");
    const isRepeat = target && event.detail > 1 && target.dataset.testid?.includes("primary");
    if (!target || !(isPressing || isRepeat)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!isRepeat) held = target;
  }, true);

  const askIfOutdated = async ({ url, stamp }) => {
    askedAt = Infinity;
    const answer = fetch(url, { cache: "no-store", signal: AbortSignal.timeout(30_000) });
    const present = await answer.then((response) => (response.ok ? response.text() : stamp)).catch(() => stamp);
    [outdated, askedAt] = [present === stamp ? null : stamp, performance.now()];
  };

  setInterval(() => {
    const now = performance.now(), isRunning = !find("[data-test-script-state=notRunning]");
    const trigger = find(".st-key-when-free .trigger");
    if (isRunning) ranAt = now;
    if (trigger?.url && now - askedAt > (now - ranAt < LIVELY_MS ? ASK_LIVELY_MS : ASK_IDLE_MS)) askIfOutdated(trigger);
    if (isRunning || isPressing) return;
    // A press that is lost is made again, since the page stays outdated until a full rerun takes a new stamp.
    const press = trigger?.stamp === outdated && now - clickedAt > CLICK_MS && trigger.press;
    if (held) {
      held.click();
    } else if (press && !find("[data-testid=stDialog], [role=listbox], #portal textarea") && now - pressedAt > BETWEEN_PRESSES_MS) {
      [pressedAt, isPressing] = [now, true];
      press();
      // Streamlit sends it at its next timeout. A click before then would go with it, and rerun only the trigger.
      setTimeout(() => (isPressing = false));
    }
    held = null;
  }, TICK_MS);
}
