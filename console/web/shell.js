// What stands round every view: the bar, the warnings and the footer.

import { showApprovals } from './approvals.js'
import { h } from './dom.js'
import { isChinese, named, t } from './language.js'
import { banner, chip } from './parts.js'
import { prefer, preference } from './preferences.js'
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
    h(state.stopped ? 'button.primary' : 'button.danger', {
      id: state.stopped ? 'resume' : 'stop',
      onclick: (event) => {
        if (!state.stopped) attempt(() => order('stop'))
        // The second half of a double click on Stop must not resume.
        else if (/** @type {MouseEvent} */ (event).detail < 2) attempt(() => order('resume'))
      },
    }, t(state.stopped ? 'resume' : 'stop'))))
}

/** @param {State} state */
function status(state) {
  if (!offline && state.approvals.length) {
    return h('button.chip.status', { 'data-tone': 'warn', onclick: showApprovals }, h('span.dot'), t('waiting', state.approvals.length))
  }
  const word = offline ? 'offline' : state.stopped ? 'stopped' : state.servers.length ? 'running' : 'idle'
  const tone = { offline: 'bad', stopped: 'bad', running: 'good', idle: 'plain' }[word]
  return h('span.chip.status', { id: 'status', role: 'status', 'data-tone': tone }, h('span.dot'), t(`is.${word}`))
}

/** @param {State | undefined} state */
export function warnings(state) {
  return h('div.stack', { id: 'warnings' },
    offline && banner('bad', t('offline'), t('offlineHint')),
    state?.stopped && banner('bad', t('stopped'), t('stoppedHint')),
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
