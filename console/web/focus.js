// Keeps the keyboard's place when the focused element is drawn away.

/** The focus never passes to one of these by itself: a second press of the key would then act on it. */
const controls = 'a, button, input, select, textarea'

/**
 * Runs change, and moves a focus that it has dropped to the nearest thing that is left.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement
  /** @type {(Element | null)[]} */
  const near = []
  for (let node = focused; node && node !== document.body; node = node.parentElement) {
    near.push(node.nextElementSibling, node.previousElementSibling, node.parentElement)
  }
  change()
  if (focused?.isConnected) return
  const heir = near.find((node) => node?.isConnected && !node.matches(controls) && node.getClientRects().length > 0)
  if (!(heir instanceof HTMLElement)) return
  if (!heir.hasAttribute('tabindex')) heir.tabIndex = -1
  heir.focus({ preventScroll: true })
}
