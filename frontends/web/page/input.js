// Hands the keyboard, pointers, tilt and gamepads to the engine.

/** @import { Exports } from "./engine.js" */

/** By position, and in the order of KEYS in src/lib.rs. */
const KEYS = "ArrowUp ArrowDown ArrowLeft ArrowRight KeyW KeyA KeyS KeyD Space KeyC KeyH KeyM KeyN KeyP KeyR KeyX Enter Escape KeyE KeyF KeyQ KeyG KeyK KeyL KeyZ".split(" ");
const [DOWN, MOVED, UP] = [0, 1, 2];
const [MOUSE, SECOND_BUTTON] = [-1, -2];

/** @param {Exports} calls @param {HTMLCanvasElement} canvas */
export function listen(calls, canvas) {
  listenToKeys(calls);
  listenToPointers(calls, canvas);
  listenToTilt(calls, canvas);
  addEventListener("blur", () => calls.focus_lost());
  document.addEventListener("visibilitychange", () => calls.focus_lost());
}

/** @param {Exports} calls */
function listenToKeys(calls) {
  addEventListener("keydown", (event) => {
    const isOnButton = event.target instanceof HTMLButtonElement && ["Enter", "Space"].includes(event.code);
    if (KEYS.includes(event.code) && !(event.ctrlKey || event.metaKey || event.altKey || isOnButton)) {
      event.preventDefault();
      calls.key(KEYS.indexOf(event.code), true);
    }
  });
  addEventListener("keyup", (event) => calls.key(KEYS.indexOf(event.code), false));
}

/** @param {Exports} calls @param {HTMLCanvasElement} canvas */
function listenToPointers(calls, canvas) {
  /** @param {PointerEvent} event @param {number} phase */
  const report = (event, phase) => {
    const box = canvas.getBoundingClientRect();
    const buttons = phase === DOWN ? [event.button === 0 ? MOUSE : SECOND_BUTTON] : [MOUSE, SECOND_BUTTON];
    for (const id of event.pointerType === "mouse" ? buttons : [event.pointerId & 0x7fffffff]) {
      calls.pointer(id, phase, (event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    }
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    report(event, DOWN);
  });
  canvas.addEventListener("pointermove", (event) => report(event, MOVED));
  canvas.addEventListener("pointerup", (event) => report(event, UP));
  canvas.addEventListener("pointercancel", (event) => report(event, UP));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => calls.wheel(-Math.sign(event.deltaY)), { passive: true });
  if (matchMedia("(pointer: coarse)").matches) calls.touch_screen();
}

/** @param {Exports} calls @param {HTMLCanvasElement} canvas */
function listenToTilt(calls, canvas) {
  addEventListener("deviceorientation", ({ beta, gamma }) => {
    if (beta === null || gamma === null) return;
    const [pitch, roll, turn] = [beta, gamma, screen.orientation.angle].map((degrees) => (degrees * Math.PI) / 180);
    // Up, in the axes of the device, and then of its screen.
    const [x, y, z] = [-Math.cos(pitch) * Math.sin(roll), Math.sin(pitch), Math.cos(pitch) * Math.cos(roll)];
    calls.tilt(x * Math.cos(turn) - y * Math.sin(turn), x * Math.sin(turn) + y * Math.cos(turn), z);
  });
  // An iPad asks first, and only after a tap. If it is refused, dragging steers.
  const sensor = /** @type {{requestPermission?: () => Promise<string>} | undefined} */ (globalThis.DeviceOrientationEvent);
  canvas.addEventListener("click", () => sensor?.requestPermission?.().catch(() => {}), { once: true });
}

/** Returns a function to call in each frame. @param {Exports} calls */
export function gamepadReader(calls) {
  let before = 0;
  return () => {
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad?.mapping === "standard");
    const pad = pads.sort((a, b) => (b?.timestamp ?? 0) - (a?.timestamp ?? 0))[0];
    if (!pad) return calls.no_gamepad();
    /** @param {number} button */
    const value = (button) => pad.buttons[button]?.value ?? 0;
    const held = pad.buttons.reduce((bits, button, index) => bits | (Number(button.pressed) << index), 0);
    const [steer, forward, back] = [pad.axes[0] + value(15) - value(14), Math.max(value(7), value(0)), Math.max(value(6), value(2))];
    calls.gamepad(steer, forward, back, held, pad.axes[2], pad.axes[3], held & ~before);
    before = held;
  };
}
