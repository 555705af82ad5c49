// The recent actions of all agents, each with its verdict.

import { who } from './agents.js'
import { h } from './dom.js'
import { clock, named, t } from './language.js'
import { card, chip, dotted, empty } from './parts.js'
import { sayAction, visible } from './sentences.js'

/** @import { Entry, State } from './types.js' */

/** @type {Record<string, string>} */
const tones = { allowed: 'plain', approved: 'good', held: 'warn', refused: 'bad', failed: 'bad', owner: 'plain', lapsed: 'plain' }

/** @param {State} state */
export function actions(state) {
  return card(t('recentActions'), null, state.actions.length
    ? h('ol.actions', { tabindex: 0, 'aria-label': t('recentActions') }, state.actions.map(action))
    : empty(t('noActions'), t('noActionsHint')))
}

/** @param {Entry} entry */
function action(entry) {
  const lapsed = entry.verdict === 'owner' && /^(withdrawn|expired):/.test(entry.action)
  const verdict = entry.done && entry.code ? 'failed' : lapsed ? 'lapsed' : entry.verdict
  const note = entry.code ? entry.verdict !== 'held' && named('code', entry.code) : entry.done && !entry.changed && t('noChange')
  return h('li', { key: entry.id, 'data-verdict': verdict },
    h('p', {}, sayAction(entry.action)),
    chip(tones[verdict], named('verdict', verdict)),
    h('p.soft', {}, dotted(h('time', { datetime: entry.time }, clock(entry.time)), who(entry.agent), entry.app && visible(entry.app))),
    (note || entry.unverified) && h('p.soft', {}, [note, entry.unverified && t('unverified')].filter(Boolean).join(' ')))
}
