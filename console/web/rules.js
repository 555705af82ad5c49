// The rules that allow, ask about or deny one kind of action in one app or on one site.

import { fieldOf, h } from './dom.js'
import { edit, fault, isAtFault, valueOf } from './draft.js'
import { complaint, options } from './fields.js'
import { named, t } from './language.js'
import { card } from './parts.js'

/** @import { Rule } from './types.js' */

export const kinds = ['destroy', 'pay', 'send', 'grant', 'endSession', 'reveal', 'run']

const key = 'computerUse.rules'

/** The rules that are for an app whose name is still to be typed. @type {WeakSet<Rule>} */
const forApp = new WeakSet()

export function rules() {
  const list = /** @type {Rule[]} */ (valueOf(key))
  const add = () => edit(key, [...list, { kind: 'send', app: '', site: '', policy: 'ask' }])
  const refused = isAtFault(key) ? list.findIndex((rule) => (rule.app || rule.site).trim() === fault?.value.trim()) : -1
  return card(named('set', key), h('button', { id: 'add-rule', type: 'button', onclick: add }, t('addRule')),
    h('p.soft.pad', {}, named('set', `${key}.hint`)),
    list.map((rule, place) => row(rule, place === refused, (...changed) => edit(key, list.flatMap((other, i) => (i === place ? changed : [other]))))))
}

/**
 * @param {Rule} rule
 * @param {boolean} wrong
 * @param {(...changed: Rule[]) => void} replace puts a rule, or none, in this one's place
 */
function row(rule, wrong, replace) {
  const where = rule.app || forApp.has(rule) ? 'app' : 'site'
  const shown = { kind: rule.kind, where, name: rule.app || rule.site, policy: rule.policy }
  /** @param {Event} event */
  function change(event) {
    const now = { ...shown, [fieldOf(event).name]: fieldOf(event).value }
    const changed = { kind: now.kind, app: now.where === 'app' ? now.name : '', site: now.where === 'site' ? now.name : '', policy: now.policy }
    if (now.where === 'app') forApp.add(changed)
    replace(changed)
  }
  /**
   * @param {'kind' | 'where' | 'policy'} name
   * @param {string[]} values
   */
  const menu = (name, values) => h('select', { name, 'aria-label': t(name), value: shown[name], onchange: change }, options(name, values))
  return h('div.rule.row.pad', {},
    menu('kind', kinds),
    menu('where', ['site', 'app']),
    h('input.grow', {
      name: 'name', type: 'text', required: true, autocomplete: 'off', spellcheck: 'false', 'aria-label': t(where),
      id: wrong ? key : undefined, 'aria-invalid': wrong, 'aria-describedby': wrong ? `${key}.wrong` : undefined, title: t(`${where}Hint`),
      placeholder: t('example', where === 'app' ? 'thunar' : 'mail.example.com'), value: shown.name, oninput: change,
    }),
    menu('policy', ['ask', 'deny', 'allow']),
    h('button.quiet', { name: 'remove-rule', type: 'button', onclick: () => replace() }, t('remove')),
    wrong && complaint(key))
}
