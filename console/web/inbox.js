// The inbox: open items first, then those put away.

import { h } from './dom.js'
import { isOpen, itemCard } from './item.js'
import { t } from './language.js'
import { notificationOffer } from './notifications.js'
import { empty } from './parts.js'
import { redraw } from './redraw.js'

/** @import { State } from './types.js' */

let showingPast = false

/**
 * @param {State} state
 * @param {string | undefined} wanted the id of the item that the address names
 */
export function inbox(state, wanted) {
  const open = state.inbox.filter(isOpen)
  const past = state.inbox.filter((item) => !isOpen(item))
  function togglePast() {
    showingPast = !showingPast
    redraw()
  }
  // One list, so that an item keeps its focus and its panel when it changes sides.
  return h('div.stack.close', { id: 'inbox' },
    h('div.row', { key: 'top' }, h('h2.grow', {}, t('openItems', state.open)), notificationOffer()),
    !open.length && h('div.card', { key: 'none' }, empty(t('inboxEmpty'), t('inboxEmptyHint'))),
    open.map((item) => itemCard(item, item.id === wanted)),
    state.open > open.length && h('p.soft', { key: 'more' }, t('moreItems', state.open - open.length, state.commands.inbox)),
    past.length > 0 && h('div', { key: 'past' },
      h('button.quiet', { id: 'past', 'aria-expanded': showingPast, onclick: togglePast }, t('pastItems', past.length))),
    past.filter((item) => showingPast || item.id === wanted).map((item) => itemCard(item, item.id === wanted)))
}
