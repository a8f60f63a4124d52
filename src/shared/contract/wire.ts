// The page needs these before its first screen, and this form of zod is a fraction of the size.
import * as z from 'zod/mini'
import { Failure } from '../errors'

/** Raised when a client of the previous version could no longer work. Additions do not raise it. */
export const PROTOCOL_VERSION = 1

/** `background` is an engine that a command started, and that exits when it has nothing left to do. */
export const EngineKind = z.enum(['app', 'serve', 'background'])
export type EngineKind = z.infer<typeof EngineKind>

export const EngineProcess = z.object({ pid: z.number(), kind: EngineKind })
export type EngineProcess = z.infer<typeof EngineProcess>

/** Sent by a client and answered in kind. Its shape must never change, or versions could not be compared. */
export const Hello = z.object({
  type: z.literal('hello'),
  protocol: z.number(),
  version: z.string().check(z.maxLength(100)),
  /** The sender, if it is an engine or a client that would rather be one. */
  engine: z.optional(EngineProcess),
})
export type Hello = z.infer<typeof Hello>

/** Chosen by the client, one for each call or subscription. */
const id = z.int()
const name = z.string().check(z.maxLength(200))
const payload = z.optional(z.unknown())

export const ClientMessage = z.discriminatedUnion('type', [
  Hello,
  z.object({ type: z.literal('call'), id, name, input: payload }),
  z.object({ type: z.literal('subscribe'), id, name, input: payload }),
  z.object({ type: z.literal('unsubscribe'), id }),
])
export type ClientMessage = z.infer<typeof ClientMessage>

export const EngineMessage = z.discriminatedUnion('type', [
  Hello,
  z.object({ type: z.literal('result'), id, output: payload }),
  z.object({ type: z.literal('event'), id, event: payload }),
  /** Ends the call or subscription. */
  z.object({ type: z.literal('error'), id, failure: Failure }),
])
export type EngineMessage = z.infer<typeof EngineMessage>
