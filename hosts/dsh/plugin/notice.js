// Tells the model the python-only rule, and that it has been lifted. The second is a row of its own,
// which stays loaded when the main one is disabled: a model keeps to a rule until it is told otherwise.
import { Health } from './health.js'

/** @import {Bridge} from './bridge.js' */
/** @import {Context} from './types.js' */

export const name = 'deskhand-notice'
export const inject = ['systemPrompt', 'sessionProjections']

const reminderName = 'deskhand:python-only'
// After dsh's own guidance on tools (1000 to 5000), which ours may overrule.
const order = 6000

/**
 * The main row's parts, while that row is loaded.
 * @type {Set<{bridge: Bridge, health: Health}>}
 */
const running = new Set()

/**
 * The main row's share.
 * @param {Context} ctx
 * @param {Bridge} bridge
 * @param {Health} health
 */
export function tellRules(ctx, bridge, health) {
  const main = { bridge, health }
  ctx.effect(() => {
    running.add(main)
    return () => running.delete(main)
  })
  ctx.inject(['systemPrompt'], health.contain('telling the model the rules', ({ systemPrompt }) => {
    systemPrompt.section({ name: 'deskhand:rules', order, text: () => bridge.rules?.prompt ?? '' })
    systemPrompt.context({ name: reminderName, order, text: () => bridge.rules?.reminder ?? '' })
  }))
}

/**
 * @param {Context} ctx
 * @param {{text?: string}} [config] the notice for when the main row, and so the bridge, is not there
 */
export function apply(ctx, config) {
  // The session's own log is the record, so the notice also reaches a session that is resumed later.
  const key = 'deskhandToldPythonOnly'
  ctx.sessionProjections.register({
    key,
    stateVersion: 1,
    stateSchema: { parse: Boolean },
    init: () => false,
    apply: (told, { data }) => told || Boolean(data?.source?.sections?.some?.((section) => section?.name === reminderName)),
  })
  const ownHealth = new Health()
  ctx.systemPrompt.context({
    name: 'deskhand:lifted',
    order,
    text({ agent }) {
      const [main] = running
      const notice = main ? main.bridge.rules?.lifted : config?.text
      const wasTold = () => agent && ctx.sessionProjections.stateOf(agent.session, key)
      return notice && (main?.health ?? ownHealth).attempt('the lifted notice', wasTold) ? notice : ''
    },
  })
}
