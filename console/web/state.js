// The console's state, kept current over a socket, and the orders that change it.

import { call, listen } from './api.js'
import { redraw } from './redraw.js'
import { dismissError } from './toast.js'

/** @import { State } from './types.js' */

/** The last state heard, which stays on show while the console is away. @type {State | undefined} */
export let state
export let offline = false

/** @type {ReturnType<typeof listen> | undefined} */
let socket

/** @param {(now: State, before: State | undefined) => void} onChange */
export function follow(onChange) {
  socket = listen('updates', (message) => {
    const before = state
    /** @type {State} */
    const now = JSON.parse(String(message))
    state = now
    if (offline) dismissError()
    offline = false
    onChange(now, before)
    redraw()
  }, () => {
    offline = true
    redraw()
    // A socket cannot tell a lapsed sign-in from a console that is down. A route can.
    call('GET', 'health').catch(() => undefined)
  })
}

/**
 * Posts an order. The new state comes over the socket, so that states never arrive out of turn.
 * @template Answer
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
export async function order(path, body) {
  try {
    return await call('POST', path, body)
  } finally {
    socket?.next()
  }
}
