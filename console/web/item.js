// One inbox item, and what can be done with it.

import { hasDesktop, showServer, who } from './agents.js'
import { call } from './api.js'
import { showApprovals } from './approvals.js'
import { fieldOf, h } from './dom.js'
import { tellHost } from './embed.js'
import { clock, named, relative, t } from './language.js'
import { chip, dotted, facts } from './parts.js'
import { embedded } from './preferences.js'
import { sayRule } from './sentences.js'
import { order } from './state.js'
import { attempt, say } from './toast.js'

/** @import { Child } from './dom.js' */
/** @import { Evidence, Explanation, Item, Jump } from './types.js' */

/** The one panel that is open under an item. @type {{ id: string, name: string, draw: (item: Item) => Child } | undefined} */
let panel

/** Feedback notes as typed, by item. @type {Map<string, string>} */
const notes = new Map()

/** @param {Item} item */
export const isOpen = (item) => item.status === 'open' || item.status === 'seen'

/**
 * @param {Item} item
 * @param {boolean} wanted the address names it
 */
export function itemCard(item, wanted) {
  const until = { snoozed: item.snoozedUntil, muted: item.mutedUntil }[item.status]
  const opened = panel?.id === item.id ? panel : undefined
  /**
   * @param {'snooze' | 'jump' | 'explain' | 'feedback'} name
   * @param {(item: Item) => Promise<((item: Item) => Child) | undefined>} prepare
   */
  const opener = (name, prepare) => h('button.quiet', {
    name, 'aria-expanded': opened?.name === name,
    onclick: () => attempt(async () => {
      const draw = opened?.name === name ? undefined : await prepare(item)
      panel = draw && { id: item.id, name, draw }
    }),
  }, t(name))

  return h('article.card.item', {
    key: item.id, id: `item-${item.id}`, tabindex: -1, 'aria-current': wanted, 'data-status': item.status, 'data-tone': isOpen(item) ? item.level : 'plain',
  },
  h('div.pad.stack.close', {},
    h('div', {},
      h('div.row', {},
        h('h3.grow', {}, named('reason', item.reason)),
        chip(isOpen(item) ? item.level : 'plain', `${item.level} · ${named('level', item.level)}`)),
      h('p.soft', {}, dotted(
        who(item.agent), relative(item.updatedAt), item.count > 1 && t('times', item.count),
        !isOpen(item) && named('status', item.status), until && t('until', relative(until))))),
    h('ul.evidence', { 'aria-label': t('evidence') }, item.evidence.map((fact) => evidence(fact, item))),
    h('div.row.deeds', {},
      isOpen(item) && h('button', { name: 'acknowledge', onclick: () => act(item, 'acknowledge') }, t('acknowledge')),
      (until || item.status === 'acknowledged') && h('button', { name: 'reopen', onclick: () => act(item, 'reopen') }, t('reopen')),
      isOpen(item) && opener('snooze', async () => snoozePanel),
      isOpen(item) && h('button.quiet', { name: 'mute', title: t('muteHint'), onclick: () => act(item, 'mute') }, t('mute')),
      opener('jump', jump),
      opener('explain', explain),
      opener('feedback', async () => feedbackPanel))),
  opened && h('div.pad.panel', {}, opened.draw(item)))
}

/**
 * @param {Item} item
 * @param {'acknowledge' | 'snooze' | 'mute' | 'reopen' | 'feedback'} action
 * @param {object} [details]
 */
function act(item, action, details) {
  attempt(async () => {
    /** @type {{ item: Item }} */
    const after = await order('action', { id: item.id, action, ...details })
    if (panel?.id === item.id) panel = undefined
    if (action === 'reopen') say(t(isOpen(after.item) ? 'did.reopen' : 'overSince'))
    else say(t(`did.${action}`), action === 'feedback' ? undefined : () => act(item, 'reopen'))
  })
}

/**
 * @param {Evidence} fact
 * @param {Item} item
 */
function evidence(fact, item) {
  const parts = [
    fact.message && `“${fact.message}”`,
    fact.reason !== item.reason && named('reason', fact.reason),
    fact.count && t(fact.reason === 'SUBAGENT_PRESSURE' ? 'atOnce' : 'times', fact.count),
    fact.idleMs && t('idle', Math.round(fact.idleMs / 60000)),
    named('authority', fact.authority),
  ]
  return h('li', {},
    h('time.soft', { datetime: fact.at }, clock(fact.at)),
    h('span', {}, fact.tool && h('code', {}, fact.tool), fact.tool && ' · ', parts.filter(Boolean).join(' · ')))
}

/** @param {Item} item */
function snoozePanel(item) {
  return h('div.row', {}, [10, 30, 120, 1440].map((minutes) =>
    h('button', { name: `snooze-${minutes}`, onclick: () => act(item, 'snooze', { minutes }) },
      minutes < 60 ? t('minutes', minutes) : t('hours', minutes / 60))))
}

/** @param {Item} item */
function feedbackPanel(item) {
  const note = () => notes.get(item.id) ?? item.feedback?.note ?? ''
  return h('div.row', {},
    h('input.grow', {
      name: 'note', maxlength: 200, placeholder: t('note'), 'aria-label': t('note'), value: note(),
      oninput: (e) => notes.set(item.id, fieldOf(e).value),
    }),
    [true, false].map((useful) => h(item.feedback?.useful === useful ? 'button.primary' : 'button', {
      name: useful ? 'useful' : 'not-useful', 'aria-pressed': item.feedback?.useful === useful,
      onclick: () => act(item, 'feedback', { useful, note: note() }),
    }, t(useful ? 'useful' : 'notUseful'))))
}

/** @param {Item} item */
async function explain(item) {
  /** @type {Explanation} */
  const why = await call('GET', `explain?id=${item.id}`)
  return () => facts([
    [t('rules'), h('div', {}, why.matchedRules.map((rule) => h('p', {}, sayRule(rule))))],
    [t('confidence'), `${Math.round(why.confidence * 100)}%`],
    [t('result'), named('action', why.action)],
    [t('heldBackBy'), why.suppressedBy && named('scope', why.suppressedBy)],
    [t('delivery'), why.deliveries.map(({ sink, state }) => `${named('sink', sink)}: ${named('sent', state)}`).join(', ')],
  ])
}

/**
 * Goes to the item's cause if the page can, and else says how to get there.
 * @param {Item} item
 */
async function jump(item) {
  /** @type {{ jump: Jump }} */
  const { jump: { source, handle, hint } } = await order('action', { id: item.id, action: 'jump' })
  if (source === 'deskhand' && !embedded && hasDesktop(item.agent)) {
    showServer(item.agent.server ?? '')
    return undefined
  }
  if (source === 'deskhand' && item.reason.startsWith('HUMAN_')) {
    showApprovals()
    return undefined
  }
  tellHost({ type: 'deskhand:jump', host: source, handle })
  const copy = () => attempt(async () => {
    await navigator.clipboard.writeText(hint)
    say(t('copied'))
  })
  return () => h('div.row', {}, h('code.grow', {}, hint), !embedded && h('button', { onclick: copy }, t('copy')))
}
