// The live view: a server's desktop, and the recent actions.

import { h } from './dom.js'
import { clock, named, relative, t } from './language.js'
import { card, chip, empty } from './parts.js'
import { redraw } from './redraw.js'
import { desktop } from './screen.js'
import { sayAction } from './sentences.js'

/** @import { Entry, State } from './types.js' */

/** @type {Record<string, string>} */
const tones = { allowed: 'plain', approved: 'good', held: 'warn', refused: 'bad', failed: 'bad', owner: 'plain', lapsed: 'plain' }

let picked = ''

/**
 * The server on show: the owner's pick while it runs, else the oldest.
 * @param {State} state
 */
export const shownServer = (state) => state.servers.find((server) => server.id === picked) ?? state.servers.at(0)

/** @param {State} state */
export function live(state) {
  return h('div.live', {}, screen(state),
    card(t('recentActions'), null, state.actions.length
      ? h('ol.actions', { tabindex: 0, 'aria-label': t('recentActions') }, state.actions.map(action))
      : empty(t('noActions'), t('noActionsHint'))))
}

/** @param {State} state */
function screen(state) {
  const shown = shownServer(state)
  if (!shown) return card(t('desktop'), null, h('div.vacant', {}, empty(t('noServer'), t('noServerHint'))))
  const showing = Boolean(desktop?.name && !desktop.problem)
  const servers = state.servers.map((server) => h('button.quiet', {
    key: server.id, name: 'server', 'aria-pressed': server === shown, title: t('started', relative(server.started)),
    onclick: () => {
      picked = server.id
      redraw()
    },
  }, `${server.label} · ${server.pid}`))
  const fullScreen = h('button.quiet', { onclick: () => document.querySelector('.stage')?.requestFullscreen() }, t('fullScreen'))
  return card(desktop?.name ? `${t('desktop')} ${desktop.name}` : t('desktop'),
    h('div.row', {}, h('div.row.servers', { role: 'group', 'aria-label': t('servers') }, servers), showing && document.fullscreenEnabled && fullScreen),
    h('div.stage', { hidden: !showing },
      h('div.glass', { key: shown.id }, h('canvas', { role: 'img', 'aria-label': t('desktop') }), h('div', { id: 'pointer' }, h('span')))),
    !showing && h('div.vacant', {}, desktop && (desktop.problem ? empty(t('cannotShow'), desktop.problem) : empty(t('noDesktop'), t('noDesktopHint')))))
}

/** @param {Entry} entry */
function action(entry) {
  const lapsed = entry.verdict === 'owner' && /^(withdrawn|expired):/.test(entry.action)
  const verdict = entry.done && entry.code ? 'failed' : lapsed ? 'lapsed' : entry.verdict
  const notes = [
    entry.app,
    entry.verdict !== 'held' && entry.code,
    entry.done && !entry.code && !entry.changed && t('noChange'),
    entry.unverified && t('unverified'),
  ]
  return h('li', { key: entry.id, 'data-verdict': verdict },
    h('p', {}, sayAction(entry.action)),
    chip(tones[verdict], named('verdict', verdict)),
    h('p.soft', {}, h('time', { datetime: entry.time }, clock(entry.time)), notes.flatMap((note) => (note ? [` · ${note}`] : []))))
}
