// The plugin's main row. It carries facts to `deskhand bridge` and applies what comes back.
import { askThroughDsh } from './approvals.js'
import { Bridge } from './bridge.js'
import { forwardEvents, liveSessions } from './events.js'
import { guardTools } from './guard.js'
import { serveWeb } from './web.js'

export const name = 'deskhand'
export const inject = ['tools', 'systemPrompt', 'loader']

// computer_wait may take all of dsh's default 60 s, and then still has to answer.
const toolCallTimeoutMs = 150_000

/**
 * @param {import('./types.js').Context} ctx
 * @param {{command: string, display: string, webDisplay: string}} config
 */
export async function apply(ctx, { command, display, webDisplay }) {
  // Never an inherited DESKHAND_HOME: a second dsh home must share nothing with the first.
  const home = ctx.get('dshHomePath')('deskhand')
  const bridge = new Bridge(command, home, () => liveSessions(ctx))
  ctx.effect(() => () => bridge.close())
  guardTools(ctx, bridge)
  forwardEvents(ctx, bridge)
  askThroughDsh(ctx, bridge)
  // With no rules there is nothing to enforce, and dsh must not boot unguarded.
  await bridge.started

  ctx.inject(['webServer'], (web) => serveWeb(web, bridge, command, home))
  const hasPage = [...ctx.loader.entries()].some((row) => row.options.name === '@deepseek-ai/dsh-host-webserver' && !row.disabled)
  await ctx.plugin(await ctx.loader.import('@deepseek-ai/dsh-mcp-client'), {
    serverName: name,
    transport: 'stdio',
    command,
    args: ['serve', '--display', hasPage ? webDisplay : display],
    env: { DESKHAND_HOME: home },
    toolCallTimeoutMs,
    failOnStartupError: true,
  })
}
