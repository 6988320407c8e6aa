// Only one tab has the storage. A newer one asks for it, and the older saves, stops and lets go.

const NAME = "redoubt";
const ASK_EVERY_MS = 500;
/** For a tab that is frozen, or stuck. */
const PATIENCE_MS = 15_000;

/**
 * Resolves to whether this tab now has the storage.
 * @param {() => Promise<boolean>} leave Called when another wants it. False if this one cannot let go without a loss.
 * @param {() => void} onTaken Called if another has stopped for this one.
 * @returns {Promise<boolean>}
 */
export function takeFromOtherTabs(leave, onTaken) {
  const channel = new BroadcastChannel(NAME);
  const waiting = new AbortController();
  const timeout = setTimeout(() => waiting.abort(), PATIENCE_MS);
  // Again and again, since the tab that is to answer may itself be starting.
  const asking = setInterval(() => channel.postMessage("wanted"), ASK_EVERY_MS);
  channel.onmessage = ({ data }) => {
    if (data === "left") onTaken();
    if (data === "refused") waiting.abort();
  };
  /** @param {() => void} release */
  const answer = (release) => {
    let isLeaving = false;
    channel.onmessage = async ({ data }) => {
      if (data === "left") onTaken();
      if (data !== "wanted" || isLeaving) return;
      isLeaving = true;
      isLeaving = await leave();
      channel.postMessage(isLeaving ? "left" : "refused");
      if (isLeaving) release();
    };
  };
  const taken = new Promise((resolve, reject) => {
    const hold = () => {
      resolve(true);
      return new Promise((release) => answer(() => release(undefined)));
    };
    navigator.locks
      .request(NAME, { signal: waiting.signal }, hold)
      .catch((error) => (waiting.signal.aborted ? resolve(false) : reject(error)));
  });
  return taken.finally(() => {
    clearTimeout(timeout);
    clearInterval(asking);
  });
}
