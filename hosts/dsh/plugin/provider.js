/** @import {Health} from './health.js' */
/** @import {Context} from './types.js' */

const part = 'the computer-use slot'
// dsh's own providers, whose tools the bridge's rules refuse by name (ownComputerUse in guard.go).
const refusedByName = ['dsh-cua', 'cua-driver-mcp', 'cua-driver-native']

/**
 * Takes dsh's one slot for a computer-use provider, so that none can load and act past deskhand's guards.
 * @param {Context} ctx
 * @param {Health} health
 * @returns {() => string | undefined} says what is wrong if a provider with unknown tools got there first
 */
export function claimProviderSlot(ctx, health) {
  const claim = () => {
    const slot = ctx.get('computerUse')
    if (slot && slot.providerName === undefined) slot.register('deskhand')
    const holder = slot ? slot.providerName : 'deskhand'
    if (holder === 'deskhand') return health.clear(part)
    if (refusedByName.includes(holder ?? '')) return health.report(part, `dsh's own provider "${holder}" is on, and its tools are refused; switch it off in dsh's plugins`)
    throw new Error(`the computer-use provider "${holder}" would act past its guards; switch off either that or deskhand in dsh's plugins`)
  }
  const rival = () => {
    try {
      claim()
      return undefined
    } catch (cause) {
      health.report(part, cause)
      return health.problem(part)
    }
  }
  // This event comes before the plugins that wait for the service are started.
  health.attempt(part, () => ctx.on('internal/service', (name) => void (name === 'computerUse' && rival())))
  rival()
  return rival
}
