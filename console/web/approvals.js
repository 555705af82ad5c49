// Held actions. They stand above every view until they are answered.

import { h } from './dom.js'
import { secondsUntil, t } from './language.js'
import { facts } from './parts.js'
import { redraw } from './redraw.js'
import { sayAction, sayReason, windowOf } from './sentences.js'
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
 */
function decide(approval, allow) {
  if (!armed) return
  attempt(async () => {
    await order(`approvals/${approval.id}`, { allow })
    say(t(allow ? 'allowed' : 'denied'))
  })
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
      h('p.row.toned', {}, h('span.dot'), h('strong', {}, t('needsApproval'))),
      h('h2', {}, sayAction(approval.action)),
      facts([[t('app'), approval.app], [t('window'), windowOf(approval)], [t('why'), sayReason(approval.reason)]]),
      h('div.row', {},
        h('button.primary', { name: 'allow', 'aria-disabled': !armed, onclick: () => decide(approval, true) }, t('allowOnce')),
        h('button', { name: 'deny', 'aria-disabled': !armed, onclick: () => decide(approval, false) }, t('deny')),
        h('span.soft', { role: 'timer', 'aria-live': 'off' }, t('expiresIn', left)))),
    h('div.target', {}, approval.hasPicture
      ? h('button', { title: t('enlarge'), 'aria-pressed': large, onclick: resize }, h('img', { src: `/api/approvals/${approval.id}/picture`, alt: t('target') }))
      : h('span.soft', {}, t('noPicture'))))
}
