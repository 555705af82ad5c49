import { firstRefusal } from './guard.js'

/** @import {Bridge} from './bridge.js' */
/** @import {Health} from './health.js' */
/** @import {Agent, Context, Tool} from './types.js' */

/**
 * Keeps denied tools out of each agent's list, and tells the bridge which tools there are.
 * The guard refuses them either way, so trouble here costs only a wasted call.
 * @param {Context} ctx
 * @param {Bridge} bridge
 * @param {Health} health
 */
export function hideTools(ctx, bridge, health) {
  /** @type {Map<Agent, Map<string, {tool: Tool, show(): void}>>} */
  const agents = new Map()
  let reported = ''

  const update = health.contain('hiding denied tools', (/** @type {Agent} */ agent) => {
    const denied = (/** @type {string} */ name) => firstRefusal(bridge.rules?.deny ?? [], name)
    const hidden = agents.get(agent) ?? new Map()
    agents.set(agent, hidden)
    for (const [name, { show }] of hidden) if (!denied(name) && hidden.delete(name)) show()
    const visible = ctx.tools.schemas(agent).map(({ name, description }) => ({ name, description })).filter(({ name }) => !hidden.has(name))
    report(agent, [...visible, ...[...hidden.values()].map(({ tool }) => tool)])
    for (const tool of visible.filter(({ name }) => denied(name))) hidden.set(tool.name, { tool, show: hide(agent, tool.name) })
  })

  /**
   * @param {Agent} agent
   * @param {Tool[]} tools
   */
  function report(agent, tools) {
    const names = tools.map(({ name }) => name).sort().join()
    // A subagent has only some of the tools.
    if (names === reported || agent.session.header.origin === 'subagent') return
    reported = names
    bridge.send({ type: 'tools', tools })
  }

  // A server's tools arrive one at a time, and hiding one is itself a change. An idle agent is updated when it wakes.
  let due = false
  let unloaded = false
  const updateRunning = health.contain('hiding denied tools', async () => {
    if (due) return
    due = true
    await Promise.resolve()
    due = false
    if (!unloaded) for (const agent of ctx.get('agents')?.list() ?? []) if (agent.status === 'running') update(agent)
  })
  bridge.onRules = updateRunning
  ctx.on('tools/change', updateRunning)
  ctx.on('agent/status', ({ agent, status }) => void (status === 'running' && update(agent)))
  ctx.on('agent/disposed', ({ agent }) => void agents.delete(agent))
  // A restriction belongs to its agent, and would outlast the plugin.
  ctx.effect(() => () => {
    unloaded = true
    for (const hidden of agents.values()) for (const { show } of hidden.values()) show()
  })
}

/**
 * @param {Agent} agent
 * @param {string} name
 * @returns {() => void} shows the tool again
 */
function hide(agent, name) {
  const { tools } = agent.ctx
  if (!tools.restrict) throw new Error('this dsh has no tools.restrict')
  try {
    return tools.restrict({ deny: [name] })
  } catch {
    return () => {} // dsh cannot hide run_code, or a tool that was given to this agent alone
  }
}
