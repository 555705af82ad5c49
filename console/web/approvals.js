// Held actions. They stand above every view until they are answered.

import { who } from './agents.js'
import { h } from './dom.js'
import { named, secondsUntil, t } from './language.js'
import { facts } from './parts.js'
import { redraw } from './redraw.js'
import { sayAction, sayKinds, sayPermit, sayReason, visible } from './sentences.js'
import { order } from './state.js'
import { attempt, say } from './toast.js'

/** @import { Approval } from './types.js' */

/** A card that appears or moves under the pointer must not catch a click meant for something else. */
const armingMs = 700

let listed = ''
let armed = false
let timer = 0
/** The approval whose picture is shown at full size. */
let enlarged = ''

/** @param {Approval[]} pending */
export function approvals(pending) {
  const ids = pending.map((approval) => approval.id).join()
  if (ids !== listed) {
    listed = ids
    armed = false
    clearTimeout(timer)
    timer = window.setTimeout(() => {
      armed = true
      redraw()
    }, armingMs)
  }
  return h('div.stack', { id: 'approvals', tabindex: -1, 'aria-live': 'assertive' }, pending.map(approvalCard))
}

export function showApprovals() {
  scrollTo(0, 0)
  document.getElementById('approvals')?.focus()
}

/**
 * @param {Approval} approval
 * @param {boolean} allow
 * @param {'once' | 'session'} scope
 */
function decide(approval, allow, scope = 'once') {
  if (!armed) return
  attempt(async () => {
    await order(`approvals/${approval.id}`, { allow, scope })
    say(t(!allow ? 'denied' : scope === 'once' ? 'allowed' : 'granted'))
  })
}

/**
 * What will happen. A field's name is the page's own text, so the form stands in a box of its own.
 * @param {Approval} approval
 */
function details({ kinds = [], app, window = '', address = '', heading = '', row = '', fields = [], moreFields, text = '', command = '', unread = [], reason }) {
  const form = fields.length > 0 && h('div.quoted', {},
    facts(fields.map(({ name, value }) => [visible(name), visible(value)])), Boolean(moreFields) && h('p.soft', {}, t('moreFields', moreFields ?? 0)))
  return facts([
    [t('kind'), sayKinds(kinds)],
    [t('command'), command && h('pre.quoted', {}, visible(command).replaceAll('↵', '↵\n'))],
    [t('app'), visible(app)], [t('window'), visible(window)], [t('address'), visible(address)], [t('heading'), visible(heading)], [t('row'), visible(row)],
    [t('form'), form], [t('text'), visible(text)],
    [t('unread'), unread.length > 0 && h('strong.toned', {}, unread.map((part) => named('unread', part)).join(', '))],
    [t('why'), sayReason(reason)],
  ])
}

/** @param {Approval} approval */
function approvalCard(approval) {
  const seconds = Math.max(0, secondsUntil(approval.expires))
  const left = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
  const large = enlarged === approval.id
  function resize() {
    enlarged = large ? '' : approval.id
    redraw()
  }
  return h('section.approval', { key: approval.id, 'data-large': large, 'data-tone': 'warn', 'aria-label': t('needsApproval') },
    h('div.stack.close', {},
      h('p.row.toned', {}, h('span.dot'), h('strong', {}, t('needsApproval')), who(approval.agent)),
      h('h2', {}, sayAction(approval.action)),
      details(approval),
      h('div.row', {},
        h('button.primary', { name: 'allow', 'aria-disabled': !armed, onclick: () => decide(approval, true) }, t('allowOnce')),
        approval.offer && h('button', {
          name: 'allow-session', 'aria-disabled': !armed, 'aria-describedby': `offer-${approval.id}`, onclick: () => decide(approval, true, 'session'),
        }, t('allowSession')),
        h('button', { name: 'deny', 'aria-disabled': !armed, onclick: () => decide(approval, false) }, t('deny')),
        h('span.soft', { role: 'timer', 'aria-live': 'off' }, t('expiresIn', left))),
      approval.offer && h('p.soft', { id: `offer-${approval.id}` }, t('offer', sayPermit(approval.offer)))),
    h('div.target', {}, approval.hasPicture
      ? h('button', { title: t('enlarge'), 'aria-pressed': large, onclick: resize }, h('img', { src: `/api/approvals/${approval.id}/picture`, alt: t('target') }))
      : h('span.soft', {}, t('noPicture'))))
}
