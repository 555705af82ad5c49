// What this browser remembers. The address wins, so that dsh can give its frames its own choices.

const address = new URLSearchParams(location.search)

/** The one view that a frame in dsh shows, or null for the whole console. */
export const embedded = address.get('embed')

/** @type {Map<string, string>} */
const chosen = new Map()

/** @param {'lang' | 'theme'} name */
export function preference(name) {
  try {
    return chosen.get(name) ?? address.get(name) ?? localStorage.getItem(name)
  } catch {
    return null // Storage is switched off.
  }
}

/**
 * @param {'lang' | 'theme'} name
 * @param {string} value
 */
export function prefer(name, value) {
  chosen.set(name, value)
  try {
    localStorage.setItem(name, value)
  } catch {
    // Without storage the choice lasts until the page closes.
  }
}
