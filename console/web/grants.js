// What the owner has allowed until a session ends. It stands above every view while there is any.

import { who } from './agents.js'
import { h } from './dom.js'
import { clock, t } from './language.js'
import { card, dotted } from './parts.js'
import { sayPermit } from './sentences.js'
import { order } from './state.js'
import { attempt, say } from './toast.js'

/** @import { Grant } from './types.js' */

/** @param {Grant[]} inForce */
export function grants(inForce) {
  return inForce.length > 0 && card(t('grants'), null, h('ul', { id: 'grants' }, inForce.map((grant) =>
    h('li.field.pad', { key: grant.id },
      h('div.grow', {}, h('span.name', {}, sayPermit(grant)), h('span.soft', {}, dotted(who(grant.agent), t('givenAt', clock(grant.given))))),
      h('button', { name: 'revoke', onclick: () => revoke(grant) }, t('revoke'))))))
}

/** @param {Grant} grant */
function revoke(grant) {
  attempt(async () => {
    await order(`grants/${grant.id}/revoke`)
    say(t('revoked'))
  })
}
