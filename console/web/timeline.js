// A trace's steps in order, each with its target, verdict, outcome and picture.

import { h } from './dom.js'
import { named, t } from './language.js'
import { chip, facts } from './parts.js'
import { redraw } from './redraw.js'

/**
 * @typedef {{ role?: string, name?: string, value?: string, state?: string, context?: string }} Selector
 * @typedef {{ shows?: Selector, gone?: Selector, opens?: string, title?: string, closes?: boolean }} Effect
 *
 * @typedef {object} Step
 * @property {string} id
 * @property {string} time
 * @property {string} tool
 * @property {Record<string, unknown>} [arguments]
 * @property {number} [textLength]
 * @property {{ app?: string, title?: string }} [window]
 * @property {Selector} [target]
 * @property {Selector} [from]
 * @property {Selector} [to]
 * @property {Selector} [focus]
 * @property {string} verdict
 * @property {string} outcome
 * @property {string} [code]
 * @property {string} [message]
 * @property {Effect[]} [effects]
 * @property {boolean} [picture]
 */

/** @type {Record<string, string>} */
const tones = { allowed: 'plain', approved: 'good', held: 'warn', refused: 'bad', failed: 'bad' }

/** The picture shows the rest. */
const maxEffects = 3

/** The step whose picture fills the width. */
let enlarged = ''

/**
 * @param {string} trace
 * @param {Step[]} steps
 */
export function timeline(trace, steps) {
  return h('ol.timeline', {}, steps.map((step, index) => entry(trace, step, index + 1)))
}

/**
 * A trace marks where it cut a text short with a null character.
 * @param {string} text
 */
const quoted = (text) => JSON.stringify(text.replaceAll('\0', '…'))

/** @param {Selector} selector */
function describe({ role, name, value, state, context }) {
  return [role, name && quoted(name), value && `= ${quoted(value)}`, state && named('state', state), context && t('near', quoted(context))].filter(Boolean).join(' ')
}

/** @param {Effect} effect */
function tell({ shows, gone, opens, title, closes }) {
  if (shows) return t('effect.shows', describe(shows))
  if (gone) return t('effect.gone', describe(gone))
  if (opens !== undefined) return t('effect.opens', quoted(opens))
  if (title !== undefined) return t('effect.title', quoted(title))
  return t(closes ? 'effect.closes' : 'effect.repaints')
}

/**
 * The arguments that the step's targets and window do not already tell.
 * @param {Step} step
 * @returns {[string, string][]}
 */
function details(step) {
  return Object.entries(step.arguments ?? {})
    .filter(([name]) => !name.endsWith('element') && (name !== 'window' || !step.window) && (name !== 'label' || !step.target))
    .map(([name, value]) => [named('argument', name), typeof value === 'string' ? value : JSON.stringify(value)])
}

/**
 * @param {string} trace
 * @param {Step} step
 * @param {number} number
 */
function entry(trace, step, number) {
  const verdict = step.code && ['allowed', 'approved'].includes(step.verdict) ? 'failed' : step.verdict
  const targets = [step.target, step.focus, step.from, step.to].flatMap((target) => (target ? [describe(target)] : []))
  const action = step.tool.replace('computer_', '')
  const time = new Date(step.time).toTimeString().slice(0, 8)
  const large = enlarged === step.id
  const zoom = () => {
    enlarged = large ? '' : step.id
    redraw()
  }
  return h('li.pad', { key: step.id, 'data-verdict': verdict, 'data-large': large },
    h('div.told', {},
      h('h3', {}, h('span.soft', {}, `${number}. `), action === 'type' && targets.length ? t('typeInto') : named('step', action), ' ', h('bdi', {}, targets.join(' → '))),
      h('p.soft', {}, h('time', { datetime: step.time }, time), [step.window?.app, step.window?.title].flatMap((part) => (part ? [' · ', h('bdi', {}, part)] : []))),
      h('p.row', {}, chip(tones[verdict], named('verdict', verdict)), h('span', {}, named('came', step.outcome)), step.code && h('span.soft', { title: step.code }, named('code', step.code))),
      step.message && h('p.soft', { lang: 'en' }, step.message),
      facts([...details(step), [named('argument', 'text'), Boolean(step.textLength) && t('notKept', step.textLength ?? 0)]]),
      h('ul.soft', {}, (step.effects ?? []).slice(0, maxEffects).map((effect) => h('li', {}, tell(effect))))),
    step.picture && h('button.shot', { 'aria-pressed': large, onclick: zoom },
      h('img', { loading: 'lazy', alt: t('afterStep', number), src: `/api/traces/${trace}/pictures/${step.id}` })))
}
