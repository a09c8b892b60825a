/*
 * The browser enforces the sandbox. A sandboxed frame has an opaque origin, and so no storage and no access to the page.
 * Its content security policy allows no request of any kind. A worker that it makes from a blob inherits both, and so do
 * that worker's own workers. No code of a game runs in the frame itself, which could navigate.
 */

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:";

/** The frame inherits the page's own policy too. If that forbids its script, nothing but its silence tells. */
const SILENCE = {
  ms: 30_000,
  reason:
    "it did not start. If this site has a content security policy, that must allow script-src 'unsafe-inline' " +
    "'wasm-unsafe-eval' blob: and worker-src blob:",
};

/** The frame starts one worker and hands it the first port. On the second it says that it has, or why the worker failed. */
const FRAME = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<script>
  onmessage = ({ source, data: script, ports: [port, alarm] }) => {
    if (source !== parent) return;
    onmessage = null;
    window.worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
    worker.onerror = (event) => alarm.postMessage(event.message ?? 'its script was refused');
    worker.postMessage(null, [port]);
    alarm.postMessage(null);
  };
</script>`;

/** Hears what happens in an enclosure. */
export interface EnclosureListener {
  onMessage(data: unknown): void;
  /** The worker has failed in a way that it could not report itself. */
  onFault(reason: string): void;
}

/**
 * Starts the sandbox's worker, which lives until the signal aborts. Removing its frame ends it, even in an endless loop.
 *
 * @returns The port to the worker, which holds what is posted until the worker listens.
 */
export function startEnclosure(listener: EnclosureListener, signal: AbortSignal): MessagePort {
  const line = new MessageChannel();
  const alarm = new MessageChannel();
  line.port1.onmessage = ({ data }) => listener.onMessage(data);
  let silence: number | undefined;
  alarm.port1.onmessage = ({ data }) => (data === null ? clearTimeout(silence) : listener.onFault(String(data)));

  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-scripts');
  frame.hidden = true;
  frame.srcdoc = FRAME;
  const loaded = new Promise((resolve) => frame.addEventListener('load', resolve));
  document.body.append(frame);
  Promise.all([import('./worker/main.bundle.js'), loaded]).then(
    ([{ SCRIPT }]) => {
      if (signal.aborted) return;
      silence = setTimeout(() => listener.onFault(SILENCE.reason), SILENCE.ms);
      // An opaque origin has no name to address it by.
      frame.contentWindow?.postMessage(SCRIPT, '*', [line.port2, alarm.port2]);
    },
    () => listener.onFault('its script did not load. Check the connection, and reload the page'),
  );

  signal.addEventListener('abort', () => {
    clearTimeout(silence);
    line.port1.close();
    alarm.port1.close();
    frame.remove();
  });
  return line.port1;
}
