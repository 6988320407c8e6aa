// Joins the game to a speaker. A browser allows sound only once the player has clicked, touched or typed.

/** @type {(sampleRate: number, connect: (port: MessagePort) => void) => void} */
export function openSpeaker(sampleRate, connect) {
  /** @type {AudioContext | undefined} */
  let context;
  const open = async () => {
    context = new AudioContext({ sampleRate });
    await context.audioWorklet.addModule(`speaker-${BUILD}.js`);
    const node = new AudioWorkletNode(context, "speaker", { numberOfInputs: 0, outputChannelCount: [2] });
    node.connect(context.destination);
    await context.resume();
    connect(node.port);
  };
  const wake = () => (context?.resume() ?? open()).catch((error) => console.warn(`The game is silent: ${error}`));
  for (const type of ["mousedown", "keydown", "touchend"]) addEventListener(type, wake);
  document.addEventListener("visibilitychange", () => (document.hidden ? context?.suspend() : context?.resume()));
}
