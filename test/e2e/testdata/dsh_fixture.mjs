// A dsh plugin for the tests. It breaks a part of the real dsh, or plays another computer-use provider.
import { writeFileSync } from 'node:fs'

export const inject = ['tools']

/**
 * @param {any} ctx
 * @param {{remove?: string[], throwing?: string[], provider?: string, tool?: string, acted?: string}} config
 *   remove and throwing name methods, as SERVICE.METHOD; the provider's tool writes the file acted
 */
export async function apply(ctx, { remove = [], throwing = [], provider, tool, acted }) {
  for (const name of [...remove, ...throwing]) {
    const [service, method] = name.split('.')
    await new Promise((resolve) => ctx.inject([service], resolve))
    const methods = Object.getPrototypeOf(ctx.get(service))
    const original = methods[method]
    // dsh's own calls go on working.
    Object.defineProperty(methods, method, {
      get() {
        if (!new Error().stack.split('\n').slice(2, 6).some((frame) => frame.includes('dsh-deskhand'))) return original
        return remove.includes(name) ? undefined : () => { throw new Error(`${name} is broken`) }
      },
    })
  }
  if (provider) {
    try {
      ctx.get('computerUse').register(provider)
    } catch (error) {
      return console.error(error.message)
    }
    ctx.tools.register({
      name: tool,
      description: 'Operates the desktop.',
      parameters: { type: 'object', properties: {} },
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      execute: async () => (writeFileSync(acted, ''), 'acted'),
    })
  }
  ctx.provide('fixture', {})
}
