// The settings that limit the agent.

import { h } from './dom.js'
import { edit, listOf, lookUp, same, saved, valueOf } from './draft.js'
import { choice, lines, toggle } from './fields.js'
import { t } from './language.js'
import { banner, card } from './parts.js'
import { roster } from './roster.js'
import { kinds, rules } from './rules.js'
import { traceSettings } from './traces.js'

export function guards() {
  return [
    pythonOnly(),
    roster(),
    card(t('apps'), null, lines('computerUse.allowedApps'), lines('computerUse.deniedApps'), toggle('computerUse.allowPasswordManagers')),
    card(t('approvals'), null,
      choice('computerUse.approvals', 'policy', ['ask', 'deny', 'allow']),
      kinds.map((kind) => choice(`computerUse.kinds.${kind}`, 'policy', ['default', 'ask', 'deny', 'allow'])),
      choice('computerUse.unverifiedInput', 'policy', ['ask', 'deny', 'allow']),
      lines('computerUse.dangerousWords')),
    rules(),
    traceSettings(),
  ]
}

function pythonOnly() {
  const key = 'pythonOnly.blockedTools'
  const defaults = lookUp(saved?.defaults, key)
  const restore = h('button.quiet', {
    id: 'restore', type: 'button', 'aria-disabled': same(listOf(key), defaults), onclick: () => edit(key, defaults),
  }, t('restoreDefaults'))
  return card(t('pythonOnly'), null,
    toggle('pythonOnly.enabled'),
    valueOf('pythonOnly.enabled') === true && !listOf(key).length && h('div.pad', { id: 'lifted' }, banner('warn', t('lifted'), t('liftedHint'))),
    saved?.noPython && h('div.pad', {}, banner('warn', t('noPython'), t('noPythonHint'))),
    toggle('pythonOnly.provideTool'),
    h('div.cornered', {}, lines(key), restore))
}
