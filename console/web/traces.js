// What agents did: the list of traces, and the one that is open.

import { hasDesktop, nameOf } from './agents.js'
import { ApiError, call } from './api.js'
import { h } from './dom.js'
import { number, toggle } from './fields.js'
import { relative, t } from './language.js'
import { banner, card, chip, empty } from './parts.js'
import { redraw } from './redraw.js'
import { timeline } from './timeline.js'
import { attempt, say } from './toast.js'

/**
 * @import { Step } from './timeline.js'
 * @import { Agent } from './types.js'
 * @typedef {{ id: string, agent: Agent, last: string, count: number, stopped: number, apps: string[] }} Summary
 * @typedef {Summary & { steps: Step[], export: string }} Trace
 */

/** Steps come from processes that the console may not know, so it asks: about as often as a model acts. */
const refreshMs = 2500

/** @type {{ enabled: boolean, traces: Summary[] } | undefined} */
let listing
/** The trace on show, or its id alone if it is gone. @type {Trace | { id: string } | undefined} */
let opened
/** What the view shows: an id, '' for the list, or undefined while it is out of sight. @type {string | undefined} */
let wanted
let timer = 0
/** What a first press of Delete has asked about: an id, or 'all'. */
let doomed = ''

/**
 * Keeps a trace, or the list, current while it is in sight.
 * @param {string | undefined} id
 */
export function followTraces(id) {
  if (id === wanted) return
  wanted = id
  doomed = ''
  refresh()
}

async function refresh() {
  clearTimeout(timer)
  const id = wanted
  if (id === undefined) return
  try {
    if (id) {
      /** @type {Trace} */
      const trace = await call('GET', `traces/${encodeURIComponent(id)}`)
      if (id === wanted) opened = trace
    } else listing = await call('GET', 'traces')
  } catch (error) {
    // Any other failure means that the console is away, which the page shows already.
    if (error instanceof ApiError && error.status === 404 && id === wanted) opened = { id }
  }
  clearTimeout(timer)
  timer = window.setTimeout(refresh, refreshMs)
  redraw()
}

/** @param {string | undefined} id */
export function traces(id) {
  if (!id) return listing && list(listing)
  if (opened?.id !== id) return undefined
  return h('div.stack', {}, h('a', { href: '#traces' }, t('allTraces')),
    'steps' in opened ? detail(opened) : h('div.card', {}, empty(t('traceGone'), t('traceGoneHint'))))
}

export function traceSettings() {
  return card(t('tab.traces'), null, toggle('traces.enabled'), toggle('traces.pictures'), number('traces.maxMB', 1, 100000), number('traces.maxDays', 1, 3650))
}

/** @param {Summary} trace */
const whose = ({ agent }) => nameOf(agent) || t('someAgent')

/** @param {{ enabled: boolean, traces: Summary[] }} now */
function list({ enabled, traces: all }) {
  return h('div.stack', {},
    !enabled && banner('warn', t('tracesOff'), h('a', { href: '#guards' }, t('tracesOffHint'))),
    card(t('tab.traces'), all.length > 0 && deleter('all', t('deleteTraces')), all.length
      ? h('ul.traces', {}, all.map((trace) => h('li', { key: trace.id }, h('a.row', { href: `#traces/${trace.id}` },
        h('div.grow', {}, h('h3', {}, whose(trace)),
          h('p.soft', {}, [relative(trace.last), t('traceSteps', trace.count), ...trace.apps].join(' · '))),
        trace.stopped > 0 && chip('warn', t('traceStopped', trace.stopped))))))
      : empty(t('noTraces'), t('noTracesHint'))))
}

/** @param {Trace} trace */
function detail(trace) {
  return card(whose(trace), h('div.row', {}, hasDesktop(trace.agent) && h('a', { href: `#live/${trace.agent.server}` }, t('showDesktop')), deleter(trace.id, t('deleteTrace'))),
    timeline(trace.id, trace.steps),
    h('div.pad', {},
      h('p.soft', {}, t('exportPage')), h('pre', {}, `${trace.export} > trace.html`),
      h('p.soft', {}, t('exportRoutine')), h('pre', {}, `${trace.export} --routine > routine.yaml`)))
}

/**
 * Deleting cannot be undone, so the first press only asks, and puts Keep where Delete was.
 * @param {string} what
 * @param {string} label
 */
function deleter(what, label) {
  /** @param {string} asked */
  const ask = (asked) => () => {
    doomed = asked
    redraw()
  }
  const remove = () => attempt(async () => {
    await call('DELETE', what === 'all' ? 'traces' : `traces/${what}`)
    doomed = ''
    say(t('traceDeleted'))
    location.hash = '#traces'
    await refresh()
  })
  const asking = doomed === what
  return h('div.row', {},
    asking && h('button.toned', { name: 'really-delete', 'data-tone': 'bad', onclick: remove }, t('deleteForGood')),
    h('button.quiet', { key: 'ask', name: 'delete', onclick: ask(asking ? '' : what) }, asking ? t('keepTraces') : label))
}
