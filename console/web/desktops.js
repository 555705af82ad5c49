// All desktops at a glance: a small picture of each, which brings it into the live view.

import { nameOf, showServer, shownServer } from './agents.js'
import { listen } from './api.js'
import { h } from './dom.js'
import { relative, t } from './language.js'
import { card, chip } from './parts.js'
import { redraw } from './redraw.js'

/** @import { Desktop } from './screen.js' */
/** @import { Server, State } from './types.js' */

/** Two frames a second show that an agent is at work, at a seventh of the live view's cost. */
const frameMs = 500
/** Twice a tile's width, for dense screens. */
const thumbnailWidth = 320

/** The tiles that are playing. @type {Map<string, { socket: ReturnType<typeof listen>, desktop?: Desktop }>} */
const playing = new Map()

/**
 * One server that is on show needs no tile.
 * @param {State} state
 */
export const tiledServers = (state) => (state.servers.length === 1 && shownServer(state) ? [] : state.servers)

/** @param {State} state */
export function desktops(state) {
  const servers = tiledServers(state)
  return servers.length > 0 && card(t('desktops'), null, h('div.tiles', {}, servers.map((server) => tile(server, state))))
}

/**
 * @param {Server} server
 * @param {State} state
 */
function tile(server, state) {
  const desktop = playing.get(server.id)?.desktop
  const blank = desktop?.problem ? t('cannotShow') : desktop && !desktop.name && t('notOpened')
  const waits = server.request || state.approvals.some(({ agent }) => agent?.server === server.id)
  return h('button.tile', {
    key: server.id, name: 'server', 'aria-pressed': server === shownServer(state), title: t('started', relative(server.started)),
    onclick: () => showServer(server.id),
  },
  h('span.thumbnail', {}, h('canvas', { id: `tile-${server.id}`, hidden: Boolean(blank) }), blank && h('span', {}, blank), waits && chip('warn', t('level.C3'))),
  h('span', {}, nameOf(server.agent) || server.label))
}

/**
 * Plays these servers' tiles, and no others.
 * @param {Server[]} servers
 */
export function playTiles(servers) {
  for (const [id, { socket }] of playing) {
    if (servers.some((server) => server.id === id)) continue
    socket.close()
    playing.delete(id)
  }
  for (const { id } of servers) {
    if (!playing.has(id)) playing.set(id, { socket: listen(`servers/${id}/screen`, (message) => receive(id, message), redraw) })
  }
}

/**
 * @param {string} id
 * @param {string | Blob} message
 */
function receive(id, message) {
  const player = playing.get(id)
  if (!player) return
  if (message instanceof Blob) {
    show(id, message).finally(() => setTimeout(player.socket.next, frameMs))
    return
  }
  /** @type {{ desktop?: Desktop }} */
  const { desktop } = JSON.parse(message)
  if (!desktop) return
  player.desktop = desktop
  redraw()
}

/**
 * @param {string} id
 * @param {Blob} jpeg
 */
async function show(id, jpeg) {
  const image = await createImageBitmap(jpeg, { resizeWidth: thumbnailWidth, resizeQuality: 'high' })
  const canvas = document.getElementById(`tile-${id}`)
  if (canvas instanceof HTMLCanvasElement) {
    Object.assign(canvas, { width: image.width, height: image.height })
    canvas.getContext('2d')?.drawImage(image, 0, 0)
  }
  image.close()
}
