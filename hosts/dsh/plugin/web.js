import { Child } from './child.js'

/**
 * Serves the web half. dsh's sign-in does not cover plugin routes, so this one only reads, and tells
 * nothing but the level of the dot and the console's port. The console checks its own cookie.
 * @param {import('./types.js').Context} ctx
 * @param {import('./bridge.js').Bridge} bridge
 * @param {string} command
 * @param {string} home
 */
export function serveWeb(ctx, bridge, command, home) {
  let port = 0
  ctx.effect(() => {
    const page = new Child(command, ['console', '--embed-in', String(ctx.webServer.port), '--until-stdin-closes'], home, {
      line(link) {
        if (port || !URL.canParse(link)) return
        port = Number(new URL(link).port)
        // The link holds the token. A terminal is the owner's; a log file may be read by the model.
        if (process.stdout.isTTY) console.log(`deskhand console: ${link}`)
      },
      end: () => (port = 0),
    })
    return () => page.close()
  })

  ctx.effect(() => ctx.webServer.register({
    kind: 'exact',
    path: '/deskhand/status',
    async handler(request, response) {
      if (request.method !== 'GET') return response.writeHead(405, { allow: 'GET' }).end()
      const reply = await bridge.ask({ type: 'level' })
      response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
      return response.end(JSON.stringify({ level: reply?.level, port }))
    },
  }))
}
