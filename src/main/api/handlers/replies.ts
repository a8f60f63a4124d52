import type { replyCalls, replyTopics } from '@shared/contract/replies'
import type { Replies } from '@main/features/replies'
import type { Handlers } from '../handler-types'
import { follow } from './follow'

export function replyHandlers(replies: Replies): Handlers<typeof replyCalls, typeof replyTopics> {
  return {
    calls: {
      'replies.connectTelegram': ({ token }) => replies.connectTelegram(token),
      'replies.disconnectTelegram': () => replies.disconnectTelegram(),
      'replies.test': () => replies.test(),
    },
    topics: {
      replies: (_, emit, signal) => follow(replies.changes, signal, () => emit(replies.status())),
    },
  }
}
