// What stands round every view: the bar, the warnings and the footer.

import { showApprovals } from './approvals.js'
import { h } from './dom.js'
import { isChinese, named, t } from './language.js'
import { banner, chip } from './parts.js'
import { embedded, prefer, preference } from './preferences.js'
import { redraw } from './redraw.js'
import { offline, order } from './state.js'
import { attempt } from './toast.js'

/** @import { State } from './types.js' */

export const tabs = ['live', 'inbox', 'traces', 'guards', 'attention']

/**
 * @param {State} state
 * @param {string} current
 */
export function bar(state, current) {
  return h('header', { 'data-waiting': state.approvals.length > 0 }, h('div.bar', {},
    h('h1', {}, h('img', { src: 'icon.svg', alt: '', width: 24, height: 24 }), h('span', {}, 'deskhand')),
    h('nav', {}, tabs.map((tab) => h('a', { href: `#${tab}`, 'aria-current': tab === current ? 'page' : undefined },
      named('tab', tab), tab === 'inbox' && state.open > 0 && chip(state.level, String(state.open))))),
    status(state),
    // Stop only ever stops. Resume stands elsewhere, so that no second press can reach it.
    h('button.danger', { id: 'stop', 'aria-disabled': state.stopped && !offline, onclick: () => (offline || !state.stopped) && attempt(() => order('stop')) }, t('stop'))))
}

/** @param {State} state */
function status(state) {
  if (!offline && state.approvals.length) {
    return h('button.chip.status', { 'data-tone': 'warn', onclick: showApprovals }, h('span.dot'), t('waiting', state.approvals.length))
  }
  const word = offline ? 'offline' : state.stopped ? 'stopped' : state.servers.length ? 'running' : 'idle'
  const tone = { offline: 'bad', stopped: 'bad', running: 'good', idle: 'plain' }[word]
  // It leads to the warning, which may be scrolled away.
  if (tone === 'bad') return h('button.chip.status', { id: 'status', 'data-tone': tone, onclick: () => scrollTo(0, 0) }, h('span.dot'), t(`is.${word}`))
  return h('span.chip.status', { id: 'status', role: 'status', 'data-tone': tone }, h('span.dot'), t(`is.${word}`))
}

/** @param {State | undefined} state */
export function warnings(state) {
  return h('div.stack', { id: 'warnings' },
    offline && banner('bad', t('offline'), state && t('offlineHint', state.commands.stop, state.commands.console)),
    state?.stopped && banner('bad', t('stopped'), t('stoppedHint'),
      !embedded && h('button.primary', { id: 'resume', onclick: () => attempt(() => order('resume')) }, t('resume'))),
    state?.settingsProblem && banner('bad', t('brokenFile'), h('pre', {}, state.settingsProblem)),
    (state?.problems ?? []).map((problem) => banner('bad', t('problem'), problem)))
}

export function footer() {
  /**
   * @param {'lang' | 'theme'} name
   * @param {string} value
   * @param {string} current
   * @param {string} label
   */
  const option = (name, value, current, label) => h('button.quiet', {
    id: `${name}-${value}`, 'aria-pressed': value === current,
    onclick: () => {
      prefer(name, value)
      redraw()
    },
  }, label)
  const language = isChinese() ? 'zh' : 'en'
  return h('footer', {},
    h('div.row', { role: 'group', 'aria-label': t('language') }, option('lang', 'en', language, 'English'), option('lang', 'zh', language, '中文')),
    h('div.row', { role: 'group', 'aria-label': t('theme') },
      ['auto', 'light', 'dark'].map((theme) => option('theme', theme, preference('theme') ?? 'auto', named('theme', theme)))))
}
