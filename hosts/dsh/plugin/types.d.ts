// For the type checker only: the bridge's messages, and the parts of dsh that the plugin uses.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type * as React from 'react'

export type Message = { id?: number } & (
  | { type: 'hello'; protocol: number; pid: number }
  | { type: 'sessions'; sessions: LiveSession[] }
  | { type: 'event'; event: { name: string; session: string; parent?: string; cwd?: string } & Facts }
  | { type: 'tools'; tools: Tool[] }
  | { type: 'check'; tool: string; input: unknown; cwd: string }
  | { type: 'held'; tool: string; text: string }
  | { type: 'settled'; approval: string }
  | { type: 'decide'; approval: string; allow: boolean }
  | { type: 'level' | 'pong' | 'bye' }
)
export interface Facts {
  tool?: string
  ref?: string
  failed?: boolean
  digest?: string
  outcome?: string
  cause?: string
  pressureTokens?: number
  contextWindow?: number
}
export interface LiveSession { id: string; parent?: string; running: boolean }
export interface Reply {
  id?: number
  ping?: boolean
  rules?: Rules
  refusal?: string
  question?: string
  held?: { id: string; question: string }
  answered?: boolean
  level?: string
}
export interface Rules { deny: Rule[]; inspected: string[]; prompt: string; reminder: string; lifted: string }
export interface Rule { pattern: string; message: string }

export interface Config { command?: string; display?: string; webDisplay?: string; session?: string | number }

export interface Tool { name: string; description: string }
export interface Session { id: string; header: { cwd?: string; parentSession?: string; origin?: string } }
export interface Agent { session: Session; status: string; ctx: Context }
export interface Execution { name: string; callId: string; arguments: unknown; agent?: Agent; signal: AbortSignal }
interface SessionEvent {
  type: string
  data: {
    id?: string
    callId?: string
    name?: string
    toolName?: string
    error?: unknown
    reason?: { kind: string; reason?: { kind: string }; error?: { code: string } }
    source?: { sections?: { name: string }[] }
  }
}
type Result = { content: unknown[] } & ({ isError: true; error: { message: string } } | { isError: false; value?: { exitCode?: number } })
type Gate = { kind: 'allow' } | { kind: 'deny'; reason: string }
interface PromptPiece { name: string; order: number; text(context: { agent?: Agent }): string }

export interface Events {
  'internal/service'(name: string): void
  'agent/status'(change: { agent: Agent; status: string }): void
  'agent/disposed'(info: { agent: Agent }): void
  'agent/assistant-stream'(info: { agent: Agent }): void
  'session/event'(session: Session, event: SessionEvent): void
  'session/disposed'(session: Session): void
  'subagent/start'(info: { id: string }): void
  'subagent/end'(info: { id: string }): void
  'tools/change'(): void
  'tools/pre-execute'(exec: Execution, next: () => Promise<Gate>): Promise<Gate>
  'tools/execute'(exec: Execution, next: () => Promise<Result>): Promise<Result>
  'tools/result'(exec: Execution, result: Result): void
}
interface Services {
  dshHomePath?(name: string): string
  loader: { import(name: string): Promise<unknown>; entries(): Iterable<{ disabled: boolean; options: { name: string } }> }
  workingDirectory?: { get?(session: Session): unknown }
  computerUse?: { providerName?: string; register(name: string): unknown }
  agents?: { list(): Agent[]; get(id: string): Agent | undefined }
  sessionProjections?: { snapshot(session: Session, keys: string[]): { values: { contextPressure?: Facts } } }
  approval?: {
    effectivePolicy(session: Session): string
    request(request: { agent: Agent; toolName: string; callId: string; reason: string; signal: AbortSignal }): Promise<string>
  }
}
export interface Context {
  on<E extends keyof Events>(event: E, listener: Events[E], options?: { prepend: boolean }): void
  get<S extends keyof Services>(service: S): Services[S]
  effect(start: () => () => unknown): void
  inject(services: string[], apply: (ctx: Context) => void): void
  plugin(plugin: unknown, config: object): Promise<unknown>
  tools: {
    guard?(refuse: (exec: Execution) => string | undefined): void
    restrict?(filter: { deny: string[] }): () => void
    schemas(agent: Agent): Tool[]
  }
  sessionProjections: {
    register<S>(projection: { key: string; stateVersion: number; stateSchema: { parse(stored: unknown): S }; init(): S; apply(state: S, event: SessionEvent): S }): void
    stateOf(session: Session, key: string): unknown
  }
  systemPrompt: {
    section(piece: PromptPiece): void
    context(piece: PromptPiece): void
  }
  webServer: {
    port: number
    register(route: { kind: 'exact'; path: string; handler(request: IncomingMessage, response: ServerResponse): unknown }): () => void
  }
}

export interface ClientContext {
  effect: Context['effect']
  locale: { getLocale(): { active: string }; subscribe(listener: () => void): () => void }
  uiWorkspace: { openSession(id: string): void }
  slots: {
    inject(slot: string, register: () => unknown): void
    register<P>(entry: { name: string; id: string; order?: number; label?: () => string }, component: React.FunctionComponent<P>): unknown
  }
}
declare global {
  interface Window {
    __ModuleLoader__: { load(module: { id: string; factory(require: (name: 'react') => typeof React): object }): void }
  }
}
