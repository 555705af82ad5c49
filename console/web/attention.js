// The settings that say when the owner is called, and a dry run of them.

import { call } from './api.js'
import { fieldOf, h } from './dom.js'
import { changes, valueOf } from './draft.js'
import { choice, lines, number, options, text, toggle } from './fields.js'
import { named, t } from './language.js'
import { card, chip } from './parts.js'
import { attempt } from './toast.js'
import { redraw } from './redraw.js'
import { words } from './words.js'

/** @import { Decision } from './types.js' */

const reasons = Object.keys(words).flatMap((word) => (word.startsWith('reason.') ? [word.slice('reason.'.length)] : []))

const signal = { kind: 'TOOL_FAILURE_LOOP', authority: 'runtime', severityHint: 0, userViewing: false }

/** The last run, and what it was a run of. @type {{ asked: string, current: Decision, candidate: Decision } | undefined} */
let result

export function attention() {
  const quiet = valueOf('attention.quietHours.enabled') === true
  return [
    card(t('calls'), null,
      choice('attention.notificationLevel', 'from', ['C1', 'C2', 'C3']),
      number('attention.maxInterruptsPerHour', 0, 10),
      toggle('attention.quietHours.enabled'),
      quiet && text('attention.quietHours.start', 'time'),
      quiet && text('attention.quietHours.end', 'time'),
      quiet && text('attention.quietHours.timeZone', 'text', 'Asia/Shanghai'),
      lines('attention.suppressedReasons', 'TASK_COMPLETED')),
    dryRun(),
    card(t('delivery'), null,
      toggle('attention.desktopNotifications'),
      text('attention.webhookUrl', 'url'),
      toggle('attention.privacySafeSummary'),
      toggle('attention.openOnCritical')),
    card(t('thresholds'), null,
      number('attention.longRunThresholdMinutes', 1, 120),
      choice('attention.subagentPressure', 'pressure', ['relaxed', 'standard', 'strict']),
      number('attention.dedupeWindowMinutes', 0, 120),
      number('attention.bundleWindowSeconds', 0, 900),
      number('attention.healthPollSeconds', 5, 300),
      number('attention.maxInboxItems', 50, 5000),
      toggle('attention.provideTools')),
  ]
}

const question = () => ({ ...signal, candidate: changes().attention ?? {} })

async function run() {
  const asked = question()
  /** @type {{ current: Decision, candidate: Decision }} */
  const answer = await call('POST', 'dry-run', asked)
  result = { ...answer, asked: JSON.stringify(asked) }
}

/** @param {Partial<typeof signal>} change */
function vary(change) {
  Object.assign(signal, change)
  redraw()
}

function dryRun() {
  // An answer to other settings, or another event, would mislead.
  const shown = result?.asked === JSON.stringify(question()) && result
  return card(t('dryRun'), null,
    h('div.pad.stack.close', {},
      h('p.soft', {}, t('dryRunHint')),
      h('div.row', {},
        h('select', { 'aria-label': t('event'), value: signal.kind, onchange: (e) => vary({ kind: fieldOf(e).value }) }, options('reason', reasons)),
        h('select', { 'aria-label': t('evidence'), value: signal.authority, onchange: (e) => vary({ authority: fieldOf(e).value }) },
          options('authority', ['host', 'runtime', 'derived', 'heuristic']))),
      h('div.row', {},
        h('label.row', {}, h('input', { type: 'checkbox', checked: signal.severityHint > 0, onchange: (e) => vary({ severityHint: fieldOf(e).checked ? 3 : 0 }) }), t('blocked')),
        h('label.row', {}, h('input', { type: 'checkbox', checked: signal.userViewing, onchange: (e) => vary({ userViewing: fieldOf(e).checked }) }), t('viewing')),
        h('span.grow'),
        h('button', { id: 'dry-run', type: 'button', onclick: () => attempt(run) }, t('tryIt')))),
    shown && h('div.pad.compare', { id: 'dry-run-result', role: 'status' }, outcome(t('asSaved'), shown.current), outcome(t('asEdited'), shown.candidate)))
}

/**
 * @param {string} title
 * @param {Decision} decision
 */
function outcome(title, decision) {
  return h('div', {},
    h('p.soft', {}, title),
    h('p.row', {}, chip(decision.level, decision.level), h('strong', {}, named('action', decision.action))),
    decision.suppressedBy && h('p.soft', {}, `${t('heldBackBy')}: ${named('scope', decision.suppressedBy)}`))
}
