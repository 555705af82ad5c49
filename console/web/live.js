// The live view: a server's desktop, and the recent actions.

import { actions } from './actions.js'
import { h } from './dom.js'
import { relative, t } from './language.js'
import { card, empty } from './parts.js'
import { redraw } from './redraw.js'
import { desktop } from './screen.js'
import { takeOverButton, takeOverSurface } from './takeover.js'

/** @import { State } from './types.js' */

let picked = ''

/**
 * The server on show: the owner's pick while it runs, else one that waits for them, else the oldest.
 * @param {State} state
 */
export const shownServer = (state) => state.servers.find((server) => server.id === picked) ??
  state.servers.find((server) => server.taken) ?? state.servers.find((server) => server.request) ?? state.servers.at(0)

/** @param {string} id */
export function showServer(id) {
  picked = id
  location.hash = 'live'
  redraw()
}

/** @param {State} state */
export function live(state) {
  return h('div.live', {}, screen(state), actions(state))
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
    h('div.row', {}, h('div.row.servers', { role: 'group', 'aria-label': t('servers') }, servers), showing && takeOverButton(shown), showing && document.fullscreenEnabled && fullScreen),
    h('div.stage', { hidden: !showing },
      h('div.glass', { key: shown.id }, h('canvas', { role: 'img', 'aria-label': t('desktop') }), h('div', { id: 'pointer' }, h('span')), takeOverSurface(shown))),
    !showing && h('div.vacant', {}, desktop && (desktop.problem ? empty(t('cannotShow'), desktop.problem) : empty(t('noDesktop'), t('noDesktopHint')))))
}
