// The plugin's second row, which stays loaded when the first is disabled. A model that was told
// the python-only rule keeps to it until it is told otherwise, and something has to be there to do so.

/** @import {Agent, Context} from './types.js' */

export const name = 'deskhand-notice'
export const inject = ['systemPrompt']

export const reminderName = 'deskhand:python-only'
// After dsh's own guidance on tools, which ours may overrule.
export const order = 190

/**
 * Holds the main row's bridge while that row is loaded.
 * @type {Set<import('./bridge.js').Bridge>}
 */
export const running = new Set()

/**
 * @param {Context} ctx
 * @param {{text: string}} config the notice for when the main row, and so the bridge, is not there
 */
export function apply(ctx, config) {
  ctx.systemPrompt.context({
    name: 'deskhand:lifted',
    order,
    text({ agent }) {
      const [bridge] = running
      const notice = bridge ? bridge.rules?.lifted : config.text
      return notice && agent && wasTold(agent) ? notice : ''
    },
  })
}

/**
 * The session's own log is the record, so the notice also reaches a session that is resumed later.
 * @param {Agent} agent
 */
function wasTold(agent) {
  return agent.session.events.some((event) => event.data.source?.sections?.some((section) => section.name === reminderName))
}
