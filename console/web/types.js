// The shapes of the routes' answers, as far as the page reads them. Only the type checker loads this.

/**
 * @typedef {'C0' | 'C1' | 'C2' | 'C3'} Level
 *
 * @typedef {{ host?: string, project?: string, server?: string }} Agent
 * @typedef {{ id: string, pid: number, started: string, label: string, agent: Agent, virtual?: boolean, taken?: boolean, request?: { message: string } }} Server
 *
 * @typedef {object} State
 * @property {boolean} stopped
 * @property {Server[]} servers
 * @property {Approval[]} approvals
 * @property {Grant[]} grants
 * @property {Entry[]} actions
 * @property {Item[]} inbox
 * @property {Level} level
 * @property {number} open
 * @property {{ stop: string, console: string, inbox: string, setup: string }} commands
 * @property {string} revision
 * @property {string} [settingsProblem]
 * @property {string[]} problems
 *
 * @typedef {object} Approval
 * @property {string} id
 * @property {Agent} [agent]
 * @property {string} app
 * @property {string} action
 * @property {string} reason
 * @property {string} expires
 * @property {boolean} hasPicture
 * @property {string[]} [kinds]
 * @property {string} [window]
 * @property {string} [address]
 * @property {string} [heading]
 * @property {string} [row]
 * @property {{ name: string, value: string }[]} [fields]
 * @property {number} [moreFields]
 * @property {string} [text]
 * @property {string} [command]
 * @property {string[]} [unread]
 * @property {Permit} [offer]
 *
 * @typedef {{ kinds: string[], site?: string, app?: string }} Permit
 * @typedef {Permit & { id: string, given: string, agent?: Agent }} Grant
 * @typedef {{ id: number, time: string, verdict: string, action: string, app?: string, code?: string, done: boolean, changed: boolean, unverified?: boolean, agent?: Agent }} Entry
 * @typedef {{ at: string, reason: string, authority: string, tool?: string, message?: string, count?: number, idleMs?: number }} Evidence
 *
 * @typedef {object} Item
 * @property {string} id
 * @property {Level} level
 * @property {string} reason
 * @property {string} status
 * @property {string} source
 * @property {Agent} agent
 * @property {number} count
 * @property {number} alerts
 * @property {Evidence[]} evidence
 * @property {string} updatedAt
 * @property {string} [snoozedUntil]
 * @property {string} [mutedUntil]
 * @property {{ useful: boolean, note?: string }} [feedback]
 *
 * @typedef {{ level: Level, action: string, confidence: number, matchedRules: string[], suppressedBy?: string }} Decision
 * @typedef {Decision & { deliveries: { sink: string, state: string }[] }} Explanation
 * @typedef {{ source: string, handle?: string, hint: string }} Jump
 *
 * @typedef {{ kind: string, app: string, site: string, policy: string }} Rule
 * @typedef {string | number | boolean | string[] | Rule[]} Value
 * @typedef {{ [key: string]: Value | Tree | null }} Tree
 * @typedef {{ name: string, description: string, source: string, deniedBy: string[] }} Tool
 * @typedef {{ file: string, revision: string, problem?: string, settings: Tree, defaults: Tree, roster: Tool[], deadEntries: string[] | null, noPython: boolean }} SettingsPage
 */

export {}
