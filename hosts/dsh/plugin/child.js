import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'

// A restart is quick at first, and backs off so that a missing program costs nothing.
const firstRetryMs = 100
const slowestRetryMs = 10_000
// Time for a child to finish its writes, well inside the 5 s that dsh gives its whole shutdown.
const exitGraceMs = 3000

/** A deskhand command that is started again whenever it ends. It ends when its stdin closes. */
export class Child {
  #retryMs = firstRetryMs
  #closed = false
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #process

  /**
   * @param {string} command
   * @param {string[]} args
   * @param {string} home
   * @param {{line(text: string): void, end(why: string): void}} on
   */
  constructor(command, args, home, on) {
    const start = () => {
      const startedAt = Date.now()
      const env = { ...process.env, DESKHAND_HOME: home }
      const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true })
      this.#process = child
      let failure = ''
      child.on('error', (error) => (failure = error.message))
      child.stdin.on('error', () => {}) // 'close' follows, and reports it
      createInterface({ input: child.stdout }).on('line', on.line)
      child.on('close', (code, signal) => {
        this.#process = undefined
        if (Date.now() - startedAt > slowestRetryMs) this.#retryMs = firstRetryMs
        if (!this.#closed) this.#timer = setTimeout(start, this.#retryMs).unref()
        this.#retryMs = Math.min(2 * this.#retryMs, slowestRetryMs)
        on.end(failure || `it ended with ${signal ?? `status ${code}`}`)
      })
    }
    start()
  }

  /** @param {string} line */
  write(line) {
    this.#process?.stdin?.write(line + '\n')
  }

  /** Ends a child that no longer answers, so that a new one starts. */
  restart() {
    this.#process?.kill('SIGKILL')
  }

  async close() {
    this.#closed = true
    clearTimeout(this.#timer)
    const child = this.#process
    if (!child) return
    const timer = setTimeout(() => child.kill('SIGKILL'), exitGraceMs)
    await new Promise((resolve) => child.on('close', resolve).stdin?.end())
    clearTimeout(timer)
  }
}
