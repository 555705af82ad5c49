/** @import {Bridge} from './bridge.js' */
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
 */
export function askThroughDsh(ctx, bridge) {
  ctx.on('tools/execute', async (exec, next) => {
    let result = await next()
    // The server takes a repeated call up where it was held. A batch may then be held again, further on.
    while (result.isError && (await ownerAnswers(exec, result.error.message))) result = await next()
    return result
  }, { prepend: true })

  /**
   * @param {Execution} exec
   * @param {string} text the call's error
   */
  async function ownerAnswers({ agent, name, callId, signal }, text) {
    const approvals = ctx.get('approval')
    // Under "never", as in a subagent, dsh rejects without asking. That is not the owner's answer.
    if (!agent || !approvals || approvals.effectivePolicy(agent.session) === 'never') return false
    const { held } = (await bridge.ask({ type: 'held', tool: name, text })) ?? {}
    if (!held) return false

    // The prompt comes down if the approval expires, or the owner answers in the console or a terminal.
    const settled = bridge.ask({ type: 'settled', approval: held.id }, { patient: true })
    const over = new AbortController()
    settled.then((reply) => reply && over.abort())
    heldCalls.add(callId)
    const outcome = await approvals
      .request({ agent, toolName: name, callId, reason: held.question, signal: AbortSignal.any([signal, over.signal]) })
      .finally(() => heldCalls.delete(callId))
    if (outcome === 'allowed-once' || outcome === 'rejected') {
      await bridge.ask({ type: 'decide', approval: held.id, allow: outcome === 'allowed-once' })
      return true
    }
    return over.signal.aborted && Boolean((await settled)?.answered)
  }
}
