// Asks for a full rerun each time that the tab's connection comes back.

export default function ({ parentElement, setTriggerValue }) {
  const app = document.querySelector('[data-testid="stApp"]');
  parentElement.observer?.disconnect();
  parentElement.observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  parentElement.observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => parentElement.observer.disconnect();
}
