// Talks to the console's JSON routes and sockets.

import { t } from './language.js'

/** Long enough not to spin while the console is down, short enough that its return is not missed. */
const reconnectMs = 1500

export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{ error: string, key?: string, value?: string }} refusal
   */
  constructor(status, { error, key, value = '' }) {
    super(status === 404 ? t('gone') : error)
    this.status = status
    /** The setting that was refused, if that was the trouble. */
    this.fault = key ? { key, value } : undefined
  }
}

/**
 * Calls a route. The caller names the type of the answer.
 * @template Answer
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
export async function call(method, path, body) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { 'Content-Type': 'application/json' },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, { error: t('offline') })
  })
  // A reload brings up the page that says how to sign in.
  if (response.status === 401) location.reload()
  const answer = await response.json()
  if (!response.ok) throw new ApiError(response.status, answer)
  return answer
}

/**
 * Listens to a socket, and reconnects when it drops, until it is closed.
 * @param {string} path
 * @param {(message: string | Blob) => void} onMessage
 * @param {() => void} onDrop
 */
export function listen(path, onMessage, onDrop) {
  /** @type {WebSocket} */
  let socket
  let retry = 0
  function connect() {
    socket = new WebSocket(`ws://${location.host}/api/${path}`)
    socket.onmessage = (event) => onMessage(event.data)
    socket.onclose = () => {
      retry = window.setTimeout(connect, reconnectMs)
      onDrop()
    }
  }
  connect()
  return {
    /** Tells the console that the page is ready for more. */
    next() {
      if (socket.readyState === WebSocket.OPEN) socket.send('next')
    },
    close() {
      clearTimeout(retry)
      socket.onmessage = socket.onclose = null
      socket.close()
    },
  }
}
