import { askOwner } from './approvals.js'
import { claimProviderSlot } from './provider.js'

/** @import {Bridge} from './bridge.js' */
/** @import {Health} from './health.js' */
/** @import {Context, Execution, Rule} from './types.js' */

const part = 'the tool guard'

/**
 * Refuses what the owner has denied, and what cannot be judged. It is global, so it covers subagents.
 * @param {Context} ctx
 * @param {Bridge} bridge
 * @param {Health} health
 */
export function guardTools(ctx, bridge, health) {
  const rival = claimProviderSlot(ctx, health)
  /** @type {WeakMap<Execution, {refusal?: string}>} */
  const verdicts = new WeakMap()

  // dsh's guard beats any other plugin's "allow", but cannot wait. So the bridge is asked a step earlier.
  // If dsh lacks one of the two, the other does the refusing.
  health.attempt(part, () => ctx.on('tools/pre-execute', async (exec, next) => {
    verdicts.set(exec, await judge(exec).catch((cause) => unjudged(exec, cause.message)))
    const reason = refusal(exec)
    return reason ? { kind: 'deny', reason } : next()
  }, { prepend: true }))
  health.attempt(part, () => {
    if (!ctx.tools.guard) throw new Error('this dsh has no tools.guard, so another plugin could overrule a refusal; use a dsh that deskhand supports')
    ctx.tools.guard(refusal)
  })

  /** @param {Execution} exec */
  async function judge(exec) {
    const reply = await bridge.ask({ type: 'check', tool: exec.name, input: exec.arguments, cwd: workingDirectory(ctx, exec) })
    if (!reply) return unjudged(exec, `deskhand's bridge is down (${bridge.problem})`)
    if (reply.question && (await askOwner(ctx, exec, reply.question, exec.signal)) === 'allowed-once') return {}
    return reply
  }

  /**
   * The last rules are enough for a tool whose arguments do not matter.
   * @param {Execution} exec
   * @param {string} why
   */
  function unjudged(exec, why) {
    const inspected = bridge.rules?.inspected.includes(exec.name.toLowerCase())
    return inspected ? { refusal: `unavailable: ${why}, so this call cannot be checked. Try again in a few seconds; if that fails, tell the user` } : {}
  }

  /** @param {Execution} exec */
  function refusal(exec) {
    const { rules } = bridge
    const fault = health.problem(part) ?? (rules ? rival() : `its bridge has not started: ${bridge.problem}`)
    if (!rules || fault) return `unavailable: deskhand refuses every tool, because ${fault}. Tell the user, who can run \`${health.doctor}\``
    const verdict = verdicts.get(exec) ?? unjudged(exec, "dsh did not put the call to deskhand's plugin first")
    return firstRefusal(rules.deny, exec.name) ?? verdict.refusal
  }
}

/**
 * From dsh 0.2 on a session can change its directory, and the header keeps only the first.
 * @param {Context} ctx
 * @param {Execution} exec
 */
function workingDirectory(ctx, { agent }) {
  if (!agent) return process.cwd()
  const directories = ctx.get('workingDirectory')
  if (!directories) return agent.session.header.cwd ?? process.cwd()
  const directory = directories.get?.(agent.session)
  if (typeof directory !== 'string') throw new Error("this dsh does not tell a session's working directory")
  return directory
}

/**
 * @param {Rule[]} rules
 * @param {string} tool
 */
export function firstRefusal(rules, tool) {
  return rules.find((rule) => new RegExp(rule.pattern).test(tool))?.message.replaceAll('{tool}', () => tool)
}
