// The live view: one agent's desktop, the others beside it, and the recent actions.

import { actions } from './actions.js'
import { nameOf, shownEnded, shownServer } from './agents.js'
import { desktops } from './desktops.js'
import { h } from './dom.js'
import { t } from './language.js'
import { card, empty } from './parts.js'
import { desktop } from './screen.js'
import { takeOverButton, takeOverSurface } from './takeover.js'

/** @import { State } from './types.js' */

/** @param {State} state */
export function live(state) {
  return h('div.live', {}, h('div.screen', { id: 'desktop', tabindex: -1 }, screen(state)), h('div.side', {}, desktops(state), actions(state)))
}

/** @param {State} state */
function screen(state) {
  const shown = shownServer(state)
  if (!shown) return card(t('desktop'), document.fullscreenElement && fullScreenButton(), h('div.vacant', {}, absence(state)))
  const showing = Boolean(desktop?.name && !desktop.problem)
  return card(nameOf(shown.agent) || shown.label,
    h('div.row', {}, desktop?.name && h('span.soft', {}, `${t('desktop')} ${desktop.name}`),
      showing && takeOverButton(shown), (showing || document.fullscreenElement) && fullScreenButton()),
    h('div.stage', { hidden: !showing },
      h('div.glass', { key: shown.id }, h('canvas', { role: 'img', 'aria-label': t('desktop') }), h('div', { id: 'pointer' }, h('span')), takeOverSurface(shown))),
    !showing && h('div.vacant', {}, desktop && (desktop.problem ? empty(t('cannotShow'), desktop.problem) : empty(t('noDesktop'), t('noDesktopHint')))))
}

/** @param {State} state */
function absence(state) {
  const name = shownEnded()
  if (name === undefined) return empty(t('noServer'), t('noServerHint', state.commands.setup))
  return empty(name ? t('hasEnded', name) : t('agentEnded'), t(state.servers.length ? 'chooseAnother' : 'noOtherAgent'))
}

/** The whole page fills the screen, and not the picture alone, so that Stop and the held actions stay in sight. */
function fullScreenButton() {
  const full = Boolean(document.fullscreenElement)
  return document.fullscreenEnabled && h('button.quiet', {
    id: 'full-screen', onclick: () => (full ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  }, t(full ? 'exitFullScreen' : 'fullScreen'))
}
