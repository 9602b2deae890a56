// The WebAssembly module. src/lib.rs says what each of its functions does.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} mailbox
 * @property {() => number} goldens
 * @property {() => number} status
 * @property {(index: number) => number} choose_level
 * @property {() => number} load_replay
 * @property {() => number} save_replay
 * @property {(index: number, isScalar: boolean, steps: number) => number} verify
 * @property {(seconds: number) => number} advance
 * @property {(width: number, height: number) => number} draw
 * @property {(number: number, isDown: boolean) => void} key
 * @property {(id: number, phase: number, x: number, y: number) => void} pointer
 * @property {(notches: number) => void} wheel
 * @property {(x: number, y: number, z: number) => void} tilt
 * @property {() => void} touch_screen
 * @property {() => void} focus_lost
 * @property {(steer: number, forward: number, back: number, held: number, across: number, down: number, pressed: number) => void} gamepad
 * @property {() => void} no_gamepad
 */

/** @typedef {{replay: string, lanes?: string, steps?: number, hash?: string, error: string | null}} Check */
/** @typedef {{level: string, steps: number, hash: string, outcome: string}} Status */

export class Engine {
  /** @param {BufferSource} module */
  static async start(module) {
    const { instance } = await WebAssembly.instantiate(module);
    return new Engine(/** @type {Exports} */ (instance.exports));
  }

  /** @param {Exports} exports */
  constructor(exports) {
    this.calls = exports;
  }

  /** A view, which lasts until the next call. @param {number} length */
  mailbox(length) {
    const place = this.calls.mailbox(length) >>> 0;
    if (place === 0) throw new Error("there is not enough memory");
    return new Uint8Array(this.calls.memory.buffer, place, length);
  }

  /** @param {number} length */
  text(length) {
    return length === 0 ? "" : new TextDecoder().decode(this.mailbox(length));
  }

  /** @returns {string[]} */
  goldens() {
    return JSON.parse(this.text(this.calls.goldens()));
  }

  /** @returns {Status} */
  status() {
    return JSON.parse(this.text(this.calls.status()));
  }

  /** A golden replay by its number, or a file. @param {number | Uint8Array} replay @returns {Check} */
  verify(replay, isScalar = false, steps = 2 ** 31 - 1) {
    if (typeof replay !== "number") this.mailbox(replay.length).set(replay);
    return JSON.parse(this.text(this.calls.verify(typeof replay === "number" ? replay : -1, isScalar, steps)));
  }

  /** Returns why it cannot be played, or "". @param {Uint8Array} bytes */
  loadReplay(bytes) {
    this.mailbox(bytes.length).set(bytes);
    return this.text(this.calls.load_replay());
  }

  saveReplay() {
    return this.mailbox(this.calls.save_replay()).slice();
  }

  /** It lasts until the next call. @param {number} width @param {number} height */
  draw(width, height) {
    const place = this.calls.draw(width, height) >>> 0;
    const [columns, rows] = new Uint32Array(this.calls.memory.buffer, place, 2);
    return new ImageData(new Uint8ClampedArray(this.calls.memory.buffer, place + 8, 4 * columns * rows), columns);
  }
}
