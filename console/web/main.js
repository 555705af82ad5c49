// Starts the page, and draws all of it from the state whenever anything changes.

import { endings, followServers, pick, showServer, shownServer } from './agents.js'
import { approvals } from './approvals.js'
import { attention } from './attention.js'
import { playTiles, tiledServers } from './desktops.js'
import { draw, h } from './dom.js'
import { edits, load, saved } from './draft.js'
import { tellHost } from './embed.js'
import { settingsForm } from './fields.js'
import { keepingFocus } from './focus.js'
import { grants } from './grants.js'
import { guards } from './guards.js'
import { inbox } from './inbox.js'
import { locale, t } from './language.js'
import { live } from './live.js'
import { announce } from './notifications.js'
import { embedded, preference } from './preferences.js'
import { paintWith, redraw } from './redraw.js'
import { ignoreRepeats } from './repeats.js'
import { play } from './screen.js'
import { bar, footer, tabs, warnings } from './shell.js'
import { follow, offline, state } from './state.js'
import { handovers } from './takeover.js'
import { dismissError, toast } from './toast.js'
import { followTraces, traces } from './traces.js'

/** @import { State } from './types.js' */

/** The guards close a window to the agent by these words, so every title keeps them, in any language. */
const baseTitle = document.title
const page = /** @type {HTMLElement} */ (document.getElementById('page'))
let tick = 0

/** The view that the address names, and what in it: an inbox item as in #inbox/12, a server or a setting. */
function place() {
  const [tab, item] = location.hash.slice(1).split('/')
  if (embedded) return { tab: embedded === 'settings' ? 'settings' : 'inbox', item }
  return { tab: tabs.includes(tab) ? tab : 'live', item }
}

/** @param {State} now */
function view(now) {
  const { tab, item } = place()
  if (tab === 'live') return live(now)
  if (tab === 'inbox') return inbox(now, item)
  if (tab === 'traces') return traces(item)
  return saved && settingsForm(tab === 'attention' ? [] : guards(), tab === 'guards' ? [] : attention())
}

function paint() {
  const { tab } = place()
  document.documentElement.lang = locale()
  Object.assign(document.documentElement.dataset, { theme: preference('theme') ?? 'auto', embedded: Boolean(embedded) })
  keepingFocus(() => draw(page, [
    state && !embedded && bar(state, tab),
    h('main.stack', { 'data-view': tab }, warnings(state), state && embedded !== 'settings' && approvals(state.approvals),
      state && embedded !== 'settings' && handovers(state, showServer),
      state && grants(state.grants), !embedded && endings(), state && h('div', { key: tab }, view(state))),
    state && !embedded && footer(),
    toast(),
  ]))
  const watched = tab === 'live' && !document.hidden && !offline ? state : undefined
  play(watched && shownServer(watched)?.id)
  playTiles(watched && !document.fullscreenElement ? tiledServers(watched) : [])
  followTraces(tab === 'traces' && !document.hidden ? place().item ?? '' : undefined)

  const waiting = state?.approvals.length ?? 0
  const news = waiting ? `${t('waiting', waiting)} · ` : state?.stopped ? `${t('is.stopped')} · ` : state?.open ? `(${state.open}) ` : ''
  const title = news + baseTitle
  if (document.title !== title) document.title = title
  const icon = document.querySelector('link[rel=icon]')
  const picture = waiting || (state && state.level >= 'C2') ? 'icon-alert.svg' : 'icon.svg'
  if (icon?.getAttribute('href') !== picture) icon?.setAttribute('href', picture)

  // Only the clock changes between states: a countdown in seconds, and ages in minutes.
  clearTimeout(tick)
  if (!document.hidden) tick = window.setTimeout(redraw, waiting ? 1000 : 30000)
}

/** A failure means that the console is away, which the page shows already. */
const reloadSettings = () => load().catch(() => undefined)

function arrive() {
  const { tab, item } = place()
  if (tab === 'live' && item) pick(item)
  paint()
  const target = item && document.getElementById({ live: 'desktop', inbox: `item-${item}` }[tab] ?? item)
  if (!target) return scrollTo(0, 0)
  target.focus({ preventScroll: true })
  target.scrollIntoView({ block: tab === 'live' ? 'nearest' : 'center' })
}

// Hosts report their tools with no change to the file, so the roster is read again on each return.
addEventListener('hashchange', () => {
  dismissError()
  arrive()
  reloadSettings()
})
addEventListener('focus', reloadSettings)
addEventListener('visibilitychange', redraw)
addEventListener('fullscreenchange', redraw)
addEventListener('beforeunload', (event) => edits.size > 0 && event.preventDefault())

ignoreRepeats()
paintWith(paint)
follow((now, before) => {
  if (now.revision !== saved?.revision) reloadSettings()
  followServers(now, before)
  tellHost({ type: 'deskhand:status', level: now.level, open: now.open })
  if (before) announce(now, before)
  else arrive()
})
