import type { z } from 'zod'
import type { Failure } from '../errors'
import { consoleCalls, consoleTopics } from './consoles'
import type { CallSpec, TopicSpec } from './define'
import { documentCalls, documentTopics } from './documents'
import { draftingCalls, draftingTopics } from './drafting'
import { formCalls, formTopics } from './forms'
import { issueCalls, issueTopics } from './issues'
import { laneCalls, laneTopics } from './lanes'
import { planningCalls, planningTopics } from './planning'
import { replyCalls, replyTopics } from './replies'
import { repoCalls, repoTopics } from './repos'
import { reviewCalls, reviewTopics } from './review'
import { runCalls, runTopics } from './runs'
import { setupCalls, setupTopics } from './setup'
import { systemCalls, systemTopics } from './system'

export const calls = {
  ...repoCalls,
  ...runCalls,
  ...planningCalls,
  ...documentCalls,
  ...draftingCalls,
  ...formCalls,
  ...issueCalls,
  ...laneCalls,
  ...reviewCalls,
  ...setupCalls,
  ...consoleCalls,
  ...replyCalls,
  ...systemCalls,
} satisfies Record<string, CallSpec>

export const topics = {
  ...repoTopics,
  ...runTopics,
  ...planningTopics,
  ...documentTopics,
  ...draftingTopics,
  ...formTopics,
  ...issueTopics,
  ...laneTopics,
  ...reviewTopics,
  ...setupTopics,
  ...consoleTopics,
  ...replyTopics,
  ...systemTopics,
} satisfies Record<string, TopicSpec>

export type CallName = keyof typeof calls
export type CallInput<N extends CallName> = z.infer<(typeof calls)[N]['input']>
export type CallOutput<N extends CallName> = z.infer<(typeof calls)[N]['output']>
export type TopicName = keyof typeof topics
export type TopicInput<N extends TopicName> = z.infer<(typeof topics)[N]['input']>
export type TopicEvent<N extends TopicName> = z.infer<(typeof topics)[N]['event']>

/** An engine, whether in this process or across a transport. Calls reject with a `NightloopError`. */
export interface Client {
  call<N extends CallName>(name: N, input: CallInput<N>): Promise<CallOutput<N>>
  /** Returns the function that unsubscribes. After `onError` nothing more arrives. */
  subscribe<N extends TopicName>(
    name: N,
    input: TopicInput<N>,
    onEvent: (event: TopicEvent<N>) => void,
    onError?: (failure: Failure) => void,
  ): () => void
}
