/** @import {Bridge} from './bridge.js' */
/** @import {Context} from './types.js' */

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
    const result = await next()
    const { agent } = exec
    const approvals = ctx.get('approval')
    // Under "never", as in a subagent, dsh rejects without asking. That is not the owner's answer.
    if (!result.isError || !agent || !approvals || approvals.effectivePolicy(agent.session) === 'never') return result
    const { held } = (await bridge.ask({ type: 'held', tool: exec.name, text: result.error.message })) ?? {}
    if (!held) return result

    // The owner may answer in the console or a terminal instead, which takes the prompt down.
    const elsewhere = new AbortController()
    bridge.ask({ type: 'settled', approval: held.id }, { patient: true }).then((reply) => reply && elsewhere.abort())
    const signal = AbortSignal.any([exec.signal, elsewhere.signal])
    heldCalls.add(exec.callId)
    const outcome = await approvals
      .request({ agent, toolName: exec.name, callId: exec.callId, reason: held.question, signal })
      .finally(() => heldCalls.delete(exec.callId))
    if (outcome === 'allowed-once' || outcome === 'rejected') {
      await bridge.ask({ type: 'decide', approval: held.id, allow: outcome === 'allowed-once' })
    } else if (!elsewhere.signal.aborted) {
      return result
    }
    if (!held.insteadOfRetry) return next()
    const message = `${result.error.message}\n${held.insteadOfRetry}`
    return { isError: true, error: { message }, content: [{ type: 'text', text: `Error: ${message}` }] }
  }, { prepend: true })
}
