/** Gives timers, signals and a page's events a turn. A timer would do, but waits a millisecond or more. */
export function letEventsRun(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = () => {
      port1.close();
      resume();
    };
    port2.postMessage(null);
  });
}
