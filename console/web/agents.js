// Who is who: each agent's name, the one whose desktop is on show, and those that have ended.

import { h } from './dom.js'
import { clock, t } from './language.js'
import { go } from './navigation.js'
import { banner } from './parts.js'
import { embedded } from './preferences.js'
import { redraw } from './redraw.js'
import { state } from './state.js'

/** @import { Agent, Server, State } from './types.js' */

/** More would push the view down, and the oldest news is the least use. */
const maxEnded = 4

/** The server on show. It stays so after its end, because another desktop in its place would be taken for it. */
let picked = ''

/** The servers that have ended while the page was open, and when. @type {Map<string, { name: string, at: string, dismissed?: boolean }>} */
const ended = new Map()

/** @param {State} now */
export const shownServer = (now) => now.servers.find((server) => server.id === picked)

/** The name of the server on show if it has ended, which is empty if the page never knew it. */
export const shownEnded = () => (picked && state && !shownServer(state) ? (ended.get(picked)?.name ?? '') : undefined)

/** @param {string} id */
export function pick(id) {
  picked = id
}

/** @param {string} id */
export function showServer(id) {
  pick(id)
  go(`live/${id}`)
}

/**
 * Notes which servers have ended, and picks one while none is on show.
 * @param {State} now
 * @param {State | undefined} before
 */
export function followServers(now, before) {
  const running = (/** @type {State} */ then, /** @type {Server} */ server) => then.servers.some(({ id }) => id === server.id)
  for (const server of before?.servers ?? []) {
    if (!running(now, server)) ended.set(server.id, { name: nameOf(server.agent, before), at: new Date().toISOString() })
  }
  // A host that is started again should not need a click, as long as there is no other to confuse it with.
  const [only, ...others] = now.servers
  if (before && only && !others.length && !running(before, only)) picked = only.id
  picked ||= (now.servers.find((server) => server.taken) ?? now.servers.find((server) => server.request) ?? only)?.id ?? ''
}

/**
 * An agent's host and project, and its process where another that runs has both the same.
 * @param {Agent} agent
 * @param {State | undefined} now
 */
export function nameOf({ host, project, server }, now = state) {
  const alike = now?.servers.filter(({ agent }) => agent.host === host && agent.project === project) ?? []
  return [host, project, alike.length > 1 && alike.find(({ id }) => id === server)?.pid].filter(Boolean).join(' · ')
}

/** @param {Agent | undefined} agent */
export const hasDesktop = (agent) => Boolean(state?.servers.some(({ id }) => id === agent?.server))

/**
 * An agent's name, which leads to its desktop while it has one.
 * @param {Agent | undefined} agent
 */
export function who(agent) {
  const name = agent && nameOf(agent)
  const id = agent?.server
  if (!name) return null
  if (!id || !hasDesktop(agent)) return h('span.who', {}, name)
  // A frame has no live view.
  if (embedded) return h('a.who', { href: `/#live/${id}`, target: '_blank', title: t('showDesktop') }, name)
  return h('a.who', { href: `#live/${id}`, title: t('showDesktop'), onclick: () => showServer(id) }, name)
}

export function endings() {
  const news = [...ended.values()].filter(({ dismissed }) => !dismissed)
  function dismiss() {
    for (const server of news) server.dismissed = true
    redraw()
  }
  return news.length > 0 && h('div', { id: 'ended' }, banner('plain', t(news.length > 1 ? 'agentsEnded' : 'agentEnded', news.length),
    news.slice(-maxEnded).map(({ name, at }) => h('p', {}, t('endedAt', name, clock(at)))),
    h('button.quiet', { name: 'dismiss', onclick: dismiss }, t('dismiss'))))
}
