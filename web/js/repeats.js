// A double click or a held key acts once. By the second time, a button often stands for something else: the next
// move to delete, or the other player's choice. Those that are meant to be repeated have `data-repeats`.

export const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 20;

/** @param {Event} event */
function isGuarded({ target }) {
  return target instanceof Element && target.closest("button, .line") && !target.closest("[data-repeats]");
}

export function initRepeats() {
  let isTouch = false;
  /** @type {MouseEvent | null} */
  let last = null;

  /**
   * Not every browser counts taps as it counts clicks.
   * @param {MouseEvent} event
   */
  const isSecondTap = ({ timeStamp, x, y }) =>
    last !== null && timeStamp - last.timeStamp < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PX;

  /** @param {MouseEvent} event */
  const onClick = (event) => {
    // A click from the keyboard or a script has no count.
    if (!event.detail) return;
    // In a line of moves, the second tap is the one that plays.
    const confirms = isTouch && /** @type {Element} */ (event.target).closest("span.line");
    const isRepeat = isTouch ? isSecondTap(event) : event.detail > 1;
    last = event;
    if (!isRepeat || confirms || !isGuarded(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  /** @param {PointerEvent} event */
  const onPress = (event) => {
    isTouch = event.pointerType === "touch";
  };
  addEventListener("pointerdown", onPress, { capture: true });
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && isGuarded(event)) event.preventDefault();
  });
}
