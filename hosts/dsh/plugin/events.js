import { createHash } from 'node:crypto'
import { heldCalls } from './approvals.js'

/** @import {Bridge} from './bridge.js' */
/** @import {Health} from './health.js' */
/** @import {Context, Events, Facts, LiveSession, Session} from './types.js' */

// A long answer is progress. Saying so twice within the shortest stall threshold, a minute, is enough.
const streamingEveryMs = 20_000

/**
 * Forwards what happens in dsh: names, ids, folders, counts and hashes, never what was said.
 * @param {Context} ctx
 * @param {Bridge} bridge
 * @param {Health} health
 */
export function forwardEvents(ctx, bridge, health) {
  /** @type {<E extends keyof Events>(event: E, listener: Events[E]) => void} */
  const observe = (event, listener) => ctx.on(event, /** @type {never} */ (health.contain('the inbox', /** @type {() => void} */ (listener))))
  /** @type {(session: Session, name: string, facts?: Facts) => void} */
  const send = (session, name, facts) =>
    bridge.send({ type: 'event', event: { name, session: session.id, parent: parentOf(session), cwd: session.header.cwd, ...facts } })

  /** @type {WeakMap<Session, number>} */
  const lastChunk = new WeakMap()
  observe('agent/assistant-stream', ({ agent: { session } }) => {
    if (Date.now() - (lastChunk.get(session) ?? 0) < streamingEveryMs) return
    lastChunk.set(session, Date.now())
    send(session, 'agent/assistant-stream')
  })
  observe('session/event', (session, { type, data }) => {
    switch (type) {
      case 'turn/start':
        return send(session, type)
      case 'compaction/end':
        return send(session, type, { failed: Boolean(data.error) })
      case 'turn/end':
        return send(session, type, { outcome: data.reason?.kind, cause: data.reason?.reason?.kind ?? data.reason?.error?.code })
      case 'tool/call':
        return send(session, type, { tool: data.name, ref: data.callId })
      case 'approval/asked':
        // The server has announced its own approvals already.
        return heldCalls.has(data.callId) ? undefined : send(session, type, { tool: data.toolName, ref: data.id })
      case 'approval/decided':
        return send(session, type, { ref: data.id })
      case 'step/end':
        return send(session, type, ctx.get('sessionProjections')?.snapshot(session, ['contextPressure']).values.contextPressure)
    }
  })
  observe('tools/result', (exec, result) => {
    if (!exec.agent) return
    const digest = createHash('sha256').update(JSON.stringify([exec.arguments, result.content])).digest('hex')
    const failed = result.isError || Boolean(result.value?.exitCode)
    send(exec.agent.session, 'tool/result', { tool: exec.name, ref: exec.callId, failed, digest })
  })
  observe('session/disposed', (session) => send(session, 'session/disposed'))

  // A subagent's session may be gone by the time that its end is announced.
  /** @type {Map<string, Session>} */
  const subagents = new Map()
  observe('subagent/start', ({ id }) => {
    const session = ctx.get('agents')?.get(id)?.session
    if (!session) return
    subagents.set(id, session)
    send(session, 'subagent/start')
  })
  observe('subagent/end', ({ id }) => {
    const session = subagents.get(id)
    if (session) send(session, 'subagent/end')
    subagents.delete(id)
  })
}

/**
 * Says what is true now, for a bridge that has just started and may have missed events.
 * @param {Context} ctx
 * @returns {LiveSession[]}
 */
export function liveSessions(ctx) {
  return (ctx.get('agents')?.list() ?? []).map(({ session, status }) => ({
    id: session.id,
    parent: parentOf(session),
    running: status === 'running',
  }))
}

/**
 * A session that the owner forked also names a parent, but is a task of its own.
 * @param {Session} session
 */
function parentOf({ header }) {
  return header.origin === 'subagent' ? header.parentSession : undefined
}
