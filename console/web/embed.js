// What a frame tells the page round it. Only a page that the console was told of can frame it,
// and nothing here is secret.

import { embedded } from './preferences.js'

/** @param {{ type: string, level?: string, open?: number, host?: string, handle?: string }} message */
export function tellHost(message) {
  if (embedded) parent.postMessage(message, '*')
}

// Key presses do not leave a frame, so the host's panel cannot hear its own Esc.
addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !event.isComposing) tellHost({ type: 'deskhand:close' })
})
