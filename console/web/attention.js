// The settings that say when the owner is called, and a dry run of them.

import { call } from './api.js'
import { fieldOf, h } from './dom.js'
import { blame, changes, saved } from './draft.js'
import { choice, lines, number, options, text, toggle } from './fields.js'
import { named, t } from './language.js'
import { card, chip } from './parts.js'
import { redraw } from './redraw.js'
import { state } from './state.js'
import { attempt } from './toast.js'
import { words } from './words.js'

/** @import { Decision } from './types.js' */

/** A recovery only joins an item, and is never judged. */
const reasons = Object.keys(words).flatMap((word) => word.match(/^reason\.(?!HOST_STALL_RECOVERED)(.*)/)?.[1] ?? [])

let kind = 'TOOL_FAILURE_LOOP'

/** The last run, and what it was a run of. @type {{ asked: string, current: Decision, candidate: Decision } | undefined} */
let result

export function attention() {
  return [
    card(t('calls'), null,
      choice('attention.notificationLevel', 'from', ['C1', 'C2', 'C3']),
      number('attention.maxInterruptsPerHour', 0, 10),
      toggle('attention.quietHours.enabled'),
      text('attention.quietHours.start', 'time'),
      text('attention.quietHours.end', 'time'),
      text('attention.quietHours.timeZone', 'text', 'Asia/Shanghai'),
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

const question = () => ({ kind, candidate: changes().attention ?? {} })

/** All that an answer rests on. One to another event, other settings or an earlier budget would mislead. */
const basis = () => JSON.stringify([question(), saved?.revision, state?.inbox.map((item) => item.alerts)])

async function run() {
  const asked = basis()
  try {
    /** @type {{ current: Decision, candidate: Decision }} */
    const answer = await call('POST', 'dry-run', question())
    result = { ...answer, asked }
  } catch (error) {
    if (!blame(error)) throw error
  }
}

/** @param {Event} event */
function choose(event) {
  kind = fieldOf(event).value
  redraw()
}

function dryRun() {
  if (result?.asked !== basis()) result = undefined
  return card(t('dryRun'), null,
    h('div.pad.stack.close', {},
      h('p.soft', {}, t('dryRunHint')),
      h('div.row', {},
        h('select', { id: 'dry-run-event', 'aria-label': t('event'), value: kind, onchange: choose }, options('reason', reasons)),
        h('button', { id: 'dry-run', type: 'button', onclick: () => attempt(run) }, t('tryIt')))),
    result && h('div.pad.compare', { id: 'dry-run-result', role: 'status' }, outcome(t('asSaved'), result.current), outcome(t('asEdited'), result.candidate)))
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
