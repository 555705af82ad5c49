import { order, reminderName, running } from './notice.js'

/** @import {Bridge} from './bridge.js' */
/** @import {Context, Execution, Rule} from './types.js' */

/**
 * Hides and refuses tools, and tells the model the rules. All of it is global, so it covers subagents.
 * @param {Context} ctx
 * @param {Bridge} bridge
 */
export function guardTools(ctx, bridge) {
  ctx.effect(() => {
    running.add(bridge)
    return () => running.delete(bridge)
  })

  // dsh's guard beats any other plugin's "allow", but cannot wait. So the bridge is asked a step earlier.
  /** @type {WeakMap<Execution, {refusal?: string}>} */
  const verdicts = new WeakMap()
  ctx.on('tools/pre-execute', async (exec, next) => {
    const reply = await bridge.ask({ type: 'check', tool: exec.name, input: exec.arguments, cwd: exec.agent?.session.header.cwd ?? process.cwd() })
    if (reply) verdicts.set(exec, reply)
    const reason = refusal(exec)
    return reason ? { kind: 'deny', reason } : next()
  }, { prepend: true })
  ctx.tools.guard(refusal)

  /** @param {Execution} exec */
  function refusal(exec) {
    const { rules } = bridge
    if (!rules) return 'unavailable: deskhand has not loaded its rules yet. Try again.'
    const verdict = verdicts.get(exec)
    const unjudged = !verdict && rules.inspected.includes(exec.name.toLowerCase())
    return verdict?.refusal ?? firstRefusal(rules.deny, exec.name) ?? (unjudged ? rules.unjudged : undefined)
  }

  let reported = ''
  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    const names = assembly.tools.map((tool) => tool.name).join()
    // A subagent has only some of the tools.
    if (names !== reported && agent && agent.session.header.origin !== 'subagent') {
      bridge.send({ type: 'tools', tools: assembly.tools.map(({ name, description }) => ({ name, description })) })
      reported = names
    }
    return { ...assembly, tools: assembly.tools.filter((tool) => !firstRefusal(bridge.rules?.deny ?? [], tool.name)) }
  })

  ctx.systemPrompt.section({ name: 'deskhand:rules', order, text: () => bridge.rules?.prompt ?? '' })
  ctx.systemPrompt.context({ name: reminderName, order, text: () => bridge.rules?.reminder ?? '' })
}

/**
 * @param {Rule[]} rules
 * @param {string} tool
 */
function firstRefusal(rules, tool) {
  return rules.find((rule) => new RegExp(rule.pattern).test(tool))?.message.replaceAll('{tool}', () => tool)
}
