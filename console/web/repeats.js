// One gesture does one thing. A button often goes when it is pressed, and the second half of a
// double click, or a key that is held, would press whichever one takes its place.

/** The longest that systems take two clicks for a double click by default. */
const doubleClickMs = 500
/** How far a hand strays between them, in pixels. */
const strayPx = 8

/** The last button that a pointer pressed. @type {{ button: HTMLButtonElement, event: MouseEvent } | undefined} */
let last

/** @param {Event} event */
const buttonOf = ({ target }) => (target instanceof Element ? target.closest('button') : null)

/**
 * A touch screen does not count its taps, so there a button's twin in the same place is the sign.
 * @param {HTMLButtonElement} button
 * @param {MouseEvent} event
 */
function isSecondTap(button, event) {
  return last !== undefined && last.button !== button && button.name !== '' && button.name === last.button.name &&
    event.timeStamp - last.event.timeStamp < doubleClickMs && Math.hypot(event.x - last.event.x, event.y - last.event.y) < strayPx
}

export function ignoreRepeats() {
  addEventListener('click', (event) => {
    const button = buttonOf(event)
    // A click that comes from the keyboard has no count. Stop is never in doubt.
    if (!button || event.detail === 0 || button.id === 'stop') return
    if (event.detail > 1 || isSecondTap(button, event)) {
      event.preventDefault()
      event.stopPropagation()
    } else last = { button, event }
  }, { capture: true })
  addEventListener('keydown', (event) => {
    if (event.repeat && event.key === 'Enter' && buttonOf(event)) event.preventDefault()
  }, { capture: true })
}
