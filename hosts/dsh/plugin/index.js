// The plugin's main row. It carries facts to `deskhand bridge` and applies what comes back.
// dsh goes on without a plugin that throws or waits for a service, and would then have no guards.
// So this one waits for nothing but the tools, and reports each part's failure instead of throwing.
import { askThroughDsh } from './approvals.js'
import { Bridge } from './bridge.js'
import { forwardEvents, liveSessions } from './events.js'
import { guardTools } from './guard.js'
import { Health } from './health.js'
import { hideTools } from './hide.js'
import { tellRules } from './notice.js'
import { serveWeb } from './web.js'

/** @import {Config, Context} from './types.js' */

export const name = 'deskhand'
export const inject = ['tools']

// computer_wait may take all of dsh's default 60 s, and then still has to answer.
const toolCallTimeoutMs = 150_000

/**
 * @param {Context} ctx
 * @param {Config} [config]
 */
export async function apply(ctx, { command = '', display = 'virtual', webDisplay = 'auto', session = '' } = {}) {
  const health = new Health()
  const bridge = new Bridge(health, health.contain('the inbox', () => liveSessions(ctx)))
  guardTools(ctx, bridge, health)
  health.attempt('hiding denied tools', () => hideTools(ctx, bridge, health))
  health.attempt('telling the model the rules', () => tellRules(ctx, bridge, health))
  health.attempt('the inbox', () => forwardEvents(ctx, bridge, health))
  health.attempt('the approval prompt', () => askThroughDsh(ctx, bridge, health))

  await health.attempt('the bridge', async () => {
    // Never an inherited DESKHAND_HOME: a second dsh home must share nothing with the first.
    const homePath = ctx.get('dshHomePath')
    if (!homePath) throw new Error('this dsh has no dshHomePath, so the settings cannot be found')
    const home = homePath('deskhand')
    health.recordIn(home)
    if (!command) throw new Error('its row in cordis.patch.yml has no command; run `deskhand setup dsh`')
    ctx.effect(() => () => bridge.close())

    // The server needs the same good settings as the bridge, which may only come once the owner has mended them.
    const mounted = bridge.ready.then(health.contain('the desktop tools', async () => {
      ctx.inject(['webServer'], health.contain('the panel', (web) => serveWeb(web, bridge, command, home)))
      const loader = ctx.get('loader')
      const hasPage = [...loader.entries()].some((row) => row.options.name === '@deepseek-ai/dsh-host-webserver' && !row.disabled)
      await ctx.plugin(await loader.import('@deepseek-ai/dsh-mcp-client'), {
        serverName: name,
        transport: 'stdio',
        command,
        args: ['serve', '--display', hasPage ? webDisplay : display, ...(session ? ['--session', String(session)] : [])],
        env: { DESKHAND_HOME: home },
        toolCallTimeoutMs,
        failOnStartupError: true,
      })
    }))
    // dsh starts its first turn when this returns, and that turn should have the tools.
    await Promise.race([mounted, bridge.start(command, home)])
  })
}
