// Taking a desktop over and handing it back. An agent's request stands above every view until it is answered.

import { who } from './agents.js'
import { h } from './dom.js'
import { t } from './language.js'
import { manualInput } from './manual.js'
import { embedded } from './preferences.js'
import { redraw } from './redraw.js'
import { order } from './state.js'
import { attempt, say } from './toast.js'

/** @import { Input } from './manual.js' */
/** @import { Server, State } from './types.js' */

/** The desktop that this page has taken over. @type {{ id: string, socket: WebSocket, ready: boolean, focused: boolean, leaving: boolean } | undefined} */
let held

/** @param {string} problem */
const complain = (problem) => attempt(() => Promise.reject(new Error(problem)))

/** @param {Input} input */
function send(input) {
  if (held?.socket.readyState === WebSocket.OPEN) held.socket.send(JSON.stringify(input))
}

/** @param {Server} server */
function takeOver({ id }) {
  held?.socket.close()
  const mine = { id, socket: new WebSocket(`ws://${location.host}/api/servers/${id}/take-over`), ready: false, focused: false, leaving: false }
  held = mine
  mine.socket.onmessage = (event) => {
    /** @type {{ ready?: boolean, problem?: string, ended?: boolean }} */
    const notice = JSON.parse(event.data)
    if (notice.problem) complain(notice.problem)
    else if (notice.ended && mine.leaving) say(t('handedBack'))
    if (notice.ended && held === mine) held = undefined
    mine.ready ||= Boolean(notice.ready)
    redraw()
  }
  mine.socket.onclose = () => {
    if (held !== mine) return
    held = undefined
    complain(t('takeOverLost'))
  }
  redraw()
}

/**
 * @param {Server} server
 * @param {boolean} decline
 */
function handBack({ id }, decline) {
  if (held?.id === id && held.ready) {
    // Down the same socket, it cannot overtake the last key.
    held.leaving = true
    send({ type: 'handBack' })
    return
  }
  attempt(async () => {
    await order(`servers/${id}/hand-back`, { decline })
    say(t(decline ? 'declined' : 'handedBack'))
  })
}

/**
 * A card for each desktop that waits for the owner, or that they have.
 * @param {State} state
 * @param {(id: string) => void} show turns the page to a server's live view
 */
export function handovers(state, show) {
  const waiting = state.servers.filter((server) => server.request || server.taken || server.id === held?.id)
  return waiting.length > 0 && h('div.stack', { id: 'handovers', 'aria-live': 'polite' }, waiting.map((server) => handover(server, show)))
}

/**
 * @param {Server} server
 * @param {(id: string) => void} show
 */
function handover(server, show) {
  const { id, request, taken, virtual } = server
  const here = held?.id === id
  const title = here && !held?.ready ? 'takingOver' : taken || here ? 'youHaveIt' : 'askedForYou'
  const hint = here ? (virtual ? 'holdingHint' : 'holdingRealHint') : taken ? 'takenElsewhereHint' : virtual ? 'askedHint' : 'askedRealHint'
  function begin() {
    show(id)
    takeOver(server)
  }
  // A frame has no live view.
  const start = embedded && virtual
    ? h('a', { href: `/#live/${id}`, target: '_blank' }, t('openConsole'))
    : h(virtual ? 'button.primary' : 'button', { name: 'take-over', onclick: begin }, t('takeOver'))
  return h('section.handover', { key: id, 'data-tone': taken || here ? 'good' : 'warn', 'aria-label': t(title) },
    h('div.grow', {},
      h('p.row', {}, h('strong.toned', {}, t(title)), who(server.agent)),
      request && h('p.message', {}, request.message),
      h('p.soft', {}, t(hint))),
    h('div.row', {},
      !here && start,
      h(here || !virtual ? 'button.primary' : 'button', { key: 'back', name: 'hand-back', onclick: () => handBack(server, false) }, t(taken || here ? 'handBack' : 'requestDone')),
      !here && !taken && h('button.quiet', { name: 'decline', onclick: () => handBack(server, true) }, t('decline'))))
}

/**
 * The live view's own way to take over, when the agent has not asked.
 * @param {Server} server
 */
export function takeOverButton(server) {
  return server.virtual && !server.request && !server.taken && held?.id !== server.id &&
    h('button', { name: 'take-over', onclick: () => takeOver(server) }, t('takeOver'))
}

/**
 * What lies over the live view's picture, and takes the owner's mouse and keys.
 * @param {Server} server
 */
export function takeOverSurface(server) {
  const mine = held
  if (!server.virtual || mine?.id !== server.id || !mine.ready) return null
  // The picture may come later than the desktop does, and what is hidden takes no focus.
  queueMicrotask(() => {
    const field = document.getElementById('manual-keys')
    if (!mine.focused) field?.focus({ preventScroll: true })
    mine.focused ||= document.activeElement === field
  })
  return manualInput(send)
}
