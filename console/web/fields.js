// Form fields that are bound to a key of the settings, and the form that saves them.

import { fieldOf, h } from './dom.js'
import { clashes, discard, edit, edits, failure, fault, isAtFault, lookUp, save, saved, valueOf } from './draft.js'
import { named, t } from './language.js'
import { banner } from './parts.js'
import { attempt } from './toast.js'
import { words } from './words.js'

/** @import { Child, Props, Shape } from './dom.js' */

/**
 * A setting's name and hint beside its control. The words are "KEY" and "KEY.hint" of the group "set".
 * @param {string} key
 * @param {string} selector
 * @param {Props} props
 * @param {Child[]} [children]
 */
function field(key, selector, props, children = []) {
  const wrong = isAtFault(key)
  return h(selector === 'textarea' ? 'div.field.wide.pad' : 'div.field.pad', { key },
    h('div.grow', {},
      h('label.name', { for: key }, named('set', key)),
      h('span.soft', { id: `${key}.hint` }, named('set', `${key}.hint`)),
      wrong && complaint(key, props)),
    h(selector, { id: key, 'aria-describedby': wrong ? `${key}.wrong` : `${key}.hint`, 'aria-invalid': wrong, ...props }, children))
}

/**
 * Says what a refused setting takes. The words are "KEY" of the group "wrong".
 * @param {string} key
 * @param {Props} [props] of its control
 */
export function complaint(key, { type, min, max } = {}) {
  const advice = type === 'number' ? t('wrong.number', String(min), String(max)) : `wrong.${key}` in words ? named('wrong', key) : t('wrong.any')
  return h('span.wrong', { id: `${key}.wrong`, role: 'alert' }, type !== 'number' && fault?.value && t('cannotUse', fault.value), advice)
}

/** @param {string} key */
export function toggle(key) {
  return field(key, 'input', { type: 'checkbox', role: 'switch', checked: valueOf(key) === true, onchange: (e) => edit(key, fieldOf(e).checked) })
}

/**
 * @param {string} key
 * @param {number} min
 * @param {number} max
 */
export function number(key, min, max) {
  return field(key, 'input', {
    type: 'number', min, max, required: true, value: String(valueOf(key)),
    oninput: (e) => edit(key, fieldOf(e).value && fieldOf(e).valueAsNumber),
  })
}

/**
 * @param {string} key
 * @param {'text' | 'time' | 'url'} type
 * @param {string} [example]
 */
export function text(key, type, example) {
  const value = String(valueOf(key))
  return field(key, 'input', {
    type, placeholder: example && t('example', example), required: type === 'time', autocomplete: 'off',
    // The file may say 8:00, which a time field would show as empty.
    value: type === 'time' && value ? value.padStart(5, '0') : value,
    oninput: (e) => edit(key, fieldOf(e).value),
  })
}

/**
 * @param {string} key
 * @param {string} group of the words that name the values
 * @param {string[]} values
 */
export function choice(key, group, values) {
  return field(key, 'select', { value: String(valueOf(key)), onchange: (e) => edit(key, fieldOf(e).value) }, options(group, values))
}

/**
 * @param {string} group
 * @param {string[]} values
 */
export const options = (group, values) => values.map((value) => h('option', { value }, named(group, value)))

/**
 * A list, one entry a line.
 * @param {string} key
 * @param {string} [example]
 */
export function lines(key, example) {
  const list = /** @type {string[]} */ (valueOf(key))
  return field(key, 'textarea', {
    rows: Math.min(Math.max(list.length, 2), 10), placeholder: example && t('example', example), spellcheck: 'false', value: list.join('\n'),
    oninput: (e) => edit(key, fieldOf(e).value ? fieldOf(e).value.split('\n') : []),
  })
}

/**
 * The form round a page of settings. Its bar shows while there is something to save.
 * @param {...(Child | Child[])} cards
 * @returns {Shape}
 */
export function settingsForm(...cards) {
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault()
    attempt(save)
  }
  // The browser's own check would speak the browser's language, and only of the fields in this view.
  return h('form.stack', { novalidate: true, onsubmit: submit },
    h('div.stack', {}, ...cards),
    h('p.soft', {}, t('keptIn'), ' ', h('code', {}, saved?.file)),
    edits.size > 0 && h('div.stack.savebar', {},
      failure && banner('bad', t('notSaved'), failure instanceof Error ? failure.message : t(failure)),
      clashes.size > 0 && banner('warn', t('clash'), [...clashes].map((key) =>
        h('p', {}, t('clashValue', named('set', key), JSON.stringify(lookUp(saved?.settings, key)))))),
      h('div.card.pad.row', {},
        h('span.grow', {}, t('unsaved', edits.size)),
        h('button', { type: 'button', onclick: discard }, t('discard')),
        h('button.primary', { id: 'save' }, t(clashes.size ? 'saveOver' : 'save')))))
}
