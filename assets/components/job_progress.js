// Follows a job by asking the server, which takes no rerun and so cannot get in the way of a click.

const ASK_MS = 700;

export default function ({ data, parentElement }) {
  const stopped = new AbortController();
  parentElement.stopped?.abort();
  parentElement.stopped = stopped;

  const show = (progress) => {
    if (stopped.signal.aborted) return;
    parentElement.querySelector("span").textContent = progress.words;
    parentElement.querySelector("progress").value = progress.fraction;
    if (progress.has_ended) return dispatchEvent(new Event("work-changed"));
    // A server that is away may come back.
    const ask = () => fetch(data.url, { cache: "no-store", signal: stopped.signal }).then((answer) => answer.json());
    setTimeout(() => ask().then(show, () => show(progress)), ASK_MS);
  };
  show(data.progress);
  return () => stopped.abort();
}
