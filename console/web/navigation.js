// Moves the page to a view, and to something in it.

/**
 * Works also where the address says so already, since the owner may have scrolled away.
 * @param {string} place such as "inbox/12"
 */
export function go(place) {
  if (location.hash === `#${place}`) dispatchEvent(new HashChangeEvent('hashchange'))
  else location.hash = place
}
