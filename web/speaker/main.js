// Plays what the game mixes, on the browser's own thread for sound, and asks for more in good time.

const CHUNK_FRAMES = 1024;
/** About 90 ms, which outlasts a slow frame. */
const CHUNKS_AHEAD = 4;

class Speaker extends AudioWorkletProcessor {
  /** Left and right in turn. @type {Float32Array[]} */
  chunks = [];
  /** Of the first chunk. */
  samplesPlayed = 0;

  constructor() {
    super();
    this.port.onmessage = (event) => this.chunks.push(event.data);
    for (let chunk = 0; chunk < CHUNKS_AHEAD; chunk++) this.port.postMessage(CHUNK_FRAMES);
  }

  /** @type {(inputs: Float32Array[][], outputs: Float32Array[][]) => boolean} */
  process(_, [[left, right]]) {
    for (let frame = 0; frame < left.length && this.chunks.length > 0; frame++) {
      left[frame] = this.chunks[0][this.samplesPlayed++];
      right[frame] = this.chunks[0][this.samplesPlayed++];
      if (this.samplesPlayed === 2 * CHUNK_FRAMES) {
        this.chunks.shift();
        this.samplesPlayed = 0;
        this.port.postMessage(CHUNK_FRAMES);
      }
    }
    return true;
  }
}

registerProcessor("speaker", Speaker);
