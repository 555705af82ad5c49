// The known tools, each with a switch that edits denyTools.

import { fieldOf, h } from './dom.js'
import { edit, listOf, saved } from './draft.js'
import { lines } from './fields.js'
import { t } from './language.js'
import { banner, card, chip, empty } from './parts.js'
import { redraw } from './redraw.js'

/** @import { Tool } from './types.js' */

const key = 'toolGuard.denyTools'
let filter = ''

export function roster() {
  const denied = listOf(key)
  const tools = (saved?.roster ?? []).filter((tool) => `${tool.source} ${tool.name} ${tool.description}`.toLowerCase().includes(filter.trim().toLowerCase()))
  const dead = (saved?.deadEntries ?? []).filter((entry) => denied.includes(entry))
  const search = h('input', {
    type: 'search', placeholder: t('findTool'), 'aria-label': t('findTool'), value: filter,
    // Enter here means "find", not "save".
    onkeydown: (e) => /** @type {KeyboardEvent} */ (e).key !== 'Enter',
    oninput: (e) => {
      filter = fieldOf(e).value
      redraw()
    },
  })
  return card(t('tools'), search,
    h('p.pad.soft', {}, t('toolsHint')),
    tools.length ? h('ul.roster', {}, tools.map((tool) => row(tool, denied))) : empty(t('noTools'), t('noToolsHint')),
    lines(key, 'mcp__github__*'),
    dead.length > 0 && h('div.pad', { id: 'dead' }, banner('warn', t('deadEntries'), [
      h('p.soft', {}, t('deadEntriesHint')),
      ...dead.map((entry) => h('p.row', { key: entry }, h('code', {}, entry),
        h('button.quiet', { type: 'button', 'aria-label': `${t('remove')} ${entry}`, onclick: () => without([entry]) }, t('remove')))),
    ])))
}

/** @param {string[]} entries */
function without(entries) {
  edit(key, listOf(key).filter((entry) => !entries.includes(entry)))
}

/**
 * @param {Tool} tool
 * @param {string[]} denied
 */
function row(tool, denied) {
  const entries = denied.filter((entry) => entry === tool.name || tool.deniedBy.includes(entry))
  // Taking a pattern away would let other tools through, so that is done in the list itself.
  const pattern = entries.find((entry) => entry !== tool.name && /[*?[]/.test(entry))
  return h('li', { key: tool.name }, h('label.field', {},
    h('span.grow', {},
      h('span.row', {}, h('code', {}, tool.name), h('span.soft', {}, tool.source), pattern && chip('warn', t('byPattern', pattern))),
      h('span.soft.line', { title: tool.description }, tool.description)),
    h('input', {
      type: 'checkbox', role: 'switch', name: tool.name, 'aria-label': tool.name, checked: !entries.length, disabled: Boolean(pattern),
      onchange: (e) => (fieldOf(e).checked ? without(entries) : edit(key, [...denied, tool.name])),
    })))
}
