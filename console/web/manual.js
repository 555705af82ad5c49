// Turns the owner's mouse and keyboard into input for a desktop.
//
// Characters go as text, from a hidden field, so that the owner's own layout, dead keys and input
// method apply. Every other key is one whole press, so none can be left down.

import { fieldOf, h } from './dom.js'
import { t } from './language.js'

/**
 * @typedef {object} Input
 * @property {'move' | 'down' | 'up' | 'wheel' | 'key' | 'text' | 'release' | 'handBack'} type
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [button]
 * @property {number} [dx]
 * @property {number} [dy]
 * @property {string} [key]
 * @property {string} [text]
 */

/** What one notch of a wheel scrolls, in each of an event's units: pixels, lines and pages. */
const notch = [100, 3, 1]
const namedKey = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|ContextMenu|F\d+)$/
/** What a phone's keyboard does without a key event. @type {Record<string, string>} */
const editKeys = { deleteContentBackward: 'backspace', deleteContentForward: 'delete', insertLineBreak: 'enter' }
const onMac = /Mac|iPhone|iPad/.test(navigator.userAgent)

/** The part of a notch that a touchpad has scrolled so far. */
const scrolled = { x: 0, y: 0 }
/** The owner's last copy was made on the desktop, so that is the clipboard to paste from. */
let copiedThere = false
addEventListener('blur', () => (copiedThere = false))

// Browsers tell of a composition's text before its end, and then of nothing more.
addEventListener('compositionend', ({ target }) => target instanceof HTMLElement && target.id === 'manual-keys' && target.dispatchEvent(new InputEvent('input')))

/**
 * The modifiers as the desktop knows them, where Command does what Ctrl does.
 * @param {KeyboardEvent | MouseEvent} event
 */
function modifiers({ ctrlKey, altKey, shiftKey, metaKey }) {
  return [(ctrlKey || (onMac && metaKey)) && 'ctrl', altKey && 'alt', shiftKey && 'shift', !onMac && metaKey && 'super'].filter(Boolean)
}

/**
 * The chord of a key that types no character, or else nothing.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  // Safari ends a composition before it tells of the key that did so, and marks that key with 229.
  if (event.isComposing || event.keyCode === 229) return undefined
  const shortcut = (event.ctrlKey || event.metaKey || (event.altKey && !onMac)) && !event.getModifierState('AltGraph')
  if (namedKey.test(event.key)) return [...modifiers(event), event.key.toLowerCase()].join('+')
  if (!shortcut || [...event.key].length > 1) return undefined
  // On a layout with no Latin letters, a shortcut goes by the key's place.
  const key = event.key > '~' && event.code.startsWith('Key') ? event.code.slice(3) : event.key
  return [...modifiers(event), key === ' ' ? 'space' : key.toLowerCase()].join('+')
}

/** @param {(input: Input) => void} send */
function keys(send) {
  return h('textarea', {
    id: 'manual-keys', 'aria-label': t('manualKeys'), rows: 1, placeholder: ' ', autocomplete: 'off', autocapitalize: 'off', autocorrect: 'off', spellcheck: 'false',
    onkeydown(event) {
      const chord = chordOf(/** @type {KeyboardEvent} */ (event))
      const pastes = chord === 'ctrl+v' || chord === 'ctrl+shift+v' || chord === 'shift+insert'
      if (!chord || (pastes && !copiedThere)) return
      event.preventDefault()
      copiedThere ||= /^ctrl\+(shift\+)?[cx]$/.test(chord)
      // Tab belongs to the desktop, so the keyboard needs another way out.
      if (chord === 'shift+escape') /** @type {HTMLElement | null} */ (document.querySelector('[name=hand-back]'))?.focus()
      else send({ type: 'key', key: chord })
    },
    onbeforeinput(event) {
      const { inputType, isComposing } = /** @type {InputEvent} */ (event)
      if (isComposing || !editKeys[inputType]) return
      event.preventDefault()
      send({ type: 'key', key: editKeys[inputType] })
    },
    oninput(event) {
      const field = fieldOf(event)
      if (/** @type {InputEvent} */ (event).isComposing || !field.value) return
      send({ type: 'text', text: field.value })
      field.value = ''
    },
    onpaste(event) {
      event.preventDefault()
      // A password manager often copies a line end too.
      const text = /** @type {ClipboardEvent} */ (event).clipboardData?.getData('text/plain').replace(/^([^\r\n]+)\r?\n$/, '$1')
      if (text) send({ type: 'text', text })
    },
  })
}

/**
 * The surface that takes the input. It lies over the desktop's picture, and has its size.
 * @param {(input: Input) => void} send
 */
export function manualInput(send) {
  /** @param {MouseEvent} event */
  function place(event) {
    const box = fieldOf(event).getBoundingClientRect()
    return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height, key: modifiers(event).join('+') }
  }
  /** @param {'down' | 'up'} type */
  const button = (type) => (/** @type {Event} */ event) => {
    const pointer = /** @type {PointerEvent} */ (event)
    if (pointer.isPrimary && pointer.button <= 2) send({ type, button: pointer.button, ...place(pointer) })
  }
  return h('div', {
    id: 'manual', key: 'manual',
    onpointerdown(event) {
      const pointer = /** @type {PointerEvent} */ (event)
      // With the capture, a drag that leaves the picture still ends.
      fieldOf(event).setPointerCapture(pointer.pointerId)
      // An input method opens its window at the field, so that goes where the owner clicks.
      const { x, y } = place(pointer)
      const field = document.getElementById('manual-keys')
      Object.assign(field?.style ?? {}, { left: `min(${x * 100}%, 100% - 12em)`, top: `min(${y * 100}%, 100% - 2em)` })
      field?.focus({ preventScroll: true })
      button('down')(event)
    },
    onpointerup: button('up'),
    onpointercancel: () => send({ type: 'release' }),
    onpointermove(event) {
      const pointer = /** @type {PointerEvent} */ (event)
      if (pointer.isPrimary) send({ type: 'move', ...place(pointer) })
    },
    onmousedown: (event) => event.preventDefault(), // which would take the focus from the field
    oncontextmenu: (event) => event.preventDefault(),
    onwheel(event) {
      event.preventDefault()
      const wheel = /** @type {WheelEvent} */ (event)
      scrolled.x += wheel.deltaX / notch[wheel.deltaMode]
      scrolled.y += wheel.deltaY / notch[wheel.deltaMode]
      const [dx, dy] = [Math.round(scrolled.x), Math.round(scrolled.y)]
      scrolled.x -= dx
      scrolled.y -= dy
      if (dx || dy) send({ type: 'wheel', dx, dy, ...place(wheel) })
    },
  }, keys(send))
}
