/** @import {Bridge} from './bridge.js' */
/** @import {Health} from './health.js' */
/** @import {Context, Execution} from './types.js' */

/**
 * The calls that dsh is asking about on deskhand's behalf.
 * @type {Set<string | undefined>}
 */
export const heldCalls = new Set()

/**
 * Puts an action that deskhand has held to the owner through dsh's own prompt, since dsh's MCP client has no elicitation.
 * Where dsh cannot ask, the refusal stands and the approval stays open for `deskhand approve`.
 * @param {Context} ctx
 * @param {Bridge} bridge
 * @param {Health} health
 */
export function askThroughDsh(ctx, bridge, health) {
  ctx.on('tools/execute', async (exec, next) => {
    let result = await next()
    // The server takes a repeated call up where it was held. A batch may then be held again, further on.
    while (await health.attempt('the approval prompt', () => result.isError && ownerAnswers(exec, result.error.message))) result = await next()
    return result
  }, { prepend: true })

  /**
   * @param {Execution} exec
   * @param {string} text the call's error
   */
  async function ownerAnswers(exec, text) {
    if (!canAsk(ctx, exec)) return false
    const { held } = (await bridge.ask({ type: 'held', tool: exec.name, text })) ?? {}
    if (!held) return false

    // The prompt comes down if the approval expires, or the owner answers in the console or a terminal.
    const settled = bridge.ask({ type: 'settled', approval: held.id }, { patient: true })
    const over = new AbortController()
    settled.then((reply) => reply && over.abort())
    heldCalls.add(exec.callId)
    const outcome = await askOwner(ctx, exec, held.question, AbortSignal.any([exec.signal, over.signal])).finally(() => heldCalls.delete(exec.callId))
    if (outcome === 'allowed-once' || outcome === 'rejected') {
      await bridge.ask({ type: 'decide', approval: held.id, allow: outcome === 'allowed-once' })
      return true
    }
    return over.signal.aborted && Boolean((await settled)?.answered)
  }
}

/**
 * Under any policy but "ask", as in a subagent, dsh answers by itself. That is not the owner's answer.
 * @param {Context} ctx
 * @param {Execution} exec
 */
function canAsk(ctx, { agent }) {
  return agent && ctx.get('approval')?.effectivePolicy(agent.session) === 'ask'
}

/**
 * Shows dsh's prompt, and gives dsh's word for the outcome, or nothing if dsh cannot ask.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 * @param {AbortSignal} signal
 */
export async function askOwner(ctx, exec, reason, signal) {
  const { agent, name, callId } = exec
  return agent && canAsk(ctx, exec) ? ctx.get('approval')?.request({ agent, toolName: name, callId, reason, signal }) : undefined
}
