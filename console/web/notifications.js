// Browser notifications, which are a bonus: the page does everything without them.

import { hasDesktop, nameOf, showServer } from './agents.js'
import { h } from './dom.js'
import { lookUp, saved } from './draft.js'
import { named, t } from './language.js'
import { go } from './navigation.js'
import { embedded } from './preferences.js'
import { attempt } from './toast.js'

/** @import { Item, State } from './types.js' */

/** Those on show, by item. @type {Map<string, Notification>} */
const shown = new Map()

const permission = () => ('Notification' in window ? Notification.permission : 'denied')

export function notificationOffer() {
  // Browsers do not let a frame ask.
  if (embedded) return null
  if (permission() === 'default') {
    return h('button.quiet', { id: 'notify', onclick: () => attempt(() => Notification.requestPermission()) }, t('notifyAsk'))
  }
  return h('span.soft', { id: 'notify' }, t(permission() === 'granted' ? 'notifyOn' : 'notifyOff'))
}

/**
 * Tells of each item that has called the owner since the state before. The supervisor decides
 * that, so quiet hours, the budget and mutes hold here too.
 * @param {State} now
 * @param {State} before
 */
export function announce(now, before) {
  const open = now.inbox.filter((item) => item.status === 'open')
  for (const [id, notification] of shown) {
    if (open.some((item) => item.id === id)) continue
    notification.close()
    shown.delete(id)
  }
  for (const item of open) {
    if (item.level < 'C2' || item.alerts <= (before.inbox.find((old) => old.id === item.id)?.alerts ?? 0)) continue
    notify(item)
    const typing = document.activeElement?.matches('input, textarea, select')
    if (item.level === 'C3' && lookUp(saved?.settings, 'attention.openOnCritical') === true && !typing) reveal(item)
  }
}

/** @param {Item} item */
function notify(item) {
  if (permission() !== 'granted' || embedded === 'settings') return
  try {
    // The tag makes several tabs show one notification between them.
    const notification = new Notification(named('reason', item.reason), {
      body: `${nameOf(item.agent)}\n${named('level', item.level)}`, tag: `${item.id}.${item.alerts}`, requireInteraction: item.level === 'C3',
    })
    notification.onclick = () => {
      focus()
      reveal(item)
      notification.close()
    }
    shown.set(item.id, notification)
  } catch {
    // Some browsers grant the permission and still refuse a page without a service worker.
  }
}

/**
 * What deskhand itself has seen is on the agent's desktop. What a host has told is in the item, which links there.
 * @param {Item} item
 */
function reveal(item) {
  if (item.source === 'deskhand' && !embedded && hasDesktop(item.agent)) showServer(item.agent.server ?? '')
  else go(`inbox/${item.id}`)
}
