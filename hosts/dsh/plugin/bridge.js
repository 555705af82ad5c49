import { Child } from './child.js'

/** @import {Health} from './health.js' */
/** @import {Message, Reply, Rules, LiveSession} from './types.js' */

// Must equal `protocol` in bridge.go.
const protocol = 1
// A start or an answer takes milliseconds, or 10 s behind a locked database. After this the bridge is hung.
const answerMs = 15_000
// Events kept while the bridge is down: some minutes of a busy agent.
const backlogLimit = 1000
const part = 'the bridge'

/** The plugin's end of `deskhand bridge`. */
export class Bridge {
  /**
   * The last rules received. They stay in force while the bridge is down.
   * @type {Rules | undefined}
   */
  rules
  /** Called with each new set of rules. */
  onRules = () => {}
  #becomeReady = () => {}
  /**
   * Settles when the first rules have come, however many starts that takes.
   * @type {Promise<void>}
   */
  ready = new Promise((resolve) => (this.#becomeReady = resolve))
  #health
  #liveSessions
  #up = false
  #lastId = 0
  /** @type {Map<number, (reply?: Reply) => void>} */
  #waiting = new Map()
  /** @type {Message[]} */
  #backlog = []
  /** @type {Child | undefined} */
  #child

  /**
   * @param {Health} health
   * @param {() => LiveSession[] | undefined} liveSessions
   */
  constructor(health, liveSessions) {
    this.#health = health
    this.#liveSessions = liveSessions
  }

  /** Why there is no answer. */
  get problem() {
    return this.#health.problem(part) ?? 'it is still starting'
  }

  /**
   * @param {string} command
   * @param {string} home
   * @returns {Promise<void>} settles only if a start fails before any rules have come
   */
  start(command, home) {
    return new Promise((failed) => {
      this.#child = new Child(command, ['bridge'], home, {
        firstLineMs: answerMs,
        line: (text) => this.#receive(parse(text)),
        end: (why, expected) => {
          this.#up = false
          if (!expected) this.#health.report(part, why)
          for (const answer of this.#waiting.values()) answer()
          if (!this.rules) failed()
        },
      })
    })
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.id) this.#waiting.get(reply.id)?.(reply)
    if (reply.ping) this.send({ type: 'pong' })
    if (!reply.rules) return
    this.rules = reply.rules
    this.onRules()
    if (this.#up) return
    this.#up = true
    this.#health.clear(part)
    this.send({ type: 'hello', protocol, pid: process.pid })
    for (const message of this.#backlog.splice(0)) this.send(message)
    const sessions = this.#liveSessions()
    if (sessions) this.send({ type: 'sessions', sessions })
    this.#becomeReady()
  }

  /** @param {Message} message */
  send(message) {
    if (this.#up) this.#child?.write(JSON.stringify(message))
    else if (this.#backlog.push(message) > backlogLimit) this.#backlog.shift()
  }

  /**
   * Asks a question. There is no reply if the bridge is down, dies or hangs.
   * @param {Message} message
   * @param {{patient?: boolean}} [options] patient: the answer waits for a person
   * @returns {Promise<Reply | undefined>}
   */
  ask(message, { patient = false } = {}) {
    if (!this.#up) return Promise.resolve(undefined)
    const id = ++this.#lastId
    return new Promise((resolve) => {
      const timer = patient ? undefined : setTimeout(() => this.#child?.restart(), answerMs)
      this.#waiting.set(id, (reply) => {
        clearTimeout(timer)
        this.#waiting.delete(id)
        resolve(reply)
      })
      this.send({ ...message, id })
    })
  }

  /** Says goodbye, so that the bridge does not take the end of its input for a crash. */
  async close() {
    this.send({ type: 'bye' })
    await this.#child?.close()
  }
}

/**
 * A bridge that is killed may leave half a line, and an exception here would end dsh.
 * @param {string} text
 * @returns {Reply}
 */
function parse(text) {
  try {
    return JSON.parse(text) ?? {}
  } catch {
    return {}
  }
}
