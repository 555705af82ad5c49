// Lets any module ask for the page to be drawn again, without knowing who draws it.

/** @type {(() => void) | undefined} */
let painter
let due = false

/** @param {() => void} paint */
export function paintWith(paint) {
  painter = paint
  redraw()
}

/** Not an animation frame: a hidden tab gets none, and its title must still change. */
export function redraw() {
  if (due) return
  due = true
  queueMicrotask(() => {
    due = false
    painter?.()
  })
}
